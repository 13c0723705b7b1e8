"""Hashes of parts of words."""

import numpy as np

from .jit import kernel


@kernel
def affix_keys(codes: np.ndarray, offsets: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Hash each word's prefixes and suffixes (FNV-1a over code points).

    codes: uint32, the words end to end. offsets: int64 (n_words + 1,).
    lengths: int64; positive for a prefix, negative for a suffix, 0 for the whole word.
    Returns uint64 (n_words, n_lengths), with 0 where the word is shorter than the affix.
    """
    keys = np.empty((len(offsets) - 1, len(lengths)), np.uint64)
    for w in range(len(keys)):
        for i in range(len(lengths)):
            start, stop = offsets[w], offsets[w + 1]
            key = np.uint64(0)
            if abs(lengths[i]) <= stop - start:
                if lengths[i] > 0:
                    stop = start + lengths[i]
                elif lengths[i] < 0:
                    start = stop + lengths[i]
                key = np.uint64(0xCBF29CE484222325)
                for c in range(start, stop):
                    key = (key ^ np.uint64(codes[c])) * np.uint64(0x100000001B3)
                    key ^= key >> np.uint64(29)
            keys[w, i] = key
    return keys
