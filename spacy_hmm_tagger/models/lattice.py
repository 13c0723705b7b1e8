"""Decoding for models that score each word's candidate states and the transitions between them."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from .. import kernels
from ..text.sentences import Sentences
from .n_best import best_paths
from .tagging import Pins, TagModel

# Probabilities and alternatives look this many nats further than the search for the best path.
_EXTRA_BEAM = 10.0
_NO_FLOORS = np.empty(0)
_NO_COUNTS = np.empty((0, 0), np.float32)


class Candidates(NamedTuple):
    """Each word's possible states and their log scores; see `kernels.lattice`."""

    lists: np.ndarray
    list_offsets: np.ndarray
    states: np.ndarray
    scores: np.ndarray


class Transitions(NamedTuple):
    """See `kernels.lattice`."""

    log_scores: np.ndarray
    row_of: np.ndarray
    label_of: np.ndarray

    @classmethod
    def first_order(cls, log_scores: np.ndarray) -> "Transitions":
        """States are labels. log_scores: float32 (n_labels + 1, n_labels + 1), boundary last."""
        labels = np.arange(len(log_scores), dtype=np.int32)
        return cls(log_scores, np.tile(labels[:-1], (len(labels), 1)), labels)

    @classmethod
    def none(cls, n_labels: int) -> "Transitions":
        """For a model that labels each word on its own."""
        return cls.first_order(np.zeros((n_labels + 1, n_labels + 1), np.float32))


class Lattice:
    """The nodes of one forward pass over some sentences.

    summing: whether a node's alpha sums the paths into it, or is the best of them (Viterbi).
    """

    def __init__(
        self,
        offsets: np.ndarray,
        candidates: Candidates,
        transitions: Transitions,
        beam: float,
        *,
        summing: bool,
    ) -> None:
        self.offsets, self.candidates, self.transitions = offsets, candidates, transitions
        lists, list_offsets, states, scores = candidates
        self.node_offsets = np.empty(len(lists) + 1, np.int64)
        self._floors = np.empty(len(lists)) if summing else _NO_FLOORS
        capacity = 6 * len(lists) + 1024
        while True:
            self.nodes, self.alphas = np.empty((capacity, 4), np.int32), np.empty(capacity)
            if kernels.lattice.forward(
                lists,
                offsets,
                list_offsets,
                states,
                scores,
                *transitions,
                beam,
                summing,
                self.node_offsets,
                self.nodes,
                self.alphas,
                self._floors,
            ):
                return
            capacity *= 3

    def best_labels(self) -> np.ndarray:
        """The labels on the best path of a Viterbi pass, int32 (n_words,)."""
        labels = np.empty(len(self.node_offsets) - 1, np.int32)
        label_of = self.transitions.label_of
        kernels.lattice.backtrace(
            self.offsets, self.node_offsets, self.nodes, self.alphas, label_of, labels
        )
        return labels

    def posteriors(self, expected: np.ndarray = _NO_COUNTS) -> tuple[np.ndarray, np.ndarray]:
        """After a summing pass: each node's probability, and each sentence's log partition.

        Each transition's expected count is added to `expected`.
        """
        return kernels.lattice.backward(
            self.offsets,
            self.candidates.scores,
            *self.transitions,
            self.node_offsets,
            self.nodes,
            self.alphas,
            self._floors,
            expected,
        )

    def marginals(self, n_labels: int) -> np.ndarray:
        """After a summing pass: each word's distribution, float64 (n_words, n_labels)."""
        posteriors = self.posteriors()[0][1:]
        n_words = len(self.node_offsets) - 1
        words = np.repeat(np.arange(n_words), np.diff(self.node_offsets))
        labels = self.transitions.label_of[self.nodes[1:, kernels.lattice.STATE][: len(words)]]
        table = np.zeros((n_words, n_labels))
        np.add.at(table, (words, labels), posteriors)
        table /= table.sum(axis=1, keepdims=True)  # rounding adds up along a long sentence
        return table


class LatticeModel(TagModel):
    """A tagging model that needs only to give `candidates`. A word has one state per label."""

    transitions: Transitions
    beam: float

    @abstractmethod
    def candidates(self, sentences: Sentences, pins: Pins | None) -> Candidates:
        """Each word's states, all of them allowed by its pin."""

    def more_candidates(self, sentences: Sentences, pins: Pins | None) -> Candidates:
        """As `candidates`, with any that matter only to probabilities and alternatives."""
        return self.candidates(sentences, pins)

    def viterbi(self, sentences: Sentences, pins: Pins | None = None) -> Lattice:
        """The Viterbi table, with its back-pointers."""
        candidates = self.candidates(sentences, pins)
        return Lattice(sentences.offsets, candidates, self.transitions, self.beam, summing=False)

    def _wide(self, sentences: Sentences, pins: Pins | None, *, summing: bool) -> Lattice:
        candidates, beam = self.more_candidates(sentences, pins), self.beam + _EXTRA_BEAM
        return Lattice(sentences.offsets, candidates, self.transitions, beam, summing=summing)

    def with_rivals(self, sentences: Sentences, pins: Pins | None) -> Lattice:
        """As `viterbi`, with the weaker candidates too, unless they would change the best path."""
        narrow, wide = self.viterbi(sentences, pins), self._wide(sentences, pins, summing=False)
        return wide if np.array_equal(narrow.best_labels(), wide.best_labels()) else narrow

    def predict(self, sentences: Sentences, pins: Pins | None = None) -> np.ndarray:
        return self.viterbi(sentences, pins).best_labels()

    def predict_thoroughly(self, sentences: Sentences, pins: Pins | None = None) -> np.ndarray:
        return self._wide(sentences, pins, summing=False).best_labels()

    def probabilities(self, sentences: Sentences, pins: Pins | None = None) -> np.ndarray:
        return self._wide(sentences, pins, summing=True).marginals(len(self.labels))

    def n_best(
        self, sentences: Sentences, n: int, pins: Pins | None = None
    ) -> list[tuple[np.ndarray, float]]:
        log_partition = self._wide(sentences, pins, summing=True).posteriors()[1].sum()
        paths = best_paths(self._wide(sentences, pins, summing=False), n)
        narrow = self.viterbi(sentences, pins)
        if not np.array_equal(paths[0][0], narrow.best_labels()):
            # Rarely the wider search finds more. The first tagging must be the one on the Doc.
            paths = best_paths(narrow, n)
        return [(labels, min(float(score - log_partition), 0.0)) for labels, score in paths]


def apply_pins(
    candidates: Candidates, pins: Pins, label_of: np.ndarray, state_of: np.ndarray
) -> Candidates:
    """Keep the candidates that the pins allow. A word left with none gets all that its pin allows.

    state_of: int32 (n_labels,), the state to use for a label that the word never has.
    """
    n_words = len(candidates.lists)
    offsets, capacity = np.empty(n_words + 1, np.int64), 4 * n_words + len(state_of)
    while True:
        kept = np.empty(capacity, np.int32), np.empty(capacity, np.float32)
        if kernels.pins.keep_allowed(*candidates, *pins, label_of, state_of, offsets, *kept):
            states, scores = (own[: offsets[-1]] for own in kept)
            return Candidates(np.arange(n_words, dtype=np.int32), offsets, states, scores)
        capacity *= 3
