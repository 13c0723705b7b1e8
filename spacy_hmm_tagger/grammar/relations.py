"""A relation pattern: a subject, an object and what may stand between them."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import Any

import numpy as np

from ..errors import InputError, check_flag
from ..text.sentences import Sentences
from ..text.tagsets import UPOS
from .engine import Grammar
from .parser import parse_pattern
from .program import bit_rows
from .regexes import Regex
from .syntax import MAIN, NOTHING, Condition, GrammarError, Kind, Rule, Series, Test, tests_in

_REQUIRED = ("label", "subject", "object")
_KEYS = (*_REQUIRED, "between", "attr", "object_first")
# The tests for the two spans. No word passes them, even one whose tag is spelt like a label.
# Their regexes differ so that each gets its own bits.
_FIRST = Test((Condition("text", Regex.of("(?!)")),))
_SECOND = Test((Condition("text", Regex.of("(?!)(?!)")),))
_ONLY_UPOS = UPOS - {"SYM", "X"}


class RelationPattern(Grammar):
    """Matches a span, the words between, and a second span, which may begin the next match.

    span_labels: the labels of the entities and chunks that it matches as single items.
    """

    def __init__(self, setting: Mapping[str, Any]) -> None:
        _check(setting)
        self.setting = setting
        self.label = setting["label"]
        self.object_first = setting.get("object_first", False)
        ends = [_as_list(setting["subject"]), _as_list(setting["object"])]
        self.first_labels, self.second_labels = ends[::-1] if self.object_first else ends
        try:
            between = parse_pattern(setting.get("between", ""))
        except GrammarError as error:
            reason = f"in `between` of the relation {self.label!r}, {error.reason}"
            raise GrammarError(reason, error.line, error.column, error.source) from None
        # A span passes only a test that names its label, so `<.*>*` stops at the nearest one.
        self._labels_by_test: dict[Test, Collection[str]] = {
            test: test.conditions[0].regex.spellings
            for test in tests_in(between)
            if [condition.attribute for condition in test.conditions] == [MAIN]
        }
        named = set().union(*self._labels_by_test.values())
        self._labels_by_test |= {_FIRST: self.first_labels, _SECOND: self.second_labels}
        self.span_labels = named | {*self.first_labels, *self.second_labels}
        rule = Rule(self.label, Kind.LEAD, NOTHING, Series((_FIRST, between)), _SECOND)
        # Span labels are mixed with the tags here, so one UPOS tag is enough to choose POS.
        super().__init__([[rule]], setting.get("attr") or ("POS" if named & _ONLY_UPOS else None))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.setting,)

    def _needs_attribute(self, condition: Condition) -> bool:
        return condition.regex.source != ".*"  # "any word" works without a tagger

    @cached_property
    def _bits_by_label(self) -> dict[str, int]:
        bits_by_label = dict.fromkeys(self.span_labels, 0)
        for test, labels in self._labels_by_test.items():
            for label in labels:
                bits_by_label[label] |= self._program.bits_by_test.get(test, 0)
        return bits_by_label

    def find_pairs(
        self,
        sentences: Sentences,
        bounds: np.ndarray,
        labels: Sequence[Collection[str]],
    ) -> np.ndarray:
        """The related spans, as (n, 2) indices of the first and the second.

        bounds: (n_spans, 2), in words; in order, apart, and each inside a sentence.
        labels: for each span, all that it has of `span_labels`.
        """
        given = np.column_stack([bounds, np.arange(len(bounds))]).astype(np.int32, order="C")
        passed = (reduce(or_, map(self._bits_by_label.__getitem__, own)) for own in labels)
        given_bits = bit_rows(passed, self._program.width)
        matches = self.find(sentences, (given, given_bits))
        # A match runs from the start of the first span to the start of the second.
        return np.searchsorted(bounds[:, 0], matches[:, :2])


def _as_list(labels: Any) -> Any:
    return [labels] if isinstance(labels, str) else labels


def _check(setting: Any) -> None:
    example = {"label": "IN", "subject": "ORG", "between": '<lower="in">', "object": "LOC"}
    if not isinstance(setting, Mapping) or not set(_REQUIRED) <= set(setting) <= set(_KEYS):
        raise InputError(
            f"{setting!r} is no relation pattern. One has the keys {', '.join(_REQUIRED)} and "
            f"perhaps {', '.join(_KEYS[3:])}, as in {example}."
        )
    for key in _REQUIRED:
        names = [setting[key]] if key == "label" else _as_list(setting[key])
        if not (isinstance(names, list) and names and all(n and isinstance(n, str) for n in names)):
            raise InputError(
                f"`{key}` of a relation must be a label such as {example[key]!r}, "
                f"not {setting[key]!r}."
            )
    check_flag("object_first", setting.get("object_first", False))
