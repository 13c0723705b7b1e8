"""Sentences as flat arrays, the form in which models see text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, compress, count
from operator import not_

import numpy as np

from .. import kernels
from .ragged import whole_lists


@dataclass(slots=True)
class Sentences:
    """Sentences end to end, without whitespace tokens. None is empty.

    words: the word types. The list only grows, and is shared from batch to batch, so what
        depends on a word alone can be cached in a `PerWord`.
    ids: int32 (n_words,), indices into `words`.
    offsets: int64 (n_sentences + 1,); sentence s is ids[offsets[s]:offsets[s + 1]].
    annotations: other attributes of each word, such as its tag, each as strings and ids.
    """

    words: list[str]
    ids: np.ndarray
    offsets: np.ndarray
    annotations: dict[str, tuple[list[str], np.ndarray]] = field(default_factory=dict)

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> "Sentences":
        """Number the words of plain sentences."""
        kept = [sentence for sentence in sentences if sentence]
        index, ids = number(chain.from_iterable(kept))
        offsets = [0, *accumulate(map(len, kept))]
        return cls(list(index), ids.astype(np.int32), np.array(offsets, np.int64))

    def slices(self, n_words: int) -> Iterator[tuple[slice, "Sentences"]]:
        """Whole sentences, about `n_words` words at a time, each with its place in `ids`."""
        for words, offsets in whole_lists(self.offsets, n_words):
            others = {name: (text, ids[words]) for name, (text, ids) in self.annotations.items()}
            yield words, Sentences(self.words, self.ids[words], offsets, others)


def number(words: Iterable[str]) -> tuple[dict[str, int], np.ndarray]:
    """Number the distinct words in order of appearance; and the number of each word, int64."""
    index: dict[str, int] = {}
    return index, np.array([index.setdefault(word, len(index)) for word in words], np.int64)


_FULL_STOPS = ".!?。।！？｡॥؟۔"
_CLOSERS = "\"')]}”’»」』）】"
_BULLETS = frozenset("-*•–—·")
_BLANK_LINE = re.compile("\n[^\n]*\n|\r[^\r]*\r|\u2029")
_MAY_BREAK = frozenset(_FULL_STOPS + _CLOSERS)


def token_kinds(words: list[str]) -> np.ndarray:
    """What each token means for sentence breaks, as uint8 constants of `kernels.tokens`."""
    names = kernels.tokens
    kinds = np.full(len(words), names.WORD, np.uint8)
    for i in compress(count(), map(not_, map(str.isalnum, words))):
        if (word := words[i]).isspace():
            in_line = names.LINE_BREAK if "\n" in word or "\r" in word else names.SPACE
            kinds[i] = names.BLANK_LINE if _BLANK_LINE.search(word) else in_line
        elif word in _BULLETS:
            kinds[i] = names.BULLET
        elif word[:1] in _MAY_BREAK:
            if not word.strip(_FULL_STOPS) and not word.startswith(".."):  # not an ellipsis
                kinds[i] = names.FULL_STOP
            elif not word.strip(_CLOSERS):
                kinds[i] = names.CLOSER
    return kinds
