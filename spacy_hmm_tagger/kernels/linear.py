"""The linear model: feature keys, and the scores of labels.

Weights are rows: row r is columns and values at row_offsets[r]:row_offsets[r + 1], int64, uint16
and float32 or int16. A row as long as the number of outputs is dense, in order. Row -1 is none.
"""

import numpy as np
from numpy import uint64 as index

from .jit import kernel, prefetch

STEP = np.float32(1 / 256)  # finished weights are multiples of this, and fit int16
_LINE = 16  # floats in a line of the CPU's cache
WINDOW = 6  # sorted keys that are compared at once
OUTSIDE = 1  # the value of every attribute beyond the ends of a sentence


@kernel
def template_keys(
    values: np.ndarray,
    offsets: np.ndarray,
    places: np.ndarray,
    parts: np.ndarray,
    salts: np.ndarray,
) -> np.ndarray:
    """Hash each template's parts at some words. A key is 0 if a part's value is.

    values: uint64 (n_words, n_attributes). offsets: int64 (n_sentences + 1,).
    places: int64, rising; the words' rows in `values`.
    parts: int64 (n_templates, any, 2): column and offset, with column -1 after the last part.
    salts: uint64 (n_templates,).
    Returns uint64 (n_places, n_templates).
    """
    keys = np.empty((len(places), len(salts)), np.uint64)
    s = 0
    for i in range(index(len(places))):
        t = places[i]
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
            keys[i, template] = key
    return keys


@kernel
def find_sorted(
    keys: np.ndarray, table: np.ndarray, starts: np.ndarray, dropped: np.uint64, shift: np.uint64
) -> np.ndarray:
    """The place of each `key >> dropped` in a sorted table, or -1; int32.

    keys, table: uint64. The table ends with WINDOW items that equal no key.
    starts: uint32; the items whose `item >> shift` is b lie at starts[b]:starts[b + 1].
    """
    places, last = np.empty(len(keys), np.int32), index(len(keys) - 1)
    for i in range(index(len(keys))):
        prefetch(starts, keys[min(i + index(24), last)] >> dropped >> shift)
        soon = starts[keys[min(i + index(12), last)] >> dropped >> shift]
        prefetch(table, soon)
        prefetch(table, soon + WINDOW - 1)
        key = keys[i] >> dropped
        start, place = index(starts[key >> shift]), -1
        for j in range(index(WINDOW)):  # a fixed count, so no branch to mispredict
            place += (np.int64(start + j) + 1) * (table[start + j] == key)
        for j in range(start + index(WINDOW), index(starts[(key >> shift) + index(1)])):
            place += (np.int64(j) + 1) * (table[j] == key)
        places[i] = place
    return places


@kernel
def spread_rows(
    lengths: np.ndarray,
    given_columns: np.ndarray,
    given_values: np.ndarray,
    dense: np.ndarray,
    row_offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> None:
    """Copy rows that lie end to end into weights of zero, where those marked `dense` are whole."""
    i = 0
    for row in range(len(lengths)):
        for j in range(lengths[row]):
            place = row_offsets[row] + (given_columns[i] if dense[row] else j)
            columns[place], values[place] = given_columns[i], given_values[i]
            i += 1


@kernel
def add_rows(
    rows: np.ndarray,
    row_offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    unit: float,
    scores: np.ndarray,
) -> None:
    """Add each item's rows of weights, times `unit`, to its scores.

    rows: int32 (n_items, any). unit: float32. scores: float32 (n_items, n_outputs).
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
                        scores[t, output] += unit * np.float32(values[start + output])
                else:
                    for j in range(start, stop):
                        scores[t, index(columns[j])] += unit * np.float32(values[j])


@kernel
def rank_labels(
    scores: np.ndarray,
    outputs_of: np.ndarray,
    short_offsets: np.ndarray,
    short_labels: np.ndarray,
    short_scores: np.ndarray,
    margin: float,
    longest: int,
    gold: np.ndarray,
    list_offsets: np.ndarray,
    labels: np.ndarray,
    label_scores: np.ndarray,
) -> None:
    """List each word's labels within `margin` of its best, best first, scored against the best.

    scores: float32 (n_words, n_outputs), finite.
    outputs_of: int32 (2, n_labels); a label scores the sum of two outputs.
    short_offsets, short_labels, short_scores: int64, int32 and float32; the labels to consider
        at each word, at least one, and what they have scored already. If there are only two
        offsets, all words share that list.
    gold: int32 (n_words,), always listed; or empty.
    list_offsets: int64 (n_words + 1,); the lists are written from the first, and set the rest.
    labels, label_scores: int32 and float32, with room for n_words * longest more.
    """
    n_labels, one = outputs_of.shape[1], index(1)
    near, totals = np.empty(n_labels + 1, np.int32), np.empty(n_labels + 1, np.float32)
    n_listed, width = index(list_offsets[0]), np.float32(margin)
    for t in range(index(len(scores))):
        own = t if len(short_offsets) > 2 else index(0)
        best, n_near = np.float32(-np.inf), index(0)
        for j in range(index(short_offsets[own]), index(short_offsets[own + one])):
            label = index(short_labels[j])
            total = scores[t, index(outputs_of[0, label])] + scores[t, index(outputs_of[1, label])]
            total += short_scores[j]
            near[n_near], totals[n_near] = label, total
            n_near += index(total >= best - width)
            best = max(best, total)
        start = n_listed
        for j in range(n_near):  # insertion sort
            if totals[j] < best - width:
                continue
            score, i = totals[j] - best, n_listed
            n_listed += index(n_listed - start < index(longest))
            while i > start and label_scores[i - one] < score:
                if i < n_listed:
                    labels[i], label_scores[i] = labels[i - one], label_scores[i - one]
                i -= one
            if i < n_listed:
                labels[i], label_scores[i] = near[j], score
        if len(gold):
            i = start
            while i < n_listed and labels[i] != gold[t]:
                i += one
            if i == n_listed:
                n_listed += index(n_listed - start < index(longest))
                total = scores[t, outputs_of[0, gold[t]]] + scores[t, outputs_of[1, gold[t]]]
                labels[n_listed - one], label_scores[n_listed - one] = gold[t], total - best
        list_offsets[t + one] = n_listed


@kernel
def normalise_locally(
    offsets: np.ndarray,
    lists: np.ndarray,
    list_offsets: np.ndarray,
    labels: np.ndarray,
    scores: np.ndarray,
    log_transitions: np.ndarray,
) -> None:
    """Make a first-order lattice score paths as products of P(label | previous label, words).

    Each candidate pays the log of the sum over the next word's candidates that it leads to.
    The candidates are as in `kernels.lattice`. A word's only one is on every path, and may be
    shared with other words, so it pays nothing.
    """
    for s in range(len(offsets) - 1):
        for t in range(offsets[s], offsets[s + 1] - 1):
            start, stop = list_offsets[lists[t]], list_offsets[lists[t] + 1]
            for i in range(start, stop if stop - start > 1 else start):
                total = 1e-300
                for j in range(list_offsets[lists[t + 1]], list_offsets[lists[t + 1] + 1]):
                    total += np.exp(np.float64(scores[j] + log_transitions[labels[i], labels[j]]))
                scores[i] -= np.log(total)
