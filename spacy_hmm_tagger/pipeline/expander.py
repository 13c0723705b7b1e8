"""The component that finds the words of multiword tokens."""

import numpy as np

from ..errors import InputError
from ..grids import Grid
from ..models.multiword.adapting import adapt_expansion
from ..models.multiword.model import ExpansionModel, WordExpansion
from ..models.tagging import Detail
from ..text.multiword import LATER, WORD_COLUMNS, WORDS
from ..text.strings import Column, annotation_strings
from ..text.table import Annotation, Table
from .base import LearningComponent, keeping_existing


class Expander(LearningComponent[ExpansionModel]):
    """Sets `token._.words`, each word with its commonest annotation unless the token has one."""

    trainer: WordExpansion
    reads = tuple(LATER)
    learns_from = (*LATER, *WORD_COLUMNS)

    def _learn(self, table: Table) -> ExpansionModel:
        if not len(table.word_rows):
            raise InputError(
                f"'{self.name}' has nothing to learn from. Give it the Docs of a CoNLL-U file."
            )
        return self.trainer.fit(table)

    def _adapt(self, model: ExpansionModel, table: Table) -> ExpansionModel:
        return adapt_expansion(model, table, self.trainer.seed)

    def annotate(self, table: Table) -> Annotation:
        words = self.learnt.predict(table)
        used, index = np.unique(np.append(0, words.ids), return_inverse=True)
        values = [
            list(zip(*map(self.learnt.annotation, words.strings[i].split("\t"))))
            for i in used.tolist()
        ]

        def column(of_used: list[str]) -> Column:
            return Column.of(of_used, annotation_strings()).take(index[1:])

        firsts = {name: column([own[i][0] for own in values]) for i, name in enumerate(LATER)}
        later = {
            name: column(["\t".join(own[i][1:]) for own in values])
            for i, name in enumerate(LATER.values())
        }
        return Annotation({WORDS: words, **keeping_existing(table, firsts), **later})

    def explain_model(self, detail: Detail) -> list[Grid]:
        return [self.learnt.explain(detail.n_rows)]

    def explain_table(self, table: Table, n_rows: int) -> list[Grid]:
        return [self.learnt.explain_table(table)]
