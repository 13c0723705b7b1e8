"""Dense numbers for 64-bit keys."""

import numpy as np

from .. import kernels

_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)


def combine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A key for each pair of uint64 keys, in which their order matters. Saved models rely on it."""
    mixed = first * _MULTIPLIER
    return mixed ^ (mixed >> np.uint64(32)) ^ second


class KeyIndex:
    """A hash table that numbers uint64 keys from 0, in order of appearance."""

    def __init__(self, capacity: int = 1024) -> None:
        self.size = 0
        self._keys = np.empty(0, np.uint64)
        self._resize(max(capacity, 1))

    @classmethod
    def of(cls, keys: np.ndarray) -> "KeyIndex":
        """An index that numbers distinct keys as they are given."""
        index = cls(len(keys))
        index.add(keys)
        return index

    @property
    def keys(self) -> np.ndarray:
        return self._keys[: self.size]

    def _resize(self, capacity: int) -> None:
        known = self.keys
        self._keys = np.empty(capacity, np.uint64)
        self._slots = np.full(2 << capacity.bit_length(), -1, np.int32)
        self.size = 0
        if len(known):
            self.add(known)

    def add_column(self, columns: np.ndarray, column: int) -> np.ndarray:
        """The int32 number of each key in one column of a 2-D array, adding the new ones."""
        ids = np.empty(len(columns), np.int32)
        intern = kernels.tokens.intern
        while (size := intern(columns, column, self._slots, self._keys, ids, self.size, True)) < 0:
            self._resize(4 * len(self._keys) + 1)
        self.size = size
        return ids

    def add(self, keys: np.ndarray) -> np.ndarray:
        """The int32 number of each key, adding the new ones."""
        return self.add_column(keys.ravel()[:, None], 0).reshape(keys.shape)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The int32 number of each key, or -1."""
        ids = np.empty(keys.size, np.int32)
        column = keys.ravel()[:, None]
        kernels.tokens.intern(column, 0, self._slots, self._keys, ids, self.size, False)
        return ids.reshape(keys.shape)
