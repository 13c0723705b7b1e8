"""The decorator that makes a kernel."""

import logging
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event

# No `parallel`: its thread pools kill `n_process` workers. No `fastmath`: we rely on -inf.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` at its first call, and cache the result where the disk allows."""
    try:
        return numba.njit(function, cache=True, **_OPTIONS)
    except RuntimeError:  # neither the install nor the home folder is writable
        return numba.njit(function, **_OPTIONS)


class _CompileNotice(event.Listener):
    """Says once why the first run is slow. Numba sends no event for a cached kernel."""

    shown = False

    def on_start(self, compilation: Any) -> None:
        module = compilation.data["dispatcher"].py_func.__module__ or ""
        if not self.shown and module.startswith(__package__):
            self.shown = True
            logging.getLogger(__name__).warning(
                "spacy_hmm_tagger: compiling its kernels, which takes a few seconds. "
                "Later runs load them from Numba's cache."
            )

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
