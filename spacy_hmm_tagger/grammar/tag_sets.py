"""Fits a grammar to the tags that it will meet, so that it may mix universal and detailed ones.

An alternative that can match nothing in the grammar's own column reads the other one if it can
match there. What it could match before is never taken from it.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from ..text.tagsets import PENN, SPACY_POS, UPOS, best_reading
from .engine import Grammar
from .regex_set import RegexSet
from .regexes import Regex
from .syntax import MAIN, Choice, Condition, GrammarError, Pattern, Repeat, Rule, Series, Test

_PIECE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|.", re.DOTALL)
_FLAGS = re.compile(r"\(\?[a-zA-Z]+\)")
_WORD = re.compile(r"[^|()?]+")
_MAX_SLIPS = 10


class Slip(NamedTuple):
    """A tag that can never match, and the test that names it."""

    tag: str
    test: Test
    suggestion: str

    def error(self) -> GrammarError:
        """What a message needs to point at it."""
        number, offset, line = self.test.place
        reason = f"this can never match, since no word or chunk gets {describe_slips([self])}"
        return GrammarError(reason, number, max(offset, line.find(self.tag, offset)) + 1, line)


class Fitted(NamedTuple):
    """A grammar for some tags, with the first of its slips."""

    grammar: Grammar
    slips: list[Slip]


def fit(grammar: Grammar, tags: Collection[str]) -> Fitted:
    """The grammar for words whose `tag_` is one of `tags`."""
    attr = grammar.attr
    universal = (grammar.spelt_tags & UPOS) - set(tags)
    if not grammar.has_fixed_attr and 2 * len(universal - {"X"}) > len(grammar.spelt_tags):
        attr = "POS"
    fitter = _Fitter(grammar, attr.lower(), set(tags))
    stages = [list(map(fitter.rule, stage)) for stage in grammar.stages]
    if (stages, attr) != (grammar.stages, grammar.attr):
        grammar = Grammar(stages, attr, grammar.loop)
    dead = sorted(fitter.dead.items(), key=lambda item: item[1].place)[:_MAX_SLIPS]
    return Fitted(grammar, [Slip(tag, test, fitter.suggestion(tag)) for tag, test in dead])


def describe_slips(slips: list[Slip]) -> str:
    """The tags, with what was probably meant."""
    meant = ", ".join(dict.fromkeys(slip.suggestion for slip in slips if slip.suggestion))
    remedy = f"Did you mean {meant}?" if meant else "Check the spelling and the tag set."
    return f"{', '.join(slip.tag for slip in slips)}. {remedy}"


class _Fitter:
    def __init__(self, grammar: Grammar, main: str, tags: set[str]) -> None:
        other = "tag" if main == "pos" else "pos"
        self._other = None if grammar.has_fixed_attr else other
        self._values = {"tag": tags, "pos": set(SPACY_POS)}
        self._values[MAIN] = self._values[main] | set(grammar.labels)
        self._by_upper = {x.upper(): x for x in self._values[MAIN] | self._values[other]}
        # A small corpus lacks some tags of its set. To name one of those is no slip in itself.
        is_penn = best_reading(tags - {"_SP"}, [PENN.get])
        self._merely_unseen = PENN.keys() if is_penn and (self._other or main == "tag") else ()
        self._sorted = cache(self._sort)  # a named pattern may be used thousands of times
        self.dead: dict[str, Test] = {}
        self._unseen: dict[str, Test] = {}

    def suggestion(self, tag: str) -> str:
        typed = tag[:50].upper()
        alike = get_close_matches(typed, sorted(self._by_upper), 3, 0.7)
        close = [meant for meant in alike if _is_mistyped(typed, meant)]
        # A wrong letter is likelier than one too many: NOUM is NOUN, not NUM.
        found = self._by_upper[min(close, key=lambda x: len(x) != len(tag))] if close else ""
        return "" if found == tag or tag in PENN else found

    def rule(self, rule: Rule) -> Rule:
        self._unseen = {}
        whole, is_possible = self._pattern(Series((rule.left, rule.middle, rule.right)))
        if not is_possible:
            self.dead = self._unseen | self.dead
        assert isinstance(whole, Series)
        return replace(rule, left=whole.parts[0], middle=whole.parts[1], right=whole.parts[2])

    def _pattern(self, pattern: Pattern) -> tuple[Pattern, bool]:
        """The fitted pattern, and whether it can match."""
        match pattern:
            case Series(parts) | Choice(parts):
                fitted = list(map(self._pattern, parts))
                combine = all if isinstance(pattern, Series) else any
                return type(pattern)(tuple(x for x, _ in fitted)), combine(x for _, x in fitted)
            case Repeat(body, least, _, _):
                body, is_possible = self._pattern(body)
                return replace(pattern, body=body), is_possible or least == 0
            case Test():
                return self._test(pattern)
        return pattern, True

    def _test(self, test: Test) -> tuple[Pattern, bool]:
        fitted: Pattern = test
        is_possible = True
        for condition in test.conditions:
            if condition.negated or condition.attribute not in self._values:
                continue
            stays, moved, dead = self._sorted(condition)
            if moved:  # only the condition on MAIN moves, and that comes first
                twin = Test((moved, *test.conditions[1:]))
                fitted = Choice((test, twin)) if stays else twin
            is_possible &= stays or moved is not None
            for tag in dead:
                found = self._unseen if tag in self._merely_unseen else self.dead
                found.setdefault(tag, test)
        return fitted, is_possible

    def _sort(self, condition: Condition) -> tuple[bool, Condition | None, list[str]]:
        """Whether it can match as it is, what can in the other column, and what in neither."""
        regex, other = condition.regex, self._other if condition.attribute == MAIN else None
        names = _alternatives(regex)
        missing = [x for x in names if not self._can_match(x, condition.attribute)]
        moved = [x for x in missing if other and self._can_match(x, other)]
        stays, dead = len(missing) < len(names), set(missing).difference(moved)
        named = [name for source, name in names.items() if source in dead]
        if regex.is_list and (stays or moved):  # `(NN|VB)S?` also spells a tag that nobody meant
            written = set(_WORD.findall(regex.source))
            named = [name for name in named if name in written]
        twin = Condition(other, Regex.of("|".join(moved))) if other and moved else None
        return stays, twin, named[:_MAX_SLIPS]

    def _can_match(self, source: str, attribute: str) -> bool:
        regex, values = Regex.of(source), self._values[attribute]
        if regex.is_list:
            return not regex.spellings.isdisjoint(values)
        return any(map(RegexSet({regex: 1}), values))


def _is_mistyped(typed: str, meant: str) -> bool:
    """Whether letters are swapped, doubled, left out or added at the end, or just one is wrong.

    Tags are so short that any other likeness is chance: PREP is no slip for PRP or PRP$.
    """
    if set(typed) == set(meant) or typed.startswith(meant):
        return True
    if len(typed) == len(meant):
        return sum(a != b for a, b in zip(typed, meant)) == 1
    return set(typed) < set(meant)


def _alternatives(regex: Regex) -> dict[str, str]:
    """The regexes of which this one is the union, each with how a message names it."""
    if regex.is_list:
        return {re.escape(tag): tag for tag in sorted(regex.spellings) if tag}
    parts, depth = [""], int(bool(_FLAGS.match(regex.source)))  # flags hold for the whole
    for piece in _PIECE.findall(regex.source):
        depth += (piece == "(") - (piece == ")")
        if piece == "|" and depth == 0:
            parts.append("")
        else:
            parts[-1] += piece
    return {part: part for part in parts if part}
