"""Cuts text into pieces at whitespace, and looks up each piece's tokens in a hash table.

A piece is known by a 64-bit hash alone, as a string is in spaCy. The table is two arrays:

slots: int64 (a power of two, 2), at most half full. A row is a piece's key and the start of its
    record; a start of 0 marks a free row.
records: int64. A record is the piece's key, its left and right edges (see `text.token_rules`), its
    number of tokens, and 2 * id + has_space for each token. Zeros come before FIRST_RECORD, and
    serve as the record of the empty piece.
"""

import numpy as np
from numpy import uint64 as index

from .jit import kernel, prefetch

_START, _STOP, _KEY, _RECORD = range(4)  # the columns of `pieces`
_LEFT_EDGE, _RIGHT_EDGE, _N_TOKENS, _TOKENS = range(1, 5)  # the fields of a record, after its key
_EMPTY, FIRST_RECORD = 1, 5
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
def tokenize(
    codes: np.ndarray,
    text_ends: np.ndarray,
    pieces: np.ndarray,
    n_pieces: int,
    is_joined: int,
    slots: np.ndarray,
    records: np.ndarray,
    record: int,
    stop: int,
    out: np.ndarray,
    spaces: np.ndarray,
) -> tuple[int, int, int, int]:
    """Find the tokens of several texts, or else the pieces that the table lacks.

    This is one kernel, takes no tuple and returns no array, because on a short text the calls are
    the cost.

    codes: uint32, the texts end to end.
    text_ends: int64 (n_texts,), in characters; in tokens once no piece is missing.
    pieces: int64 (n_chars + n_texts, 4); keeps the work from one call to the next.
    n_pieces, is_joined: 0 at first, and then what the last call returned.
    record, stop: the range of `records` to enter in `slots` first, which must have room.
    out: int64 (3 * n_chars,); receives each missing piece's start, stop and key, or if there is
        none, each token's id.
    spaces: bool (n_chars,); receives whether a space follows each token.
    Returns `n_pieces`, `is_joined`, and the numbers of missing pieces and of tokens.
    """
    while record < stop:
        slot = _find(slots, records[record])
        slots[slot, 0] = records[record]
        slots[slot, 1] = record
        record += _TOKENS + records[record + _N_TOKENS]
    if n_pieces == 0:
        n_pieces = _cut(codes, text_ends, pieces)
    n_missing = _look_up(pieces, n_pieces, slots, out)
    if not n_missing and not is_joined:
        n_pieces, is_joined = _join(pieces, n_pieces, records), 1
        n_missing = _look_up(pieces, n_pieces, slots, out)
    n_tokens = 0 if n_missing else _expand(pieces, n_pieces, records, text_ends, out, spaces)
    return n_pieces, is_joined, n_missing, n_tokens


@kernel
def _cut(codes: np.ndarray, text_ends: np.ndarray, pieces: np.ndarray) -> int:
    """Find the runs of whitespace and of other characters, and end each text with an empty piece.

    One space after a word is in no piece.
    """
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
        pieces[n, _START] = pieces[n, _STOP] = end
        pieces[n, _RECORD] = _EMPTY
        n += 1
    return n


@kernel
def _look_up(pieces: np.ndarray, n_pieces: int, slots: np.ndarray, missing: np.ndarray) -> int:
    """Note the record of each piece that has none yet, and list those that the table lacks."""
    for p in range(n_pieces):  # so that the cache misses overlap
        prefetch(slots, 2 * (pieces[p, _KEY] & (len(slots) - 1)))
    n = 0
    for p in range(n_pieces):
        if pieces[p, _RECORD] == 0:
            pieces[p, _RECORD] = slots[_find(slots, pieces[p, _KEY]), 1]
            if pieces[p, _RECORD] == 0:
                for column in range(3):
                    missing[3 * n + column] = pieces[p, column]
                n += 1
    return n


@kernel
def _join(pieces: np.ndarray, n_pieces: int, records: np.ndarray) -> int:
    """Merge neighbours whose edges share a bit into a piece with a new key and no record."""
    for p in range(n_pieces):
        prefetch(records, pieces[p, _RECORD] + _N_TOKENS)
    n = edge = 0
    for p in range(n_pieces):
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
def _expand(
    pieces: np.ndarray,
    n_pieces: int,
    records: np.ndarray,
    text_ends: np.ndarray,
    ids: np.ndarray,
    spaces: np.ndarray,
) -> int:
    """Write out the tokens of pieces that all have their records."""
    n = n_texts = 0
    for p in range(n_pieces):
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
    return n
