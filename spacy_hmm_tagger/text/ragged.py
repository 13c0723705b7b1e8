"""Lists of any length, kept end to end with their offsets."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np


def list_items(lists: np.ndarray, list_offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the items of some lists, end to end: which list each is from, and its index."""
    return range_items(list_offsets[lists], list_offsets[lists + 1])


def range_items(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `list_items`, for the lists starts[i]:ends[i]."""
    lengths = ends - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths)[owners]


def whole_lists(offsets: np.ndarray, n_items: int) -> Iterator[tuple[slice, np.ndarray]]:
    """Runs of lists with about `n_items` items: each run's items, and its offsets from 0."""
    cuts = np.searchsorted(offsets, np.arange(0, offsets[-1], n_items))
    for first, last in pairwise(sorted({*cuts.tolist(), len(offsets) - 1})):
        bounds = offsets[first : last + 1]
        yield slice(bounds[0], bounds[-1]), bounds - bounds[0]
