"""Gold labels beside a pipeline's, and the figures that follow from them, for any task."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from math import sqrt
from typing import Any

import numpy as np

from ...tasks import Layer

NONE = 0
"""The label "": a gold item that the pipeline did not find, or one that it made up."""

_Z = 1.96  # 95%


def prf(n_right: Any, n_given: Any, n_gold: Any) -> dict[str, float]:
    """Precision, recall and F1 under spaCy's keys; 0 where there is nothing to divide by."""
    return {
        "p": float(n_right / max(n_given, 1)),
        "r": float(n_right / max(n_gold, 1)),
        "f": float(2 * n_right / max(n_given + n_gold, 1)),
    }


def prefixed(key: str, scores: dict[str, Any]) -> dict[str, Any]:
    return {f"{key}_{name}": value for name, value in scores.items()}


def label_pairs(wanted: set[str], said: set[str]) -> Iterable[tuple[str, str]]:
    """The labels that agree, then the others side by side."""
    differing = zip_longest(sorted(wanted - said), sorted(said - wanted), fillvalue="")
    return chain(((label, label) for label in sorted(wanted & said)), differing)


@dataclass
class Outcomes:
    """A row for each word, span or category that the corpus or the pipeline gives.

    gold, given: indices into `labels`.
    starts, ends: the gold words that the row is about or, for categories, the text.
    groups: its sentence or, for categories, its text, of `n_groups`.
    openings: for categories, the first words of the first text with each pair of labels.
    has_gold_words: whether the pipeline's words are the corpus's.
    """

    layer: Layer
    labels: list[str]
    gold: np.ndarray
    given: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    groups: np.ndarray
    n_groups: int
    openings: dict[int, str] = field(default_factory=dict)
    has_gold_words: bool = True

    @property
    def key(self) -> str:
        return self.layer.key

    @property
    def title(self) -> str:
        return self.layer.title

    @property
    def right(self) -> np.ndarray:
        return self.gold == self.given

    def counts(self) -> dict[str, tuple[int, int, int]]:
        """How often each label is right, is given and is gold; commonest first."""
        right, given, gold = (
            np.bincount(ids, minlength=len(self.labels)).tolist()
            for ids in (self.gold[self.right], self.given, self.gold)
        )
        used = [i for i in range(1, len(self.labels)) if gold[i] or given[i]]
        used.sort(key=lambda i: (-gold[i], self.labels[i]))
        return {self.labels[i]: (right[i], given[i], gold[i]) for i in used}

    def per_label(self) -> dict[str, dict[str, float]]:
        return {label: prf(*counts) for label, counts in self.counts().items()}

    def micro(self) -> dict[str, float]:
        """Where each item has one label on each side, all three figures are the accuracy."""
        return prf(self.right.sum(), np.count_nonzero(self.given), np.count_nonzero(self.gold))

    def scores(self, is_known: np.ndarray | None = None) -> dict[str, Any]:
        """The figures of words or spans, under spaCy's keys. `is_known` is for each gold word."""
        scores: dict[str, Any] = self.micro()
        if self.layer.kind == "words":
            # Among gold words, one left without a label is wrong, which F would half forgive.
            scores = {"acc": scores["r" if self.has_gold_words else "f"]}
            if is_known is not None:
                for kind, is_kind in (("known", is_known), ("unknown", ~is_known)):
                    if len(right := self.right[is_kind[self.starts] & (self.gold != NONE)]):
                        scores[f"{kind}_acc"] = float(right.mean())
        if self.layer.has_label_set:
            scores["per_type"] = self.per_label()
        return prefixed(self.key, scores)

    def confusion(self, labels: list[str]) -> np.ndarray:
        """Counts by gold label (rows) and given label. A last row and column hold all others."""
        place = {label: i for i, label in enumerate(labels)}
        places = np.array([place.get(label, len(labels)) for label in self.labels])
        size = len(labels) + 1
        cells = places[self.gold] * size + places[self.given]
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    def _residuals(self) -> np.ndarray:
        """What each group adds to the error of F, to first order."""
        sizes = np.bincount(self.groups, np.sign(self.gold) + np.sign(self.given), self.n_groups)
        hits = 2 * np.bincount(self.groups, self.right, self.n_groups)
        return (hits - self.micro()["f"] * sizes) / sizes.sum()

    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval of F. Errors cluster in sentences, so those are the sample."""
        f, variance = self.micro()["f"], float(np.square(self._residuals()).sum())
        n = f * (1 - f) / variance if variance > 1e-18 else len(np.unique(self.groups))
        centre, scale = f + _Z**2 / (2 * n), 1 + _Z**2 / n
        margin = _Z * sqrt(f * (1 - f) / n + _Z**2 / (4 * n * n))
        return max((centre - margin) / scale, 0.0), min((centre + margin) / scale, 1.0)

    def lead_over(self, other: "Outcomes") -> tuple[float, float]:
        """The difference in F on the same corpus, and its 95% margin, paired by sentence."""
        margin = _Z * sqrt(np.square(self._residuals() - other._residuals()).sum())
        return self.micro()["f"] - other.micro()["f"], margin
