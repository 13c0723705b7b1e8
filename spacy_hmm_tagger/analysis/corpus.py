"""A tagged corpus as arrays, made without spaCy, for `stats` and `search`."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, repeat
from typing import Any, NamedTuple

import numpy as np

from ..corpora.pieces import Gold
from ..text.case import fold_case, lower
from ..text.sentences import Sentences
from ..text.tagsets import builtin_tag_map

Column = tuple[list[str], np.ndarray]
"""A string for each word or sentence: the distinct strings, and int32 indices into them."""


class Part(NamedTuple):
    """Some sentences of one file, with each one's category or "".

    rows: each word, as an index into the words of all parts' `gold`, which need not repeat any.
    """

    gold: Gold
    file: str
    categories: Iterable[str]
    rows: list[int]


class _Numbering:
    def __init__(self) -> None:
        self._index: dict[str, int] = defaultdict(count().__next__)
        self._ids = array("i")

    def add(self, strings: Iterable[str]) -> None:
        self._ids.fromlist(list(map(self._index.__getitem__, strings)))

    def add_unset(self, n: int) -> None:
        self._ids += array("i", [self._index[""]]) * n

    def column(self, rows: Any = slice(None)) -> Column:
        return list(self._index), np.array(self._ids, np.int32)[rows]


class TaggedCorpus:
    """columns: "TAG", "POS" and "LEMMA" by word, of which the first two stand in for each other.

    files, categories: by sentence.
    """

    def __init__(self, parts: Iterable[Part]) -> None:
        words, files, categories = _Numbering(), _Numbering(), _Numbering()
        columns = {name: _Numbering() for name in ("TAG", "POS", "LEMMA")}
        offsets, rows = [0], array("i")
        for gold, file, own_categories, own_rows in parts:
            rows.fromlist(own_rows)
            words.add(gold.words)
            for name, column in columns.items():
                if name in gold.strings:
                    column.add(gold.strings[name])
                else:
                    column.add_unset(len(gold.words))
            offsets += map(offsets[-1].__add__, gold.offsets[1:])
            files.add(repeat(file, len(gold.offsets) - 1))
            categories.add(own_categories)
        self.sentences = Sentences(*words.column(rows), np.array(offsets, np.int64))
        self.files, self.categories = files.column(), categories.column()
        self.columns = {name: column.column(rows) for name, column in columns.items()}
        tags, tag_ids = self.columns["TAG"]
        if not any(tags):
            self.columns["TAG"] = self.columns["POS"]
        elif not any(self.columns["POS"][0]):
            pos_of = builtin_tag_map([tag for tag in tags if tag])
            self.columns["POS"] = merged([pos_of.get(tag, tag) for tag in tags], tag_ids)

    def __len__(self) -> int:
        return len(self.sentences.ids)

    def has(self, column: str) -> bool:
        return any(self.columns[column][0])


def merged(strings: Sequence[str], ids: np.ndarray) -> Column:
    """A column in which equal strings have one index."""
    numbering = _Numbering()
    numbering.add(strings)
    return numbering.column(ids)


def caseless(strings: Sequence[str], ids: np.ndarray) -> Column:
    """A column in which strings that differ only in case have one index, and are in lower case.

    Of several spellings, one that is written in lower case wins, and then the commonest.
    """
    keys, index = merged(list(map(fold_case, strings)), np.arange(len(strings)))
    spellings = list(map(lower, strings))
    is_lower = np.array(list(map(str.__eq__, strings, spellings)))
    for i in np.lexsort([np.bincount(ids, minlength=len(strings)), is_lower]).tolist():
        keys[index[i]] = spellings[i]
    return keys, index[ids]


def commonest(
    strings: Sequence[str], counts: np.ndarray, n: int | None = None
) -> list[tuple[str, int]]:
    """The `n` strings with the highest counts; of equals, the one that came first."""
    used = np.flatnonzero(counts)
    best = used[np.argsort(-counts[used], kind="stable")[:n]]
    return [(strings[i], int(counts[i])) for i in best.tolist()]
