"""Counts which words stand next to which in a stream of text, in bounded memory."""

import numpy as np

from ..text.case import fold
from ..text.sentences import Sentences
from ..text.strings import Column, Strings

MAX_WORDS = 100_000
_MAX_PAIRS = 2_000_000
_MAX_PENDING = 1_000_000
_SPARE = 3  # so many times MAX_WORDS may gather before the rarest are forgotten
_SHIFT = 32


class NeighbourCounts:
    """Counts of folded words and of their pairs. Word 0 is "", the edge of a sentence.

    When there are too many, the rarest are forgotten. The counts are whole after `settle`.

    tallies: int64 (3, n_words); how often each word occurs, how often after the start of a
        sentence, and how often there with a capital.
    """

    def __init__(self) -> None:
        self.words, self.n_read = Strings([""]), 0
        self.tallies = np.zeros((3, 1), np.int64)
        self._pairs, self._counts = np.empty(0, np.int64), np.empty(0, np.int64)
        self._pending: list[np.ndarray] = []

    def add(self, sentences: Sentences) -> None:
        used, types = np.unique(sentences.ids, return_inverse=True)
        spellings = [sentences.words[i] for i in used.tolist()]
        ids = Column.of(map(fold, spellings), self.words).ids.astype(np.int64)[types]
        is_inside = np.ones(len(ids), bool)
        is_inside[sentences.offsets[:-1]] = False
        is_capital = np.array([word[0].isupper() for word in spellings], bool)[types]
        self.tallies = np.pad(self.tallies, ((0, 0), (0, len(self.words) - self.tallies.shape[1])))
        for tally, counted in zip(self.tallies, (ids, ids[is_inside], ids[is_inside & is_capital])):
            tally += np.bincount(counted, minlength=len(tally))
        edged = np.insert(ids, sentences.offsets, 0)
        self._pending.append(edged[:-1] << _SHIFT | edged[1:])
        self.n_read += len(ids)
        if sum(map(len, self._pending)) > _MAX_PENDING or len(self.words) > _SPARE * MAX_WORDS:
            self.settle(_SPARE * MAX_WORDS // 2)

    def settle(self, n_words: int = MAX_WORDS) -> None:
        """Keep only so many words, numbered from the commonest, and the commonest pairs."""
        kept = np.append(0, 1 + np.argsort(-self.tallies[0, 1:], kind="stable")[:n_words])
        numbers = np.full(len(self.words), -1)
        numbers[kept] = np.arange(len(kept))
        self.words = Strings(self.words[i] for i in kept.tolist())
        self.tallies = self.tallies[:, kept]

        pairs = np.concatenate([self._pairs, *self._pending])
        counts = np.append(self._counts, np.ones(len(pairs) - len(self._counts), np.int64))
        pairs = numbers[pairs >> _SHIFT] << _SHIFT | numbers[pairs & (2**_SHIFT - 1)]
        is_kept = pairs >= 0  # a -1 on either side sets the sign
        pairs, places = np.unique(pairs[is_kept], return_inverse=True)
        counts = np.bincount(places, counts[is_kept], len(pairs)).astype(np.int64)
        commonest = np.argsort(-counts, kind="stable")[:_MAX_PAIRS]
        self._pairs, self._counts, self._pending = pairs[commonest], counts[commonest], []

    def contexts(self, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows, columns and values of a table with a row for each word, sorted by row.

        Its 2 * n columns count each of the first n words before it, and then after it.
        """
        first, second = self._pairs >> _SHIFT, self._pairs & (2**_SHIFT - 1)
        before, after = first < n, second < n
        rows = np.append(second[before], first[after])
        columns = np.append(first[before], n + second[after])
        order = np.argsort(rows, kind="stable")
        values = np.append(self._counts[before], self._counts[after])
        return rows[order], columns[order], values[order]
