"""The networks' settings, and their training loop."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import ceil
from typing import ClassVar

import numpy as np

from ...errors import InputError, check_flag, check_range
from ...progress import track
from ...serialize import Saved
from ...text.ragged import list_items
from ..linear.trainer import TemplateTrainer
from ..linear.training_set import TrainingSet
from ..tagging import UNLABELLED, LabelledSentences
from .model import NetworkModel, WordVectors, embedding_rows, vectors_of
from .network import ABSENT, Shape, WordRun, word_runs
from .optimizer import Optimizer

DEFAULT_FEATURES = [
    *"lower shape pattern classes prefix1 prefix3 suffix1 suffix2 suffix3 suffix4".split(),
    "case usual_case",
]
_BATCH_WORDS = 256
_MIN_STEPS = 150  # a small corpus gets more passes
_CASELESS_SHARE = 0.1  # of sentences, shown without their letter case


@dataclass(frozen=True, kw_only=True)
class NetworkTrainer(TemplateTrainer):
    """The settings that the networks share; docs/textbook.md describes them."""

    default_features: ClassVar[list[str]] = DEFAULT_FEATURES
    guides_fine_tags: ClassVar[bool] = False

    vectors: bool = False
    width: int = 64
    epochs: int = 6
    learning_rate: float = 0.003
    dropout: float = 0.25
    seed: int = 0
    # Not a setting: the factory supplies it, through `with_vectors`.
    word_vectors: WordVectors | None = field(default=None, init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_flag("vectors", self.vectors)
        check_range("epochs", self.epochs, 1, 10_000, whole=True)
        check_range("learning_rate", self.learning_rate, 1e-6, 0.1)
        check_range("dropout", self.dropout, 0, 0.9)
        check_range("seed", self.seed, 0, 2**32 - 1, whole=True)
        self.shape()

    @abstractmethod
    def shape(self) -> Shape:
        """The network's sizes, without word vectors."""

    def with_vectors(self, word_vectors: WordVectors) -> "NetworkTrainer":
        """These settings, for a pipeline with these word vectors."""
        trainer = replace(self)
        object.__setattr__(trainer, "word_vectors", word_vectors)
        return trainer

    def fit(self, corpus: LabelledSentences) -> NetworkModel:
        shape = replace(self.shape(), n_vector_dims=self._n_vector_dims())
        data = TrainingSet(corpus, self.templates(), reads_case=True)
        random = np.random.default_rng(self.seed)
        optimizer = Optimizer(shape, data.n_features, len(corpus.labels), random)
        n_batches = ceil(len(corpus.gold) / _BATCH_WORDS)
        n_epochs = max(self.epochs, ceil(_MIN_STEPS / n_batches))
        n_steps = n_epochs * n_batches
        batches = (batch for _ in range(n_epochs) for batch in self._epoch(corpus, data, random))
        for step, (run, gold) in enumerate(track(batches, "Training", unit="steps", total=n_steps)):
            if (gold != UNLABELLED).any():
                optimizer.step(run, gold, self.learning_rate * (1 - step / n_steps))
        network = optimizer.finished()
        return NetworkModel(
            corpus.labels, data.extractor, data.index.keys, network, self.word_vectors
        )

    def _n_vector_dims(self) -> int:
        if not self.vectors:
            return 0
        if not (self.word_vectors and self.word_vectors.width):
            raise InputError(
                "`vectors` is true, but the vocab has no word vectors. Load some, as with "
                "`vectors` in the config's [initialize] block, or leave the setting out."
            )
        return self.word_vectors.width

    def _epoch(
        self, corpus: LabelledSentences, data: TrainingSet, random: np.random.Generator
    ) -> Iterator[tuple[WordRun, np.ndarray]]:
        """Runs of the shuffled corpus with some features dropped, and their gold labels."""
        sentences, word_vectors = corpus.sentences, self.word_vectors if self.vectors else None
        n_sentences = len(sentences.offsets) - 1
        sentence_of, order = list_items(random.permutation(n_sentences), sentences.offsets)
        caseless = random.random(n_sentences) < _CASELESS_SHARE
        for part, inner in word_runs(len(order), _BATCH_WORDS, self.shape().reach):
            words = order[part]
            rows = embedding_rows(data.all_rows[words])
            rows[random.random(rows.shape, np.float32) < self.dropout] = ABSENT
            rows[caseless[sentence_of[part], None] & data.extractor.case_sensitive] = ABSENT
            vectors = vectors_of(word_vectors, sentences.words, sentences.ids[words])
            gold = np.full(len(words), UNLABELLED)
            gold[inner] = corpus.gold[words[inner]]
            yield WordRun(rows, vectors, sentence_of[part]), gold

    def restore_own(self, saved: Saved) -> NetworkModel:
        return NetworkModel.restore(saved, self.word_vectors)


@dataclass(frozen=True, kw_only=True)
class WindowNetwork(NetworkTrainer):
    """A word's embedding and those of `window` words on each side, into one hidden layer."""

    window: int = 2
    hidden: int = 128

    def shape(self) -> Shape:
        check_range("hidden", self.hidden, 1, whole=True)
        return Shape(self.width, self.window, hidden=self.hidden)


@dataclass(frozen=True, kw_only=True)
class ConvNetwork(NetworkTrainer):
    """`depth` residual convolutions over the sentence, each of `window` words on each side."""

    window: int = 1
    depth: int = 3

    def shape(self) -> Shape:
        return Shape(self.width, self.window, depth=self.depth)
