"""Models that need no search: each word gets a ranked list of labels, and takes the first."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..grids import Grid
from ..serialize import Saved
from ..text.ragged import list_items
from ..text.sentences import Sentences
from .explaining.choices import masking_reasons
from .explaining.suffixes import predicted_suffix_grid
from .lattice import Candidates, LatticeModel, Transitions, apply_pins
from .tagging import Choice, Detail, Pins, Reasons

MAX_RANKED = 32


class RankedModel(LatticeModel):
    """It uses a lattice only for `n_best`, where each word's label counts as independent."""

    beam = 30.0

    @cached_property
    def transitions(self) -> Transitions:  # type: ignore[override]
        return Transitions.none(len(self.labels))

    @abstractmethod
    def candidates(self, sentences: Sentences, pins: Pins | None) -> Candidates:
        """Each word's labels, best first, with their log probabilities up to a constant."""

    def predict(self, sentences: Sentences, pins: Pins | None = None) -> np.ndarray:
        lists, list_offsets, labels, _ = self.candidates(sentences, pins)
        return labels[list_offsets[lists]]

    def probabilities(self, sentences: Sentences, pins: Pins | None = None) -> np.ndarray:
        lists, list_offsets, labels, scores = self.candidates(sentences, pins)
        words, items = list_items(lists, list_offsets)
        by_label = np.zeros((len(lists), len(self.labels)))
        by_label[words, labels[items]] = np.exp(scores[items], dtype=np.float64)
        by_label /= by_label.sum(axis=1, keepdims=True)
        return by_label

    def explain(self, detail: Detail) -> Iterable[Grid]:
        return [predicted_suffix_grid(self, detail.n_rows)]

    def reasons(self, choice: Choice) -> Reasons:
        return masking_reasons(self, choice)

    def pinned(self, candidates: Candidates, pins: Pins | None) -> Candidates:
        """The candidates that the pins allow, in the same order."""
        if pins is None:
            return candidates
        labels = np.arange(len(self.labels), dtype=np.int32)
        return apply_pins(candidates, pins, labels, labels)


@dataclass
class Rankings:
    """List i is `labels` and `log_weights` at offsets[i]:offsets[i + 1], heaviest first."""

    offsets: np.ndarray
    labels: np.ndarray
    log_weights: np.ndarray

    @classmethod
    def of(cls, lists: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> "Rankings":
        """Rank items with positive weights, of lists numbered from 0. Ties keep their order."""
        order = np.lexsort((-weights, lists))
        lengths = np.bincount(lists)
        ranks = np.arange(len(order)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        order = order[ranks < MAX_RANKED]
        offsets = np.append(0, np.cumsum(np.minimum(lengths, MAX_RANKED)))
        log_weights = np.log(weights[order]).astype(np.float32)
        return cls(offsets, labels[order].astype(np.int32), log_weights)

    def candidates(self, lists: np.ndarray) -> Candidates:
        """Give each word one of the lists; `lists` is int32 (n_words,)."""
        return Candidates(lists, self.offsets, self.labels, self.log_weights)

    def fields(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def restore(cls, saved: Saved, n_lists: int, n_labels: int) -> "Rankings":
        labels = saved.array("labels", np.int32, None, within=(0, n_labels))
        offsets = saved.offsets("offsets", n_lists, len(labels))
        lengths = np.diff(offsets)
        cells = np.repeat(np.arange(n_lists), lengths) * n_labels + labels
        saved.require(lengths.all() and len(np.unique(cells)) == len(cells), "a ranking is invalid")
        log_weights = saved.array("log_weights", np.float32, len(labels), within=(-100, 100))
        return cls(offsets, labels, log_weights)
