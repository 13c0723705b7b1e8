"""What the trainers of text classifiers share: the features, and multi-label learning."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ... import kernels
from ...errors import InputError, check_choice, check_flag, check_range
from ...features.bags import Bags, Texts, learn_vocabulary, make_bags
from ...progress import track
from ...serialize import Saved
from ..base import Trainer
from .model import MAX_NGRAM, TextModel
from .smoothing import MAX_ALPHA, MIN_ALPHA, SMOOTHINGS, Smoothing, no_and_yes

MAX_WEIGHTS = 100_000_000


@dataclass(slots=True)
class LabelledTexts:
    """Training data. `truths`, int64 (n_truths, 2), pairs each text with each of its labels.

    With `exclusive` labels, row d of `truths` is text d's.
    """

    texts: Texts
    labels: list[str]
    truths: np.ndarray
    exclusive: bool


class LabelledBags(NamedTuple):
    """Bags with exactly one label each. There are two or more labels, and each has a text.

    gold: int64 (n_texts,). counts: int32 (n_features, n_labels), the sums of each label's bags.
    """

    bags: Bags
    gold: np.ndarray
    counts: np.ndarray


Solution = tuple[np.ndarray, np.ndarray]
"""Weights (n_features, n_labels) and biases (n_labels,), float64, to be used with a softmax."""


@dataclass(frozen=True, kw_only=True)
class TextTrainer(Trainer[TextModel]):
    """Settings of a model for the text classifier.

    ngram: the most words in a feature.
    binary: count a feature once in a text, however often it occurs.
    min_count: drop the features that occur less often in the corpus.
    smoothing, alpha: see `Smoothing`.
    """

    ngram: int = 2
    binary: bool = True
    lowercase: bool = True
    min_count: int = 1
    smoothing: str = "proportional"
    alpha: float = 1.0

    def __post_init__(self) -> None:
        check_range("ngram", self.ngram, 1, MAX_NGRAM, whole=True)
        check_flag("binary", self.binary)
        check_flag("lowercase", self.lowercase)
        check_range("min_count", self.min_count, 1, whole=True)
        check_choice("smoothing", self.smoothing, SMOOTHINGS)
        check_range("alpha", self.alpha, MIN_ALPHA, MAX_ALPHA)

    @property
    def smoother(self) -> Smoothing:
        return Smoothing(float(self.alpha), self.smoothing == "proportional")

    @abstractmethod
    def solve(self, data: LabelledBags) -> Solution:
        """Learn weights that choose among exclusive labels."""

    def fit(self, corpus: LabelledTexts) -> TextModel:
        vocabulary, features, offsets = learn_vocabulary(
            corpus.texts, ngram=self.ngram, lowercase=self.lowercase, min_count=self.min_count
        )
        n_features, n_labels = len(vocabulary.keys), len(corpus.labels)
        self._check_size(n_features, n_labels)
        binary = bool(self.binary)
        bags = make_bags(features, offsets, binary, np.zeros(n_features, np.int32))
        counts = np.zeros((n_features, n_labels + (not corpus.exclusive)), np.int32)
        texts, labels = np.ascontiguousarray(corpus.truths.T)
        kernels.bags.count_by_label(*bags, texts, labels, counts)
        n_texts = np.bincount(labels)
        if corpus.exclusive:
            weights, bias = self.solve(LabelledBags(bags, labels, counts))
        else:
            counts[:, -1] = np.bincount(bags.features, bags.values, n_features)
            n_texts = np.append(n_texts, len(offsets) - 1)
            weights, bias = self._solve_each(bags, corpus.truths, counts)
        return TextModel(
            labels=corpus.labels,
            exclusive=corpus.exclusive,
            lowercase=bool(self.lowercase),
            binary=binary,
            smoothing=self.smoother,
            vocabulary=vocabulary,
            weights=weights,
            bias=bias,
            counts=counts,
            n_texts=n_texts,
        )

    def _check_size(self, n_features: int, n_labels: int) -> None:
        if not n_features:
            raise InputError(
                "The labelled texts have no words to learn from. "
                f"They are empty, or no word occurs `min_count` = {self.min_count} times."
            )
        if n_features * n_labels > MAX_WEIGHTS:
            raise InputError(
                f"{n_features:,} features for each of {n_labels:,} labels are more than the "
                f"{MAX_WEIGHTS:,} weights that a classifier takes. "
                "Raise `model.min_count`, or lower `model.ngram`."
            )

    def _solve_each(self, bags: Bags, truths: np.ndarray, counts: np.ndarray) -> Solution:
        """Learn each label in turn against its absence. The weights are its log odds."""
        n_labels = counts.shape[1] - 1
        weights, bias = np.empty((len(counts), n_labels)), np.empty(n_labels)
        for label in track(range(n_labels), "Training", unit="labels"):
            gold = np.zeros(len(bags.offsets) - 1, np.int64)
            gold[truths[truths[:, 1] == label, 0]] = 1
            data = LabelledBags(bags, gold, no_and_yes(counts[:, label], counts[:, -1]))
            both_weights, both_biases = self.solve(data)
            weights[:, label] = both_weights[:, 1] - both_weights[:, 0]
            bias[label] = both_biases[1] - both_biases[0]
        return weights, bias

    def restore(self, saved: Saved) -> TextModel:
        return TextModel.restore(saved)
