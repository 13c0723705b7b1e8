"""Cuts one line of a grammar into symbols."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from .regexes import Regex, RegexError
from .syntax import MAIN, MAX_REPEAT, WORD_ATTRIBUTES, Condition, GrammarError, Test

_COUNT = re.compile(r"\{\s*(?:([0-9]+)\s*|([0-9]*)\s*,\s*([0-9]*)\s*)\}")
_PLAIN_GROUP = re.compile(r"\(\s*\?\s*:")
_SPECIAL_GROUP = re.compile(r"\(\s*\?")
_WORD_TEST = re.compile(r"""(?<![^\s<"'])([A-Za-z_]+)\s*(!?)=\s*""")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'""")
_NAME = re.compile(r"[^\W\d]\w*")
_SPACE = re.compile(r"\s*")
_SIGNS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
TEST, NAME, REPEAT, END = "test", "name", "repeat", "end"


class Symbol(NamedTuple):
    """A TEST, a NAME, a REPEAT with its bounds, one of `()|^${}`, or the END with its comment."""

    kind: str
    offset: int
    value: Any = None


@dataclass
class Line:
    """A line of a grammar, numbered from 1."""

    text: str
    number: int

    def fail(self, offset: int, reason: str) -> NoReturn:
        raise GrammarError(reason, self.number, offset + 1, self.text)

    def symbols(self, at: int = 0) -> list[Symbol]:
        """The symbols from offset `at` on. The last one is the END."""
        symbols = []
        while (at := self._skip_space(at)) < len(self.text) and self.text[at] != "#":
            symbol, at = self._symbol(at)
            symbols.append(symbol)
        return [*symbols, Symbol(END, at, self.text[at + 1 :].strip())]

    def _skip_space(self, at: int) -> int:
        return _SPACE.match(self.text, at).end()  # type: ignore[union-attr]

    def _symbol(self, at: int) -> tuple[Symbol, int]:
        character = self.text[at]
        if character == "<":
            return self._test(at)
        if name := _NAME.match(self.text, at):
            return Symbol(NAME, at, name[0]), name.end()
        if character in _SIGNS:
            return Symbol(REPEAT, at, _SIGNS[character]), at + 1
        if count := _COUNT.match(self.text, at):
            return Symbol(REPEAT, at, self._bounds(count)), count.end()
        if group := _PLAIN_GROUP.match(self.text, at):
            return Symbol("(", at), group.end()
        if _SPECIAL_GROUP.match(self.text, at):
            self.fail(
                at,
                "look-around and other (?...) groups are refused between words. "
                "For context, write a rule such as <DT>{<NN>}<VB>.",
            )
        if character not in "()|^${}":
            self.fail(
                at,
                f"{character!r} has no meaning here. Write each tag in angle brackets, as <NN>, "
                "and any word as <.*>.",
            )
        return Symbol(character, at), at + 1

    def _bounds(self, count: re.Match[str]) -> tuple[int, int | None]:
        least, most = (count[1], count[1]) if count[1] else (count[2] or "0", count[3])
        if any(len(bound) > 9 or int(bound or 0) > MAX_REPEAT for bound in (least, most)):
            self.fail(count.start(), f"a repeat count is at most {MAX_REPEAT:,}. Use * or +.")
        if most and int(least) > int(most):
            self.fail(count.start(), "the smaller count must come first.")
        return int(least), int(most) if most else None

    def _test(self, start: int) -> tuple[Symbol, int]:
        tag, at = self._tag(start + 1)
        conditions = [Condition(MAIN, self._regex(tag, start + 1))] if tag else []
        while word_test := _WORD_TEST.match(self.text, at):
            condition, at = self._condition(word_test)
            conditions.append(condition)
        if not self.text.startswith(">", at):
            self.fail(
                at,
                f"the < at column {start + 1} is not closed. Add a > before this point, or put a "
                "backslash before a <, { or } that is part of a tag.",
            )
        if not conditions:
            self.fail(start, "<> is empty. Write a tag in it, or <.*> for any word.")
        return Symbol(TEST, start, Test(tuple(conditions), (self.number, start, self.text))), at + 1

    def _tag(self, at: int) -> tuple[str, int]:
        """The regex for the tag, without its whitespace, as NLTK reads it, and where it ends."""
        text, pieces = self.text, []
        while at < len(text) and text[at] not in "<>{}" and not self._starts_word_test(at):
            step = 2 if text[at] == "\\" else 1
            pieces.append(text[at : at + step].strip() if step == 1 else text[at : at + step])
            at += step
        return "".join(pieces), min(at, len(text))

    def _starts_word_test(self, at: int) -> bool:
        found = _WORD_TEST.match(self.text, at)
        if found is None:
            return False
        # Tags such as `Case=Nom` hold an equals sign too.
        return found[1] in WORD_ATTRIBUTES or self.text.startswith(('"', "'"), found.end())

    def _condition(self, word_test: re.Match[str]) -> tuple[Condition, int]:
        attribute, at = word_test[1].lower(), word_test.end()
        if attribute not in WORD_ATTRIBUTES:
            names = ", ".join(WORD_ATTRIBUTES)
            self.fail(word_test.start(), f"a word has no {word_test[1]!r}. Test one of {names}.")
        if (quoted := _QUOTED.match(self.text, at)) is None:
            self.fail(at, f'put the value between quotes, as in {attribute}="boat".')
        regex = self._regex(quoted[0][1:-1], at + 1)
        return Condition(attribute, regex, bool(word_test[2])), self._skip_space(quoted.end())

    def _regex(self, written: str, at: int) -> Regex:
        try:
            return Regex.of(written)
        except RegexError as error:
            reason = str(error)
        self.fail(
            at,
            f"this regex cannot be used: {reason}. "
            "To match a character such as ( or * itself, put a backslash before it.",
        )
