"""Runs a compiled grammar, in Python's match order and in linear time.

A sentence is a row of *pieces*: words, or chunks of an earlier stage. Each test of each rule has
a bit, and each rule has two more: "a match may end here" and "a match may end here, past `$`".
A backward pass marks, at each piece, the tests that it passes and that lead on to a match:

    live[i] = passes[i] & union(before[bit] for bit in live[i + 1]) | match bit

A forward walk then takes the first live branch of each fork, and never backtracks.

steps: int32 (n_steps, 6): kind, rule (for END_STAGE, label), entry node, match bit, and the
    range of uint64 columns that hold the step's bits.
nodes: int32 (n_nodes, 3): operator, next node, and a FORK's second choice.
reach: uint64 (2 * n_nodes, width); row 2n holds the bits that node n reaches without taking a
    piece, and row 2n + 1 the same where `^` holds.
before: uint64 (64 * width, width), for each bit the tests that it can follow.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from .jit import kernel

CHUNK, LEAD, CHINK, SPLIT, MERGE_LEFT, MERGE_RIGHT, END_STAGE = range(7)
TAKE, FORK, OPEN, CLOSE, MATCH, AT_START, AT_END, FAIL = range(8)
# A piece's state is one of these or, where a chunk begins, the rule that last shaped the chunk.
OUTSIDE, INSIDE = -1, -2
# The columns of `pieces`. NEWEST is by word: the last chunk made that starts there.
FIRST_WORD, LABEL, STATE, JOINS, NEWEST = range(5)
# The columns of a chunk. INNER is the next older chunk with the same start.
START, END, CHUNK_LABEL, RULE, INNER = range(5)


@kernel
def find_chunks(
    steps: np.ndarray,
    nodes: np.ndarray,
    reach: np.ndarray,
    before: np.ndarray,
    n_loops: int,
    given: np.ndarray,
    label_bits: np.ndarray,
    offsets: np.ndarray,
    word_ids: np.ndarray,
    word_bits: np.ndarray,
    tag_ids: np.ndarray,
    tag_bits: np.ndarray,
    chunks: np.ndarray,
) -> int:
    """Chunk each sentence.

    offsets: int64 (n_sentences + 1,), the sentences' bounds, in words.
    word_ids, tag_ids: int32 (n_words,). A word passes word_bits[word_id] & tag_bits[tag_id], and
        a chunk label_bits[label]; all three are uint64 (n, width).
    given: int32 (n_given, 3): start, end and label of pieces to begin with; in order, apart,
        and each inside a sentence.
    chunks: int32 (capacity, 4); receives start, end, label and rule, by start and outermost first.
    Returns the number of chunks, or -1 if there is no room for them.
    """
    longest = widest = 0
    for s in range(len(offsets) - 1):
        longest = max(longest, offsets[s + 1] - offsets[s])
    for step in range(len(steps)):
        widest = max(widest, steps[step, 5] - steps[step, 4])
    pieces = np.empty((longest + 1, 5), np.int32)
    made = np.empty((len(chunks), 5), np.int32)
    live = np.empty((longest + 1, widest), np.uint64)
    # Not a literal 0, for which Numba would compile each helper a second time.
    zero: Any = np.int64(0)
    n_chunks = n_given = zero
    for s in range(len(offsets) - 1):
        n_pieces, n_given = _begin_sentence(pieces, offsets[s], offsets[s + 1], given, n_given)
        n_made = zero
        for _ in range(n_loops):
            n_made_before = n_made
            for step in range(len(steps)):
                kind = steps[step, 0]
                pieces[n_pieces, STATE] = OUTSIDE
                if kind == END_STAGE:
                    n_pieces, n_made = _end_stage(pieces, n_pieces, steps[step, 1], made, n_made)
                    if n_chunks + n_made > len(chunks):
                        return -1
                    continue
                # No match crosses the edge of a chunk, so each stretch is matched alone.
                stop = zero
                while stop < n_pieces:
                    start, stop = stop, stop + 1
                    rest = OUTSIDE if pieces[start, STATE] == OUTSIDE else INSIDE
                    while stop < n_pieces and pieces[stop, STATE] == rest:
                        stop += 1
                    if (rest == OUTSIDE) != (kind <= LEAD):
                        continue
                    at_end = stop == n_pieces or kind == MERGE_LEFT
                    may_match = _mark_live(
                        steps, step, reach, before, label_bits, word_ids, word_bits, tag_ids,
                        tag_bits, live, pieces, start, stop, at_end,
                    )  # fmt: skip
                    if may_match or kind >= MERGE_LEFT:
                        _apply(steps, step, nodes, reach, live, pieces, start, stop)
            if n_made == n_made_before:
                break
        for word in range(offsets[s + 1] - offsets[s]):
            chunk = pieces[word, NEWEST]
            while chunk >= 0:
                for column in range(INNER):
                    chunks[n_chunks, column] = made[chunk, column]
                n_chunks += 1
                chunk = made[chunk, INNER]
    return n_chunks


@kernel
def _begin_sentence(
    pieces: np.ndarray, first_word: int, end_word: int, given: np.ndarray, n_given: int
) -> tuple[int, int]:
    """Lay out a sentence's pieces. Returns their number, and that of the given ones used so far."""
    n_pieces = 0
    next_piece = first_word
    for word in range(first_word, end_word):
        pieces[word - first_word, NEWEST] = -1
        if word < next_piece:
            continue
        pieces[n_pieces, FIRST_WORD] = word
        pieces[n_pieces, LABEL] = -1
        pieces[n_pieces, STATE] = OUTSIDE
        if n_given < len(given) and given[n_given, START] == word:
            pieces[n_pieces, LABEL] = given[n_given, CHUNK_LABEL]
            next_piece = given[n_given, END]
            n_given += 1
        n_pieces += 1
    pieces[n_pieces, FIRST_WORD] = end_word
    return n_pieces, n_given


@kernel
def _mark_live(
    steps: np.ndarray,
    step: int,
    reach: np.ndarray,
    before: np.ndarray,
    label_bits: np.ndarray,
    word_ids: np.ndarray,
    word_bits: np.ndarray,
    tag_ids: np.ndarray,
    tag_bits: np.ndarray,
    live: np.ndarray,
    pieces: np.ndarray,
    start: int,
    stop: int,
    at_end: bool,
) -> bool:
    """The backward pass over one stretch. Returns False if no match can start in it."""
    entry_row, low = 2 * steps[step, 2] + 1, steps[step, 4]
    width = steps[step, 5] - low
    match_bit = np.uint64(1) << np.uint64(steps[step, 3] & 63)
    for w in range(width):
        live[stop, w] = 0
    live[stop, 0] = match_bit * np.uint64(3 if at_end else 1)
    starts = reach[entry_row, low] & live[stop, 0]
    for i in range(stop - 1, start - 1, -1):
        word, label = pieces[i, FIRST_WORD], pieces[i, LABEL]
        for w in range(width):
            if label < 0:
                passes = word_bits[word_ids[word], low + w] & tag_bits[tag_ids[word], low + w]
            else:
                passes = label_bits[label, low + w]
            leads_on = np.uint64(0)
            for v in range(width if passes else 0):
                bits = live[i + 1, v]
                while bits:
                    bit = np.int64(trailing_zeros(bits))  # type: ignore[call-arg]
                    leads_on |= before[64 * (low + v) + bit, low + w]
                    bits &= bits - np.uint64(1)
            live[i, w] = passes & leads_on
            starts |= live[i, w] & reach[entry_row, low + w]
        live[i, 0] |= match_bit
    return starts != 0


@kernel
def _apply(
    steps: np.ndarray,
    step: int,
    nodes: np.ndarray,
    reach: np.ndarray,
    live: np.ndarray,
    pieces: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Walk through the matches in one stretch of pieces, and change their states."""
    kind, rule, entry, low = steps[step, 0], steps[step, 1], steps[step, 2], steps[step, 4]
    width = steps[step, 5] - low
    match_bits = np.uint64(3) << np.uint64(steps[step, 3] & 63)
    changed = False
    i = start
    # As in `re.sub`, an empty match is followed by the best match that is not empty.
    may_be_empty = kind >= SPLIT
    while i <= stop:
        barred = np.uint64(0) if may_be_empty else match_bits
        at = opened = closed = i
        node = entry
        found = False
        while True:
            operator, then = nodes[node, 0], nodes[node, 1]
            if operator == FORK or not found:
                row = 2 * (then if found else node) + (1 if at == 0 else 0)
                bits = reach[row, low] & live[at, 0] & ~barred
                for w in range(1, width):
                    bits |= reach[row, low + w] & live[at, w]
                if not found:
                    found = bits != 0
                    if found and kind < MERGE_LEFT:
                        continue
                    break
                if not bits:
                    then = nodes[node, 2]
            elif operator == TAKE:
                at += 1
                barred = np.uint64(0)
            elif operator == OPEN:
                opened = at
            elif operator == CLOSE:
                closed = at
                if kind != CHUNK:  # the rest is a look-ahead, known to match
                    break
            elif operator == MATCH:
                break
            node = then

        if kind == MERGE_RIGHT:
            # The chunk before, which may itself have grown, left its first piece in JOINS.
            left = pieces[start, JOINS] if start and pieces[start - 1, STATE] != OUTSIDE else -1
            if found and left >= 0:
                pieces[start, STATE] = INSIDE
                pieces[left, STATE] = rule
                if pieces[stop, JOINS] >= 0:
                    pieces[stop, JOINS] = left
            return
        if kind == MERGE_LEFT:
            pieces[stop, JOINS] = start if found else -1
            if found:
                return
        if found and kind <= LEAD and opened < closed:
            pieces[opened, STATE] = rule
            for j in range(opened + 1, closed):
                pieces[j, STATE] = INSIDE
        elif found and kind > LEAD and (kind == CHINK or start < closed < stop):
            changed = True
            for j in range(opened, closed):
                pieces[j, STATE] = OUTSIDE
            if closed < stop:
                pieces[closed, STATE] = rule
        if found and at == i and may_be_empty:
            may_be_empty = False
        else:
            i = max(at, i + 1)
            may_be_empty = kind >= SPLIT
    if changed and pieces[start, STATE] >= 0:
        pieces[start, STATE] = rule


@kernel
def _end_stage(
    pieces: np.ndarray, n_pieces: int, label: int, made: np.ndarray, n_made: int
) -> tuple[int, int]:
    """Record the stage's chunks and make each one piece. Returns both new counts."""
    n_kept = i = 0
    while i < n_pieces:
        word, rule = pieces[i, FIRST_WORD], pieces[i, STATE]
        pieces[n_kept, FIRST_WORD] = word
        pieces[n_kept, LABEL] = pieces[i, LABEL] if rule == OUTSIDE else label
        pieces[n_kept, STATE] = OUTSIDE
        n_kept += 1
        i += 1
        while pieces[i, STATE] == INSIDE:
            i += 1
        if rule != OUTSIDE:
            if n_made < len(made):
                slot = word - pieces[0, FIRST_WORD]
                made[n_made, START] = word
                made[n_made, END] = pieces[i, FIRST_WORD]
                made[n_made, CHUNK_LABEL] = label
                made[n_made, RULE] = rule
                made[n_made, INNER] = pieces[slot, NEWEST]
                pieces[slot, NEWEST] = n_made
            n_made += 1
    pieces[n_kept, FIRST_WORD] = pieces[n_pieces, FIRST_WORD]
    return n_kept, n_made
