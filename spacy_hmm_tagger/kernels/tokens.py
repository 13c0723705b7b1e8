"""Numbers 64-bit keys, and picks the form of each word that its sentence's case calls for."""

import numpy as np
from numpy import uint64 as index

from .jit import kernel, prefetch

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # spaCy's symbols have small consecutive ids


@kernel
def intern(
    columns: np.ndarray,
    column: int,
    slots: np.ndarray,
    keys: np.ndarray,
    ids: np.ndarray,
    size: int,
    adding: bool,
) -> int:
    """Number the values of one column, adding new ones to a hash table in order of appearance.

    columns: uint64 (n_tokens, n_columns).
    slots: int32, a power of two long and longer than `keys`; each is -1 or an index into `keys`.
    keys: uint64; the first `size` are the table's.
    ids: int32 (n_tokens,); receives each token's index into `keys`.
    adding: if false the table stays as it is, and a new value gets the index -1.
    Returns the new size, or -1 if `keys` filled up, which leaves `slots` spoilt.
    """
    mask = index(len(slots) - 1)
    # Most values lie in their first slot. This pass has no branch, so its cache misses overlap.
    for t in range(index(len(columns))):
        if t + index(16) < index(len(columns)):
            prefetch(slots, (columns[t + index(16), index(column)] * _MIXER >> index(32)) & mask)
            prefetch(
                keys, slots[(columns[t + index(8), index(column)] * _MIXER >> index(32)) & mask]
            )
        key = columns[t, index(column)]
        found = slots[(key * _MIXER >> index(32)) & mask]
        ids[t] = found if (found < 0) | (keys[index(max(found, 0))] == key) else -2
    for t in range(index(len(columns))):
        if ids[t] >= (0 if adding else -1):
            continue
        key = columns[t, index(column)]
        slot = (key * _MIXER >> index(32)) & mask
        while slots[slot] >= 0 and keys[slots[slot]] != key:
            slot = (slot + index(1)) & mask
        if adding and slots[slot] < 0:
            if size == len(keys):
                return -1
            slots[slot] = size
            keys[size] = key
            size += 1
        ids[t] = slots[slot]
    return size


@kernel
def choose_readings(
    ids: np.ndarray, offsets: np.ndarray, case_votes: np.ndarray, readings: np.ndarray
) -> None:
    """Give each word the reading 2 * id, or 2 * id + 1 where its sentence's case says nothing.

    That is so where no word has a capital, or the words' votes add up to two or more.

    case_votes: int8 (n_types, 3): whether the word has a capital; its vote; and whether its own
        case says nothing when it starts a sentence.
    readings: int32 (n_words,).
    """
    for s in range(len(offsets) - 1):
        capitals = votes = 0
        for t in range(offsets[s], offsets[s + 1]):
            capitals += case_votes[ids[t], 0]
            votes += case_votes[ids[t], 1]
        ignores_case = capitals == 0 or votes >= 2
        for t in range(offsets[s], offsets[s + 1]):
            readings[t] = 2 * ids[t] + ignores_case
        readings[offsets[s]] |= case_votes[ids[offsets[s]], 2]
