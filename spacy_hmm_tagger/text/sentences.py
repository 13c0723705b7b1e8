"""Words and sentences: the one definition of both, and the form in which models see them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain, compress, count
from operator import not_

import numpy as np

from .ragged import whole_lists
from .strings import Column, annotation_strings

SENT_STARTS = annotation_strings(["yes", "no"])
"""The strings of the column "sent_start"."""
UNSET, YES, NO = range(3)
PARAGRAPHS = "spacy_hmm_tagger.paragraphs"
"""In a document's notes: the numbers of the sentences that its file puts first in a paragraph."""

# What a token means for sentence bounds. The first three are whitespace.
SPACE, LINE_BREAK, BLANK_LINE, WORD, BULLET, FULL_STOP, CLOSER = range(7)

FULL_STOPS = ".!?。।！？｡॥؟۔"
CLOSERS = "\"')]}”’»」』）】"
_BULLETS = frozenset("-*•–—·")
_BLANK_LINE = re.compile("\n[^\n]*\n|\r[^\r]*\r|\u2029")
_MAY_BREAK = frozenset(FULL_STOPS + CLOSERS)


@dataclass(slots=True)
class Sentences:
    """Sentences end to end, without whitespace tokens. None is empty.

    words, ids: the words, as in a `Column`.
    offsets: int64 (n_sentences + 1,); sentence s is ids[offsets[s]:offsets[s + 1]].
    annotations: the other columns that a model reads, such as "tag".
    """

    words: list[str]
    ids: np.ndarray
    offsets: np.ndarray
    annotations: dict[str, Column] = field(default_factory=dict)

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> "Sentences":
        """Number the words of plain sentences."""
        kept = [sentence for sentence in sentences if sentence]
        offsets = np.array([0, *accumulate(map(len, kept))], np.int64)
        return cls(*Column.of(chain.from_iterable(kept)), offsets)

    def slices(self, n_words: int) -> Iterator[tuple[slice, "Sentences"]]:
        """Whole sentences, about `n_words` words at a time, each with its place in `ids`."""
        for words, offsets in whole_lists(self.offsets, n_words):
            others = {name: column.take(words) for name, column in self.annotations.items()}
            yield words, Sentences(self.words, self.ids[words], offsets, others)


class Layout:
    """Which tokens are words, and where sentences start. Each part is worked out on first use.

    A word is a token that is not whitespace. A document has the sentences that its `starts` mark
    or, if they mark nothing after its first token, breaks after full stops and at blank lines.

    starts: int32 (n_tokens,), each UNSET, YES or NO.
    """

    def __init__(self, text: Column, doc_offsets: np.ndarray, starts: np.ndarray) -> None:
        self._text, self._doc_offsets, self._starts = text, doc_offsets, starts

    @cached_property
    def kinds(self) -> np.ndarray:
        """What each token is, from SPACE to CLOSER."""
        return self._text.derived(token_kinds)

    @cached_property
    def word_rows(self) -> np.ndarray:
        """The token of each word, int64 (n_words,)."""
        return (self.kinds >= WORD).nonzero()[0]

    @cached_property
    def _is_first(self) -> np.ndarray:
        """Whether a sentence starts at each token, and past the last."""
        kinds, starts, doc_offsets = self.kinds, self._starts, self._doc_offsets
        is_first = np.empty(len(starts) + 1, bool)
        np.equal(starts, YES, out=is_first[:-1])
        is_first[doc_offsets] = True
        if np.count_nonzero(starts) == len(starts):
            return is_first
        is_marked = np.append(starts != UNSET, False)
        is_marked[doc_offsets] = False
        lacks_marks = ~np.logical_or.reduceat(is_marked, doc_offsets[:-1])
        is_guessed = lacks_marks.repeat(doc_offsets[1:] - doc_offsets[:-1])
        is_first[:-1] |= is_guessed & (kinds == BLANK_LINE)
        is_plain = (kinds == WORD) | (kinds == BULLET)
        break_after_stops(is_first, is_guessed & (kinds == FULL_STOP), is_plain)
        return is_first

    def _offsets(self, is_first: np.ndarray) -> np.ndarray:
        firsts = is_first.nonzero()[0]
        if len(self.word_rows) == len(self._starts):
            return firsts
        is_first_word = np.zeros(len(self.word_rows) + 1, bool)
        is_first_word[self.word_rows.searchsorted(firsts)] = True
        return is_first_word.nonzero()[0]

    @cached_property
    def sentences(self) -> Sentences:
        """The words in their sentences."""
        strings, ids = self._text
        return Sentences(strings, ids.take(self.word_rows), self._offsets(self._is_first))

    @cached_property
    def span_limits(self) -> np.ndarray:
        """The offsets, in words, that no span crosses: sentences, blank lines and list items."""
        if len(self.word_rows) == len(self._starts):
            return self.sentences.offsets
        kinds, is_first = self.kinds, self._is_first.copy()
        is_first[:-1] |= kinds == BLANK_LINE
        is_first[1:-1] |= (kinds[:-1] == LINE_BREAK) & (kinds[1:] == BULLET)
        return self._offsets(is_first)


def break_after_stops(is_first: np.ndarray, is_stop: np.ndarray, is_plain: np.ndarray) -> None:
    """Start a sentence at the first plain token after each stop; others stay with the stop.

    is_first: bool (n_tokens + 1,), the starts so far, which receives the new ones.
    """
    marks = (is_stop | is_plain | is_first[:-1]).nonzero()[0]
    is_first[marks[1:][is_plain[marks[1:]] & is_stop[marks[:-1]]]] = True


def token_kinds(tokens: list[str]) -> np.ndarray:
    """What each token means for sentence bounds, uint8."""
    kinds = np.full(len(tokens), WORD, np.uint8)
    for i in compress(count(), map(not_, map(str.isalnum, tokens))):
        if (token := tokens[i]).isspace():
            in_line = LINE_BREAK if "\n" in token or "\r" in token else SPACE
            kinds[i] = BLANK_LINE if _BLANK_LINE.search(token) else in_line
        elif token in _BULLETS:
            kinds[i] = BULLET
        elif token[:1] in _MAY_BREAK:
            if not token.strip(FULL_STOPS) and not token.startswith(".."):  # not an ellipsis
                kinds[i] = FULL_STOP
            elif not token.strip(CLOSERS):
                kinds[i] = CLOSER
    return kinds
