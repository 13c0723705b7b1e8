"""The multi-class perceptron."""

from dataclasses import dataclass

import numpy as np

from ... import kernels
from ...errors import check_flag, check_range
from ...progress import track
from .trainer import LabelledBags, Solution, TextTrainer

# The log odds that one update's worth of score stands for, so that `doc.cats` is not all 0 and 1.
_LOG_ODDS_PER_UPDATE = 6.0


@dataclass(frozen=True, kw_only=True)
class PerceptronTextcat(TextTrainer):
    """Moves weight to the right label from its best rival, on each text that it gets wrong.

    averaged: keep the mean of the weights over all steps, rather than the last ones.
    margin: also learn from a text that is right by less than this share of an update's effect.
    epochs: the passes over the texts, shuffled by `seed`.
    """

    averaged: bool = True
    margin: float = 0.2
    epochs: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_flag("averaged", self.averaged)
        check_range("margin", self.margin, 0, 1000)
        check_range("epochs", self.epochs, 1, 10_000, whole=True)
        check_range("seed", self.seed, 0, whole=True)

    def solve(self, data: LabelledBags) -> Solution:
        bags, gold, counts = data
        shape = len(counts) + 1, counts.shape[1]
        weights, timed = np.zeros(shape), np.zeros(shape)
        random = np.random.default_rng(self.seed)
        for epoch in track(range(self.epochs), "Training", unit="epochs"):
            order = random.permutation(len(gold))
            kernels.bags.perceptron_pass(
                *bags, gold, order, float(self.margin), epoch * len(gold), weights, timed
            )
        if self.averaged:
            timed /= self.epochs * len(gold)
            weights -= timed
        mean_update = 2 * (1 + np.square(bags.values, dtype=np.int64).sum() / len(gold))
        weights *= _LOG_ODDS_PER_UPDATE / mean_update
        return weights[:-1], weights[-1]
