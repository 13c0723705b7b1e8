"""Keeps Python's cycle collector and Numba's imports from slowing a short run."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

_ALLOCATIONS = 200_000
_BLAS = "scipy.linalg.cython_blas"


@contextmanager
def rare_collections() -> Iterator[None]:
    """Loading Numba and spaCy makes many objects that are never garbage, even at exit."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def import_numba() -> None:
    """Import Numba without SciPy, which it loads only to ask for a BLAS that no kernel uses."""
    if _BLAS not in sys.modules:
        sys.modules[_BLAS] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[_BLAS]
