"""Joins columns of byte strings into rows of text.

A column has strings, of which string s is data[offsets[s]:offsets[s + 1]], and gives the string
ids[i] to the row rows[i]. `data` is uint8, `ids` int32, and the other arrays int64.
"""

import numpy as np

from .jit import kernel


@kernel
def add_lengths(
    lengths: np.ndarray, offsets: np.ndarray, ids: np.ndarray, rows: np.ndarray
) -> None:
    """Add the length of each of a column's strings to that of its row."""
    for i in range(len(ids)):
        s = np.uint64(ids[i])  # unsigned, so that Numba looks for no negative index
        lengths[np.uint64(rows[i])] += offsets[s + np.uint64(1)] - offsets[s]


@kernel
def append(
    text: np.ndarray,
    ends: np.ndarray,
    data: np.ndarray,
    offsets: np.ndarray,
    ids: np.ndarray,
    rows: np.ndarray,
) -> None:
    """Copy each of a column's strings to text[ends[row]:], and move that end past it."""
    for i in range(len(ids)):
        s, row = np.uint64(ids[i]), np.uint64(rows[i])
        start, end = np.uint64(offsets[s]), np.uint64(ends[row])
        length = np.uint64(offsets[s + np.uint64(1)]) - start
        for k in range(length):
            text[end + k] = data[start + k]
        ends[row] = end + length


@kernel
def decimals(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `data` and `offsets` of whole numbers from 0, written in digits."""
    data, offsets = np.empty(19 * len(values), np.uint8), np.zeros(len(values) + 1, np.int64)
    end = 0
    for i in range(len(values)):
        value = rest = values[i]
        end += 1
        while rest >= 10:
            rest //= 10
            end += 1
        for place in range(end - 1, offsets[i] - 1, -1):
            data[place] = ord("0") + value % 10
            value //= 10
        offsets[i + 1] = end
    return data, offsets
