"""Numbered strings, of which every column of the table is made."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from .cache import put

MAX_STRINGS = 150_000
"""A list that serves a stream of text is replaced at this length, and its caches go with it."""


class Strings(list[str]):
    """Distinct strings, each numbered by its place.

    The list only grows, and is shared from batch to batch. So whatever depends on a string alone
    is worked out once, by `derived` or by a model's own `PerWord`.
    """

    def __init__(self, strings: Iterable[str] = ()) -> None:
        super().__init__(strings)
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._derived: dict[Any, tuple[int, np.ndarray]] = {}

    def number(self, values: Iterable[str]) -> np.ndarray:
        """The number of each value, int32. New ones are added."""
        if len(self._numbers) != len(self):  # some were added as to any list
            self._numbers = defaultdict(count(len(self)).__next__, zip(self, count()))
        ids = np.fromiter(map(self._numbers.__getitem__, values), np.int32)
        self += [*islice(reversed(self._numbers), len(self._numbers) - len(self))][::-1]
        return ids

    def derived(self, describe: Callable[[list[str]], np.ndarray]) -> np.ndarray:
        """A row for each string, and perhaps spare ones, from a function of a list of strings.

        The rows are kept under that function, so pass the same one each time.
        """
        # Two threads may both describe the new strings, and then write the same rows.
        n_known, rows = self._derived.get(describe, (0, None))
        if rows is None or n_known < len(self):
            new = self[n_known:]
            rows = put(rows, n_known, describe(new))
            self._derived[describe] = n_known + len(new), rows
        return rows

    def __reduce__(self) -> tuple[Any, ...]:
        return Strings, (list(self),)


class Column(NamedTuple):
    """A string for each row: `ids`, int32, are indices into `strings`."""

    strings: Strings
    ids: np.ndarray

    @classmethod
    def of(cls, values: Iterable[str], strings: Strings | None = None) -> "Column":
        """Number some values in order of appearance, after any `strings` that have numbers."""
        strings = Strings() if strings is None else strings
        return cls(strings, strings.number(values))

    def take(self, rows: Any) -> "Column":
        """The rows that an array of indices, a mask or a slice picks."""
        return Column(self.strings, self.ids[rows])

    def values(self, rows: Any = slice(None)) -> list[str]:
        """The strings of all rows, or of some."""
        return list(map(self.strings.__getitem__, self.ids[rows].tolist()))

    def derived(self, describe: Callable[[list[str]], np.ndarray]) -> np.ndarray:
        """As `Strings.derived`, for each row."""
        return self.strings.derived(describe).take(self.ids, axis=0)

    def renumbered(self, strings: Strings, respell: Callable[[str], str] = str) -> "Column":
        """The same values, or what `respell` makes of each, as numbers of other `strings`."""
        firsts = np.full(len(self.strings), len(self.ids))
        np.minimum.at(firsts, self.ids, np.arange(len(self.ids)))
        used = self.ids[np.sort(firsts[firsts < len(self.ids)])]  # in order of appearance
        numbers = np.zeros(len(self.strings), np.int32)
        numbers[used] = strings.number(map(respell, map(self.strings.__getitem__, used.tolist())))
        return Column(strings, numbers[self.ids])


def annotation_strings(strings: Iterable[str] = ()) -> Strings:
    """Strings for a column of annotation, where number 0 is always "", for "not annotated"."""
    return Strings(["", *strings])


def overlaid(base: Column, top: Column, is_top: np.ndarray) -> Column:
    """A column of annotation with the values of `top` where `is_top`, and else those of `base`."""
    if base.strings is not top.strings:
        strings = annotation_strings()
        base, top = base.renumbered(strings), top.renumbered(strings)
    return Column(base.strings, np.where(is_top, top.ids, base.ids))
