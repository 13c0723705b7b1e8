"""The linear model: feature keys, and the scores of labels.

Weights are rows: row r is columns and values at row_offsets[r]:row_offsets[r + 1], int64, int32
and float. A row as long as the number of outputs is dense, in order. Row -1 stands for none.
"""

import numpy as np
from numpy import uint64 as index

from .jit import kernel, prefetch

STEP = np.float32(1 / 256)  # finished weights are multiples of this, and fit int16
_LINE = 16  # floats in a line of the CPU's cache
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
    window: np.ndarray,
    by_reading: np.ndarray,
    outside: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Sum what the words around each word say of it, for the words from `first` on.

    readings: int32 (n_words,), rows of `by_reading`. window: int64 (n_window,), word offsets.
    by_reading: int16 (n_readings, n_window, n_outputs), in units of STEP.
    outside: the same beyond the sentence, for an even and for an odd reading.
    scores: float32 (any, n_outputs); the sums are added to it.
    """
    n_outputs = index(scores.shape[1])
    size = len(window) * scores.shape[1]
    s = 0
    for i in range(index(len(scores))):
        t = first + np.int64(i)
        while offsets[s + 1] <= t:
            s += 1
        if t + 6 < len(readings):
            for j in range(0, size, 2 * _LINE):
                prefetch(by_reading, readings[t + 6] * size + j)
        for w in range(index(len(window))):
            if offsets[s] <= t + window[w] < offsets[s + 1]:
                reading = index(readings[t + window[w]])
                for output in range(n_outputs):
                    scores[i, output] += STEP * np.float32(by_reading[reading, w, output])
            else:
                caseless = readings[t] % 2
                for output in range(n_outputs):
                    scores[i, output] += STEP * np.float32(outside[caseless, w, output])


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
    outputs_of: int32 (2, n_labels); a label scores the sum of two outputs.
    pin_rows, allowed: as in `Pins`, or empty. gold: int32 (n_words,), always listed; or empty.
    counts: int64 (n_words,); receives the lengths of the lists.
    labels, label_scores: int32 and float32, n_words * (the longest list); receive the lists.
    Returns their total length.
    """
    n_labels = index(outputs_of.shape[1])
    longest = len(labels) // max(len(scores), 1)
    totals = np.empty(n_labels + index(1), np.float32)
    near, bits = np.empty(len(totals), np.uint32), totals.view(np.int32)
    n_listed = 0
    for t in range(index(len(scores))):
        for label in range(n_labels):
            first, second = index(outputs_of[0, label]), index(outputs_of[1, label])
            totals[label] = scores[t, first] + scores[t, second]
        if len(pin_rows) and pin_rows[t] >= 0:
            for label in range(n_labels):
                if not allowed[pin_rows[t], label]:
                    totals[label] = -np.inf
        # The maximum, on integers that order as the floats do: only that loop gets vectorised.
        top = np.int32(-(2**31))
        for label in range(n_labels):
            top = max(top, np.int32(bits[label] ^ ((bits[label] >> 31) & 0x7FFFFFFF)))
        bits[n_labels] = top ^ ((top >> 31) & 0x7FFFFFFF)
        best = totals[n_labels]
        floor, n_near = best - np.float32(margin), index(0)
        for label in range(n_labels):
            near[n_near] = label
            n_near += index(totals[label] >= floor)
        start = n_listed
        for j in range(n_near):  # insertion sort
            score = totals[near[j]] - best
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
                labels[n_listed - 1], label_scores[n_listed - 1] = gold[t], totals[gold[t]] - best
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
