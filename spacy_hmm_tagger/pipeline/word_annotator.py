"""What lets a component annotate the words of multiword tokens."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..bridge.reading import read_corpus
from ..errors import check_flag
from ..models.base import Learnt
from ..serialize import Saved
from ..text.glossary import Glossary
from ..text.multiword import WORD_COLUMNS, WORDS, folded, split_words, words_table
from ..text.strings import Column
from ..text.table import Annotation, Table
from .base import LearningComponent


class WordAnnotator(LearningComponent[Learnt]):
    """Gives tags, lemmas or features. Subclasses write `annotate_words`.

    overwrite: when false, what a Doc already has of `writes` stays.
    expanded: whether it learns from and annotates the words that an expander finds in tokens.
    """

    writes: Sequence[str]
    glossary: Glossary | None = None

    def __init__(
        self, *arguments: Any, overwrite: bool = True, expanded: bool = False, **settings: Any
    ) -> None:
        super().__init__(*arguments, **settings)
        check_flag("expanded", expanded)
        check_flag("overwrite", overwrite)
        self.expanded, self._overwrite = expanded, overwrite
        if not overwrite:
            self.reads = (*self.reads, *self.writes)

    def annotate_words(self, table: Table) -> Annotation:
        """The columns for a table that `as_seen` gave."""
        raise NotImplementedError

    def as_seen(self, table: Table) -> Table:
        return words_table(self._unsplit(table), ("space", *self.reads)) if self.expanded else table

    def _unsplit(self, table: Table) -> Table:
        """The table, in which a token that the glossary lists is one word."""
        if not (self.glossary and table.has(WORDS)):
            return table
        (rows,) = table.column(WORDS).ids.nonzero()
        is_kept = np.ones(len(table), bool)
        is_kept[rows] = [self.glossary.find(token) is None for token in table.text.values(rows)]
        columns = zip(WORD_COLUMNS, map(table.column, WORD_COLUMNS))
        kept = {name: Column(strings, ids * is_kept) for name, (strings, ids) in columns}
        return table.annotated(Annotation(kept))

    def read(self, docs: Sequence[Doc]) -> Table:
        return self._reader.read(docs, (*self.reads, WORDS) if self.expanded else self.reads)

    def annotate(self, table: Table) -> Annotation:
        annotation = self.annotate_words(self.as_seen(table))
        if not self.expanded:
            return annotation
        return Annotation(folded(self._unsplit(table), annotation.columns))

    def add_glossary(self, glossary: Glossary) -> None:
        """Add to the component's glossary, which outlasts `fit` and `adapt`."""
        with self.lock:
            model = self.learnt
            self.glossary = glossary.after(self.glossary)
            self._use(model)

    def _fields(self) -> dict[str, Any]:
        return super()._fields() | ({"glossary": self.glossary.fields()} if self.glossary else {})

    def _use_saved(self, saved: Saved) -> None:
        self.glossary = Glossary.restore(saved, "glossary")
        super()._use_saved(saved)

    def fill(self, table: Table) -> Annotation:
        """As `annotate`, but keep what the table has, whatever `overwrite` says."""
        keeping = copy(self)
        keeping._overwrite, keeping.reads = False, (*self.reads, *self.writes)
        with self.lock:
            return keeping.annotate(table)

    def _read_gold(self, docs: Iterable[Any]) -> Table:
        columns = (*self.learns_from, WORDS) if self.expanded else self.learns_from
        return read_corpus(docs, columns, note_keys=self.learns_from_notes)

    def _as_taught(self, table: Table) -> Table:
        return split_words(table) if self.expanded else table
