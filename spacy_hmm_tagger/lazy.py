"""Lets a package offer names without importing their modules before they are used."""

from collections.abc import Callable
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
