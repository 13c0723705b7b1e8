"""Sums the weights of each word's features, quickly."""

from collections.abc import Iterator

import numpy as np

from ... import kernels
from ...features.extractor import Extractor
from ...features.table import DEFAULT_MAX_SIZE
from ...features.templates import Template
from ...text.cache import PerWord
from ...text.keys import KeyIndex
from ...text.sentences import Sentences
from .weights import Weights

_CACHE_BYTES = 150_000_000
_SLICE_CELLS = 130_000  # the scores of a slice stay in the CPU's cache


class Scorer:
    """Scores the outputs at each word.

    Most templates look at one word only: the word itself, or a neighbour. Their weights are summed
    once per word type, for each place in the window. The others are looked up word by word. Weights
    are rounded so that these sums are exact, whichever way they are made.
    """

    def __init__(self, extractor: Extractor, index: KeyIndex, weights: Weights) -> None:
        self._all, self._index, self._weights = extractor, index, weights
        by_word = [template for template in extractor.templates if self._sees_one_word(template)]
        self._by_word = Extractor(by_word, extractor.lexicon)
        self._rest = Extractor(
            [template for template in extractor.templates if template not in by_word],
            extractor.lexicon,
        )
        offsets = self._by_word.parts[:, 0, 1]
        self._reach = int(np.abs(offsets).max(initial=0))
        self._places = self._reach - offsets  # a word is the [+1] of the word before it
        self._by_word.parts[:, :, 1] = 0  # each word is scored as a sentence of its own
        self._sums = PerWord(self._sum_words)
        n_attributes = len(self._by_word.word_attributes)
        self._outside = self._sum(np.full((1, n_attributes), kernels.linear.OUTSIDE, np.uint64))[0]
        bytes_per_word = max(self._outside.nbytes, 1)
        self.max_cached_words = min(_CACHE_BYTES // bytes_per_word, DEFAULT_MAX_SIZE)

    def _sees_one_word(self, template: Template) -> bool:
        return len({offset for _, offset in template.parts}) == 1 and not any(
            self._all.needs_context(name) for name, _ in template.parts
        )

    def _sum_words(self, words: list[str]) -> np.ndarray:
        return self._sum(self._by_word.word_keys(words))

    def _sum(self, values: np.ndarray) -> np.ndarray:
        """int16 (n_words, 2, n_places * n_outputs): with the word's case, and without."""
        n = len(values)
        rows = self._index.find(self._by_word.keys_at(values, np.arange(n + 1), 0, n))
        sums = np.empty((n, 2, 2 * self._reach + 1, self._weights.n_outputs), np.float32)
        case_sensitive = self._by_word.case_sensitive
        for place in range(sums.shape[2]):
            here = self._places == place
            scores = self._weights.scores(rows.compress(here & ~case_sensitive, axis=1))
            sums[:, 1, place] = scores
            self._weights.add(rows.compress(here & case_sensitive, axis=1), scores)
            sums[:, 0, place] = scores
        sums /= kernels.linear.STEP
        steps = sums.clip(-32767, 32767, out=sums).astype(np.int16)
        return steps.reshape(n, 2, sums.shape[2] * sums.shape[3])

    def __call__(
        self, sentences: Sentences, readings: np.ndarray
    ) -> Iterator[tuple[int, np.ndarray]]:
        """The first word and the scores, float32 (n, n_outputs), of one slice after another.

        readings: as `CaseReader` gives them.
        """
        # One huge Doc can bring more word types than the cache may hold.
        cached = len(sentences.words) <= 1.5 * self.max_cached_words
        extractor = self._rest if cached else self._all
        values = extractor.values(sentences)
        n_words, n_outputs = len(readings), self._weights.n_outputs
        step = _SLICE_CELLS // (n_outputs + len(extractor.templates)) + 1
        for first in range(0, n_words, step):
            last = min(first + step, n_words)
            scores = np.zeros((last - first, n_outputs), np.float32)
            if cached:
                sums = self._sums(sentences.words)
                kernels.linear.sum_window(
                    readings,
                    sentences.offsets,
                    first,
                    last,
                    self._reach,
                    sums.reshape(-1, sums.shape[2]),
                    self._outside,
                    scores.ravel(),
                )
            rows = self._index.find(extractor.keys_at(values, sentences.offsets, first, last))
            if len(extractor.case_columns):
                (caseless,) = (readings[first:last] & 1).nonzero()
                rows[caseless[:, None], extractor.case_columns] = -1
            self._weights.add(rows, scores)
            yield first, scores
