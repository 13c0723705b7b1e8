"""What a model that labels each word offers, whatever its method."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..serialize import Saved
from ..text.sentences import Sentences
from .base import Model, Trainer

MAX_LABELS = 2000
UNLABELLED = -1

Label = tuple[str, str]
"""A tagger's label is (`tag_`, `pos_`). An empty string leaves that attribute unset."""


@dataclass(slots=True)
class LabelledSentences:
    """Training data. `gold`, int32 (n_words,), indexes the sorted `labels` or is UNLABELLED."""

    sentences: Sentences
    gold: np.ndarray
    labels: list[Label]


class Pins(NamedTuple):
    """Limits on the labels of some words.

    rows: int32 (n_words,); a row of `allowed`, or -1 where the word is free.
    allowed: bool (n_rows, n_labels); each row allows at least one label.
    """

    rows: np.ndarray
    allowed: np.ndarray

    def part(self, words: slice) -> "Pins":
        return Pins(self.rows[words], self.allowed)


NO_PINS = Pins(np.empty(0, np.int32), np.empty((0, 0), bool))
"""What a kernel takes in place of None."""


class TagModel(Model):
    """Labels the words of sentences. The result for a sentence never depends on its batch."""

    labels: list[Label]
    # A model of the parts of speech alone, which `models.guide` consults first.
    guide: "TagModel | None" = None

    def fields(self) -> dict[str, Any]:
        return self.own_fields() | ({"guide": self.guide.own_fields()} if self.guide else {})

    @abstractmethod
    def own_fields(self) -> dict[str, Any]:
        """The saved form, without the guide."""

    @abstractmethod
    def known_words(self) -> set[str]:
        """The words of the training data, folded."""

    @abstractmethod
    def predict(self, sentences: Sentences, pins: Pins | None = None) -> np.ndarray:
        """Each word's index into `labels`, int32 (n_words,)."""

    @abstractmethod
    def probabilities(self, sentences: Sentences, pins: Pins | None = None) -> np.ndarray:
        """Each word's distribution over `labels`, float64 (n_words, n_labels)."""

    @abstractmethod
    def n_best(
        self, sentences: Sentences, n: int, pins: Pins | None = None
    ) -> list[tuple[np.ndarray, float]]:
        """Up to `n` labellings of all the words with their log probabilities, best first."""


@dataclass(frozen=True, kw_only=True)
class TagTrainer(Trainer[TagModel]):
    """Settings of a model for the tagger component."""

    @abstractmethod
    def fit(self, corpus: LabelledSentences) -> TagModel:
        """Learn from a corpus with at least one labelled word."""

    def restore(self, saved: Saved) -> TagModel:
        model = self.restore_own(saved)
        if "guide" in saved.settings(dict):
            model.guide = self.restore_own(saved.part("guide"))
        return model

    @abstractmethod
    def restore_own(self, saved: Saved) -> TagModel:
        """Read what `own_fields` saved."""


def label_fields(labels: list[Label]) -> dict[str, Any]:
    """The saved form of a model's labels."""
    return {"tags": [tag for tag, _ in labels], "pos": [pos for _, pos in labels]}


def restore_labels(saved: Saved) -> list[Label]:
    """Read what `label_fields` saved."""
    tags = saved.strings("tags")
    saved.require(0 < len(tags) <= MAX_LABELS, "it has no labels, or too many")
    return list(zip(tags, saved.strings("pos", len(tags))))
