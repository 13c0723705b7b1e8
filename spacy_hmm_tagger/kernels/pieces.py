"""Cuts text into pieces at whitespace, and looks up each piece's tokens in a hash table.

A piece is known by a 64-bit hash alone, as a string is in spaCy. The table is two arrays:

slots: int64 (a power of two, 2), at most half full. A row is a piece's key and the start of its
    record; a start of 0 marks a free row.
records: int64. A record is the piece's left edge, its right edge, its number of tokens, and then
    2 * id + has_space for each token. Edges are bit masks; see `text.token_rules`. The first
    four items are 0, so the empty piece has its record at 1.
"""

import numpy as np
from numpy import uint64 as index

from .jit import kernel

_START, _STOP, _KEY, _RECORD = range(4)  # the columns of `pieces`
_LEFT_EDGE, _RIGHT_EDGE, _N_TOKENS, _TOKENS = range(4)  # the fields of a record
_EMPTY = 1
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(code).isspace() for code in range(_LAST_SPACE + 2)])


@kernel
def _mix(key: np.uint64, value: np.uint64) -> np.uint64:
    key = (key ^ value) * _MIXER
    return key ^ (key >> index(32))


@kernel
def _find(slots: np.ndarray, key: int) -> np.uint64:
    """The row that holds `key`, or the free one where it belongs."""
    mask = index(len(slots) - 1)
    slot = index(key) & mask
    while slots[slot, 0] != key and slots[slot, 1] != 0:
        slot = (slot + index(1)) & mask
    return slot


@kernel
def insert(slots: np.ndarray, rows: np.ndarray) -> None:
    """Add rows of a key and a record's start to the table, which must have room."""
    for r in range(len(rows)):
        slot = _find(slots, rows[r, 0])
        slots[slot, 0] = rows[r, 0]
        slots[slot, 1] = rows[r, 1]


@kernel
def cut(codes: np.ndarray, text_ends: np.ndarray) -> np.ndarray:
    """Find the runs of whitespace and of other characters. One space after a word is in neither.

    codes: uint32, the code points of all texts, end to end.
    text_ends: int64 (n_texts,), into `codes`.
    Returns `pieces`: int64 (n_rows, 4). An empty piece follows each text's own.
    """
    pieces = np.empty((len(codes) + len(text_ends), 4), np.int64)
    n = i = 0
    for end in text_ends:
        while i < end:
            pieces[n, _START] = i
            in_space = _IS_SPACE[min(codes[index(i)], _LAST_SPACE + 1)]
            key = _MIXER
            while i < end and _IS_SPACE[min(codes[index(i)], _LAST_SPACE + 1)] == in_space:
                key = _mix(key, index(codes[index(i)]))
                i += 1
            pieces[n, _STOP] = i
            pieces[n, _KEY] = np.int64(key)
            pieces[n, _RECORD] = 0
            n += 1
            i += i < end and codes[index(i)] == 32
        pieces[n, _START] = end
        pieces[n, _STOP] = end
        pieces[n, _RECORD] = _EMPTY
        n += 1
    return pieces[:n]


@kernel
def look_up(pieces: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """Note the record of each piece that has none yet.

    Returns the start, stop and key of the pieces that the table lacks: int64 (n_missing, 3).
    """
    missing = np.empty((len(pieces), 3), np.int64)
    n = 0
    for p in range(len(pieces)):
        if pieces[p, _RECORD] == 0:
            pieces[p, _RECORD] = slots[_find(slots, pieces[p, _KEY]), 1]
            if pieces[p, _RECORD] == 0:
                for column in range(3):
                    missing[n, column] = pieces[p, column]
                n += 1
    return missing[:n]


@kernel
def join(pieces: np.ndarray, records: np.ndarray) -> int:
    """Merge neighbours whose edges share a bit, in place, and return the new number of pieces.

    Every piece must have its record. A merged piece has a new key, and no record.
    """
    n = edge = 0
    for p in range(len(pieces)):
        record = pieces[p, _RECORD]
        if edge & records[record + _LEFT_EDGE]:
            gap = index(pieces[p, _START] - pieces[n - 1, _STOP])
            key = _mix(_mix(index(pieces[n - 1, _KEY]), gap), index(pieces[p, _KEY]))
            pieces[n - 1, _STOP] = pieces[p, _STOP]
            pieces[n - 1, _KEY] = np.int64(key)
            pieces[n - 1, _RECORD] = 0
        else:
            for column in range(4):
                pieces[n, column] = pieces[p, column]
            n += 1
        edge = records[record + _RIGHT_EDGE]
    return n


@kernel
def expand(
    pieces: np.ndarray, records: np.ndarray, text_ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the ids (int32) and spaces (bool) of the tokens. Every piece must have its record.

    text_ends: int64 (n_texts,); receives the end of each text, in tokens.
    """
    n = 0
    for p in range(len(pieces)):
        n += records[pieces[p, _RECORD] + _N_TOKENS]
    ids, spaces = np.empty(n, np.int32), np.empty(n, np.bool_)
    n = n_texts = 0
    for p in range(len(pieces)):
        record = pieces[p, _RECORD]
        if record == _EMPTY:
            text_ends[n_texts] = n
            n_texts += 1
            continue
        for t in range(record + _TOKENS, record + _TOKENS + records[record + _N_TOKENS]):
            ids[index(n)] = records[index(t)] >> 1
            spaces[index(n)] = records[index(t)] & 1
            n += 1
        spaces[n - 1] = pieces[p + 1, _START] > pieces[p, _STOP]
    return ids, spaces
