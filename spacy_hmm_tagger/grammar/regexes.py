"""The regexes inside `<...>`: Python's syntax, checked so that they can run in linear time."""

import re
import sys
import warnings
from dataclasses import dataclass, field
from typing import Any

# Python's own parser and compiler, so that the syntax and the character classes are Python's.
if sys.version_info >= (3, 11):
    from re import _compiler as sre_compile  # type: ignore[attr-defined]
    from re import _parser as sre_parse  # type: ignore[attr-defined]
else:
    import sre_compile
    import sre_parse

CHARACTERS = ("LITERAL", "NOT_LITERAL", "ANY", "IN")
REPEATS = ("MAX_REPEAT", "MIN_REPEAT")
LOOKS = ("ASSERT", "ASSERT_NOT")
_MAX_DEPTH = 50
# Past these limits, the strings that a regex matches are not listed, and it is run instead.
_MAX_COMBINATIONS = 100
_MAX_SPELT_LENGTH = 100
_ESCAPE_OR_DOLLAR = re.compile(r"(\\.)|\$", re.DOTALL)


class RegexError(ValueError):
    """A regex that is wrong or refused. The grammar's parser adds where it stands."""


@dataclass(frozen=True)
class Regex:
    """A regex that must match a whole string.

    spellings: the strings that it spells out, as `NN|NNS?|V.*` does NN and NNS.
    is_list: whether it matches those and nothing else.
    size: the states that it needs, with repeats written out; none for a list.
    """

    source: str
    spellings: frozenset[str] = field(compare=False)
    is_list: bool = field(compare=False)
    size: int = field(compare=False)

    @classmethod
    def of(cls, written: str) -> "Regex":
        """Check a regex as a grammar writes it, where `$` is an ordinary character."""
        source = _ESCAPE_OR_DOLLAR.sub(lambda match: match[1] or r"\$", written)
        items, flags = parse_regex(source)
        size = _checked_size(items, 0)
        spellings, is_list = (set(), False) if flags & re.IGNORECASE else _spell(items)
        return cls(source, frozenset(spellings), is_list, 0 if is_list else size)


def parse_regex(source: str) -> tuple[Any, int]:
    """The (operator, argument) items of Python's parser, and the regex's own flags."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about what `[[` may mean in a later Python
            items = sre_parse.parse(source)
    except re.error as error:
        raise RegexError(error.msg) from None
    except (ValueError, OverflowError, RecursionError):
        raise RegexError("its flags clash, or a count or its nesting is too large") from None
    return items, items.state.flags


def character_test(item: Any, flags: int) -> Any:
    """A function that says whether one character meets one of the CHARACTERS items."""
    return sre_compile.compile(sre_parse.SubPattern(sre_parse.State(), [item]), flags).match


def _checked_size(items: Any, depth: int) -> int:
    if depth > _MAX_DEPTH:
        raise RegexError(f"it is nested more than {_MAX_DEPTH} deep")
    total = 1
    for operator, argument in items:
        name = str(operator)
        if name in (*CHARACTERS, "AT", "FAILURE"):
            total += 1
        elif name == "BRANCH":
            total += sum(_checked_size(option, depth + 1) for option in argument[1])
        elif name == "SUBPATTERN" or (name in LOOKS and argument[0] > 0):
            total += _checked_size(argument[-1], depth + 1)
        elif name in REPEATS:
            least, most, body = argument
            total += _checked_size(body, depth + 1) * (least + 1 if is_endless(most) else most)
        else:
            raise RegexError(
                "look-behind, back-references, atomic groups and possessive repeats are refused"
            )
    return total


def is_endless(most: int) -> bool:
    """Whether a repeat has no upper bound."""
    return most == sre_parse.MAXREPEAT


def _spell(items: Any) -> tuple[set[str], bool]:
    """The strings that a series of items spells out, and whether it matches no other."""
    strings, is_list = {""}, True
    for operator, argument in items:
        endings, all_endings = _spell_item(str(operator), argument)
        too_many = len(strings) > 1 and len(strings) * len(endings) > _MAX_COMBINATIONS
        if too_many or max(map(len, strings), default=0) > _MAX_SPELT_LENGTH:
            return set(), False
        strings = {string + ending for string in strings for ending in endings}
        is_list = is_list and all_endings
    return strings, is_list


def _spell_item(name: str, argument: Any) -> tuple[set[str], bool]:
    if name == "LITERAL":
        return {chr(argument)}, True
    if name == "IN" and all(str(operator) == "LITERAL" for operator, _ in argument):
        return {chr(code) for _, code in argument}, True
    if name == "SUBPATTERN" and not argument[1]:  # no flags of its own
        return _spell(argument[-1])
    if name == "BRANCH":
        options = [_spell(option) for option in argument[1]]
        return set().union(*(s for s, _ in options)), all(is_list for _, is_list in options)
    if name in REPEATS and argument[:2] == (0, 1):
        strings, is_list = _spell(argument[2])
        return strings | {""}, is_list
    return set(), False
