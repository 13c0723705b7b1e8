"""Caches of what depends on a word type alone."""

from collections.abc import Callable
from typing import Any

import numpy as np

_WORDS_AT_ONCE = 10_000  # bounds the memory that describing them takes


def put(buffer: np.ndarray | None, start: int, rows: np.ndarray) -> np.ndarray:
    """Write `rows` at `start` of a buffer that grows by doubling, and return the buffer."""
    stop = start + len(rows)
    if buffer is None or start == 0:
        return np.ascontiguousarray(rows)
    if stop > len(buffer):
        larger = np.empty((max(stop, 2 * len(buffer)), *buffer.shape[1:]), buffer.dtype)
        larger[:start] = buffer[:start]
        buffer = larger
    buffer[start:stop] = rows
    return buffer


class PerWord:
    """An array with a row for each word of a growing list, each row computed once.

    `describe(new_words)` returns a new array with a row per word. The cache starts again when it
    is shown another list, so it is bounded as the list is. It is pickled empty.
    """

    def __init__(self, describe: Callable[[list[str]], Any]) -> None:
        self._describe = describe
        self._words: list[str] | None = None
        self._n_known = 0
        self._cached: Any = None

    def __call__(self, words: list[str]) -> Any:
        """The rows of `words`, perhaps with spare rows after them."""
        if words is not self._words or len(words) > self._n_known:
            n_known = self._n_known if words is self._words else 0
            n_words = len(words)  # another thread may add more meanwhile
            self._words = None  # until the rows are whole again
            for start in range(n_known, n_words or 1, _WORDS_AT_ONCE):
                described = self._describe(words[start : min(start + _WORDS_AT_ONCE, n_words)])
                self._cached = self._extend(start, described)
            self._words, self._n_known = words, n_words
        return self._cached

    def _extend(self, start: int, described: Any) -> Any:
        return put(self._cached, start, described)

    def __getstate__(self) -> dict[str, Any]:
        return {"_describe": self._describe, "_words": None, "_n_known": 0, "_cached": None}


class RaggedPerWord(PerWord):
    """As `PerWord`, where each word has `lists_per_word` lists of any length.

    `describe` returns `(offsets, *columns)`, with list i at offsets[i]:offsets[i + 1] of each
    column, and so does a call.
    """

    def __init__(self, describe: Callable[[list[str]], Any], lists_per_word: int = 1) -> None:
        super().__init__(describe)
        self._lists_per_word = lists_per_word

    def _extend(self, start: int, described: Any) -> Any:
        if start == 0:
            return described
        (offsets, *columns), (new_offsets, *new_columns) = self._cached, described
        n_lists = start * self._lists_per_word
        n_items = offsets[n_lists]
        columns = [put(column, n_items, new) for column, new in zip(columns, new_columns)]
        return put(offsets, n_lists, new_offsets + n_items), *columns

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_lists_per_word": self._lists_per_word}
