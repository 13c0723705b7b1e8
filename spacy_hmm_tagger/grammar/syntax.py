"""A grammar as a tree, the limits on its size, and the error that points into its text."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from ..errors import InputError
from .regexes import Regex

MAX_CHARACTERS = 200_000
MAX_NESTING = 50
MAX_REPEAT = 1000
MAX_LOOP = 100
# Counted with each repeat written out: `<NN>{2,5}` is five tests.
MAX_RULE_TESTS = 2000
MAX_TESTS = 5000
MAX_RULES = 1000
MAX_REGEX_SIZE = 10_000

# What a test can read. MAIN is the grammar's own `attr`, or a chunk's label.
MAIN = "main"
WORD_ATTRIBUTES = ("text", "lower", "lemma", "pos", "tag")
_SHOWN_AROUND = 60


class GrammarError(InputError):
    """A grammar that cannot be used. `line` and `column` count from 1; `reason` omits them."""

    def __init__(self, reason: str, line: int, column: int, source: str = "") -> None:
        self.reason, self.line, self.column, self.source = reason, line, column, source
        start = max(0, column - 1 - _SHOWN_AROUND)
        shown = source[start : column + _SHOWN_AROUND].replace("\t", " ")
        pointer = " " * (column - 1 - start) + "^"
        super().__init__(f"Grammar, line {line}, column {column}: {reason}\n  {shown}\n  {pointer}")

    def __reduce__(self) -> tuple[Any, ...]:
        return GrammarError, (self.reason, self.line, self.column, self.source)


@dataclass(frozen=True)
class Condition:
    """One attribute of a word matches a regex as a whole or, if negated, does not."""

    attribute: str
    regex: Regex
    negated: bool = False


@dataclass(frozen=True)
class Test:
    """`<...>`: one word or chunk that meets all the conditions.

    place: the number of its line, its offset there, and the line.
    """

    conditions: tuple[Condition, ...]
    place: tuple[int, int, str] = field(default=(1, 0, ""), compare=False, repr=False)


@dataclass(frozen=True)
class Series:
    parts: tuple["Pattern", ...] = ()


@dataclass(frozen=True)
class Choice:
    options: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repeat:
    body: "Pattern"
    least: int
    most: int | None
    lazy: bool


class Anchor(Enum):
    START = "^"
    END = "$"


Pattern = Test | Series | Choice | Repeat | Anchor
NOTHING = Series()


class Kind(Enum):
    CHUNK = "chunk"  # left {middle} right
    CHINK = "chink"  # }middle{
    SPLIT = "split"  # left }{ right
    MERGE = "merge"  # left {} right
    LEAD = "lead"  # as CHUNK, but the next match may begin in `right`; relations use it


@dataclass(frozen=True)
class Rule:
    """A rule of the stage `label`, written as `text` on `line`, with its trailing `comment`."""

    label: str
    kind: Kind
    left: Pattern
    middle: Pattern
    right: Pattern
    line: int = 1
    text: str = ""
    comment: str = ""

    def __repr__(self) -> str:
        return f"Rule(line {self.line}, {self.label}: {self.text})"


Stage = list[Rule]


def can_be_empty(pattern: Pattern) -> bool:
    """Whether the pattern can match without taking a word."""
    match pattern:
        case Series(parts):
            return all(map(can_be_empty, parts))
        case Choice(options):
            return any(map(can_be_empty, options))
        case Repeat(body, least, _, _):
            return least == 0 or can_be_empty(body)
    return isinstance(pattern, Anchor)


def size(pattern: Pattern) -> int:
    """The tests in the pattern with its repeats written out. An anchor or a gap counts as one."""
    match pattern:
        case Series(parts) | Choice(parts):
            return sum(map(size, parts)) or 1
        case Repeat(body, least, most, _):
            return size(body) * max(least, most or 0, 1)
    return 1


def tests_in(pattern: Pattern) -> list[Test]:
    """The pattern's tests, as written."""
    match pattern:
        case Series(parts) | Choice(parts):
            return [test for part in parts for test in tests_in(part)]
        case Repeat(body, _, _, _):
            return tests_in(body)
    return [pattern] if isinstance(pattern, Test) else []
