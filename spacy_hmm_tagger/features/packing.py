"""Saved forms of large arrays of whole numbers, which a zip file compresses well."""

import numpy as np

from ..serialize import Saved


def pack(numbers: np.ndarray) -> np.ndarray:
    """Numbers from 0 up, as rows of bytes: all their lowest bytes, then the next, while needed."""
    n_bytes = (int(numbers.max(initial=0)).bit_length() + 7) // 8
    return numbers.astype("<u8").view(np.uint8).reshape(-1, 8)[:, :n_bytes].T.copy()


def unpack(saved: Saved, name: str, dtype: type, length: int | None, limit: int) -> np.ndarray:
    """Read what `pack` made, as an unsigned `dtype`. Each number must be under `limit`."""
    rows = saved.array(name, np.uint8, None, length)
    saved.require(len(rows) <= np.dtype(dtype).itemsize, f"its field '{name}' is too wide")
    numbers: np.ndarray = np.zeros(rows.shape[1], dtype)
    for row in rows[::-1]:
        numbers <<= 8
        numbers |= row
    saved.require(not len(numbers) or numbers.max() < limit, f"its field '{name}' is out of range")
    return numbers
