"""NBSVM, Wang and Manning's linear SVM on features scaled by their naive Bayes log ratios."""

from dataclasses import dataclass

import numpy as np

from ... import kernels
from ...errors import check_range
from ...features.bags import Bags
from ...progress import track
from .smoothing import no_and_yes
from .trainer import LabelledBags, Solution, TextTrainer

_MAX_PASSES = 50
_TOLERANCE = 0.05
# The log odds that a score of 1, the SVM's margin, stands for.
_LOG_ODDS_AT_MARGIN = 4.0


@dataclass(frozen=True, kw_only=True)
class NBSVMTextcat(TextTrainer):
    """Trains an SVM for each label against the rest, and mixes it with naive Bayes.

    cost: the SVM's C; lower is smoother.
    svm_share: the SVM's part in the mix.
    seed: shuffles the texts.
    """

    cost: float = 1.0
    svm_share: float = 0.25
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("cost", self.cost, 1e-10, 1e10)
        check_range("svm_share", self.svm_share, 0, 1)
        check_range("seed", self.seed, 0, whole=True)

    def solve(self, data: LabelledBags) -> Solution:
        bags, gold, counts = data
        n_labels, all_counts = counts.shape[1], counts.sum(axis=1)
        weights = np.zeros((len(counts) + 1, n_labels))
        # Two labels need one SVM, since the second's would be the negative of the first's.
        for label in track(range(n_labels if n_labels > 2 else 1), "Training", unit="labels"):
            is_label = gold == label
            sides = no_and_yes(counts[:, label], all_counts)
            no, yes = self.smoother.log_likelihoods(sides, np.bincount(is_label)).T
            weights[:, label] = self._against_the_rest(bags, is_label, yes - no)
        weights *= _LOG_ODDS_AT_MARGIN
        return weights[:-1], weights[-1]

    def _against_the_rest(self, bags: Bags, is_label: np.ndarray, ratios: np.ndarray) -> np.ndarray:
        """The weight of each feature, then the bias."""
        signs, duals = np.where(is_label, 1.0, -1.0), np.zeros(len(is_label))
        svm = np.zeros(len(ratios) + 1)
        random = np.random.default_rng(self.seed)
        for _ in range(_MAX_PASSES):
            order = random.permutation(len(signs))
            gap = kernels.bags.svm_pass(*bags, ratios, signs, order, float(self.cost), duals, svm)
            if gap < _TOLERANCE:
                break
        # Naive Bayes is the SVM whose weights are all alike, here at their mean size.
        log_prior_odds = np.log(is_label.sum() / (~is_label).sum())
        naive_bayes = np.abs(svm[:-1]).mean() * np.append(ratios, log_prior_odds)
        svm[:-1] *= ratios
        return self.svm_share * svm + (1 - self.svm_share) * naive_bayes
