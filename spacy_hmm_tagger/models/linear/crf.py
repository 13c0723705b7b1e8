"""The linear-chain conditional random field (Lafferty, McCallum and Pereira 2001)."""

from dataclasses import dataclass
from typing import ClassVar

from ..tagging import LabelledSentences
from . import defaults
from .model import Decoding, LinearModel
from .online import OnlineTrainer, Optimizer, word_posteriors
from .trainer import make_model
from .training_set import Examples

# Training asks the gold labels to win by this many nats (softmax-margin; Gimpel and Smith 2010).
_HANDICAP = 2.0
# That, and training without some features, makes scores too sharp. Scaled by this, their
# probabilities are calibrated.
_TEMPERING = 0.8


@dataclass(frozen=True, kw_only=True)
class CRF(OnlineTrainer):
    """Maximises the probability of each sentence's whole labelling, by AdaGrad."""

    default_features: ClassVar[list[str]] = defaults.CRF_TAGGING
    margin: ClassVar[float] = 3.0
    # Every so many steps, the words learn their labels on their own; 0 for never.
    word_step_interval: ClassVar[int] = 0

    epochs: int | None = None
    dropout: float = 0.35
    prune: float = 0.1

    def step(self, optimizer: Optimizer, batch: Examples) -> None:
        candidates, interval = optimizer.candidates(batch, _HANDICAP), self.word_step_interval
        if interval and (optimizer.n_steps + 1) % interval == 0:
            optimizer.learn_words(batch, word_posteriors(candidates))
        else:
            optimizer.learn_paths(batch, candidates)

    def fit(self, corpus: LabelledSentences) -> LinearModel:
        data = self.training_set(corpus)
        optimizer = Optimizer(data, self.learning_rate)
        self.forbid(data.labels, optimizer.transitions.log_scores)
        self.train(data, optimizer)
        return make_model(
            data,
            optimizer.weights,
            optimizer.outputs_of,
            _TEMPERING * optimizer.transitions.log_scores,
            Decoding("viterbi", local=False, margin=self.margin, reads_case=data.reads_case),
            least=self.prune,
            scale=_TEMPERING * (1 - self.dropout),
        )
