"""From counts of features under labels to probabilities that are never zero."""

from typing import NamedTuple

import numpy as np

SMOOTHINGS = ("proportional", "add_one")
MIN_ALPHA, MAX_ALPHA = 1e-10, 1e10


def no_and_yes(counts_of_label: np.ndarray, all_counts: np.ndarray) -> np.ndarray:
    """The counts outside a label and inside it, as two columns."""
    return np.stack([all_counts - counts_of_label, counts_of_label], axis=-1)


class Smoothing(NamedTuple):
    """Adds `alpha` to each count or, if `proportional`, that much on average over the labels.

    Adding the same to all flattens a label that has few texts far more than one that has many,
    and then the large label wins nearly every time. Adding in proportion to their texts does not.
    """

    alpha: float
    proportional: bool

    def probabilities(
        self, counts: np.ndarray, totals: np.ndarray, n_texts: np.ndarray, n_features: int
    ) -> np.ndarray:
        """P(feature | label) for some rows of counts. `totals` and `n_texts` are by label."""
        added = self.alpha * n_texts / n_texts.mean() if self.proportional else self.alpha
        smoothed = counts + added
        smoothed /= totals + added * n_features
        return smoothed

    def log_likelihoods(self, counts: np.ndarray, n_texts: np.ndarray) -> np.ndarray:
        """log P(feature | label), from all the counts, (n_features, n_labels)."""
        totals = np.einsum("fl->l", counts, dtype=np.int64)  # `sum` is slow down few columns
        probabilities = self.probabilities(counts, totals, n_texts, len(counts))
        return np.log(probabilities, out=probabilities)
