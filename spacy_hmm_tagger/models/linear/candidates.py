"""Finds each word's likely labels under a linear model, and their scores."""

import numpy as np

from ... import kernels
from ...features.extractor import Extractor
from ...features.templates import Template
from ...text.sentences import Sentences
from ..lattice import Candidates
from ..tagging import NO_PINS, Pins
from .feature_weights import FeatureWeights
from .word_sums import WordSums

MAX_CANDIDATES = 16
ANY_SLACK = 200.0
"""A slack that rules out no label."""
_SLICE_CELLS = 1_500_000  # bounds the memory for the scores of a slice
_NO_GOLD = np.empty(0, np.int32)


class CandidateFinder:
    """Scores labels in two passes.

    Most templates look at one word only: the word itself, or a neighbour. Their cached sums make a
    *shortlist* of the labels within some *slack* of the best. That settles most words. The other
    templates are looked up only at the rest.
    """

    def __init__(self, extractor: Extractor, weights: FeatureWeights) -> None:
        def sees_one_word(template: Template) -> bool:
            return len({offset for _, offset in template.parts}) == 1 and not any(
                extractor.needs_context(name) for name, _ in template.parts
            )

        single = list(filter(sees_one_word, extractor.templates))
        width = weights.n_outputs + weights.outputs_of.shape[1] + len(extractor.templates)
        self._step = _SLICE_CELLS // width + 1
        self._word_sums = WordSums(single, extractor.lexicon, weights, self._step)
        self._rest = Extractor(
            [t for t in extractor.templates if t not in single], extractor.lexicon
        )
        self._weights, self._n_labels = weights, weights.outputs_of.shape[1]

    def __call__(
        self,
        sentences: Sentences,
        cased_ids: np.ndarray,
        pins: Pins | None,
        slack: float,
        margin: float,
    ) -> Candidates:
        """The shortlisted labels within `margin` of each word's best, best first.

        cased_ids: as `CaseReader` gives them.
        """
        n_words, n_labels, rest = len(cased_ids), self._n_labels, self._rest
        # The first lists hold one label each, and are shared by the words that are settled.
        lists, n_lists = np.empty(n_words, np.int32), n_labels
        list_offsets = np.arange(n_labels + n_words + 1)
        labels = np.empty(n_labels + n_words * min(MAX_CANDIDATES, n_labels), np.int32)
        scores = np.empty(len(labels), np.float32)
        labels[:n_labels], scores[:n_labels] = list_offsets[:n_labels], 0
        values = rest.values(sentences)
        for words in self._slices(n_words):
            doubtful, *shortlists = self._shortlists(
                sentences, cased_ids, words, pins, slack, lists
            )
            rows = self._weights.rows(rest.keys_of(values, sentences.offsets, doubtful))
            if len(rest.case_columns):
                (caseless,) = (cased_ids.take(doubtful) & 1).nonzero()
                rows[caseless[:, None], rest.case_columns] = -1
            kernels.linear.rank_labels(
                self._weights.scores(rows),
                self._weights.outputs_of,
                *shortlists,
                margin,
                MAX_CANDIDATES,
                _NO_GOLD,
                list_offsets[n_lists:],
                labels,
                scores,
            )
            lists[doubtful] = np.arange(n_lists, n_lists + len(doubtful), dtype=np.int32)
            n_lists += len(doubtful)
        size = list_offsets[n_lists]
        return Candidates(lists, list_offsets[: n_lists + 1], labels[:size], scores[:size])

    def _slices(self, n_words: int) -> list[slice]:
        return [slice(i, min(i + self._step, n_words)) for i in range(0, n_words, self._step)]

    def _shortlists(
        self,
        sentences: Sentences,
        cased_ids: np.ndarray,
        words: slice,
        pins: Pins | None,
        slack: float,
        lists: np.ndarray,
    ) -> tuple[np.ndarray, ...]:
        """The places of the words that are in doubt, and their offsets, labels and scores."""
        first, last, reach = words.start, words.stop, self._word_sums.reach
        slots = self._word_sums.slots(
            sentences.words, cased_ids[max(first - reach, 0) : last + reach]
        )
        doubtful, offsets = np.empty(last - first, np.int64), np.empty(last - first + 1, np.int64)
        labels = np.empty((last - first) * self._n_labels, np.int32)
        scores = np.empty(len(labels), np.float32)
        n = kernels.shortlist.shortlist(
            slots,
            cased_ids,
            sentences.offsets,
            first,
            last,
            self._word_sums.sums,
            self._n_labels,
            slack,
            *(pins or NO_PINS),
            lists,
            doubtful,
            offsets,
            labels,
            scores,
        )
        return doubtful[:n], offsets[: n + 1], labels, scores

    def deficits(
        self, sentences: Sentences, cased_ids: np.ndarray, labels: np.ndarray
    ) -> np.ndarray:
        """The least slack with which each word's label is on its shortlist."""
        deficits = np.zeros(len(labels), np.float32)
        lists = np.empty_like(labels)
        for words in self._slices(len(labels)):
            places, offsets, _, scores = self._shortlists(
                sentences, cased_ids, words, None, ANY_SLACK, lists
            )
            table = scores[: offsets[-1]].reshape(-1, self._n_labels)
            deficits[places] = table.max(axis=1) - table[np.arange(len(table)), labels[places]]
        return deficits
