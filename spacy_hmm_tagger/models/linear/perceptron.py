"""The structured perceptron (Collins 2002)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...errors import check_flag, check_range
from ..lattice import Candidates, Lattice
from ..tagging import LabelledSentences
from . import defaults
from .model import Decoding, LinearModel
from .online import MARGIN, OnlineTrainer, Optimizer
from .trainer import make_model
from .training_set import Examples


@dataclass(frozen=True, kw_only=True)
class Perceptron(OnlineTrainer):
    """Decodes each sentence, and moves the weights from its mistakes to the gold labels.

    averaged: use the mean of the weights over all steps, rather than the last.
    margin: a wrong label counts as a mistake until it trails by this much.
    """

    default_features: ClassVar[list[str]] = defaults.TAGGING
    averages_passes: ClassVar[bool] = False

    learning_rate: float = 0.04
    prune: float = 0.03
    averaged: bool = True
    margin: float = 3.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_flag("averaged", self.averaged)
        check_range("margin", self.margin, 0, MARGIN)

    def step(self, optimizer: Optimizer, batch: Examples) -> None:
        candidates = optimizer.candidates(batch, self.margin)
        lattice = Lattice(batch.offsets, candidates, optimizer.transitions, MARGIN, summing=False)
        path = lattice.best_labels()
        # The perceptron gives all the probability to the one path that it has found.
        offsets, scores = np.arange(len(path) + 1), np.zeros(len(path), np.float32)
        optimizer.learn_paths(batch, Candidates(candidates.lists, offsets, path, scores))

    def fit(self, corpus: LabelledSentences) -> LinearModel:
        data = self.training_set(corpus)
        optimizer = Optimizer(data, self.learning_rate, clock=True)
        self.train(data, optimizer)
        if self.averaged:
            optimizer.average_steps()
        decoding = Decoding("viterbi", local=False, margin=MARGIN, reads_case=data.reads_case)
        log_transitions = optimizer.transitions.log_scores
        return make_model(
            data,
            optimizer.weights,
            optimizer.outputs_of,
            log_transitions,
            decoding,
            least=self.prune,
        )
