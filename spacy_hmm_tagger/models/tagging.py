"""What a model that labels each word offers, whatever its method."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..errors import InputError
from ..grids import Grid
from ..serialize import Saved
from ..text.sentences import Sentences
from .base import Model, Trainer
from .explaining.trellis import Trellis

MAX_LABELS = 2000
UNLABELLED = -1
_LEAST_PROBABILITY = 1e-12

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


class Corrections(NamedTuple):
    """What a model adapts to.

    labels: the model's own, in their order, and then any new ones.
    pins: the labels that are right for each word. A free word teaches nothing, but is context.
    """

    sentences: Sentences
    labels: list[Label]
    pins: Pins


class Detail(NamedTuple):
    """How much of a model to show: the rows of each grid, and the levels of a decision tree.

    tags: the labels of the tagger before it in the pipeline, for a model that reads tags.
    """

    n_rows: int
    depth: int
    tags: Sequence[Label] = ()


class Choice(NamedTuple):
    """A model's labels for some words, and the pins under which it chose them.

    winners: each word's label. rivals: its likeliest label with another tag, or -1 for none.
    probabilities: (n_words, n_labels).
    """

    sentences: Sentences
    pins: Pins | None
    winners: np.ndarray
    rivals: np.ndarray
    probabilities: np.ndarray

    @property
    def words(self) -> list[str]:
        return [self.sentences.words[i] for i in self.sentences.ids.tolist()]

    def log_odds(self, word: int, probabilities: np.ndarray | None = None) -> float:
        """The log odds of a word's winner against its rival, or else against all other labels."""
        row = self.probabilities[word] if probabilities is None else probabilities
        winner, rival = row[self.winners[word]], self.rivals[word]
        against = row[rival] if rival >= 0 else 1 - winner
        return float(np.log(winner + _LEAST_PROBABILITY) - np.log(against + _LEAST_PROBABILITY))


class Reasons(NamedTuple):
    """A line for each word on why it got its label, and a note on how to read the lines."""

    lines: list[str]
    note: str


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

    def predict_thoroughly(self, sentences: Sentences, pins: Pins | None = None) -> np.ndarray:
        """As `predict`, without the shortcuts that it takes for speed."""
        return self.predict(sentences, pins)

    @abstractmethod
    def probabilities(self, sentences: Sentences, pins: Pins | None = None) -> np.ndarray:
        """Each word's distribution over `labels`, float64 (n_words, n_labels)."""

    @abstractmethod
    def n_best(
        self, sentences: Sentences, n: int, pins: Pins | None = None
    ) -> list[tuple[np.ndarray, float]]:
        """Up to `n` labellings of all the words with their log probabilities, best first."""

    def explain(self, detail: Detail) -> Iterable[Grid]:
        """What the model has learnt."""
        return ()

    def reasons(self, choice: Choice) -> Reasons:
        """What spoke for each word's label, in this model's own terms."""
        return Reasons([""] * len(choice.winners), "This model gives no reasons.")

    def trellises(self, sentences: Sentences, pins: Pins | None) -> Iterable[Trellis]:
        """How each sentence's labels are found, if by Viterbi's search."""
        return ()


@dataclass(frozen=True, kw_only=True)
class TagTrainer(Trainer[TagModel]):
    """Settings of a model for the tagger component."""

    # Whether a corpus's many tags are reason enough for a guide; see `models.guide`. The
    # textbook's taggers gain nothing from one.
    guides_fine_tags: ClassVar[bool] = True

    @abstractmethod
    def fit(self, corpus: LabelledSentences) -> TagModel:
        """Learn from a corpus with at least one labelled word."""

    def adapt(self, model: TagModel, corrections: Corrections) -> TagModel:
        """A new model that knows what `model` does, and the corrections too. It has no guide."""
        raise InputError(
            f"A {type(self).__name__} model cannot adapt. Train it again on a corpus that has "
            "the corrections, or use `hmm_tagger` or `crf_tagger`."
        )

    def restore(self, saved: Saved) -> TagModel:
        model = self.restore_own(saved)
        if "guide" in saved:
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
