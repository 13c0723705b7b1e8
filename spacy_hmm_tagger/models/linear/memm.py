"""The maximum-entropy Markov model (Ratnaparkhi 1996)."""

from dataclasses import dataclass
from typing import ClassVar

from ...errors import check_flag
from ..tagging import LabelledSentences
from . import defaults
from .model import Decoding, LinearModel
from .online import MARGIN, OnlineTrainer, Optimizer, word_posteriors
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
        optimizer.learn_words(batch, word_posteriors(optimizer.candidates(batch)))

    def fit(self, corpus: LabelledSentences) -> LinearModel:
        data = self.training_set(corpus, previous_label=True)
        optimizer = Optimizer(data, self.learning_rate)
        self.train(data, optimizer)
        search = "greedy" if self.greedy else "viterbi"
        decoding = Decoding(search, local=True, margin=MARGIN, reads_case=data.reads_case)
        return make_model(
            data, optimizer.weights, optimizer.outputs_of, None, decoding, least=self.prune
        )
