"""Training steps for a network: Adam for its layers, and AdaGrad for the embeddings in use."""

import numpy as np
from thinc.api import Adam

from ..tagging import UNLABELLED
from .network import ABSENT, FIRST_FEATURE, MAX_WEIGHT, PADDING, Network, Shape, WordRun, softmax

_EMBEDDING_SCALE = 0.03
_EMBEDDING_RATE = 30.0  # times the layers' rate


class Optimizer:
    """Starts a network at random and trains it. Thinc's initializers would use a global seed."""

    def __init__(
        self, shape: Shape, n_features: int, n_labels: int, random: np.random.Generator
    ) -> None:
        embeddings = random.standard_normal((FIRST_FEATURE + n_features, shape.width), np.float32)
        embeddings *= _EMBEDDING_SCALE
        embeddings[ABSENT] = 0
        self.network = Network(shape, n_labels, embeddings)
        for _, layer, name, sizes in self.network.parameters():
            scale = sizes[-1] ** -0.5 if name == "W" else 0.0
            layer.set_param(name, random.standard_normal(sizes, np.float32) * scale)
        self._adam = Adam(use_averages=False)
        self._squares = np.full(len(embeddings), 1e-12, np.float32)

    def step(self, run: WordRun, gold: np.ndarray, rate: float) -> None:
        """Lower the cross-entropy of the words of the run that have a gold label."""
        scores, backprop = self.network(run)
        d_scores = softmax(scores)
        d_scores[np.arange(len(gold)), gold] -= 1
        d_scores[gold == UNLABELLED] = 0
        # Tiny numbers turn subnormal on the way back, and those are many times slower.
        d_scores[np.abs(d_scores) < 1e-8] = 0
        d_words, d_padding = backprop(d_scores / len(gold))
        self._adam.learn_rate = rate
        for layer in self.network.weighted:
            layer.finish_update(self._adam)
        self._step_embeddings(run.rows, d_words, d_padding, _EMBEDDING_RATE * rate)

    def _step_embeddings(
        self, rows: np.ndarray, d_words: np.ndarray, d_padding: np.ndarray, rate: float
    ) -> None:
        used, index = np.unique(np.append([ABSENT, PADDING], rows), return_inverse=True)
        gradient = np.zeros((len(used), d_words.shape[1]), np.float32)
        for column in index[2:].reshape(rows.shape).T:
            self.network.ops.scatter_add(gradient, column.astype(np.int32), d_words)
        gradient[ABSENT], gradient[PADDING] = 0, d_padding
        self._squares[used] += np.square(gradient).mean(axis=1)
        gradient *= (rate / np.sqrt(self._squares[used]))[:, None]
        self.network.embeddings[used] -= gradient

    def finished(self) -> Network:
        """The network, with its weights clipped and rounded as they will be saved."""
        trained = self.network
        embeddings = trained.embeddings.clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.float16)
        trained.embeddings = embeddings.astype(np.float32)
        for _, layer, name, _ in trained.parameters():
            layer.set_param(name, layer.get_param(name).clip(-MAX_WEIGHT, MAX_WEIGHT))
        return trained
