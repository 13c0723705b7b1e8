"""Matches a string against many regexes at once, in time linear in its length.

`re` backtracks, so `(a+)+b` would hang on one long word. Here the regexes form one automaton
that reads the string backwards, which makes a look-ahead a question about what was already read.
Each step is cached, so that a character usually costs one dictionary lookup.
"""

import re
from collections.abc import Mapping
from typing import Any

from ..text.case import fold_case, lower
from .regexes import (
    CHARACTERS,
    LOOKS,
    REPEATS,
    Regex,
    character_test,
    is_endless,
    parse_regex,
)

_END, _YES = 0, 1
_MAX_STEPS = 50_000
_ALPHABETS = re.ASCII | re.UNICODE
_IS_WORD = {0: re.compile(r"\w").match, re.ASCII: re.compile(r"\w", re.ASCII).match}
# The states that hold after the last character read, as bits, and that character's kind.
_Progress = tuple[int, str]
_UNREAD: _Progress = 0, ""
# Under None, a node has its progress; under a character, the node that follows.
_Node = dict[str | None, Any]


class RegexSet:
    """Gives each string the union of the bits of the regexes that match it as a whole."""

    def __init__(self, bits_by_regex: Mapping[Regex, int]) -> None:
        self._listed: dict[str, int] = {}
        # Each state is (operator, argument, next state).
        self._states: list[tuple[str, Any, int]] = [("END", None, 0), ("YES", None, 0)]
        self._tests: dict[tuple[str, int], Any] = {}
        self._entries: list[tuple[int, int]] = []
        self._forget()
        for regex, bits in bits_by_regex.items():
            if regex.is_list:
                for string in regex.spellings:
                    self._listed[string] = self._listed.get(string, 0) | bits
            else:
                items, flags = parse_regex(regex.source)
                self._entries.append((self._add_series(items, flags, _END), bits))

    def __call__(self, string: str) -> int:
        bits = self._listed.get(string, 0)
        if not self._entries:
            return bits
        node = self._start
        for character in reversed(string):
            node = node.get(character) or self._step(node, character)
        return bits | (node.get("") or self._step(node, ""))[None][0]

    def __getstate__(self) -> dict[str, Any]:
        start = {None: _UNREAD}  # the nodes lead to each other, too deeply to be pickled
        return vars(self) | {"_start": start, "_nodes": {}, "_n_steps": 0}

    def _forget(self) -> None:
        self._start: _Node = {None: _UNREAD}
        self._nodes: dict[_Progress, _Node] = {}
        self._n_steps = 0

    def _step(self, node: _Node, character: str) -> _Node:
        """Read the character before. At the start, "", the result holds the regexes' bits."""
        progress: _Progress = node[None]
        if self._n_steps > _MAX_STEPS:
            self._forget()
        holds = self._spread(*progress, character)
        if character:
            bits = sum(
                1 << i
                for i, (operator, test, then) in enumerate(self._states)
                if operator == "CHARACTER" and holds[then] and test(character)
            )
        else:
            bits = sum(bits for entry, bits in self._entries if holds[entry])
        progress = bits, _kind(character)
        result = node[character] = self._nodes.setdefault(progress, {None: progress})
        self._n_steps += 1
        return result

    def _spread(self, read: int, after: str, before: str) -> list[bool]:
        """Which states lead to a match from between two characters."""
        holds = [False] * len(self._states)
        holds[_END], holds[_YES] = not after, True
        # A state follows those that it leads to, except that a loop precedes its body. So when
        # a loop turns out to hold, its body is gone through again.
        i = _YES + 1
        while i < len(holds):
            operator, argument, then = self._states[i]
            if operator == "CHARACTER":
                holds[i] = bool(read >> i & 1)
            elif operator == "AT":
                holds[i] = holds[then] and _is_at(argument[0], argument[1], before, after)
            elif operator in LOOKS:
                holds[i] = holds[then] and holds[argument] == (operator == "ASSERT")
            elif operator == "EITHER":
                holds[i] = holds[then] or holds[argument]
            elif operator == "LOOP":
                holds[i] = holds[i] or holds[then]
            elif operator == "END_OF_BODY" and holds[then] and not holds[argument]:
                holds[argument] = True
                i = argument
            i += 1
        return holds

    def _add(self, operator: str, argument: Any, then: int) -> int:
        self._states.append((operator, argument, then))
        return len(self._states) - 1

    def _add_series(self, items: Any, flags: int, then: int) -> int:
        for item in reversed(items.data):
            then = self._add_item(item, flags, then)
        return then

    def _add_item(self, item: Any, flags: int, then: int) -> int:
        name, argument = str(item[0]), item[1]
        if name in CHARACTERS:
            return self._add("CHARACTER", self._test(item, flags), then)
        if name == "AT":
            return self._add(name, (str(argument), flags & re.ASCII), then)
        if name in LOOKS:
            return self._add(name, self._add_series(argument[1], flags, _YES), then)
        if name in REPEATS:
            return self._add_repeat(argument, flags, then)
        if name == "SUBPATTERN":
            _, on, off, body = argument
            off |= _ALPHABETS if on & _ALPHABETS else 0
            return self._add_series(body, flags & ~off | on, then)
        entry = self._add("NO", None, then)
        for option in argument[1] if name == "BRANCH" else ():
            entry = self._add("EITHER", self._add_series(option, flags, then), entry)
        return entry

    def _add_repeat(self, repeat: Any, flags: int, then: int) -> int:
        least, most, body = repeat
        entry = then
        if is_endless(most):
            entry = self._add("LOOP", None, then)
            self._add("END_OF_BODY", entry, self._add_series(body, flags, entry))
        else:
            for _ in range(most - least):
                entry = self._add("EITHER", self._add_series(body, flags, entry), then)
        for _ in range(least):
            entry = self._add_series(body, flags, entry)
        return entry

    def _test(self, item: Any, flags: int) -> Any:
        key = repr(item), flags
        if key not in self._tests:
            self._tests[key] = character_test(item, flags)
        return self._tests[key]


class CaselessRegexSet(RegexSet):
    """Matches in any letter case, by folding both the string and the regexes' letters."""

    def __init__(self, bits_by_regex: Mapping[Regex, int]) -> None:
        super().__init__(bits_by_regex)
        for string, bits in list(self._listed.items()):
            self._listed[fold_case(string)] = self._listed.get(fold_case(string), 0) | bits
        # No folded string holds ß, so a class such as [äß] needs the string unfolded.
        self._unfolded = RegexSet(bits_by_regex)

    def __call__(self, string: str) -> int:
        bits = super().__call__(fold_case(string))
        return bits if string.isascii() else bits | self._unfolded(lower(string))

    def _add_item(self, item: Any, flags: int, then: int) -> int:
        operator, argument = item
        if str(operator) == "LITERAL":
            for letter in reversed(fold_case(chr(argument))):
                then = super()._add_item((operator, ord(letter)), flags, then)
            return then
        if str(operator) == "IN":
            item = operator, list(map(_folded_member, argument))
        return super()._add_item(item, flags, then)


def _folded_member(member: Any) -> Any:
    """One item of a character class, folded if it is a letter that stays one."""
    operator, argument = member
    if str(operator) == "LITERAL" and len(letter := fold_case(chr(argument))) == 1:
        return operator, ord(letter)
    return member


def _kind(character: str) -> str:
    """A character that stands for all those that a word boundary treats alike."""
    if not character or not _IS_WORD[0](character):
        return character and " "
    return "a" if character.isascii() else "é"


def _is_at(place: str, ascii_flag: int, before: str, after: str) -> bool:
    if "BEGINNING" in place:
        return not before
    if "END" in place:
        return not after
    is_word = _IS_WORD[ascii_flag]
    return (bool(is_word(before)) != bool(is_word(after))) == (place == "AT_BOUNDARY")
