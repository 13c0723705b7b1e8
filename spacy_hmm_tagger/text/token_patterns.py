"""Speeds up a tokenizer's regexes by finding the letters at which none of them can match.

spaCy's patterns have a hundred branches, and `re` tries each at every letter of a word.
A set of characters is an int here, with a bit for each code point.
"""

import re
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

if sys.version_info >= (3, 11):
    from re import _compiler as sre_compile  # type: ignore[attr-defined]
    from re import _parser as sre_parse  # type: ignore[attr-defined]
else:
    import sre_compile
    import sre_parse

_N_CODES = 0x2000  # past the last alphabet that is in wide use
_ANY = (1 << _N_CODES) - 1
LETTERS = sum(1 << code for code in range(_N_CODES) if chr(code).isalpha())


def inert_letters(function: Callable | None) -> int:
    """The letters at which no match starts, if they come first or follow a letter.

    function: a method of a compiled regex. Of any other function nothing is known.
    """
    if function is None:
        return LETTERS
    tree = _parse(function)
    return 0 if tree is None else LETTERS & ~_starters(tree)


def skipping(function: Callable | None) -> tuple[Callable | None, int]:
    """A function with the same results that passes quickly over `inert_letters`, and those."""
    tree = _parse(function)
    if function is None or tree is None:
        return function, inert_letters(function)
    letters = LETTERS & ~_starters(tree)
    inert = _class_of(letters)
    guard = sre_parse.parse(f"(?!(?<={inert}){inert})").data
    guarded = sre_parse.SubPattern(tree.state, guard + tree.data)
    return getattr(sre_compile.compile(guarded), function.__name__), letters


def run_of(letters: int) -> re.Pattern[str]:
    """A pattern for a run of these letters."""
    return re.compile(f"{_class_of(letters)}+")


def reach_back(function: Callable | None) -> int:
    """At least the number of characters before a match that a regex's method may look at."""
    return _lookbehinds(_parse(function) or ())


def _lookbehinds(node: Any) -> int:
    """The most characters that nested lookbehinds span, in any part of a parsed pattern."""
    if not isinstance(node, sre_parse.SubPattern | list | tuple):
        return 0
    inner = max(map(_lookbehinds, node), default=0)
    op = getattr(node[0], "name", "") if isinstance(node, tuple) and node else ""
    if op == "AT":  # such as a word boundary
        return int(node[1].name != "AT_END")
    if op in ("ASSERT", "ASSERT_NOT"):
        direction, pattern = node[1]
        return inner + (direction < 0) * pattern.getwidth()[1]
    return inner


def _class_of(characters: int) -> str:
    runs = re.finditer("1+", f"{characters:b}"[::-1])
    ranges = "".join(f"{chr(run.start())}-{chr(run.end() - 1)}" for run in runs)
    return f"[{ranges}]" if ranges else r"[^\s\S]"


@lru_cache(8)  # its callers share the tree, and leave it as it is
def _parse(function: Callable | None) -> Any:
    regex = getattr(function, "__self__", None)
    if not isinstance(regex, re.Pattern) or regex.flags & re.IGNORECASE:
        return None
    return sre_parse.parse(regex.pattern, regex.flags)


def _starters(items: Any) -> int:
    """At least the characters with which `items` can match at the start, or after a letter."""
    for op, value in items:
        if op.name == "AT" or op.name == "ASSERT_NOT":
            continue
        if op.name == "ASSERT":
            direction, wanted = value
            if direction < 0 and len(wanted) and not _characters(*wanted[-1]) & LETTERS:
                return 0
            continue
        if op.name == "BRANCH":
            found = 0
            for branch in value[1]:
                found |= _starters(branch)
            return found
        if op.name == "SUBPATTERN" and not value[1]:  # a group that turns on no flag
            return _starters(value[3])
        if op.name in ("MAX_REPEAT", "MIN_REPEAT") and value[0] > 0:
            return _starters(value[2])
        return _characters(op, value)
    return _ANY


def _characters(op: Any, value: Any) -> int:
    """At least the characters that one item matches, where that is a character or a class."""
    if op.name == "LITERAL":
        return 1 << value if value < _N_CODES else 0
    if op.name == "RANGE":
        return (1 << min(value[1] + 1, _N_CODES)) - (1 << min(value[0], _N_CODES))
    if op.name == "IN":
        found = 0
        for member in value:
            found |= _characters(*member)
        return found
    return _ANY
