"""Transition probabilities from the counts of states in a row.

Each context is smoothed towards a shorter one:

    (label, state) -> state -> its label -> nothing

Only (label, state) contexts that are common enough get a row. The others use the state's row,
so their hypotheses merge in the decoder, and the table fits even with thousands of labels.
"""

from typing import NamedTuple

import numpy as np

from ..lattice import Transitions
from .counts import Counts, tally

_MIN_CONTEXT_COUNT = 20
_MAX_CONTEXT_CELLS = 12_000_000  # the commonest contexts win when there are more
_CUT_SHORT = 0.03  # people leave out the full stop, so a sentence may end after any word
_BACKOFF_WEIGHT = 14.0  # Witten-Bell: the occurrences set aside for each distinct follower


def estimate_transitions(counts: Counts, *, ngram: int, add_one: bool) -> Transitions:
    """The decoder's tables, with add-one or Witten-Bell smoothing."""
    label_of = np.ascontiguousarray(counts.states[:, 0])
    n_states = len(label_of)
    # The boundary is a state with a label of its own.
    labels = np.append(label_of, label_of.max() + 1)
    first, second, third, weights = counts.trigrams.T
    follow = _Followers(third, weights, labels, add_one)

    unigram = (np.bincount(third, weights, n_states + 1) + 1) / (weights.sum() + n_states + 1)
    after_nothing = _Rows(
        *(p[None].astype(np.float32) for p in (unigram, np.bincount(labels, unigram)))
    )
    with_unknown = np.append(labels, -1)
    after_label = follow.smooth(with_unknown[second], after_nothing, np.zeros(labels[-1] + 1, int))
    after_state = follow.smooth(np.where(second <= n_states, second, -1), after_label, labels)
    table = after_state.of_states
    row_of = np.tile(np.arange(n_states, dtype=np.int32), (labels[-1] + 1, 1))
    if ngram == 3:
        first_label = with_unknown[first]
        whole = (first_label >= 0) & (second < n_states)
        shape = (labels[-1] + 1, n_states)
        contexts = tally([first_label[whole], second[whole]], list(shape), weights[whole])
        contexts = contexts[contexts[:, 2] >= (1 if add_one else _MIN_CONTEXT_COUNT)]
        commonest = np.argsort(-contexts[:, 2], kind="stable")[: _MAX_CONTEXT_CELLS // n_states]
        context_labels, context_states, _ = contexts[commonest].T
        context_of = np.full(shape, -1, np.int32)
        context_of[context_labels, context_states] = np.arange(len(commonest))
        context = np.full(len(first), -1)
        context[whole] = context_of[first_label[whole], second[whole]]
        row_of = np.where(context_of < 0, row_of[0], context_of + len(table))
        table = np.concatenate(
            [table, follow.smooth(context, after_state, context_states).of_states]
        )
    if not add_one:
        table *= 1 - _CUT_SHORT
        table[:, -1] += _CUT_SHORT
    np.maximum(table, np.finfo(np.float32).tiny, out=table)
    return Transitions(np.log(table, out=table), row_of, labels.astype(np.int32))


class _Rows(NamedTuple):
    """For each context, the probability of each state and of each label: float32."""

    of_states: np.ndarray
    of_labels: np.ndarray


class _Followers:
    """The states that were seen after some contexts. `labels` is each state's label."""

    def __init__(
        self, states: np.ndarray, weights: np.ndarray, labels: np.ndarray, add_one: bool
    ) -> None:
        self._states, self._weights, self._labels = states, weights, labels
        self._add_one = add_one

    def smooth(self, contexts: np.ndarray, shorter: _Rows, backoff: np.ndarray) -> _Rows:
        """A row for each context, which backs off to that row of `shorter`.

        contexts: the context of each follower, or -1.
        """
        of_states, of_labels = (table.take(backoff, axis=0) for table in shorter)
        known, shape = contexts >= 0, list(of_states.shape)
        if not known.any():
            return _Rows(of_states, of_labels)
        seen = tally([contexts[known], self._states[known]], shape, self._weights[known])
        if self._add_one:
            of_states[:] = 1 / shape[1]
            return _Rows(_interpolate(seen, of_states, np.full(shape[0], shape[1])), of_labels)
        # States are sparse and labels less so: first move each label's mass, then each state's.
        rows, states, counts = seen.T
        seen_labels = tally([rows, self._labels[states]], list(of_labels.shape), counts)
        moved = _interpolate(seen_labels, of_labels.copy(), _witten_bell(seen_labels, shape[0]))
        of_states *= (moved / of_labels).take(self._labels, axis=1)
        weights = _witten_bell(seen, shape[0])
        return _Rows(
            _interpolate(seen, of_states, weights), _interpolate(seen_labels, moved, weights)
        )


def _witten_bell(seen: np.ndarray, n_rows: int) -> np.ndarray:
    return _BACKOFF_WEIGHT * np.maximum(np.bincount(seen[:, 0], minlength=n_rows), 1)


def _interpolate(seen: np.ndarray, shorter: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(count + weight * shorter) / (total + weight) in each row, in place."""
    rows, columns, counts = seen.T
    totals = np.bincount(rows, counts, len(shorter)) + weights
    shorter *= (weights / totals).astype(np.float32)[:, None]
    shorter[rows, columns] += counts / totals[rows]
    return shorter
