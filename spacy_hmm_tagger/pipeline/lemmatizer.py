"""The lemmatizer component."""

from functools import partial
from typing import Any

from ..grids import Grid
from ..models.explaining.lemmas import change_grid, lemma_grid
from ..models.lemmas.adapting import adapt_lemmas
from ..models.lemmas.gold import CORRECTED, gold_lemmas
from ..models.lemmas.lookup import LemmaLookup, LemmaTable
from ..models.listed import lemma_with, listed_lemma, listed_lemmas
from ..models.tagging import Detail
from ..text.combinations import PerCombination
from ..text.strings import Column
from ..text.table import Annotation, Table
from .base import keeping_existing
from .word_annotator import WordAnnotator


class Lemmatizer(WordAnnotator[LemmaTable]):
    """Sets `token.lemma_`, with the help of `tag_` and `pos_` where the Doc has them."""

    trainer: LemmaLookup
    learns_from = ("tag", "pos", "lemma", "morph", "dep")
    learns_from_notes = (CORRECTED,)
    reads, writes = ("tag", "pos"), ("lemma",)

    def _learn(self, table: Table) -> LemmaTable:
        return self.trainer.fit(table, gold_lemmas(table, self.name))

    def _adapt(self, model: LemmaTable, table: Table) -> LemmaTable:
        return adapt_lemmas(model, table, gold_lemmas(table, self.name))

    def _use(self, model: LemmaTable) -> None:
        super()._use(model)
        listed = self.glossary and partial(lemma_with, self.glossary, model.lemma)
        self._lemmas = PerCombination(listed or model.lemma)

    def _in_context(self, table: Table) -> Column:
        context, words = self.learnt.context, (table.text, *map(table.column, ("tag", "pos")))
        alone = self._lemmas(*words)
        lemmas = context.revise(table, alone)
        if self.glossary and len(rows := (lemmas.ids != alone.ids).nonzero()[0]):
            revised = (column.values(rows) for column in (*words, lemmas))
            lemmas.ids[rows] = lemmas.strings.number(
                map(partial(listed_lemma, self.glossary), *revised)
            )
        return lemmas

    def annotate_words(self, table: Table) -> Annotation:
        columns = {"lemma": self._in_context(table)}
        return Annotation(columns if self._overwrite else keeping_existing(table, columns))

    def explain_model(self, detail: Detail) -> list[Grid]:
        return [change_grid(self.learnt, detail.n_rows)]

    def explain_table(self, table: Table, n_rows: int) -> list[Grid]:
        grid = lemma_grid(self.learnt, table, self._in_context(table))
        if self.glossary:
            columns = table.text, table.column("tag"), table.column("pos")
            words = zip(*(column.values(table.word_rows) for column in columns))
            row: Any
            for row, (word, tag, pos) in zip(grid.rows, words):
                if listed_lemmas(self.glossary, word, tag, pos):
                    row[-1] = "the glossary gives it"
        return [grid]
