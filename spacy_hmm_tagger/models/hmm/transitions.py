"""Transition probabilities from the counts of states in a row.

Each context is smoothed towards a shorter one:

    (label, state) -> state -> its label -> nothing

Only (label, state) contexts that are common enough get a row. The others use the state's row,
so their hypotheses merge in the decoder, and the table fits even with thousands of labels.
"""

import numpy as np

from ..lattice import Transitions
from .counts import Counts, tally

_MIN_CONTEXT_COUNT = 10
_MAX_CONTEXT_CELLS = 12_000_000  # the commonest contexts win when there are more
_CUT_SHORT = 0.03  # people leave out the full stop, so a sentence may end after any word
_BACKOFF_WEIGHT = 14.0  # Witten-Bell: the occurrences set aside for each distinct follower


def estimate_transitions(counts: Counts, *, ngram: int, add_one: bool) -> Transitions:
    """The decoder's tables, with add-one or Witten-Bell smoothing."""
    label_of = np.ascontiguousarray(counts.states[:, 0])
    n_states = len(label_of)
    # The boundary is a state with a label of its own.
    labels = np.append(label_of, label_of[-1] + 1)
    first, second, third, weights = counts.trigrams.T
    follow = _Followers(third, weights, labels, add_one)

    unigram = np.bincount(third, weights, n_states + 1).astype(np.float32) + 1
    by_label = np.tile(unigram / unigram.sum(), (labels[-1] + 1, 1))
    with_unknown = np.append(labels, -1)
    by_label = follow.smooth(with_unknown[second], by_label)
    table = follow.smooth(np.where(second <= n_states, second, -1), by_label[labels])
    row_of = np.tile(np.arange(n_states, dtype=np.int32), (n_states + 1, 1))
    if ngram == 3:
        first_label = with_unknown[first]
        whole = (first_label >= 0) & (second < n_states)
        shape = (len(by_label), n_states)
        contexts = tally([first_label[whole], second[whole]], list(shape), weights[whole])
        contexts = contexts[contexts[:, 2] >= (1 if add_one else _MIN_CONTEXT_COUNT)]
        commonest = np.argsort(-contexts[:, 2], kind="stable")[: _MAX_CONTEXT_CELLS // n_states]
        context_labels, context_states, _ = contexts[commonest].T
        context_of = np.full(shape, -1, np.int32)
        context_of[context_labels, context_states] = np.arange(len(commonest))
        context = np.full(len(first), -1)
        context[whole] = context_of[first_label[whole], second[whole]]
        row_of = np.where(context_of < 0, row_of[0], context_of + len(table))[labels]
        table = np.concatenate([table, follow.smooth(context, table[context_states])])
    if not add_one:
        table *= 1 - _CUT_SHORT
        table[:, -1] += _CUT_SHORT
    np.maximum(table, np.finfo(np.float32).tiny, out=table)
    return Transitions(np.log(table, out=table), row_of, label_of)


class _Followers:
    """The states that were seen after some contexts. `labels` is sorted, by state."""

    def __init__(
        self, states: np.ndarray, weights: np.ndarray, labels: np.ndarray, add_one: bool
    ) -> None:
        self._states, self._weights, self._labels = states, weights, labels
        self._add_one = add_one

    def smooth(self, contexts: np.ndarray, shorter: np.ndarray) -> np.ndarray:
        """P(state | context), written over `shorter`, float32 (n_contexts, n_states + 1).

        contexts: the row of each follower, or -1.
        """
        known = contexts >= 0
        if not known.any():
            return shorter
        seen = tally(
            [contexts[known], self._states[known]], list(shorter.shape), self._weights[known]
        )
        if self._add_one:
            shorter[:] = 1 / shorter.shape[1]
            return _interpolate(seen, shorter, np.full(len(shorter), shorter.shape[1]))
        # States are sparse and labels less so: first move each label's mass, then each state's.
        n_states_of = np.bincount(self._labels)
        by_label = np.add.reduceat(shorter, np.cumsum(n_states_of) - n_states_of, axis=1)
        seen_labels = tally(
            [seen[:, 0], self._labels[seen[:, 1]]], list(by_label.shape), seen[:, 2]
        )
        gains = _witten_bell(seen_labels, by_label.copy()) / by_label
        shorter *= np.repeat(gains, n_states_of, axis=1)
        return _witten_bell(seen, shorter)


def _witten_bell(seen: np.ndarray, shorter: np.ndarray) -> np.ndarray:
    n_followers = np.bincount(seen[:, 0], minlength=len(shorter))
    return _interpolate(seen, shorter, _BACKOFF_WEIGHT * np.maximum(n_followers, 1))


def _interpolate(seen: np.ndarray, shorter: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(count + weight * shorter) / (total + weight) in each row, in place."""
    rows, columns, counts = seen.T
    totals = np.bincount(rows, counts, len(shorter)) + weights
    shorter *= (weights / totals).astype(np.float32)[:, None]
    shorter[rows, columns] += counts / totals[rows]
    return shorter
