"""Which of a grammar's tests a string passes, as rows of bits."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from .program import bit_rows
from .regex_set import CaselessRegexSet, RegexSet
from .regexes import Regex
from .syntax import MAIN, Test


class ColumnTests:
    """Runs a grammar's tests on one column: on the words, say, those of `text` and `lower`."""

    def __init__(
        self, bits_by_test: Mapping[Test, int], attributes: Iterable[str], width: int
    ) -> None:
        self._width = width
        self._all_bits = sum(bits_by_test.values())
        # Each distinct condition has a bit. By bit: the tests that fail if it is not met.
        self._tests_failed: list[int] = []
        self._negated = 0
        self._regex_sets = [
            CaselessRegexSet(regexes) if attribute == "lower" else RegexSet(regexes)
            for attribute in attributes
            if (regexes := self._number_conditions(bits_by_test, attribute))
        ]

    def _number_conditions(
        self, bits_by_test: Mapping[Test, int], attribute: str
    ) -> dict[Regex, int]:
        users: dict[tuple[Regex, bool], int] = defaultdict(int)
        for test, bits in bits_by_test.items():
            for condition in test.conditions:
                if condition.attribute == attribute:
                    users[condition.regex, condition.negated] |= bits
        regexes: dict[Regex, int] = defaultdict(int)
        for (regex, negated), bits in users.items():
            regexes[regex] |= 1 << len(self._tests_failed)
            self._negated |= negated << len(self._tests_failed)
            self._tests_failed.append(bits)
        return regexes

    def __call__(self, strings: list[str]) -> np.ndarray:
        """The bits of the tests that each string does not rule out, uint64 (n_strings, width)."""
        met = [self._negated] * len(strings)
        for regex_set in self._regex_sets:
            matched = map(regex_set, strings)
            met = [conditions ^ bits for conditions, bits in zip(met, matched)]
        row_of = {conditions: row for row, conditions in enumerate(set(met))}
        rows = bit_rows(map(self._tests_passed, row_of), self._width)
        return rows[[row_of[conditions] for conditions in met]]

    def _tests_passed(self, met: int) -> int:
        passed = self._all_bits
        for i, tests in enumerate(self._tests_failed):
            if not met >> i & 1:
                passed &= ~tests
        return passed


def label_bits(bits_by_test: Mapping[Test, int], labels: list[str], width: int) -> np.ndarray:
    """The tests that a chunk of each label passes. It fails every test of a word's attribute."""
    on_tags = {
        test: bits
        for test, bits in bits_by_test.items()
        if all(condition.attribute == MAIN for condition in test.conditions)
    }
    return ColumnTests(on_tags, [MAIN], width)(labels)
