"""Online training in small batches, which the perceptron, the MEMM and the CRF share."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ... import kernels
from ...errors import check_range
from ...features.templates import Template
from ...progress import track
from ...text.strings import Column
from ..lattice import Candidates, Lattice, Transitions
from ..tagging import Label, LabelledSentences
from .trainer import LinearTrainer
from .training_set import Examples, TrainingSet
from .weights import zero_weights

_TRANSITION_RATE = np.float32(0.5)  # they move at every step, and features seldom
_WORDS_SEEN = 1_500_000
_BATCH_WORDS = 120
_MAX_CANDIDATES = 24
MARGIN = 7.0
"""The nats by which a label, or a path, may trail the best and still be considered."""
_SENTENCES_AT_ONCE = 2000


class Posteriors(NamedTuple):
    """A distribution over labels for each word; see `kernels.updates`."""

    offsets: np.ndarray
    labels: np.ndarray
    probabilities: np.ndarray


def word_posteriors(candidates: Candidates) -> Posteriors:
    """From each word's own list of candidates, without regard to its neighbours' labels."""
    _, offsets, labels, scores = candidates
    odds = np.exp(scores, dtype=np.float64)
    totals = np.repeat(np.add.reduceat(odds, offsets[:-1]), offsets[1:] - offsets[:-1])
    return Posteriors(offsets, labels, odds / totals)


@dataclass(frozen=True, kw_only=True)
class OnlineTrainer(LinearTrainer):
    """Settings of training by small steps.

    epochs: None makes 10 passes, and up to 25 over a small corpus.
    dropout: the share of each word's features that each pass leaves out.
    case_dropout: the share of sentences that each pass shows without their letter case.
    """

    averages_passes: ClassVar[bool] = True

    epochs: int | None = 10
    learning_rate: float = 0.08
    dropout: float = 0.25
    case_dropout: float = 0.1
    prune: float = 0.07
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.epochs is not None:
            check_range("epochs", self.epochs, 1, 10_000, whole=True)
        check_range("learning_rate", self.learning_rate, 1e-6, 10)
        check_range("dropout", self.dropout, 0, 0.9)
        check_range("case_dropout", self.case_dropout, 0, 1)
        check_range("prune", self.prune, 0, 100)
        check_range("seed", self.seed, 0, 2**32 - 1, whole=True)

    @abstractmethod
    def step(self, optimizer: "Optimizer", batch: Examples) -> None:
        """Learn from one batch."""

    def prepare(self, corpus: LabelledSentences) -> tuple[LabelledSentences, list[Template]]:
        """The corpus as it is to be learnt, and the templates for it."""
        return corpus, self.templates()

    def training_set(self, corpus: LabelledSentences, previous_label: bool = False) -> TrainingSet:
        reads_case = self.case_dropout > 0
        return TrainingSet(
            *self.prepare(corpus),
            reads_case=reads_case,
            previous_label=previous_label,
            word_classes=self.read_word_classes(),
        )

    def train(self, data: TrainingSet, optimizer: "Optimizer") -> None:
        """Train, and leave in `optimizer` the mean of the weights over the later passes."""
        random = np.random.default_rng(self.seed)
        epochs = self.epochs or min(max(_WORDS_SEEN // len(data.examples.gold), 10), 25)
        for epoch in track(range(epochs), "Training", unit="passes", total=epochs):
            for batch in self._noisy_batches(data, random):
                self.step(optimizer, batch)
            if self.averages_passes and epoch >= 0.4 * (epochs - 1):
                optimizer.remember()
        optimizer.take_mean()

    def _noisy_batches(self, data: TrainingSet, random: np.random.Generator) -> Iterator[Examples]:
        order = random.permutation(len(data.examples.offsets) - 1)
        # Small corpora need as many steps as they can get.
        n_words = min(_BATCH_WORDS, len(data.examples.gold) // 100 + 1)
        for first in range(0, len(order), _SENTENCES_AT_ONCE):
            examples = data.examples.take(order[first : first + _SENTENCES_AT_ONCE])
            rows, lengths = examples.rows, np.diff(examples.offsets)
            dropped = random.integers(0, 256, rows.shape, np.uint8) < round(256 * self.dropout)
            rows |= -dropped.view(np.int8)
            caseless = np.repeat(random.random(len(lengths)) < self.case_dropout, lengths)
            rows[np.ix_(caseless, data.case_columns)] = -1
            yield from examples.batches(n_words)


class Optimizer:
    """The weights during training. With a `clock`, steps are the perceptron's; else AdaGrad's."""

    def __init__(self, data: TrainingSet, rate: float, *, clock: bool = False) -> None:
        self.outputs_of = _outputs_of(data.labels)
        rows, gold, _ = data.examples
        self.weights = zero_weights(rows, gold, data.feature_counts, self.outputs_of, least_count=2)
        size = len(data.labels) + 1
        self.transitions = Transitions.first_order(np.zeros((size, size), np.float32))
        labels = np.arange(len(data.labels), dtype=np.int32)
        self._all_labels = np.array([0, len(labels)]), labels, np.zeros(len(labels), np.float32)
        self._rate, self._clock = np.float32(rate), np.float32(clock)
        self._memory = np.zeros_like(self.weights.values)
        self._transition_memory = np.zeros(size * size, np.float32)
        self._expected = np.zeros((size, size), np.float32)
        self._arrays = [self.weights.values, self.transitions.log_scores]
        self._sums: list[np.ndarray] = []
        self._n_remembered = self.n_steps = 0

    def candidates(self, batch: Examples, handicap: float = 0.0) -> Candidates:
        """The likeliest labels of each word, and its gold label, which loses `handicap` nats."""
        scores = self.weights.scores(batch.rows)
        if handicap:
            scores[np.arange(len(scores)), self.outputs_of[:, batch.gold]] -= handicap / 2
        offsets = np.zeros(len(scores) + 1, np.int64)
        labels = np.empty(len(scores) * _MAX_CANDIDATES, np.int32)
        label_scores = np.empty(len(labels), np.float32)
        kernels.linear.rank_labels(
            scores,
            self.outputs_of,
            *self._all_labels,
            MARGIN,
            _MAX_CANDIDATES,
            batch.gold,
            offsets,
            labels,
            label_scores,
        )
        lists, size = np.arange(len(scores), dtype=np.int32), offsets[-1]
        return Candidates(lists, offsets, labels[:size], label_scores[:size])

    def learn_paths(self, batch: Examples, candidates: Candidates) -> None:
        """Step from the paths through the candidates, each by its probability, to the gold path."""
        lattice = Lattice(batch.offsets, candidates, self.transitions, MARGIN, summing=True)
        posteriors, _ = lattice.posteriors(self._expected)
        labels = lattice.nodes[: len(posteriors), kernels.lattice.STATE].copy()
        kernels.updates.update_transitions(
            batch.offsets,
            lattice.node_offsets,
            labels,
            batch.gold,
            len(self._expected),
            self._expected.ravel(),
            self.transitions.log_scores.ravel(),
            self._transition_memory,
            self._rate * _TRANSITION_RATE,
            self._clock,
        )
        self.learn_words(batch, Posteriors(lattice.node_offsets, labels, posteriors))

    def learn_words(self, batch: Examples, posteriors: Posteriors) -> None:
        """Step the weights of the words' features from the posteriors to the gold labels."""
        weights = self.weights
        kernels.updates.update_rows(
            batch.rows,
            *posteriors,
            batch.gold,
            self.outputs_of,
            weights.n_outputs,
            weights.row_offsets,
            weights.columns,
            weights.values,
            self._memory,
            self._rate,
            self._clock,
        )
        self.n_steps += 1
        if self._clock:
            self._clock += 1

    def remember(self) -> None:
        """Add the weights as they are to those of which `take_mean` takes the mean."""
        if not self._n_remembered:
            self._sums = [np.zeros_like(array) for array in self._arrays]
        for total, array in zip(self._sums, self._arrays):
            total += array
        self._n_remembered += 1

    def take_mean(self) -> None:
        for total, array in zip(self._sums, self._arrays):
            np.divide(total, self._n_remembered, out=array)

    def average_steps(self) -> None:
        """Replace the perceptron's weights with their mean over all its steps."""
        self._memory /= self._clock
        self.weights.values -= self._memory
        self.transitions.log_scores.ravel()[:] -= self._transition_memory / self._clock


def _outputs_of(labels: list[Label]) -> np.ndarray:
    """An output for each first half of a label, then one for each second half."""
    firsts, first_of = Column.of(first for first, _ in labels)
    second_of = Column.of(second for _, second in labels)[1]
    return np.array([first_of, len(firsts) + second_of], np.int32)
