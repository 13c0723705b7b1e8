"""Narrows each word's candidates to those that its pin allows; see `models.lattice.apply_pins`."""

import numpy as np
from numpy import uint64 as index

from .jit import kernel


@kernel
def keep_allowed(
    lists: np.ndarray,
    list_offsets: np.ndarray,
    states: np.ndarray,
    scores: np.ndarray,
    pin_rows: np.ndarray,
    allowed: np.ndarray,
    label_of: np.ndarray,
    state_of: np.ndarray,
    kept_offsets: np.ndarray,
    kept_states: np.ndarray,
    kept_scores: np.ndarray,
) -> bool:
    """Write a list of candidates for each word. Returns false if they do not fit.

    lists, list_offsets, states, scores, label_of: as in `kernels.lattice`.
    pin_rows, allowed: as in `Pins`. state_of: int32 (n_labels,).
    kept_offsets: int64 (n_words + 1,).
    """
    n_labels, n, one = allowed.shape[1], index(0), index(1)
    kept_offsets[0] = 0
    for t in range(len(lists)):
        own, pin, first = index(lists[t]), pin_rows[t], n
        if n + index(n_labels) > index(len(kept_states)):
            return False
        for i in range(index(list_offsets[own]), index(list_offsets[own + one])):
            kept_states[n], kept_scores[n] = states[i], scores[i]
            n += index(pin < 0 or allowed[pin, index(label_of[index(states[i])])])
        for label in range(n_labels if n == first else 0):
            if allowed[pin, label]:
                kept_states[n], kept_scores[n] = state_of[label], 0
                n += one
        kept_offsets[t + 1] = n
    return True
