"""Adapts a linear model, however it was trained, by learning changes to its weights.

Only the features of the corrected words change. Each word has a *target*: the old model's
distribution over its labels, within those that its correction allows. Made-up words join each
batch with the old distribution as it is, and so pull back any change that reaches too far
(pseudo-rehearsal; Robins 1995). Transitions stay as they are.
"""

from itertools import count

import numpy as np

from ... import kernels
from ...progress import track
from ...text.keys import KeyIndex
from ..spans import OUTSIDE
from ..tagging import Corrections, Label
from .feature_weights import FeatureWeights
from .model import LinearModel
from .rehearsal import rehearsal_text
from .weights import zero_weights

_MADE_UP_WORDS = 30_000
_BATCH_CORRECTED, _BATCH_MADE_UP = 64, 128
_MADE_UP_WEIGHT = 0.25  # more keeps more of the old model, and carries a correction less far
# AdaGrad starts from this much for each made-up word with a feature, so common ones move slowly.
_STIFFNESS = 0.1
_RATE = np.float32(0.08)
_HANDICAP = np.float32(2.0)  # the nats by which a correction is asked to win
_WORDS_SEEN, _LEAST_EPOCHS, _MOST_EPOCHS, _LEAST_BATCHES = 300_000, 5, 15, 200
_UNIT = 8  # changes are multiples of so many `kernels.linear.STEP`, which saves smaller
_UNLIKELY, _RULED_OUT = np.float32(-200), np.float32(-2000)
_FEW_WORDS, _MAX_DISCOUNT = 50, 6
_SLICE_WORDS = 2000
_NO_GOLD = np.empty(0, np.int32)


def adapted_weights(model: LinearModel, corrections: Corrections) -> FeatureWeights:
    """The weights of a model with the corrections' labels."""
    random = np.random.default_rng(0)
    learner = _Changes(model, corrections, random)
    n = learner.n_corrected
    epochs = min(max(_WORDS_SEEN // n, _LEAST_EPOCHS), _MOST_EPOCHS)
    n_batches = -(-n // _BATCH_CORRECTED)
    epochs = max(epochs, _LEAST_BATCHES // n_batches)
    for _ in track(range(epochs), "Adapting", unit="passes", total=epochs):
        for words in np.array_split(random.permutation(n), n_batches):
            learner.step(words, n + random.integers(_MADE_UP_WORDS, size=_BATCH_MADE_UP))
    return learner.added_to_old()


def widened_transitions(model: LinearModel, n_labels: int) -> np.ndarray:
    """The model's transitions, where a new label has the mean of those that can occur."""
    old = np.ma.masked_less(model.transitions.log_scores, _UNLIKELY)
    for axis in (0, 1):
        places = [len(model.labels)] * (n_labels - len(model.labels))
        means = np.expand_dims(old.mean(axis).filled(0), axis)
        old = np.ma.masked_less(np.insert(old.data, places, means, axis), _UNLIKELY)
    return old.data


class _Changes:
    """The changes during training. Words are numbered with the corrected ones first."""

    def __init__(
        self, model: LinearModel, corrections: Corrections, random: np.random.Generator
    ) -> None:
        sentences, labels, pins = corrections
        self._old, self._n_old_labels = model.weights, len(model.labels)
        self._outputs_of = _more_outputs(model, labels)
        is_corrected = pins.rows >= 0
        self._allowed, self._pin_rows = pins.allowed, pins.rows[is_corrected]
        self.n_corrected = n = len(self._pin_rows)

        made_up = rehearsal_text(model.extractor.lexicon, sentences, _MADE_UP_WORDS, random)
        keys = np.concatenate([model.keys(sentences)[is_corrected], model.keys(made_up)])
        self._index = KeyIndex.of(np.unique(keys[:n][keys[:n] != 0]))
        self._rows = self._index.find(keys)
        self._old_scores = np.empty((len(keys), len(labels)), np.float32)
        best = np.empty(n, np.int32)
        for first in range(0, len(keys), _SLICE_WORDS):
            words = slice(first, first + _SLICE_WORDS)
            scores = self._old_scores[words] = self._scores_of(keys[words])
            allowed = self._allowed[self._pin_rows[words]]
            best[words] = self._targets(scores[: len(allowed)], allowed).argmax(axis=1)
        self._discount_new_spans(model.labels, len(np.unique(sentences.ids[is_corrected])))

        counts, made_up_counts = (
            np.bincount(rows.ravel() + 1, minlength=self._index.size + 1)[1:]
            for rows in np.split(self._rows, [n])
        )
        self._changes = zero_weights(self._rows[:n], best, counts, self._outputs_of, least_count=1)
        stiffness = (_STIFFNESS * made_up_counts).astype(np.float32)
        self._memory = stiffness.repeat(np.diff(self._changes.row_offsets))

    def _discount_new_spans(self, old_labels: list[Label], n_distinct: int) -> None:
        """A made-up word outside the old spans may well be in a span of a new type.

        So it objects less to one, as far as the corrections have words enough to do that instead.
        """
        if OUTSIDE in old_labels:
            scores = self._old_scores[self.n_corrected :]
            is_outside = scores[:, : len(old_labels)].argmax(axis=1) == old_labels.index(OUTSIDE)
            nats = np.clip(np.log2(n_distinct / _FEW_WORDS), 0, _MAX_DISCOUNT)
            scores[is_outside, len(old_labels) :] -= nats

    def _by_label(self, by_output: np.ndarray) -> np.ndarray:
        return by_output.take(self._outputs_of[0], 1) + by_output.take(self._outputs_of[1], 1)

    def _scores_of(self, keys: np.ndarray) -> np.ndarray:
        scores = np.zeros((len(keys), self._outputs_of.max() + 1), np.float32)
        scores[:, : self._old.n_outputs] = self._old.scores(self._old.rows(keys))
        return self._by_label(scores)

    def _targets(self, old_scores: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        """`allowed` is for the first words. A word has a new label only if it can have no other."""
        scores = old_scores.copy()
        scores[:, self._n_old_labels :] += _UNLIKELY
        scores[: len(allowed)] += _RULED_OUT * ~allowed
        return _softmax(scores)

    def step(self, corrected: np.ndarray, made_up: np.ndarray) -> None:
        """Move the distributions of some words toward their targets."""
        words, changes = np.append(corrected, made_up), self._changes
        rows, allowed = self._rows[words], self._allowed[self._pin_rows[corrected]]
        old_scores = self._old_scores[words]
        scores = old_scores + self._by_label(changes.scores(rows))
        scores[: len(corrected)] -= _HANDICAP * allowed
        gradients = _softmax(scores) - self._targets(old_scores, allowed)
        gradients[len(corrected) :] *= _MADE_UP_WEIGHT
        n_labels = gradients.shape[1]
        kernels.updates.update_rows(
            rows,
            np.arange(len(words) + 1) * n_labels,
            np.tile(np.arange(n_labels, dtype=np.int32), len(words)),
            gradients.astype(np.float64).ravel(),
            _NO_GOLD,
            self._outputs_of,
            changes.n_outputs,
            changes.row_offsets,
            changes.columns,
            changes.values,
            self._memory,
            _RATE,
            np.float32(0),
        )

    def added_to_old(self) -> FeatureWeights:
        unit = _UNIT * kernels.linear.STEP
        rows, columns, values = self._changes.larger_than(np.full(self._index.size, unit / 2))
        steps = _UNIT * np.rint(values / unit).astype(np.int32)
        return self._old.plus(self._outputs_of, self._index.keys[rows], columns, steps)


def _more_outputs(model: LinearModel, labels: list[Label]) -> np.ndarray:
    """A new label's first output is its own. It shares its second with labels of the same kind."""
    firsts, seconds = model.weights.outputs_of.tolist()
    second_of = {kind: output for (_, kind), output in zip(model.labels, seconds)}
    unused = count(model.weights.n_outputs)
    for _, kind in labels[len(model.labels) :]:
        firsts.append(next(unused))
        if kind not in second_of:
            second_of[kind] = next(unused)
        seconds.append(second_of[kind])
    return np.array([firsts, seconds], np.int32)


def _softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
    return odds / odds.sum(axis=1, keepdims=True)
