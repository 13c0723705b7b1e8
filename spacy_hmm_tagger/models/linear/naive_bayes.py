"""Naive Bayes: the linear model whose weights are counts."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...errors import check_flag, check_range
from ...features.templates import Template, parse_templates
from ..tagging import LabelledSentences
from . import defaults
from .model import Decoding, LinearModel
from .trainer import LinearTrainer, make_model
from .training_set import TrainingSet, count_cells
from .weights import Weights

_MARGIN = 12.0
_HELD_OUT_CELLS = 20_000_000  # of the table of held-out words, templates and labels
_NEWTON_STEPS = 8
_RIDGE = 10.0  # draws the templates' weights to one half where there are few words to judge by


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(LinearTrainer):
    """Scores log P(label) plus, for each feature, log P(label | feature) - log P(label).

    P(label | feature) = (count + smoothing * P(label)) / (total + smoothing). Up to a term that is
    the same for all labels, a weight is then log(1 + count / (smoothing * P(label))), which is zero
    for a label never seen with the feature.

    weighted: give each template a weight, fitted on held-out words, so that templates that say the
        same thing do not count twice. Without it, this is the textbook's model.
    previous_tag: add the previous word's label as a feature, and label from left to right.
    """

    default_features: ClassVar[list[str]] = defaults.NAIVE_BAYES

    smoothing: float = 1.0
    weighted: bool = True
    previous_tag: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("smoothing", self.smoothing, 1e-3, 1e6)
        check_flag("weighted", self.weighted)
        check_flag("previous_tag", self.previous_tag)

    def templates(self) -> list[Template]:
        # Every word has the first one's feature, whose row holds the prior.
        return list(dict.fromkeys([*parse_templates(["bias"]), *super().templates()]))

    def fit(self, corpus: LabelledSentences) -> LinearModel:
        data = TrainingSet(
            corpus,
            self.templates(),
            reads_case=self.weighted,
            previous_label=self.previous_tag,
            word_classes=self.read_word_classes(),
        )
        rows, gold, _ = data.examples
        strengths = self._strengths(data) if self.weighted else np.ones(rows.shape[1])
        weights = self._count(data, rows, gold, strengths)
        labels = np.arange(len(data.labels), dtype=np.int32)
        outputs_of = np.stack([labels, np.full_like(labels, len(labels))])  # the second stays zero
        search = "greedy" if self.previous_tag else "none"
        decoding = Decoding(search, self.previous_tag, _MARGIN, data.reads_case)
        return make_model(data, weights, outputs_of, None, decoding, least=0.0)

    def _count(
        self, data: TrainingSet, rows: np.ndarray, gold: np.ndarray, strengths: np.ndarray
    ) -> Weights:
        n_outputs = len(data.labels) + 1
        prior = (np.bincount(gold, minlength=n_outputs) + 0.5) / len(gold)
        cells, counts = count_cells(rows, gold, n_outputs)
        features, labels = np.divmod(cells, n_outputs)
        values = np.log1p(counts / (self.smoothing * prior[labels]))
        is_prior = features == rows[0, 0]
        values[is_prior] = np.log1p(2 * counts[is_prior])
        strength_of = np.zeros(data.n_features + 1)
        strength_of[rows] = strengths
        values *= strength_of[features]
        return Weights.of_cells(data.n_features, n_outputs, cells, values.astype(np.float32))

    def _strengths(self, data: TrainingSet) -> np.ndarray:
        """The templates' weights that make the last tenth likeliest, by counts from the rest."""
        rows, gold, _ = data.examples
        n_templates, n_labels = rows.shape[1], len(data.labels)
        split = len(gold) - len(gold) // 10
        weights = self._count(data, rows[:split], gold[:split], np.ones(n_templates))
        held = slice(
            split, None, (len(gold) - split) * n_templates * n_labels // _HELD_OUT_CELLS + 1
        )
        rows, gold = rows[held], gold[held]
        votes = weights.scores(rows.reshape(-1, 1)).reshape(len(rows), n_templates, n_labels + 1)
        return _fit_strengths(votes[:, :, :-1], gold)


def _fit_strengths(votes: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """Softmax regression by Newton's method. votes: float32 (n_words, n_templates, n_labels)."""
    n_words, n_templates, _ = votes.shape
    observed = votes[np.arange(n_words), :, gold].sum(axis=0, dtype=np.float64)
    strengths = np.full(n_templates, 0.1)
    for _ in range(_NEWTON_STEPS):
        scores = strengths.astype(np.float32) @ votes
        p = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
        p /= p.sum(axis=1, keepdims=True)
        weighted = votes * p[:, None]
        means = weighted.sum(axis=2, dtype=np.float64)
        curvature = (weighted @ votes.transpose(0, 2, 1)).sum(axis=0, dtype=np.float64)
        curvature += _RIDGE * np.eye(n_templates) - means.T @ means
        step = np.linalg.solve(curvature, observed - means.sum(axis=0) - _RIDGE * (strengths - 0.5))
        strengths += step / max(1.0, 2 * np.abs(step).max())  # a long step may overshoot
    # Rounded, so that the model does not depend on the order in which a machine adds.
    return strengths.round(2)
