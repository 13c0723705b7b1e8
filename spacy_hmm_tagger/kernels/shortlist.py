"""The linear model's first pass: the labels that each word and its neighbours make plausible.

sums: int16 (n_slots, 2 * reach + 1, width), in units of `linear.STEP`. A slot holds what one word
    adds to each label of each word from `reach` before it to `reach` after. `width` is the number
    of labels, padded to a multiple of LANES. Slots 0 and 1 stand for a place beyond the sentence,
    in a sentence whose letter case counts and in one where it does not.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import uint64 as index

from .jit import kernel, prefetch
from .lanes import LANES, add_lanes, lanes_at_least, max_lane
from .linear import STEP

_LOWEST = -32768
_AHEAD = 8  # words whose sums are on their way from memory


@kernel
def store_sums(scores: np.ndarray, outputs_of: np.ndarray, sums: np.ndarray, place: int) -> None:
    """Fill one place of `sums` with each label's score against the best label's.

    scores: float32 (n_slots, n_outputs). outputs_of: int32 (2, n_labels).
    """
    n_labels = outputs_of.shape[1]
    steps = np.empty(n_labels, np.int32)
    for slot in range(len(scores)):
        best = np.int32(-(2**31))
        for label in range(n_labels):
            first, second = index(outputs_of[0, label]), index(outputs_of[1, label])
            steps[label] = (scores[slot, first] + scores[slot, second]) / STEP
            best = max(best, steps[label])
        for label in range(n_labels):
            sums[slot, place, label] = max(steps[label] - best, _LOWEST)
        for label in range(n_labels, sums.shape[2]):
            sums[slot, place, label] = _LOWEST


@kernel
def shortlist(
    slots: np.ndarray,
    cased_ids: np.ndarray,
    offsets: np.ndarray,
    first: int,
    last: int,
    sums: np.ndarray,
    n_labels: int,
    slack: float,
    pin_rows: np.ndarray,
    allowed: np.ndarray,
    lists: np.ndarray,
    doubtful: np.ndarray,
    short_offsets: np.ndarray,
    short_labels: np.ndarray,
    short_scores: np.ndarray,
) -> int:
    """Find the labels of the words first:last that are within `slack` nats of their best.

    slots: int32; the slot of each word from first - reach to last + reach, as far as there are any.
    cased_ids: int32 (n_words,), odd where a sentence's letter case does not count.
    pin_rows, allowed: as in `Pins`, or empty.
    lists: int32 (n_words,); receives the label of a word that has only one.
    doubtful: int64 (last - first,); receives the places of the other words.
    short_offsets, short_labels, short_scores: receive those words' labels and scores, as
        `linear.rank_labels` takes them; with room for every label of every word.
    Returns the number of doubtful words.
    """
    n_places, width = sums.shape[1], sums.shape[2]
    reach, one = n_places // 2, index(1)
    base = max(first - reach, 0)
    total, steps = np.empty(width, np.int16), np.int64(slack / STEP)
    n_doubtful = n_listed = index(0)
    short_offsets[0] = s = 0
    for t in range(first, last):
        while offsets[index(s + 1)] <= t:
            s += 1
        start, stop = offsets[index(s)], offsets[index(s + 1)]
        coming = slots[index(min(t - base + _AHEAD, len(slots) - 1))] * n_places * width
        for j in range(0, n_places * width, LANES):
            prefetch(sums, coming + j)

        for place in range(n_places):
            neighbour = t + reach - place
            is_inside = (start <= neighbour) & (neighbour < stop)
            slot = slots[index((neighbour if is_inside else t) - base)]
            row = ((slot if is_inside else cased_ids[index(t)] & 1) * n_places + place) * width
            for j in range(0, width, LANES):
                add_lanes(total, j, sums, row + j, place > 0)
        pin = pin_rows[index(t)] if len(pin_rows) else -1
        for label in range(n_labels if pin >= 0 else 0):
            total[label] = total[label] if allowed[pin, label] else _LOWEST

        best = np.int16(_LOWEST)
        for j in range(0, width, LANES):
            best = max(best, max_lane(total, j))
        floor, own = np.int16(max(int(best - steps), _LOWEST)), n_listed
        for j in range(0, width, 2 * LANES):  # the loop over the bits is costly to enter
            near = index(lanes_at_least(total, j, floor))
            if j + LANES < width:
                near |= index(lanes_at_least(total, j + LANES, floor)) << index(LANES)
            while near:
                found = index(j) + index(trailing_zeros(near))  # type: ignore[call-arg]
                near &= near - one
                if found < index(n_labels) and (pin < 0 or allowed[pin, found]):
                    short_labels[n_listed], short_scores[n_listed] = found, STEP * total[found]
                    n_listed += one
        is_doubtful = n_listed - own > one
        lists[index(t)], doubtful[n_doubtful] = short_labels[own], t
        short_offsets[n_doubtful + one] = n_listed
        n_doubtful += index(is_doubtful)
        n_listed = n_listed if is_doubtful else own
    return int(np.int64(n_doubtful))
