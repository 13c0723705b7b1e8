"""The words that training had, each with its tags and lemmas."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import accumulate, chain, compress, count
from typing import Any

import numpy as np

from ...serialize import Saved
from .guessing import Entry

Seen = tuple[str, str, str, str, int]
"""An `Entry`, and how often it occurred."""


class Entries:
    """Entries by key, such as the word in lower case.

    rows: object (n_entries, 5), each a `Seen`. Key i has rows[offsets[i]:offsets[i + 1]].
    """

    def __init__(self, keys: list[str], offsets: list[int], rows: np.ndarray) -> None:
        self.keys, self._offsets, self.rows = dict(zip(keys, count())), offsets, rows

    @classmethod
    def of(cls, counts: Mapping[Entry, int], key_of: Callable[[str], str]) -> "Entries":
        """Group entries by a function of their words."""
        groups = defaultdict(list)
        for entry, times in counts.items():
            groups[key_of(entry[0])].append((*entry, times))
        offsets = [0, *accumulate(map(len, groups.values()))]
        return cls([*groups], offsets, np.array([*chain(*groups.values())], object).reshape(-1, 5))

    def find(self, key: str) -> list[Seen]:
        i = self.keys.get(key)
        return [] if i is None else self.rows[self._offsets[i] : self._offsets[i + 1]].tolist()

    def updated(self, groups: Mapping[str, list[Seen]]) -> "Entries":
        """These entries, with others in place of those of some keys."""
        sizes = np.diff(self._offsets)
        is_kept = np.array([key not in groups for key in self.keys], bool)
        new = np.array([*chain(*groups.values())], object)
        offsets = [0, *accumulate([*sizes[is_kept].tolist(), *map(len, groups.values())])]
        rows = np.concatenate([self.rows[is_kept.repeat(sizes)], new])
        return Entries([*compress(self.keys, is_kept), *groups], offsets, rows)

    def fields(self) -> dict[str, Any]:
        values = self.rows[:, :4].ravel().tolist()
        number = dict(zip(dict.fromkeys([*self.keys, *values]), count()))
        entries = np.array([number[value] for value in values], np.int32).reshape(-1, 4)
        return {
            "strings": [*number],
            "entries": np.ascontiguousarray(entries.T),  # a column at a time compresses better
            "counts": self.rows[:, 4].astype(np.int32),
            "sizes": np.diff(self._offsets).astype(np.int32),
        }

    @classmethod
    def restore(cls, saved: Saved) -> "Entries":
        """The keys are the first of the saved strings."""
        rows, sizes = saved_rows(saved), saved.array("sizes", np.int32, None, within=(1, 2**31))
        saved.require(sizes.sum() == len(rows), "its entries do not add up")
        return cls(saved.value("strings", list)[: len(sizes)], [0, *sizes.cumsum().tolist()], rows)


def saved_rows(saved: Saved) -> np.ndarray:
    """The entries of a saved model, as `Entries.rows`."""
    strings = saved.strings("strings")
    counts = saved.array("counts", np.int32, None)
    shape = (len(counts), 4) if saved.version == 1 else (4, len(counts))
    numbers = saved.array("entries", np.int32, *shape, within=(0, len(strings)))
    numbers = numbers if saved.version == 1 else numbers.T
    values = np.array(strings, object)
    saved.require(values.astype(bool)[numbers[:, ::3]].all(), "a word or a lemma is empty")
    return np.column_stack([values[numbers], counts.astype(object)])
