"""The distinct combinations of values that several columns have in a row."""

from collections.abc import Callable, Sequence
from operator import is_
from typing import Any

import numpy as np

from .cache import put
from .keys import KeyIndex, combine
from .strings import MAX_STRINGS, Column, Strings, annotation_strings


def _keys(columns: Sequence[Column]) -> np.ndarray:
    keys = columns[0].ids.astype(np.uint64)
    for column in columns[1:]:
        keys = combine(keys + np.uint64(1), column.ids.astype(np.uint64))
    return keys


def _first_met(columns: Sequence[Column], numbers: np.ndarray, first: int, stop: int) -> Any:
    """The values of the combinations that have the numbers first:stop."""
    (new,) = (numbers >= first).nonzero()
    rows = np.empty(stop - first, np.int64)
    rows[numbers[new] - first] = new
    return zip(*(column.values(rows) for column in columns))


def combinations(*columns: Column) -> tuple[list[Any], np.ndarray]:
    """The distinct tuples of the columns' values, and each row's index into them, int32."""
    index = KeyIndex()
    numbers = index.add(_keys(columns))
    return list(_first_met(columns, numbers, 0, index.size)), numbers


class PerCombination:
    """Makes a column of annotation from others, by a function that takes a value of each.

    The function is called once for each combination. The cache is bounded, and is pickled empty.
    """

    def __init__(self, function: Callable[..., str]) -> None:
        self._function = function
        self._clear([])

    def _clear(self, sources: list[Strings]) -> None:
        self._sources, self._index, self._n_known = sources, KeyIndex(), 0
        self._strings, self._results = annotation_strings(), np.empty(0, np.int32)

    def __call__(self, *columns: Column) -> Column:
        sources = [column.strings for column in columns]
        is_same = len(sources) == len(self._sources) and all(map(is_, sources, self._sources))
        # An interrupt may have left combinations that have no result.
        if not (is_same and self._index.size == self._n_known <= MAX_STRINGS):
            self._clear(sources)
        numbers = self._index.add_column(_keys(columns)[:, None], 0)
        if self._index.size > self._n_known:
            new = _first_met(columns, numbers, self._n_known, self._index.size)
            results = self._strings.number([self._function(*values) for values in new])
            self._results = put(self._results, self._n_known, results)
            self._n_known = self._index.size
        return Column(self._strings, self._results.take(numbers))

    def __reduce__(self) -> tuple[Any, ...]:
        return PerCombination, (self._function,)
