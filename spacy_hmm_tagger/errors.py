"""The error that users can act on, and the checks of settings that raise it."""

from collections.abc import Collection
from math import inf
from typing import Any


class InputError(ValueError):
    """A file, grammar, setting or Doc that cannot be used. The message says why and what to do."""


def check_range(
    name: str, value: Any, low: float, high: float = inf, *, whole: bool = False
) -> None:
    """Refuse a setting that is not a number from `low` to `high`; spaCy lets "3" pass as an int."""
    kinds = int if whole else (int, float)
    if isinstance(value, bool) or not isinstance(value, kinds) or not low <= value <= high:
        bounds = f"of at least {low}" if high == inf else f"from {low} to {high}"
        kind = "a whole number" if whole else "a number"
        raise InputError(f"`{name}` must be {kind} {bounds}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a setting that is none of `choices`."""
    if value not in tuple(choices):
        raise InputError(f"`{name}` must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_encoding(encoding: str) -> None:
    """Refuse a name that is no text encoding."""
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"`encoding` must be one such as cp1252, not {encoding!r}.") from None


def check_flag(name: str, value: Any) -> None:
    """Refuse a setting that is not true or false: the string "false" would count as true."""
    check_choice(name, value, (True, False))
