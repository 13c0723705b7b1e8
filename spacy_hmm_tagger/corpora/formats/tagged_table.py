"""Reads `word/TAG` straight into a table, parsing each distinct token only once."""

from collections import defaultdict

import numpy as np

from ...errors import InputError
from ...text.strings import Column, Strings, annotation_strings
from ...text.table import Table, sentence_starts
from ..pieces import Piece, Record
from .tagged import parse_tagged, parse_tokens, split_tokens


class TaggedTableReader:
    """Gives each piece as one document, with its sentence starts and tags alone."""

    def __init__(self) -> None:
        self._words, self._tags = Strings(), annotation_strings()
        # Apart for the files whose tags are put into capitals, and for the others.
        self._tokens: dict[bool, Strings] = defaultdict(Strings)

    def __call__(self, piece: Piece) -> Table:
        self._piece = piece
        tokens, offsets = split_tokens(Record("".join(own.text for own in piece.records), 0))
        numbered = Column.of(tokens, self._tokens[piece.records[0].data])
        words, tags = numbered.derived(self._parse).T.copy()
        starts = sentence_starts(len(tokens), offsets[:-1])
        columns = {"sent_start": starts, "tag": Column(self._tags, tags)}
        doc_offsets = np.array([0, len(tokens)])
        return Table(Column(self._words, words), doc_offsets, columns, cats=[piece.cats])

    def _parse(self, tokens: list[str]) -> np.ndarray:
        """The numbers of each token's word and tag."""
        piece = self._piece
        try:
            gold = parse_tokens(tokens, [], piece.records[0]._replace(text=" ".join(tokens)), piece)
        except InputError:
            for record in piece.records:  # to raise again, with the right line
                parse_tagged(record, piece)
            raise
        return np.array([self._words.number(gold.words), self._tags.number(gold.strings["TAG"])]).T
