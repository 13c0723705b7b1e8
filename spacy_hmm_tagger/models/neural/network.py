"""What the networks share: embeddings, padding between sentences, and Thinc layers on top."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Linear, Model, NumpyOps, Relu, chain, expand_window, residual

from ...errors import check_range
from ...serialize import Saved

# The rows of embeddings that come before the features': all zeros, and the padding word.
ABSENT, PADDING, FIRST_FEATURE = range(3)
MAX_WEIGHT = 100.0


@dataclass(frozen=True)
class Shape:
    """The sizes of a network.

    width: of an embedding. window: the words on each side that a layer sees.
    hidden: the width of the one hidden layer; or 0 for `depth` residual layers of `width`.
    n_vector_dims: of the vocab's word vectors, or 0 without them.
    """

    width: int
    window: int
    hidden: int = 0
    depth: int = 1
    n_vector_dims: int = 0

    def __post_init__(self) -> None:
        check_range("width", self.width, 1, 512, whole=True)
        check_range("window", self.window, 1, 5, whole=True)
        check_range("hidden", self.hidden, 0, 2048, whole=True)
        check_range("depth", self.depth, 1, 8, whole=True)
        check_range("n_vector_dims", self.n_vector_dims, 0, 10_000, whole=True)

    @property
    def reach(self) -> int:
        """The words on each side that a word's scores depend on."""
        return self.window * self.depth

    def layers(self, n_labels: int) -> Model:
        """From a row for each word to its labels' scores."""
        n_inputs = (2 * self.window + 1) * self.width
        width = self.hidden or self.width
        steps: list[Any] = [
            chain(expand_window(self.window), Relu(width, n_inputs)) for _ in range(self.depth)
        ]
        first, *rest = steps if self.hidden else map(residual, steps)
        return chain(first, *rest, Linear(n_labels, width))


class WordRun(NamedTuple):
    """A run of words.

    rows: int32 (n, n_templates), rows of the embeddings. vectors: float32 (n, n_vector_dims).
    sentence_of: (n,), rising by one at each new sentence.
    """

    rows: np.ndarray
    vectors: np.ndarray | None
    sentence_of: np.ndarray


def word_runs(n_words: int, size: int, reach: int) -> Iterator[tuple[slice, slice]]:
    """Cut words into runs. Yields each with `reach` words of context, and its place in that."""
    for first in range(0, n_words, size):
        start, last = max(first - reach, 0), min(first + size, n_words)
        yield slice(start, min(last + reach, n_words)), slice(first - start, last - start)


class Network:
    """A word is the sum of its features' embeddings, and of its projected word vector if any.

    Sentences lie end to end with `reach` padding words between them, so that none sees another.
    `embeddings` stay outside the Thinc layers, so that a training step updates only a few rows.
    """

    def __init__(self, shape: Shape, n_labels: int, embeddings: np.ndarray) -> None:
        self.shape, self.embeddings = shape, embeddings
        self.layers = shape.layers(n_labels)
        self.projection: Model | None = None
        if shape.n_vector_dims:
            self.projection = Linear(shape.width, shape.n_vector_dims)
        # BLIS, unlike NumPy's BLAS, gives a row the same result in a matrix of any height.
        self.ops = NumpyOps(use_blis=True)
        nodes = [*self.layers.walk(), *(self.projection.walk() if self.projection else ())]
        for node in nodes:
            node.ops = self.ops
        self.weighted = [node for node in nodes if node.param_names]

    def parameters(self) -> Iterator[tuple[str, Any, str, tuple[int, ...]]]:
        """The saved name, the layer, the name in the layer and the shape of each parameter."""
        for i, layer in enumerate(self.weighted):
            n_outputs, n_inputs = layer.get_dim("nO"), layer.get_dim("nI")
            yield f"weights{i}", layer, "W", (n_outputs, n_inputs)
            yield f"biases{i}", layer, "b", (n_outputs,)

    def __call__(self, run: WordRun) -> tuple[np.ndarray, Callable[[np.ndarray], Any]]:
        """The words' scores, float32 (n, n_labels), and a function to pass their gradient to.

        That function returns the gradient of the words' embeddings, and of the padding word's.
        """
        sentences_before = run.sentence_of - run.sentence_of[0]
        places = np.arange(len(run.rows)) + self.shape.reach * (sentences_before + 1)
        inputs = np.tile(self.embeddings[PADDING], (places[-1] + 1 + self.shape.reach, 1))
        words = self.ops.gather_add(self.embeddings, run.rows)
        if self.projection:
            projected, finish_projection = self.projection.begin_update(run.vectors)
            words += projected
        inputs[places] = words
        outputs, finish_layers = self.layers.begin_update(inputs)

        def backprop(d_scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            d_outputs = np.zeros_like(outputs)
            d_outputs[places] = d_scores
            d_inputs = finish_layers(d_outputs)
            d_words = d_inputs[places]
            if self.projection:
                finish_projection(d_words)
            return d_words, d_inputs.sum(axis=0) - d_words.sum(axis=0)

        return outputs[places], backprop

    def fields(self) -> dict[str, Any]:
        arrays = {key: layer.get_param(name) for key, layer, name, _ in self.parameters()}
        embeddings = self.embeddings.astype(np.float16)
        return {"shape": vars(self.shape), "embeddings": embeddings, **arrays}

    @classmethod
    def restore(cls, saved: Saved, n_features: int, n_labels: int) -> "Network":
        shape, within = saved.part("shape").settings(Shape), (-MAX_WEIGHT - 1, MAX_WEIGHT + 1)
        saved.require(shape.depth == 1 or not shape.hidden, "its shape is invalid")
        size = FIRST_FEATURE + n_features, shape.width
        embeddings = saved.array("embeddings", np.float16, *size, within=within)
        network = cls(shape, n_labels, embeddings.astype(np.float32))
        for key, layer, name, sizes in network.parameters():
            layer.set_param(name, saved.array(key, np.float32, *sizes, within=within))
        return network


def softmax(scores: np.ndarray) -> np.ndarray:
    """Each row as a distribution."""
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights
