"""The model that all three trainers make: a weight for each n-gram and label."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ... import kernels
from ...features.bags import Bags, Texts, Vocabulary, make_bags, ngram_keys, word_keys
from ...serialize import Saved
from ...text.cache import PerWord
from ...text.case import fold_case
from ...text.keys import KeyIndex
from ..base import Model
from .smoothing import MAX_ALPHA, MIN_ALPHA, Smoothing, no_and_yes

MAX_NGRAM = 5


class Evidence(NamedTuple):
    """What a word or n-gram says for the label that it favours most.

    against: the runner-up; in a multi-label model, "not" and the label.
    likelihood_ratio: P(feature | label) / P(feature | against) in the training texts, smoothed.
    weight: what the feature adds to the log odds of `label` against `against`.
    """

    feature: str
    label: str
    against: str
    likelihood_ratio: float
    weight: float


@dataclass(kw_only=True, eq=False)
class TextModel(Model):
    """Scores each label by its bias plus the weights of the text's features.

    weights: float64 (n_features, n_labels). bias: float64 (n_labels,).
    counts: int32 (n_features, n_labels), from the training texts; n_texts: int64 (n_labels,).
        Unless the labels are `exclusive`, each has one more column, for all the texts.
    folds: whether `lowercase` uses `fold_case`. Models saved without it use `str.lower`.
    """

    labels: list[str]
    exclusive: bool
    lowercase: bool
    binary: bool
    smoothing: Smoothing
    vocabulary: Vocabulary
    weights: np.ndarray
    bias: np.ndarray
    counts: np.ndarray
    n_texts: np.ndarray
    folds: bool = True

    def __post_init__(self) -> None:
        caseless = fold_case if self.folds else str.lower
        self._word_keys = PerWord(partial(word_keys, spell=caseless if self.lowercase else str))
        self._places = np.zeros(len(self.weights), np.int32)
        self._index = KeyIndex.of(self.vocabulary.keys)

    def _bags(self, texts: Texts) -> Bags:
        ngram = self.vocabulary.ngrams.shape[1]
        keys = ngram_keys(texts, self._word_keys(texts.words), ngram).ravel()
        return make_bags(self._index.find(keys), texts.offsets * ngram, self.binary, self._places)

    def probabilities(self, texts: Texts) -> np.ndarray:
        """Each text's probability of each label, float64 (n_texts, n_labels)."""
        result = np.empty((len(texts.offsets) - 1, len(self.labels)))
        bags = self._bags(texts)
        kernels.bags.bag_probabilities(*bags, self.weights, self.bias, self.exclusive, result)
        return result

    def most_informative(self, n: int, label: str | None) -> list[Evidence]:
        """The `n` heaviest features, of those that favour `label` if one is given."""
        best, rival, weights = self._margins(slice(None), label)
        if label is not None:
            weights[best != self.labels.index(label)] = 0
        top = np.argsort(-weights, kind="stable")[:n]
        top = top[weights[top] > 0]
        return self._evidence(top, best[top], rival[top], weights[top])

    def explain(self, text: Texts) -> list[Evidence]:
        """The known features of one text, heaviest first, each weighed as often as it counts."""
        _, features, values = self._bags(text)
        evidence = self._evidence(features, *self._margins(features, None, values))
        return sorted(evidence, key=lambda item: -item.weight)

    def _margins(
        self, features: np.ndarray | slice, label: str | None, values: Any = 1
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each feature's best label, its runner-up, and the weight between the two."""
        weights = self.weights[features]
        rows, best = np.arange(len(weights)), weights.argmax(axis=1)
        if not self.exclusive:  # each label is weighed against its own absence
            if label is not None:
                best[:] = self.labels.index(label)
            return best, best, values * weights[rows, best]
        others = weights.copy()
        others[rows, best] = -np.inf
        rival = others.argmax(axis=1)
        return best, rival, values * (weights[rows, best] - weights[rows, rival])

    def _evidence(
        self, features: np.ndarray, best: np.ndarray, rival: np.ndarray, weights: np.ndarray
    ) -> list[Evidence]:
        totals, n_features = self.counts.sum(axis=0), len(self.counts)
        evidence = []
        for feature, label, other, weight in zip(features, best, rival, weights.tolist()):
            name, counts = self.labels[label], self.counts[feature]
            if self.exclusive:
                shares = self.smoothing.probabilities(counts, totals, self.n_texts, n_features)
                against, ratio = self.labels[other], shares[label] / shares[other]
            else:
                by_label = counts, totals, self.n_texts
                seen, total, n_texts = (no_and_yes(row[label], row[-1]) for row in by_label)
                no, yes = self.smoothing.probabilities(seen, total, n_texts, n_features)
                against, ratio = f"not {name}", yes / no
            text = self.vocabulary.name(feature)
            evidence.append(Evidence(text, name, against, float(ratio), weight))
        return evidence

    def fields(self) -> dict[str, Any]:
        return {
            "labels": self.labels,
            "exclusive": self.exclusive,
            "lowercase": self.lowercase,
            "folds": self.folds,
            "binary": self.binary,
            **self.smoothing._asdict(),
            "keys": self.vocabulary.keys,
            "words": self.vocabulary.words,
            "ngrams": self.vocabulary.ngrams,
            "weights": self.weights,
            "bias": self.bias,
            "counts": self.counts,
            "n_texts": self.n_texts,
        }

    @classmethod
    def restore(cls, saved: Saved) -> "TextModel":
        labels, words = saved.strings("labels"), saved.strings("words")
        exclusive = saved.value("exclusive", bool)
        keys = saved.array("keys", np.uint64, None)
        ngrams = saved.array("ngrams", np.int32, len(keys), None, within=(-1, len(words)))
        saved.require(len(keys) and 1 <= ngrams.shape[1] <= MAX_NGRAM, "its n-grams are invalid")
        saved.require(len(labels) > exclusive, "it has too few labels")
        n_columns = len(labels) + (not exclusive)
        return cls(
            labels=labels,
            exclusive=exclusive,
            lowercase=saved.value("lowercase", bool),
            folds=saved.settings(dict).get("folds") is True,
            binary=saved.value("binary", bool),
            smoothing=Smoothing(
                saved.number("alpha", MIN_ALPHA, MAX_ALPHA), saved.value("proportional", bool)
            ),
            vocabulary=Vocabulary(keys, words, ngrams),
            weights=saved.array("weights", np.float64, len(keys), len(labels)),
            bias=saved.array("bias", np.float64, len(labels)),
            counts=saved.array("counts", np.int32, len(keys), n_columns, within=(0, np.inf)),
            n_texts=saved.array("n_texts", np.int64, n_columns, within=(1, np.inf)),
        )
