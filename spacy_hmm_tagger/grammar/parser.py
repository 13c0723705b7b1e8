"""Reads the notation of NLTK's `RegexpParser`, with tests on words and named patterns added."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import InputError
from .lexer import END, NAME, REPEAT, TEST, Line, Symbol
from .regexes import Regex
from .syntax import (
    MAX_CHARACTERS,
    MAX_NESTING,
    MAX_REGEX_SIZE,
    MAX_RULE_TESTS,
    MAX_RULES,
    MAX_TESTS,
    NOTHING,
    Anchor,
    Choice,
    GrammarError,
    Kind,
    Pattern,
    Repeat,
    Rule,
    Series,
    Stage,
    can_be_empty,
    size,
    tests_in,
)

_LABEL = re.compile(r"([^:<>{}()#]*):")
_DEFINITION = re.compile(r"\s*([^\W\d]\w*)\s*=")
_BARE_LABEL = re.compile(r"\s*([^\W\d][\w-]*?)(?=\s*(?:[{}<#;：.]|->|$))")
_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_grammar(text: str) -> list[Stage]:
    """The stages of a grammar, each with at least one rule."""
    stages: list[Stage] = []
    label, budget, names = "", _Budget(), _Names()
    for line in names.other_lines(text):
        if heading := _LABEL.match(line.text):
            if not (label := heading[1].strip()):
                line.fail(heading.end() - 1, "a label must stand before the colon, as in NP:.")
            stages.append([])
        elif (bare := _BARE_LABEL.match(line.text)) and bare[1] not in names:
            reason = f"a colon is missing after the label. Write {bare[1]}: before its rules"
            other = f", or define a pattern named {bare[1]!r} above" if label else ""
            line.fail(bare.end(), f"{reason}{other}.")
        symbols = line.symbols(heading.end() if heading else 0)
        if symbols[0].kind == END:
            continue
        rule = _Parser(line, symbols, names).rule(label)
        if not label:
            line.fail(symbols[0].offset, "a label must come before the first rule, as in NP:.")
        budget.spend(line, symbols[0].offset, rule.left, rule.middle, rule.right)
        stages[-1].append(rule)
    return [stage for stage in stages if stage]


def parse_pattern(text: str) -> Pattern:
    """A pattern without a label or a rule's braces, such as `<V.*><TO><V.*>`, after any names."""
    parts: list[Pattern] = []
    budget, names = _Budget(), _Names()
    for line in names.other_lines(text):
        symbols = line.symbols()
        if symbols[0].kind != END:
            if parts:
                line.fail(symbols[0].offset, "a pattern must stand on one line.")
            parts.append(_Parser(line, symbols, names).bare_pattern())
            budget.spend(line, symbols[0].offset, *parts)
    return parts[0] if parts else NOTHING


def _lines(text: str) -> Iterator[Line]:
    if not isinstance(text, str):
        raise InputError(f"A grammar must be a string, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        reason = f"a grammar has at most {MAX_CHARACTERS:,} characters, not {len(text):,}."
        raise GrammarError(reason, 1, 1, text[:40].partition("\n")[0])
    for number, line in enumerate(_LINE_BREAK.split(text.removeprefix("\ufeff")), 1):
        if broken := _SURROGATE.search(line):
            reason = "this is no character. Save the grammar as UTF-8."
            raise GrammarError(reason, number, broken.start() + 1, line[: broken.start()])
        yield Line(line, number)


class _Budget:
    """Refuses the rule that takes a grammar past a limit on its size."""

    def __init__(self) -> None:
        self._n_rules = self._n_tests = self._regex_size = 0
        self._regexes: set[Regex] = set()

    def spend(self, line: Line, offset: int, *patterns: Pattern) -> None:
        n_tests = sum(size(pattern) for pattern in patterns if pattern != NOTHING)
        tests = tests_in(Series(patterns))
        new = {condition.regex for test in tests for condition in test.conditions} - self._regexes
        self._regexes |= new
        self._regex_size += sum(regex.size for regex in new)
        self._n_rules += 1
        self._n_tests += n_tests
        for amount, limit, what in (
            (n_tests, MAX_RULE_TESTS, "tests in a rule, with repeats written out"),
            (self._n_tests, MAX_TESTS, "tests in a grammar, with repeats written out"),
            (self._regex_size, MAX_REGEX_SIZE, "characters of regexes, with repeats written out"),
            (self._n_rules, MAX_RULES, "rules"),
        ):
            if amount > limit:
                line.fail(offset, f"this passes the limit of {limit:,} {what}. Shorten it.")


class _Definition(NamedTuple):
    pattern: Pattern
    line: int
    n_tests: int
    depth: int


class _Names:
    """The patterns that have been named so far. None can use itself, since it is not yet here."""

    def __init__(self) -> None:
        self._definitions: dict[str, _Definition] = {}
        self._budget = _Budget()
        self._being_defined = ""

    def __contains__(self, name: str) -> bool:
        return name in self._definitions

    def other_lines(self, text: str) -> Iterator[Line]:
        """The lines that define no name. The others are taken in as they pass."""
        for line in _lines(text):
            if (heading := _DEFINITION.match(line.text)) and not _LABEL.match(line.text):
                self._define(line, heading)
            else:
                yield line

    def _define(self, line: Line, heading: re.Match[str]) -> None:
        name, offset = heading[1], heading.start(1)
        if earlier := self._definitions.get(name):
            line.fail(offset, f"{name!r} is already defined on line {earlier.line}. Rename one.")
        symbols = line.symbols(heading.end())
        if symbols[0].kind == END:
            line.fail(heading.end(), f"a pattern must follow the =, as in {name} = <JJ>*<NN>.")
        if symbols[0].kind == "{":
            reason = f"a named pattern takes no braces. For a rule, write a colon, as in {name}:."
            line.fail(symbols[0].offset, reason)
        self._being_defined = name
        parser = _Parser(line, symbols, self)
        pattern = parser.bare_pattern()
        self._being_defined = ""
        self._budget.spend(line, offset, pattern)
        self._definitions[name] = _Definition(pattern, line.number, size(pattern), parser.depth)

    def find(self, line: Line, symbol: Symbol) -> _Definition:
        name = symbol.value
        if name == self._being_defined:
            line.fail(symbol.offset, f"{name!r} cannot use itself. Repeat a part with * or +.")
        if name not in self._definitions:
            line.fail(
                symbol.offset,
                f"no pattern is named {name!r}. Define it above, as {name} = <JJ>, "
                f"or write a tag in angle brackets, as <{name}>.",
            )
        return self._definitions[name]


class _Parser:
    """Recursive descent over the symbols of one line. `depth` is how deep its groups nest."""

    def __init__(self, line: Line, symbols: list[Symbol], names: _Names) -> None:
        self._line = line
        self._symbols = symbols
        self._names = names
        self._index = self._n_named_tests = self.depth = 0

    @property
    def _next(self) -> Symbol:
        return self._symbols[self._index]

    def _take(self) -> Symbol:
        self._index += 1
        return self._symbols[self._index - 1]

    def rule(self, label: str) -> Rule:
        first = self._next
        left = self._choice(0)
        opening = self._expect("{}", "a rule needs braces, as in {<DT><NN>}.")
        middle = self._choice(0)
        partner = "}" if opening.kind == "{" else "{"
        self._expect(
            partner, f"the {opening.kind} at column {opening.offset + 1} needs a {partner}."
        )
        right = self._choice(0)
        end = self._expect([END], "a rule has one pair of braces. Put each rule on its own line.")
        has_context = left != NOTHING or right != NOTHING
        if opening.kind == "{":
            kind = Kind.MERGE if has_context and middle == NOTHING else Kind.CHUNK
        elif has_context and middle != NOTHING:
            self._line.fail(first.offset, "a chink rule, }...{, takes nothing outside its braces.")
        else:
            kind = Kind.SPLIT if has_context else Kind.CHINK
        text = self._line.text[first.offset : end.offset].strip()
        return Rule(label, kind, left, middle, right, self._line.number, text, end.value)

    def bare_pattern(self) -> Pattern:
        pattern = self._choice(0)
        self._expect([END], "a pattern takes no braces. Write it as <DT><NN>.")
        return pattern

    def _expect(self, kinds: str | list[str], reason: str) -> Symbol:
        if self._next.kind not in list(kinds):
            unopened = self._next.kind == ")"
            self._line.fail(self._next.offset, "this ) closes nothing." if unopened else reason)
        return self._take()

    def _choice(self, depth: int) -> Pattern:
        options = [self._series(depth)]
        while self._next.kind == "|":
            self._take()
            options.append(self._series(depth))
        return Choice(tuple(options)) if len(options) > 1 else options[0]

    def _series(self, depth: int) -> Pattern:
        parts = []
        while self._next.kind not in ("|", ")", "{", "}", END):
            part = self._atom(depth)
            parts.append(self._repeat(part) if self._next.kind == REPEAT else part)
        return Series(tuple(parts))

    def _atom(self, depth: int) -> Pattern:
        symbol = self._take()
        if symbol.kind == TEST:
            return symbol.value
        if symbol.kind == REPEAT:
            self._line.fail(symbol.offset, "a repeat must follow a <...> test or a group.")
        if symbol.kind == NAME:
            return self._named(symbol, depth)
        if symbol.kind != "(":
            return Anchor(symbol.kind)
        self._nest(symbol, depth + 1)
        group = self._choice(depth + 1)
        self._expect(")", f"the ( at column {symbol.offset + 1} needs a ).")
        return group

    def _named(self, symbol: Symbol, depth: int) -> Pattern:
        """A name stands for a group. It is counted at once, before anything walks the whole."""
        definition = self._names.find(self._line, symbol)
        self._nest(symbol, depth + 1 + definition.depth)
        self._n_named_tests += definition.n_tests
        if self._n_named_tests > MAX_RULE_TESTS:
            self._line.fail(
                symbol.offset,
                f"this passes the limit of {MAX_RULE_TESTS:,} tests in a rule, "
                "with names written out. Shorten it.",
            )
        return definition.pattern

    def _nest(self, symbol: Symbol, depth: int) -> None:
        if depth > MAX_NESTING:
            self._line.fail(symbol.offset, f"groups and names nest at most {MAX_NESTING} deep.")
        self.depth = max(self.depth, depth)

    def _repeat(self, body: Pattern) -> Repeat:
        symbol = self._take()
        least, most = symbol.value
        if can_be_empty(body) and (most is None or most > 1):
            self._line.fail(
                symbol.offset,
                "a group that can match nothing cannot be repeated. "
                "Write (<A>|<B>)* for (<A>?<B>?)*.",
            )
        modifier = self._line.text[self._next.offset] if self._next.kind == REPEAT else ""
        if modifier == "+":
            self._line.fail(self._next.offset, "possessive repeats are refused. Remove this +.")
        if modifier == "?":
            self._take()
        return Repeat(body, least, most, lazy=modifier == "?")
