"""The units from which the learnt tokenizer builds words."""

from typing import NamedTuple
from unicodedata import category

import numpy as np

from ..text.sentences import Sentences
from ..text.strings import Column, Strings
from .spelling import CASED, DIGIT, SPACE, Spelling

_GAPS = Strings(["none", "space"])


class Units(NamedTuple):
    """Units as the words of sentences, and where each starts and ends in the text."""

    sentences: Sentences
    starts: np.ndarray
    ends: np.ndarray
    types: Column


def are_caseless(units: list[str]) -> np.ndarray:
    """Whether each unit is a letter without case, or a mark on one."""
    return np.array([category(unit[0]) in ("Lo", "Mn", "Mc") for unit in units], bool)


class UnitReader:
    """Cuts text into runs of letters that have case, runs of digits, and other single characters.

    No word spans two of the `sentences`, which end at whitespace: with `joins_spaces`, only at
    whitespace other than one space, and the annotation "gap" says what precedes each unit.
    """

    def __init__(self, joins_spaces: bool, max_types: float) -> None:
        self._joins_spaces, self._max_types = joins_spaces, max_types
        self._types = Strings()

    def __call__(self, text: str) -> Units:
        spelling = Spelling([text])
        kinds = spelling.kinds
        runs = (kinds & DIGIT) | ((kinds & CASED) > 0)
        breaks = np.ones(len(kinds) + 1, bool)
        breaks[1:-1] = (runs[1:] != runs[:-1]) | (runs[1:] == 0)
        starts = np.flatnonzero(breaks[:-1] & (kinds != SPACE))
        ends = np.flatnonzero(breaks[1:] & (kinds != SPACE)) + 1

        gaps = starts - np.append(-2, ends[:-1])
        is_first, annotations = gaps > 0, {}
        if self._joins_spaces:
            annotations["gap"] = Column(_GAPS, is_first.astype(np.int32))
            is_first = is_first & ((gaps > 1) | (spelling.codes[starts - 1] != ord(" ")))
        offsets = np.append(np.flatnonzero(is_first), len(starts))
        if len(self._types) > self._max_types:
            self._types = Strings()
        ids = self._types.number(text[a:b] for a, b in zip(starts.tolist(), ends.tolist()))
        return Units(
            Sentences(self._types, ids, offsets, annotations),
            starts,
            ends,
            Column(self._types, ids),
        )
