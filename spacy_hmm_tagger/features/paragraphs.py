"""Text as the sentence splitter sees it: words in paragraphs, and the gaps between them.

Quotation marks and brackets count as part of a gap. So a model that has learnt from one kind
knows them all, and an opening mark always goes with the sentence that it opens.
"""

import numpy as np

from ..text.sentences import BLANK_LINE, WORD, Sentences
from ..text.strings import Column, Strings
from ..text.table import Table
from .lines import rule_on_lines
from .marks import CLOSES, ENCLOSES, PAUSES, STOPS, USUALLY_CLOSES, USUALLY_OPENS, token_marks

_SPACED, _OPENED, _CLOSED = 1, 2, 4
GAPS = Strings(
    closer + space + opener
    for closer in ("", ")")
    for opener in ("", "(")
    for space in ("none", "space")
)
"""What stands between two words, numbered by those bits. The brackets stand for any marks."""


class Paragraphs:
    """A table's words, between blank lines and the bounds of documents.

    words: as `Sentences`, but a paragraph to each, and with the annotation "gap".
    rows: the token of each word.
    ruled: int8 by word: 1 if the layout starts a sentence there, -1 if it forbids one, else 0.
    """

    def __init__(self, table: Table) -> None:
        self._table, kinds = table, table.layout.kinds
        bits, is_space = table.text.derived(token_marks), kinds < WORD
        is_break = np.zeros(len(table) + 1, bool)
        is_break[1:] = kinds == BLANK_LINE
        is_break[table.doc_offsets] = True
        (self._breaks,) = is_break.nonzero()
        # Whether whitespace comes before each token, and after the last.
        is_spaced = is_break
        is_spaced[1:] |= is_space | (table.column("space").ids != 0)
        is_spaced[:-1] |= is_space
        is_mark = bits & ENCLOSES != 0
        (self.rows,) = (~(is_space | is_mark)).nonzero()
        self._gaps, self._openings = is_spaced.take(self.rows).astype(np.int32), self.rows.copy()
        if len(self.rows) and len(marks := is_mark.nonzero()[0]):
            self._place_marks(marks, bits[marks], is_spaced)
        is_first = np.zeros(len(self.rows) + 1, bool)
        is_first[self.rows.searchsorted(self._breaks)] = True
        self._is_first, (offsets,) = is_first[:-1], is_first.nonzero()
        gaps = {"gap": Column(GAPS, self._gaps)}
        self.words = Sentences(*table.text.take(self.rows), offsets, gaps)
        self.ruled = self._is_first.astype(np.int8)
        is_pause = bits.take(self.rows) & (STOPS | PAUSES) != 0
        self.ruled[is_pause & (self._gaps & ~_CLOSED == 0)] = -1  # it touches the word before
        if len(self.rows):
            rule_on_lines(table, bits, is_spaced, self.rows, offsets, self.ruled)

    def _place_marks(self, marks: np.ndarray, bits: np.ndarray, is_spaced: np.ndarray) -> None:
        """Note each mark in the gap before the next word."""
        before, after = is_spaced[marks], is_spaced[marks + 1]
        paragraphs = self._breaks.searchsorted(marks, "right")
        # Where neither its spacing nor its shape tells, every other mark in a paragraph opens.
        is_straight = bits == ENCLOSES
        n_before = is_straight.cumsum() - is_straight
        is_even = (n_before - n_before[paragraphs.searchsorted(paragraphs)]) % 2 == 0
        by_shape = np.where(bits & (USUALLY_OPENS | USUALLY_CLOSES), bits & USUALLY_OPENS, is_even)
        as_quote = np.where(before != after, before, by_shape != 0)
        opens = np.where(bits & ENCLOSES == ENCLOSES, as_quote, bits & CLOSES == 0)
        words = self.rows.searchsorted(marks)
        gaps = np.where(opens, _OPENED, _CLOSED) | before * _SPACED
        has_word = words < len(self.rows)
        np.bitwise_or.at(self._gaps, words[has_word], gaps[has_word].astype(np.int32))
        np.minimum.at(self._openings, words[has_word & opens], marks[has_word & opens])

    def first_tokens(self, starts: np.ndarray) -> np.ndarray:
        """The tokens that start sentences, given whether each word does."""
        table, word_rows = self._table, self._table.word_rows
        is_first = np.zeros(len(table) + 1, bool)
        is_first[self._openings[starts & ~self._is_first]] = True
        # Whitespace stays with what comes before it, unless that is another document.
        with_end = np.append(word_rows, len(table))
        is_first[with_end[word_rows.searchsorted(self._breaks)]] = True
        is_first[with_end[word_rows.searchsorted(table.doc_offsets)]] = False
        is_first[table.doc_offsets] = True
        return is_first[:-1]
