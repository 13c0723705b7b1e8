"""The maximum-entropy Markov model (Ratnaparkhi 1996)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...errors import check_flag
from ..tagging import LabelledSentences
from . import defaults
from .model import Decoding, LinearModel
from .online import MARGIN, OnlineTrainer, Optimizer, Posteriors
from .trainer import make_model
from .training_set import Examples


@dataclass(frozen=True, kw_only=True)
class MEMM(OnlineTrainer):
    """Maximises the probability of each word's label, given the previous gold label, by AdaGrad.

    greedy: label from left to right, rather than by Viterbi.
    """

    default_features: ClassVar[list[str]] = defaults.TAGGING

    greedy: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_flag("greedy", self.greedy)

    def step(self, optimizer: Optimizer, batch: Examples) -> None:
        _, offsets, labels, scores = optimizer.candidates(batch)
        odds = np.exp(scores, dtype=np.float64)
        totals = np.repeat(np.add.reduceat(odds, offsets[:-1]), offsets[1:] - offsets[:-1])
        optimizer.learn_words(batch, Posteriors(offsets, labels, odds / totals))

    def fit(self, corpus: LabelledSentences) -> LinearModel:
        data = self.training_set(corpus, previous_label=True)
        optimizer = Optimizer(data, self.learning_rate)
        self.train(data, optimizer)
        search = "greedy" if self.greedy else "viterbi"
        decoding = Decoding(search, local=True, margin=MARGIN, reads_case=data.reads_case)
        return make_model(
            data, optimizer.weights, optimizer.outputs_of, None, decoding, least=self.prune
        )
