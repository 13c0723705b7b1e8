"""The structured perceptron (Collins 2002)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...errors import check_flag, check_range
from ..lattice import Lattice
from ..tagging import LabelledSentences
from . import defaults
from .descent import MARGIN, Descent, DescentTrainer
from .model import Decoding, LinearModel, as_candidates
from .trainer import make_model
from .training_set import Examples


@dataclass(frozen=True, kw_only=True)
class Perceptron(DescentTrainer):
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

    def step(self, descent: Descent, batch: Examples) -> None:
        candidates = descent.candidates(batch, self.margin)
        lattice = Lattice(batch.offsets, candidates, descent.transitions, MARGIN, summing=False)
        path = lattice.best_labels()
        # The perceptron is certain of the one path that it has found.
        belief = as_candidates(np.ones(len(path), np.int64), path, np.zeros(len(path), np.float32))
        descent.learn_paths(batch, belief)

    def fit(self, corpus: LabelledSentences) -> LinearModel:
        data = self.training_set(corpus)
        descent = Descent(data, self.learning_rate, clock=True)
        self.descend(data, descent)
        if self.averaged:
            descent.average_steps()
        decoding = Decoding("viterbi", local=False, margin=MARGIN, reads_case=data.reads_case)
        log_transitions = descent.transitions.log_scores
        return make_model(
            data, descent.weights, descent.outputs_of, log_transitions, decoding, least=self.prune
        )
