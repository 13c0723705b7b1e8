"""Which sentences' letter case says nothing: those in capitals, in lower case, or like a title."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import kernels
from ..text.cache import PerWord
from ..text.case import compose
from ..text.sentences import Sentences
from .spelling import CASED, LOWER, UPPER, Spelling

# By the cases in a word: whether it has a capital, and its vote for ignoring its sentence's case.
_VOTES = np.zeros((CASED + 1, 3), np.int8)
_VOTES[[UPPER, LOWER, CASED], :2] = [(1, 1), (0, -3), (1, 0)]


class CaseReader:
    """Gives each word one of two readings: 2 * id as it is spelt, or 2 * id + 1 without its case.

    `judge(words)` says of each word in mixed case, such as "Dogs": its vote, which is 1 if a title
    would explain the capital, -1 if it makes a name, else 0; and whether to ignore its case when
    it starts a sentence.
    """

    def __init__(self, judge: Callable[[Spelling], tuple[Any, Any]]) -> None:
        self._judge = judge
        self._votes = PerWord(self._vote)

    def _vote(self, words: list[str]) -> np.ndarray:
        cases = Spelling(words).all_kinds & CASED
        votes = _VOTES[cases]
        if mixed := np.flatnonzero(cases == CASED).tolist():
            votes[mixed, 1], votes[mixed, 2] = self._judge(
                Spelling([compose(words[i]) for i in mixed])
            )
        return votes

    def __call__(self, sentences: Sentences) -> np.ndarray:
        """Each word's reading, int32 (n_words,)."""
        readings = np.empty(len(sentences.ids), np.int32)
        votes = self._votes(sentences.words)
        kernels.tokens.choose_readings(sentences.ids, sentences.offsets, votes, readings)
        return readings
