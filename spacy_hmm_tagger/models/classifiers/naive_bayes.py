"""Multinomial naive Bayes."""

from dataclasses import dataclass

import numpy as np

from .trainer import LabelledBags, Solution, TextTrainer


@dataclass(frozen=True, kw_only=True)
class NaiveBayesTextcat(TextTrainer):
    """The weights are log P(feature | label), and the biases log P(label)."""

    def solve(self, data: LabelledBags) -> Solution:
        n_texts = np.bincount(data.gold)
        log_priors = np.log(n_texts / len(data.gold))
        return self.smoother.log_likelihoods(data.counts, n_texts), log_priors
