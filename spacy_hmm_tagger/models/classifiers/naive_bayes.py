"""Multinomial naive Bayes."""

from dataclasses import dataclass

import numpy as np

from .trainer import Question, Solution, TextTrainer


@dataclass(frozen=True, kw_only=True)
class NaiveBayesTextcat(TextTrainer):
    """The weights are log P(feature | label), and the biases log P(label)."""

    def solve(self, question: Question) -> Solution:
        n_texts = np.bincount(question.gold)
        log_priors = np.log(n_texts / len(question.gold))
        return self.smoother.log_likelihoods(question.counts, n_texts), log_priors
