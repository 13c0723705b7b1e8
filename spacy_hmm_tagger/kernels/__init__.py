"""Numba kernels over flat arrays.

Write `from .. import kernels` and call `kernels.lattice.forward(...)`: a module, and with it
Numba, is imported on first use. Kernels that call each other share a module, because Numba's
cache does not notice a change in another file.
"""

from importlib import import_module
from typing import Any

from ..lazy import collector_paused


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    with collector_paused():
        return import_module(f"{__name__}.{name}")
