"""The decorator that makes a kernel."""

import gc
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

from ..lazy import collector_paused

# No `parallel`: its thread pools kill `n_process` workers. No `fastmath`: we rely on -inf.
# No wrapper for callers in C: there are none, and it takes time to compile.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_BLAS = "scipy.linalg.cython_blas"

if _BLAS not in sys.modules and find_spec("scipy"):
    # Numba imports SciPy only to ask whether it is there, which takes a tenth of our start-up.
    sys.modules[_BLAS] = None  # type: ignore[assignment]
    try:
        vars(import_module("numba.np.arraymath"))["_HAVE_BLAS"] = True
    finally:
        del sys.modules[_BLAS]


class _ForgivingCache(FunctionCache):
    """Numba's cache, except that a damaged file or a full disk only costs a compilation."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            with collector_paused():
                return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()  # a sound index, so that the new result can be saved
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # it reads the index too, which may still be the damaged one
            super().save_overload(signature, compiled)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` at its first call, and cache the result where the disk allows."""
    compiled: Any = numba.njit(function, **_OPTIONS)
    with suppress(RuntimeError):  # neither the install nor the home folder is writable
        compiled._cache = _ForgivingCache(function)  # as `cache=True` does with Numba's class
    return compiled


def _prefetch(typing_context: Any, array: Any, i: Any) -> Any:
    """In a kernel: start loading item `i` of a contiguous array, flattened. Any `i` is safe."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        read, every_cache_level, as_data = map(cgutils.int32_t, (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        builder.call(hint, [address, read, every_cache_level, as_data])

    return numba.void(array, numba.intp), emit


prefetch: Any = intrinsic(_prefetch)


def _is_ours(compilation: Any) -> bool:
    return (compilation.data["dispatcher"].py_func.__module__ or "").startswith(__package__)


class _CompileNotice(event.Listener):
    """Says once why the first run is slow. Numba sends no event for a cached kernel."""

    shown = False

    def on_start(self, compilation: Any) -> None:
        if not self.shown and _is_ours(compilation):
            self.shown = True
            logging.getLogger(__name__).warning(
                "spacy_hmm_tagger: compiling its kernels, which takes a few seconds. "
                "Later runs load them from Numba's cache."
            )

    def on_end(self, compilation: Any) -> None:
        pass


class _CollectorPause(event.Listener):
    """A compilation makes so many objects that the cycle collector would walk spaCy's many times.

    Numba compiles under one lock, and a kernel's callees within it.
    """

    def __init__(self) -> None:
        self._paused_by: Any = None

    def on_start(self, compilation: Any) -> None:
        if gc.isenabled() and _is_ours(compilation):
            self._paused_by = compilation.data["dispatcher"]
            gc.disable()

    def on_end(self, compilation: Any) -> None:
        if self._paused_by is compilation.data["dispatcher"]:
            self._paused_by = None
            gc.enable()


event.register("numba:compile", _CollectorPause())
event.register("numba:compile", _CompileNotice())
