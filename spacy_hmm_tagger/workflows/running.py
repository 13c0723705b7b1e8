"""Runs a pipeline on tables, and makes Docs only if one of its parts needs them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from spacy.attrs import IS_PUNCT
from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ..bridge.reading import DocReader, from_docs, in_batches
from ..bridge.tokenizing import TableTokenizer
from ..bridge.writing import to_docs
from ..corpora import Piece, TableReader, piece_docs, unannotated
from ..corpora.origin import source_notes
from ..pipeline.base import TableComponent
from ..pipeline.fast_tokenizer import FastTokenizer
from ..pipeline.learnt_tokenizer import LearntTokenizer
from ..text.reshaping import join_tables
from ..text.sentences import break_after_stops
from ..text.strings import overlaid
from ..text.table import Annotation, Table, sentence_starts

_Step = Callable[[Table], Annotation]


class Runner:
    """Gives a pipeline's annotation as tables. Not for two threads at once.

    tokenize: makes a table of raw texts.
    needs_docs: whether some part of the pipeline works on Docs alone, so that its Vocab grows.
    """

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self.tokenize = TableTokenizer(nlp.tokenizer)
        self._read_piece, self._doc_reader = TableReader(self.tokenize), DocReader()
        steps = [_step(component, nlp) for _, component in nlp.pipeline]
        self._steps = [step for step in steps if step]
        is_ours = type(nlp.tokenizer) in (FastTokenizer, LearntTokenizer)
        self.needs_docs = not (is_ours and all(steps))

    def annotate(self, table: Table) -> Table:
        """The table with all that the components add."""
        if self.needs_docs:
            return self._table(self.nlp.pipe(to_docs(table, self.nlp.vocab)))
        for step in self._steps if table.n_docs else ():
            table = table.annotated(step(table))
        return table

    def table(self, piece: Piece) -> Table:
        """A piece of a file, with the pipeline's annotation in place of its own.

        For raw text, prefer this to `annotate`: other components may read more of what a tokenizer
        gives than a table holds, such as `token.norm_`.
        """
        if self.needs_docs:
            return self._table(self.docs(piece))
        read = self._read_piece(piece)
        bare = read.unannotated()
        bare.notes = read.notes if piece.format == "text" else list(map(source_notes, read.notes))
        return self.annotate(bare)

    def docs(self, piece: Piece) -> Iterator[Doc]:
        """As `table`, as Docs."""
        docs = piece_docs(piece, self.nlp)
        return self.nlp.pipe(docs if piece.format == "text" else map(unannotated, docs))

    def _table(self, docs: Iterator[Doc]) -> Table:
        return join_tables(from_docs(batch, self._doc_reader) for batch in in_batches(docs))


def _step(component: Any, nlp: Language) -> _Step | None:
    if isinstance(component, TableComponent):
        return partial(_annotate, component)
    return _TableSentencizer(component, nlp.vocab) if type(component) is Sentencizer else None


def _annotate(component: TableComponent, table: Table) -> Annotation:
    with component.lock:
        return component.annotate(table)


class _TableSentencizer:
    """Marks the sentences that spaCy's Sentencizer would."""

    _STOP, _PLAIN = 1, 2

    def __init__(self, sentencizer: Any, vocab: Any) -> None:
        self._stops, self._overwrite = sentencizer.punct_chars, sentencizer.overwrite
        self._is_punct = vocab.lex_attr_getters.get(IS_PUNCT, lambda _: False)

    def _kinds(self, tokens: list[str]) -> np.ndarray:
        stops, is_punct = self._stops, self._is_punct
        kinds = [self._STOP if x in stops else 0 if is_punct(x) else self._PLAIN for x in tokens]
        return np.array(kinds, np.uint8)

    def __call__(self, table: Table) -> Annotation:
        kinds, is_first = table.text.derived(self._kinds), np.zeros(len(table) + 1, bool)
        is_first[table.doc_offsets] = True
        break_after_stops(is_first, kinds == self._STOP, kinds == self._PLAIN)
        starts, given = sentence_starts(len(table), is_first[:-1]), table.column("sent_start")
        if not self._overwrite:
            starts = overlaid(starts, given, given.ids != 0)
        return Annotation({"sent_start": starts})
