"""Transition probabilities from the counts of states in a row.

Each context is smoothed towards a shorter one:

    (label, state) -> state -> its label -> nothing

Only (label, state) contexts that are common enough get a row. The others use the state's row,
so their hypotheses merge in the decoder, and the table fits even with thousands of labels.
"""

from typing import NamedTuple

import numpy as np

from ..lattice import Transitions
from .counts import Counts, starts_context

_CUT_SHORT = 0.03  # people leave out the full stop, so a sentence may end after any word
_BACKOFF_WEIGHT = 14.0  # Witten-Bell: the occurrences set aside for each distinct follower
_CELLS_AT_ONCE = 200_000  # so that a block of rows stays in the processor's cache


def estimate_transitions(counts: Counts, *, ngram: int, add_one: bool) -> Transitions:
    """The decoder's tables, with add-one or Witten-Bell smoothing."""
    label_of = counts.label_of()
    n_columns, n_labels = len(label_of), label_of[-1] + 1  # both with the boundary
    smooth = _add_one if add_one else _witten_bell

    seen = np.bincount(counts.bigrams[:, 1], counts.bigrams[:, 2], n_columns) + 1
    unigram = seen / seen.sum()
    after_nothing = _Rows(
        *(p[None].astype(np.float32) for p in (unigram, np.bincount(label_of, unigram)))
    )
    first, second, weights = counts.bigrams[counts.bigrams[:, 0] < n_columns].T
    by_label = np.bincount(label_of[first] * n_columns + second, weights)
    cells = np.flatnonzero(by_label)
    followers = _Followers(*np.divmod(cells, n_columns), by_label[cells])
    after_label = smooth(followers, after_nothing.take(np.zeros(n_labels, int)), label_of)
    after_state = smooth(_Followers(first, second, weights), after_label.take(label_of), label_of)

    trigrams = counts.trigrams[: None if ngram == 3 else 0]
    starts = starts_context(trigrams)
    contexts, (labels, states) = np.cumsum(starts) - 1, trigrams[starts, :2].T
    row_of = np.tile(np.arange(n_columns - 1, dtype=np.int32), (n_labels, 1))
    row_of[labels, states] = n_columns + np.arange(len(states))

    log_scores = np.empty((n_columns + len(states), n_columns), np.float32)
    n_rows = max(_CELLS_AT_ONCE // n_columns, 1)
    for start in range(0, len(states), n_rows):
        block = slice(*np.searchsorted(contexts, [start, start + n_rows]))
        followers = _Followers(contexts[block] - start, *trigrams[block, 2:].T)
        rows = smooth(followers, after_state.take(states[start : start + n_rows]), label_of)
        _write_logs(rows.of_states, add_one, log_scores[n_columns + start :][:n_rows])
    _write_logs(after_state.of_states, add_one, log_scores[:n_columns])
    return Transitions(log_scores, row_of, label_of)


class _Rows(NamedTuple):
    """For each context, the probability of each state and of each label: float32."""

    of_states: np.ndarray
    of_labels: np.ndarray

    def take(self, rows: np.ndarray) -> "_Rows":
        return _Rows(self.of_states.take(rows, axis=0), self.of_labels.take(rows, axis=0))


class _Followers(NamedTuple):
    """How often states were seen after some contexts. No pair comes twice."""

    contexts: np.ndarray
    states: np.ndarray
    counts: np.ndarray


def _add_one(seen: _Followers, shorter: _Rows, label_of: np.ndarray) -> _Rows:
    table = np.ones_like(shorter.of_states)
    table[seen.contexts, seen.states] += seen.counts
    return _Rows(table / table.sum(axis=1, keepdims=True), shorter.of_labels)


def _witten_bell(seen: _Followers, shorter: _Rows, label_of: np.ndarray) -> _Rows:
    """(count + spare * shorter) / (total + spare) in each row. Overwrites `shorter`.

    States are sparse and labels less so: first each label's mass moves, then each state's.
    """
    table, (n_rows, n_labels) = shorter.of_states, shorter.of_labels.shape
    cells = seen.contexts * n_labels + label_of.take(seen.states)
    label_counts = np.bincount(cells, seen.counts, n_rows * n_labels).reshape(n_rows, n_labels)
    totals = label_counts.sum(axis=1, keepdims=True)
    spare = _BACKOFF_WEIGHT * np.maximum((label_counts > 0).sum(axis=1, keepdims=True), 1)
    moved = (label_counts + spare * shorter.of_labels) / (totals + spare)

    spare = _BACKOFF_WEIGHT * np.maximum(np.bincount(seen.contexts, minlength=n_rows), 1)[:, None]
    totals += spare
    moved *= spare / totals
    table *= (moved / shorter.of_labels).astype(np.float32).take(label_of, axis=1, mode="wrap")
    cells = seen.contexts * len(label_of) + seen.states
    table.reshape(-1)[cells] += seen.counts / totals.take(seen.contexts)
    return _Rows(table, (moved + label_counts / totals).astype(np.float32))


def _write_logs(table: np.ndarray, add_one: bool, logs: np.ndarray) -> None:
    if not add_one:
        table *= 1 - _CUT_SHORT
        table[:, -1] += _CUT_SHORT
    table += np.finfo(np.float32).tiny
    np.log(table, out=logs)
