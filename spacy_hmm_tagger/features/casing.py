"""Finds the sentences whose letter case says nothing: all capitals, all lower case, or a title."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import kernels
from ..text.cache import PerWord
from ..text.case import compose
from ..text.sentences import Sentences
from .spelling import CASED, LOWER, UPPER, Spelling

# By the cases in a word: whether it has a capital, and its vote for ignoring its sentence's case.
CASE_VOTES = np.zeros((CASED + 1, 3), np.int8)
CASE_VOTES[[UPPER, LOWER, CASED], :2] = [(1, 1), (0, -3), (1, 0)]


class CaseReader:
    """Gives each word a cased id: 2 * id if its case counts, or 2 * id + 1 if it is to be ignored.

    The words of a sentence vote on ignoring its case. For words in mixed case, such as "Dogs",
    `vote_on(words)` returns two sequences: the votes (1 if the capital suggests a title, -1 if a
    name, else 0), and whether to ignore each word's case when it starts a sentence.
    """

    def __init__(self, vote_on: Callable[[Spelling], tuple[Any, Any]]) -> None:
        self._vote_on = vote_on
        self._votes = PerWord(self._vote)

    def _vote(self, words: list[str]) -> np.ndarray:
        cases = Spelling(words).all_kinds & CASED
        votes = CASE_VOTES[cases]
        if mixed := np.flatnonzero(cases == CASED).tolist():
            votes[mixed, 1], votes[mixed, 2] = self._vote_on(
                Spelling([compose(words[i]) for i in mixed])
            )
        return votes

    def __call__(self, sentences: Sentences) -> np.ndarray:
        """Each word's cased id, int32 (n_words,)."""
        return cased_ids(sentences, self._votes(sentences.words))


def cased_ids(sentences: Sentences, votes: np.ndarray) -> np.ndarray:
    """Each word's cased id, from the votes of its type; see `kernels.tokens.choose_readings`."""
    ids = np.empty(len(sentences.ids), np.int32)
    kernels.tokens.choose_readings(sentences.ids, sentences.offsets, votes, ids)
    return ids
