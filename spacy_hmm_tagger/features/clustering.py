"""Learns word classes from raw text: words that have the same neighbours go together.

Each word's counts of its neighbours are reduced to a short vector by a singular value
decomposition, and k-means clusters the vectors (Schütze 1995; Lamar and others 2010).
"""

from collections.abc import Iterator

import numpy as np

from .neighbours import NeighbourCounts
from .word_classes import WordClasses

_N_CONTEXTS = 500
_N_DIMENSIONS = 64
_N_CLASSES = (32, 100, 300, 1000)
_N_COMMON = 10_000  # so many of the commonest words decide the dimensions and the centres
_ROUNDS = 12
_BLOCK = 2000
_CAPITAL_SHARES = (0.05, 0.3, 0.7, 0.95)


def learn_word_classes(counts: NeighbourCounts) -> WordClasses:
    """Four clusters of each word, from coarse to fine, and then how often it has a capital."""
    counts.settle()
    vectors = _vectors(counts)[1:]
    columns = [_clusters(vectors, n) for n in _N_CLASSES]
    _, inside, capitals = counts.tallies[:, 1:]
    shares = np.searchsorted(_CAPITAL_SHARES, capitals / np.maximum(inside, 1))
    columns.append(np.where(inside > 0, shares, -1))
    return WordClasses.of(dict(zip(counts.words[1:], np.array(columns).T.astype(str).tolist())))


def _vectors(counts: NeighbourCounts) -> np.ndarray:
    """A vector of unit length for each word."""
    n_words = len(counts.words)
    n = min(_N_CONTEXTS, n_words)
    rows, columns, values = counts.contexts(n)

    def blocks(stop: int) -> Iterator[np.ndarray]:
        for first in range(0, stop, _BLOCK):
            block = np.zeros((min(_BLOCK, stop - first), 2 * n), np.float32)
            cells = slice(*rows.searchsorted([first, first + len(block)]))
            block[rows[cells] - first, columns[cells]] = np.log1p(values[cells])
            yield _unit(block.reshape(-1, n)).reshape(len(block), -1)  # both sides count alike

    products = sum(block.T @ block for block in blocks(min(n_words, _N_COMMON)))
    axes = np.linalg.eigh(products)[1][:, -_N_DIMENSIONS:]
    return _unit(np.concatenate([block @ axes for block in blocks(n_words)]))


def _clusters(vectors: np.ndarray, n: int) -> np.ndarray:
    """Spherical k-means: the cluster of each vector, or -1 if it is zero."""
    common = vectors[:_N_COMMON]
    centres = common[np.random.default_rng(0).permutation(len(common))[:n]]
    for _ in range(_ROUNDS):
        sums = np.zeros_like(centres)
        np.add.at(sums, _nearest(common, centres), common)
        centres = _unit(sums)
    return np.where(vectors.any(axis=1), _nearest(vectors, centres), -1)


def _nearest(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    blocks = np.array_split(vectors, len(vectors) // _BLOCK + 1)
    return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
