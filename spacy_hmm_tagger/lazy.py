"""Keeps start-up short: names that import their modules on first use, and a pause in collecting."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any


def lazy_names(package: str, names: dict[str, str]) -> tuple[list[str], Callable[[str], Any]]:
    """The package's `__all__` and `__getattr__`. `names` has each module's, in one string."""
    homes = {name: module for module, own in names.items() for name in own.split()}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return sorted(homes), find


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many lasting objects, when the cycle collector would walk spaCy's too."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
