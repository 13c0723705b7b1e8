"""Dense numbers for spaCy's 64-bit string ids."""

from typing import Any, Protocol

import numpy as np

from .. import kernels

DEFAULT_MAX_SIZE = 200_000
_FIRST_CAPACITY = 1024


class Strings(Protocol):
    """Spells a string id, as `vocab.strings` does."""

    def __getitem__(self, string_id: int, /) -> Any: ...


class StringTable:
    """Numbers the strings of a column (words, tags, lemmas) from 0, in order of appearance.

    Ids do not depend on the Vocab and the table holds Python strings, so one table serves any
    Doc and outlives `nlp.memory_zone`. Once past `max_size` it starts again with a new list of
    `strings`, which empties the `PerWord` caches that follow it. It is pickled empty.
    """

    def __init__(self, max_size: float = DEFAULT_MAX_SIZE) -> None:
        self.max_size = max_size
        self._clear()

    def _clear(self) -> None:
        self.strings: list[str] = []
        self._keys = np.empty(0, np.uint64)
        self._resize(_FIRST_CAPACITY)

    def _resize(self, capacity: int) -> None:
        known = self._keys[: len(self.strings), None].copy()
        self._keys = np.empty(capacity, np.uint64)
        self._slots = np.full(4 * capacity, -1, np.int32)
        if len(known):
            ids = np.empty(len(known), np.int32)
            kernels.tokens.intern(known, 0, self._slots, self._keys, ids, 0)

    def index(self, columns: np.ndarray, column: int, spellings: Strings) -> np.ndarray:
        """The int32 index into `strings` of each id in one column of a 2-D uint64 array."""
        if len(self.strings) > self.max_size:
            self._clear()
        n_known = len(self.strings)
        ids = np.empty(len(columns), np.int32)
        intern = kernels.tokens.intern
        while (size := intern(columns, column, self._slots, self._keys, ids, n_known)) < 0:
            self._resize(2 * len(self._keys))
        if size > n_known:
            try:
                self.strings += [spellings[key] for key in self._keys[n_known:size].tolist()]
            except BaseException:  # an interrupt too would leave keys that have no string
                self._clear()
                raise
        return ids

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.max_size,)
