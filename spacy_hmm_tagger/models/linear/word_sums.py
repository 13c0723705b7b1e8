"""A cache of what each word adds to the scores of its own labels and of its neighbours'."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ... import kernels
from ...features.extractor import Extractor
from ...features.lexicon import Lexicon
from ...features.templates import Template
from .feature_weights import FeatureWeights

_CACHE_BYTES = 100_000_000
_N_OUTSIDE = 2  # the first slots; see `kernels.shortlist`


class WordSums:
    """Sums the weights of templates that look at one word only, once for each word that occurs.

    `sums` is as `kernels.shortlist` describes it. When it is full, it starts again.
    Weights are rounded so that their sums are exact, whichever way they are made.

    most_words: how many words may be asked for at once, besides their neighbours.
    """

    def __init__(
        self,
        templates: Sequence[Template],
        lexicon: Lexicon,
        weights: FeatureWeights,
        most_words: int,
    ) -> None:
        self._arguments = templates, lexicon, weights, most_words
        extractor, self._weights = Extractor(templates, lexicon), weights
        offsets = extractor.parts[:, 0, 1]
        self.reach = int(np.abs(offsets).max(initial=0))
        n_places = 2 * self.reach + 1
        # A word is the [+1] of the word before it.
        self._columns = [np.flatnonzero(self.reach - offsets == p) for p in range(n_places)]
        self._extractor = extractor
        self._extractor.parts[:, :, 1] = 0  # each word is scored on its own

        lanes = kernels.lanes.LANES
        width = -(-weights.outputs_of.shape[1] // lanes) * lanes
        least = _N_OUTSIDE + most_words + 2 * self.reach
        n_slots = max(_CACHE_BYTES // (2 * n_places * width), least)
        self.sums = np.empty((n_slots, n_places, width), np.int16)  # takes memory as it fills
        self._words: Sequence[str] | None = None
        self._slot_of, self._n_filled = np.empty(0, np.int32), 0  # by cased id

    def slots(self, words: Sequence[str], cased_ids: np.ndarray) -> np.ndarray:
        """The slot of each of some running words, int32. It holds until the next call."""
        if words is not self._words:
            self._clear(words)
        if (n_new := 2 * len(words) - len(self._slot_of)) > 0:
            unset = np.full(max(n_new, len(self._slot_of)), -1, np.int32)
            self._slot_of = np.concatenate([self._slot_of, unset])
        slots = self._slot_of.take(cased_ids)
        if slots.min() >= 0:
            return slots
        new = np.unique(cased_ids[slots < 0])
        first = self._n_filled
        if first + len(new) > len(self.sums):
            self._words = None
            return self.slots(words, cased_ids)
        values = self._extractor.word_keys([words[i] for i in (new >> 1).tolist()])
        self._fill(values, new % 2 == 1)
        self._slot_of[new] = np.arange(first, self._n_filled)
        return self._slot_of.take(cased_ids)

    def _clear(self, words: Sequence[str]) -> None:
        self._slot_of, self._n_filled = np.empty(0, np.int32), 0
        shape = _N_OUTSIDE, len(self._extractor.word_attributes)
        self._fill(np.full(shape, kernels.linear.OUTSIDE, np.uint64), np.array([False, True]))
        self._words = words

    def _fill(self, values: np.ndarray, caseless: np.ndarray) -> None:
        n = len(values)
        keys = self._extractor.keys_at(values, np.array([0, n]), 0, n)
        rows = self._weights.rows(keys)
        rows[caseless[:, None] & self._extractor.case_sensitive] = -1
        sums = self.sums[self._n_filled : self._n_filled + n]
        for place, columns in enumerate(self._columns):
            scores = self._weights.scores(rows.take(columns, axis=1))
            kernels.shortlist.store_sums(scores, self._weights.outputs_of, sums, place)
        self._n_filled += n

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments
