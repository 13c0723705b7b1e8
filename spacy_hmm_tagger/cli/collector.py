"""Keeps Python's cycle collector from slowing a short run."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS = 200_000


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
