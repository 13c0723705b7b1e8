"""Lists of any length, kept end to end with their offsets."""

import numpy as np


def list_items(lists: np.ndarray, list_offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the items of some lists, end to end: which list each is from, and its index."""
    starts = list_offsets[lists]
    lengths = list_offsets[lists + 1] - starts
    owners = np.repeat(np.arange(len(lists)), lengths)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths)[owners]
