"""A trained network as a tagging model."""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from ...errors import InputError
from ...features.casing import CaseReader
from ...features.extractor import Extractor
from ...serialize import Saved
from ...text.keys import KeyIndex
from ...text.sentences import Sentences
from ..lattice import Candidates
from ..ranked import MAX_RANKED, RankedModel, Rankings
from ..tagging import Label, Pins, label_fields, restore_labels
from .network import ABSENT, FIRST_FEATURE, Network, WordRun, softmax, word_runs

_RUN_WORDS = 512  # the layers' inputs stay in the CPU's cache


class WordVectors(Protocol):
    """The word vectors of a pipeline."""

    @property
    def width(self) -> int:
        """0 if there are none."""

    def __call__(self, words: list[str]) -> np.ndarray:
        """float32 (len(words), width)."""


def vectors_of(vectors: WordVectors | None, words: list[str], ids: np.ndarray) -> np.ndarray | None:
    """The vector of each running word."""
    if vectors is None:
        return None
    distinct, index = np.unique(ids, return_inverse=True)
    return vectors([words[i] for i in distinct.tolist()])[index]


def embedding_rows(features: np.ndarray) -> np.ndarray:
    """The rows of some feature numbers, where -1 is none."""
    return np.where(features < 0, ABSENT, features + FIRST_FEATURE)


class NetworkModel(RankedModel):
    """Labels each word by a softmax. `keys`, uint64, are the features that have embeddings."""

    def __init__(
        self,
        labels: list[Label],
        extractor: Extractor,
        keys: np.ndarray,
        network: Network,
        vectors: WordVectors | None,
    ) -> None:
        self.labels, self.extractor, self.network = labels, extractor, network
        self._index = KeyIndex.of(keys)
        self._vectors = vectors if network.shape.n_vector_dims else None
        self._case_reader = CaseReader(extractor.lexicon.case_votes)

    def known_words(self) -> set[str]:
        return set(self.extractor.lexicon.words)

    def _check_vectors(self) -> None:
        needed, width = self.network.shape.n_vector_dims, self._vectors and self._vectors.width
        if needed != (width or 0):
            raise InputError(
                f"This tagger was trained with word vectors of {needed} dimensions, but the vocab "
                f"has {width or 'none'}. Load the same vectors, or train again."
            )

    def _scores(self, sentences: Sentences, pins: Pins | None) -> Iterator[np.ndarray]:
        """The scores of one run of words after another, with -inf where a pin forbids."""
        self._check_vectors()
        extractor, ids, offsets = self.extractor, sentences.ids, sentences.offsets
        values, caseless = extractor.values(sentences), self._case_reader(sentences) % 2 == 1
        sentence_of = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        for words, inner in word_runs(len(ids), _RUN_WORDS, self.network.shape.reach):
            features = self._index.find(extractor.keys_at(values, offsets, words.start, words.stop))
            features[caseless[words, None] & extractor.case_sensitive] = -1
            vectors = vectors_of(self._vectors, sentences.words, ids[words])
            run = WordRun(embedding_rows(features), vectors, sentence_of[words])
            scores = self.network(run)[0][inner]
            if pins:
                rows = pins.rows[words][inner]
                scores[(rows >= 0)[:, None] & ~pins.allowed[rows]] = -np.inf
            yield scores

    def predict(self, sentences: Sentences, pins: Pins | None = None) -> np.ndarray:
        parts = [scores.argmax(axis=1) for scores in self._scores(sentences, pins)]
        return np.concatenate([np.empty(0, np.int32), *parts], dtype=np.int32)

    def probabilities(self, sentences: Sentences, pins: Pins | None = None) -> np.ndarray:
        parts = [softmax(scores.astype(np.float64)) for scores in self._scores(sentences, pins)]
        return np.concatenate([np.empty((0, len(self.labels))), *parts])

    def candidates(self, sentences: Sentences, pins: Pins | None) -> Candidates:
        by_label = self.probabilities(sentences, pins)
        best = np.argsort(-by_label, axis=1, kind="stable")[:, :MAX_RANKED]
        weights = np.take_along_axis(by_label, best, axis=1)
        possible = weights > 0
        rankings = Rankings.of(possible.nonzero()[0], best[possible], weights[possible])
        return rankings.candidates(np.arange(len(by_label), dtype=np.int32))

    def own_fields(self) -> dict[str, Any]:
        return {
            **label_fields(self.labels),
            "extractor": self.extractor.fields(),
            "keys": self._index.keys,
            "network": self.network.fields(),
        }

    @classmethod
    def restore(cls, saved: Saved, vectors: WordVectors | None) -> "NetworkModel":
        labels, keys = restore_labels(saved), saved.array("keys", np.uint64, None)
        saved.require(len(np.unique(keys)) == len(keys), "it has a feature twice")
        network = Network.restore(saved.part("network"), len(keys), len(labels))
        return cls(labels, Extractor.restore(saved.part("extractor")), keys, network, vectors)
