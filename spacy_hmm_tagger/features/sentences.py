"""Sentences as flat arrays, the form in which models see text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from .. import kernels


@dataclass(slots=True)
class Sentences:
    """Sentences end to end, without whitespace tokens. None is empty.

    words: the word types. The list only grows, and is shared from batch to batch, so what
        depends on a word alone can be cached in a `PerWord`.
    ids: int32 (n_words,), indices into `words`.
    offsets: int64 (n_sentences + 1,); sentence s is ids[offsets[s]:offsets[s + 1]].
    """

    words: list[str]
    ids: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> "Sentences":
        """Number the words of plain sentences."""
        kept = [sentence for sentence in sentences if sentence]
        index: dict[str, int] = {}
        ids = [index.setdefault(word, len(index)) for word in chain.from_iterable(kept)]
        offsets = [0, *accumulate(map(len, kept))]
        return cls(list(index), np.array(ids, np.int32), np.array(offsets, np.int64))


_FULL_STOPS = ".!?。।！？｡॥؟۔"
_CLOSERS = "\"')]}”’»」』）】"
_BLANK_LINE = re.compile("\n[^\n]*\n|\r[^\r]*\r|\u2029")
_MAY_BREAK = frozenset(_FULL_STOPS + _CLOSERS)


def token_kinds(words: list[str]) -> np.ndarray:
    """What each token means for sentence breaks, as uint8 constants of `kernels.tokens`."""
    names = kernels.tokens
    kinds = np.full(len(words), names.WORD, np.uint8)
    for i, word in enumerate(words):
        if word.isspace():
            kinds[i] = names.BLANK_LINE if _BLANK_LINE.search(word) else names.SPACE
        elif word[:1] in _MAY_BREAK:
            if not word.strip(_FULL_STOPS) and not word.startswith(".."):  # not an ellipsis
                kinds[i] = names.FULL_STOP
            elif not word.strip(_CLOSERS):
                kinds[i] = names.CLOSER
    return kinds
