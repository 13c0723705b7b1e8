"""Scores the gaps between words, with the features of a single word summed once for its type."""

from collections.abc import Callable

import numpy as np

from .. import kernels
from ..features.extractor import Extractor
from ..features.templates import Template
from ..text.cache import PerWord
from ..text.sentences import Sentences

_SLICE_GAPS = 8192


class GapScorer:
    """Sums `weights` over the features that an extractor gives."""

    def __init__(self, extractor: Extractor, weights: Callable[[np.ndarray], np.ndarray]) -> None:
        def sees_one_word(template: Template) -> bool:
            names, offsets = zip(*template.parts)
            return len(set(offsets)) == 1 and not any(map(extractor.needs_context, names))

        templates, self._weights = extractor.templates, weights
        self._own = Extractor([t for t in templates if sees_one_word(t)], extractor.lexicon)
        self._rest = Extractor([t for t in templates if not sees_one_word(t)], extractor.lexicon)
        offsets = self._own.parts[:, 0, 1].copy()
        self._own.parts[:, :, 1] = 0  # each word is scored on its own
        self._offsets = np.unique(offsets)
        self._is_at = (offsets[:, None] == self._offsets).astype(np.float64)
        self._of_words = PerWord(self._word_sums)
        outside = np.full((1, len(self._own.word_attributes)), kernels.linear.OUTSIDE, np.uint64)
        self._outside = self._sums(outside)

    def _sums(self, values: np.ndarray) -> np.ndarray:
        """What each word adds to a gap from each of `_offsets`."""
        keys = self._own.keys_at(values, np.array([0, len(values)], np.int64), 0, len(values))
        return (self._weights(keys) @ self._is_at).astype(np.float32)

    def _word_sums(self, words: list[str]) -> np.ndarray:
        return self._sums(self._own.word_keys(words))

    def __call__(self, words: Sentences, places: np.ndarray) -> np.ndarray:
        """The score of the gap before each of some words, which are in rising order."""
        after, near = words.offsets.searchsorted(places, "right"), places[:, None] + self._offsets
        is_inside = (near >= words.offsets[after - 1, None]) & (near < words.offsets[after, None])
        cells = words.ids.take(near, mode="clip") * near.shape[1] + np.arange(near.shape[1])
        own = np.where(is_inside, self._of_words(words.words).take(cells), self._outside)
        scores, values = own.sum(axis=1), self._rest.values(words)
        for first in range(0, len(places), _SLICE_GAPS):
            part = slice(first, first + _SLICE_GAPS)
            keys = self._rest.keys_of(values, words.offsets, places[part])
            scores[part] += self._weights(keys).sum(axis=1)
        return scores
