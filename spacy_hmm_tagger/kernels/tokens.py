"""From the columns of `Doc.to_array` to numbered words in sentences."""

import numpy as np
from numpy import uint64 as index

from .jit import kernel, prefetch

# What a token means for sentence breaks; `features.sentences.token_kinds` assigns these.
SPACE, LINE_BREAK, BLANK_LINE, WORD, BULLET, FULL_STOP, CLOSER = range(7)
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
def split_sentences(
    columns: np.ndarray,
    doc_offsets: np.ndarray,
    kinds: np.ndarray,
    at_blank_lines: bool,
    ids: np.ndarray,
    positions: np.ndarray,
    offsets: np.ndarray,
) -> tuple[int, int]:
    """Drop whitespace tokens, and group the words into sentences, none of them empty.

    columns: uint64 (n_tokens, n_columns), with SENT_START second.
    doc_offsets: int64 (n_docs + 1,).
    kinds: uint8, by word id.
    at_blank_lines: break at a blank line even inside a Doc's own sentence, and at a list item.
    ids: int32 (n_tokens,); the words' ids move to its front.
    positions: int64 (n_tokens,); receives each word's token index.
    offsets: int64 (n_tokens + 1,); receives the sentences' bounds, in words.
    Returns the numbers of words and of sentences.
    """
    n_words = n_sentences = 0
    for d in range(len(doc_offsets) - 1):
        start, stop = doc_offsets[d], doc_offsets[d + 1]
        has_own = False
        for t in range(start + 1, stop):
            if columns[t, 1] != np.uint64(0):
                has_own = True
                break
        is_first, after_stop, starts_line = True, False, False
        for t in range(start, stop):
            kind = kinds[ids[t]]
            if columns[t, 1] == np.uint64(1):
                is_first = True
            if kind == BLANK_LINE and (at_blank_lines or not has_own):
                is_first = True
            if kind == BULLET and starts_line and at_blank_lines:
                is_first = True
            starts_line = kind == LINE_BREAK
            if kind < WORD:
                continue
            if is_first or (after_stop and kind < FULL_STOP and not has_own):
                offsets[n_sentences] = n_words
                n_sentences += 1
                is_first = after_stop = False
            after_stop = after_stop or kind == FULL_STOP
            ids[n_words] = ids[t]
            positions[n_words] = t
            n_words += 1
    offsets[n_sentences] = n_words
    return n_words, n_sentences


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
