"""A large fixed set of 64-bit hashes, kept short and sorted: small to save and quick to open."""

import numpy as np

from .. import kernels
from ..serialize import Saved
from .packing import pack, unpack

_BITS = 40  # a million keys hold a pair that clashes about one time in three
_DROPPED_BITS = np.uint64(64 - _BITS)


def shorten(keys: np.ndarray) -> np.ndarray:
    """The high bits of each key. Saved models rely on it."""
    return keys >> _DROPPED_BITS


class ShortKeys:
    """Numbers sorted, distinct short keys by their places."""

    def __init__(self, short_keys: np.ndarray) -> None:
        self._size = len(short_keys)
        self._keys = np.append(short_keys, np.full(kernels.linear.WINDOW, 2**_BITS, np.uint64))
        n_bits = max(self._size.bit_length() - 1, 1)  # one or two keys to a bucket
        self._shift = np.uint64(_BITS - n_bits)
        sizes = np.bincount((short_keys >> self._shift).view(np.int64), minlength=2**n_bits)
        self._starts = np.zeros(len(sizes) + 1, np.uint32)
        self._starts[1:] = sizes.cumsum()

    def __len__(self) -> int:
        return self._size

    def whole(self) -> np.ndarray:
        """For each number, a whole key that has it."""
        return self._keys[: self._size] << _DROPPED_BITS

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The int32 number of each whole key, or -1."""
        table = self._keys, self._starts, _DROPPED_BITS, self._shift
        return kernels.linear.find_sorted(keys.ravel(), *table).reshape(keys.shape)

    def packed(self) -> np.ndarray:
        """The saved form: the gaps between the keys."""
        return pack(np.diff(self._keys[: self._size], prepend=np.uint64(0)))

    @classmethod
    def restore(cls, saved: Saved, name: str) -> "ShortKeys":
        keys = unpack(saved, name, np.uint64, None, 2**_BITS).cumsum()
        saved.require((keys[1:] > keys[:-1]).all() and (keys < 2**_BITS).all(), "its keys clash")
        return cls(keys)
