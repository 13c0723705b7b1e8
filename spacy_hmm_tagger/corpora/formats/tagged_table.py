"""Reads `word/TAG` straight into a table, parsing each distinct token only once."""

from collections import defaultdict

import numpy as np

from ...text.strings import Column, Strings, annotation_strings
from ...text.table import Table, sentence_starts
from ..pieces import Piece
from .tagged import parse_tokens, split_tokens


class TaggedTableReader:
    """Gives each piece as one document, with its sentence starts and tags alone."""

    def __init__(self) -> None:
        self._words, self._tags = Strings(), annotation_strings()
        # Apart for the files whose tags are put into capitals, and for the others.
        self._tokens: dict[bool, Strings] = defaultdict(Strings)

    def __call__(self, piece: Piece) -> Table:
        parts, firsts, n_words = [np.empty((0, 2), np.int32)], [], 0
        for record in piece.records:
            self._source = record, piece
            tokens, offsets = split_tokens(record)
            parts.append(Column.of(tokens, self._tokens[record.data]).derived(self._parse))
            firsts += [n_words + offset for offset in offsets[:-1]]
            n_words += len(tokens)
        words, tags = np.concatenate(parts).T.copy()
        columns = {"sent_start": sentence_starts(n_words, firsts), "tag": Column(self._tags, tags)}
        doc_offsets = np.array([0, n_words])
        return Table(Column(self._words, words), doc_offsets, columns, cats=[piece.cats])

    def _parse(self, tokens: list[str]) -> np.ndarray:
        """The numbers of each token's word and tag. An error names the line in the record."""
        gold = parse_tokens(tokens, [], *self._source)
        return np.array([self._words.number(gold.words), self._tags.number(gold.strings["TAG"])]).T
