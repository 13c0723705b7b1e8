"""The linear model: feature keys, and the scores of labels.

Weights are rows: row r is columns and values at row_offsets[r]:row_offsets[r + 1], int64, int32
and float. A row as long as the number of outputs is dense, in order. Row -1 stands for none.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import uint64 as index

from .jit import kernel, prefetch

STEP = np.float32(1 / 256)  # finished weights are multiples of this, and fit int16
_LINE = 16  # floats in a line of the CPU's cache
_COLUMN = 4095  # a mask that holds the number of any output
OUTSIDE = 1  # the value of every attribute beyond the ends of a sentence


@kernel
def template_keys(
    values: np.ndarray,
    offsets: np.ndarray,
    first: int,
    last: int,
    parts: np.ndarray,
    salts: np.ndarray,
) -> np.ndarray:
    """Hash each template's parts at the words first:last. A key is 0 if a part's value is.

    values: uint64 (n_words, n_attributes). offsets: int64 (n_sentences + 1,).
    parts: int64 (n_templates, any, 2): column and offset, with column -1 after the last part.
    salts: uint64 (n_templates,).
    Returns uint64 (last - first, n_templates).
    """
    keys = np.empty((last - first, len(salts)), np.uint64)
    s = 0
    for t in range(first, last):
        while offsets[s + 1] <= t:
            s += 1
        start, stop = offsets[s], offsets[s + 1]
        for template in range(index(len(salts))):
            key, part = salts[template], index(0)
            while parts[template, part, 0] >= 0:
                word, value = t + parts[template, part, 1], np.uint64(OUTSIDE)
                if start <= word < stop:
                    value = values[index(word), index(parts[template, part, 0])]
                mixed = (key ^ value) * np.uint64(0xD6E8FEB86659FD93)
                key = mixed ^ (mixed >> np.uint64(32)) if key and value else np.uint64(0)
                part += index(1)
            keys[index(t - first), template] = key
    return keys


@kernel
def add_rows(
    rows: np.ndarray,
    row_offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Add each item's rows of weights to its scores.

    rows: int32 (n_items, any). scores: float (n_items, n_outputs).
    """
    n_outputs = index(scores.shape[1])
    for t in range(index(len(rows))):
        for i in range(index(rows.shape[1])):
            if t + index(4) < index(len(rows)):  # rows lie far apart in memory
                prefetch(row_offsets, rows[t + index(4), i])
                soon = row_offsets[index(max(rows[t + index(2), i], 0))]
                prefetch(columns, soon)
                prefetch(values, soon)
                prefetch(values, soon + _LINE)
                prefetch(values, soon + 2 * _LINE)
            if rows[t, i] >= 0:
                row = index(rows[t, i])
                start, stop = index(row_offsets[row]), index(row_offsets[row + index(1)])
                if stop - start == n_outputs:
                    for output in range(n_outputs):
                        scores[t, output] += values[start + output]
                else:
                    for j in range(start, stop):
                        scores[t, index(columns[j])] += values[j]


@kernel
def sum_window(
    readings: np.ndarray,
    offsets: np.ndarray,
    first: int,
    last: int,
    reach: int,
    by_reading: np.ndarray,
    outside: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Add to the scores of the words first:last what the words within `reach` say of them.

    readings: int32 (n_words,), rows of `by_reading`.
    by_reading: int16 (n_readings, (2 * reach + 1) * n_outputs), in units of STEP: what a word says
        of each word from `reach` before it to `reach` after. So one loop adds it all.
    outside: the same for a place beyond the sentence, for an even and for an odd reading.
    scores: float32 ((last - first) * n_outputs,).
    """
    size = by_reading.shape[1]
    n_outputs = size // (2 * reach + 1)
    for s in range(len(offsets) - 1):
        start, stop = max(offsets[s], first), min(offsets[s + 1], last)
        for t in range(start - reach, stop + reach if start < stop else 0):
            for j in range(0, size if t + 8 < len(readings) and t >= 0 else 0, 2 * _LINE):
                prefetch(by_reading, readings[t + 8] * size + j)
            low, high = max(t - reach, start), min(t + reach + 1, stop)
            source, target = index((low - t + reach) * n_outputs), index((low - first) * n_outputs)
            n_items = index(max(high - low, 0) * n_outputs)
            if offsets[s] <= t < offsets[s + 1]:
                row = index(readings[t])
                for j in range(n_items):
                    scores[target + j] += STEP * np.float32(by_reading[row, source + j])
            elif start < stop:
                row = index(readings[start] % 2)
                for j in range(n_items):
                    scores[target + j] += STEP * np.float32(outside[row, source + j])


@kernel
def _argmax(bits: np.ndarray, t: int, start: int, stop: int) -> np.uint64:
    """A column of bits[t, start:stop] whose float is the largest, to within a part in 2,000.

    It compares integers that order as the floats do, since only such a loop gets vectorised.
    Their last bits hold the column.
    """
    top = np.int32(-(2**31))
    for column in range(start, stop):
        ordered = bits[t, column] ^ ((bits[t, column] >> 31) & 0x7FFFFFFF)
        top = max(top, np.int32((ordered & ~_COLUMN) | np.int32(column)))
    return index(top & _COLUMN)


@kernel
def list_candidates(
    scores: np.ndarray,
    outputs_of: np.ndarray,
    margin: float,
    pin_rows: np.ndarray,
    allowed: np.ndarray,
    gold: np.ndarray,
    counts: np.ndarray,
    labels: np.ndarray,
    label_scores: np.ndarray,
) -> int:
    """List each word's labels within `margin` of its best, best first, scored against the best.

    scores: float32 (n_words, n_outputs), finite.
    outputs_of: int32 (2, n_labels); a label scores the sum of two outputs. The first ones
        rise from 0 without a gap, and the second ones come after them.
    pin_rows, allowed: as in `Pins`, or empty. gold: int32 (n_words,), always listed; or empty.
    counts: int64 (n_words,); receives the lengths of the lists.
    labels, label_scores: int32 and float32, n_words * (the longest list); receive the lists.
    Returns their total length.
    """
    n_labels = outputs_of.shape[1]
    longest = len(labels) // max(len(scores), 1)
    n_firsts, n_outputs = index(outputs_of[0, -1] + 1), index(scores.shape[1])
    bounds = np.zeros(n_firsts + index(1), np.uint32)  # the labels of each first output
    for label in range(n_labels):
        bounds[outputs_of[0, label] + 1] = label + 1
    bits, near = scores.view(np.int32), np.empty(n_labels + 1, np.uint32)
    totals = np.empty(n_labels + 1, np.float32)
    n_listed = 0
    for t in range(index(len(scores))):
        pin = pin_rows[t] if len(pin_rows) else -1
        # Few labels need a look: those whose first output could win with the best second one.
        top = _argmax(bits, t, index(0), n_firsts)
        ceiling = scores[t, _argmax(bits, t, n_firsts, n_outputs)]
        ceiling += np.float32(0.001 * (abs(ceiling) + 1))
        best = np.float32(-np.inf)
        for label in range(bounds[top], bounds[top + index(1)] if pin < 0 else 0):
            best = max(best, scores[t, top] + scores[t, index(outputs_of[1, label])])
        floor, n_near = best - np.float32(margin), index(0)
        for block in range(index(0), n_firsts, index(32)):
            hopeful = np.uint32(0)
            for j in range(min(n_firsts - block, index(32))):
                is_hopeful = np.uint32(scores[t, block + j] >= floor - ceiling)
                hopeful = np.uint32(hopeful | np.uint32(is_hopeful << np.uint32(j)))
            if top - block < index(32):  # whatever the rounding, or the list could be empty
                hopeful = np.uint32(hopeful | np.uint32(index(1) << (top - block)))
            while hopeful:
                output = block + index(trailing_zeros(hopeful))  # type: ignore[call-arg]
                hopeful = np.uint32(hopeful & (hopeful - np.uint32(1)))
                for label in range(bounds[output], bounds[output + index(1)]):
                    total = scores[t, output] + scores[t, index(outputs_of[1, label])]
                    near[n_near], totals[n_near] = label, total
                    if pin < 0 or allowed[pin, label]:
                        best = max(best, total)
                        n_near += index(total >= floor)
        start, floor = n_listed, best - np.float32(margin)
        for j in range(n_near):  # insertion sort
            if totals[j] < floor:
                continue
            score = totals[j] - best
            i = n_listed
            n_listed += n_listed - start < longest
            while i > start and label_scores[i - 1] < score:
                if i < n_listed:
                    labels[i], label_scores[i] = labels[i - 1], label_scores[i - 1]
                i -= 1
            if i < n_listed:
                labels[i], label_scores[i] = near[j], score
        if len(gold):
            i = start
            while i < n_listed and labels[i] != gold[t]:
                i += 1
            if i == n_listed:
                n_listed += n_listed - start < longest
                total = scores[t, outputs_of[0, gold[t]]] + scores[t, outputs_of[1, gold[t]]]
                labels[n_listed - 1], label_scores[n_listed - 1] = gold[t], total - best
        counts[t] = n_listed - start
    return n_listed


@kernel
def normalise_locally(
    offsets: np.ndarray,
    list_offsets: np.ndarray,
    labels: np.ndarray,
    scores: np.ndarray,
    log_transitions: np.ndarray,
) -> None:
    """Make a first-order lattice score paths as products of P(label | previous label, words).

    Each candidate pays the log of the sum over the next word's candidates that it leads to.
    Word t has the candidates at list_offsets[t]:list_offsets[t + 1].
    """
    for s in range(len(offsets) - 1):
        for t in range(offsets[s], offsets[s + 1] - 1):
            for i in range(list_offsets[t], list_offsets[t + 1]):
                total = 1e-300
                for j in range(list_offsets[t + 1], list_offsets[t + 2]):
                    total += np.exp(np.float64(scores[j] + log_transitions[labels[i], labels[j]]))
                scores[i] -= np.log(total)
