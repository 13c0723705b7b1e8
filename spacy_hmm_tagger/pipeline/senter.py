"""The component that finds sentences."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from spacy.vocab import Vocab

from ..errors import InputError, check_flag
from ..features.paragraphs import Paragraphs
from ..grids import Grid
from ..models.linear.explaining import HeaviestFeatures
from ..models.senter import GapClassifier, GapModel
from ..models.tagging import Detail
from ..text.sentences import PARAGRAPHS, YES
from ..text.table import Annotation, Table, sentence_starts
from .base import LearningComponent, ScoreExamples, keeping_existing


class Senter(LearningComponent[GapModel]):
    """Sets `token.is_sent_start`.

    overwrite: when false, what the Doc already says of a token stays.
    """

    trainer: GapClassifier
    reads = ("space",)
    learns_from = ("space", "pos")
    learns_from_notes = (PARAGRAPHS,)

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        trainer: GapClassifier,
        *,
        pretrained: str | None = None,
        overwrite: bool = False,
        scorer: ScoreExamples | None = None,
    ) -> None:
        super().__init__(vocab, name, trainer, pretrained=pretrained, scorer=scorer)
        check_flag("overwrite", overwrite)
        self._overwrite = overwrite

    def _learn(self, table: Table) -> GapModel:
        text = Paragraphs(table)
        gold = _gold_starts(table, text)
        if not ((gold > 0) & (text.ruled == 0)).any():
            raise InputError(
                f"'{self.name}' found no sentences to learn from. Give it Docs of several "
                "sentences each, with `is_sent_start` set, such as those of a CoNLL-U file."
            )
        # Raw text shows these by a blank line, and a heading before one would teach rash starts.
        given = gold.copy()
        given[_paragraph_starts(table, text)] = 0
        if ((given > 0) & (text.ruled == 0)).any():
            gold = given
        return self.trainer.fit(text, gold, table.column("pos").take(text.rows))

    def _adapt(self, model: GapModel, table: Table) -> GapModel:
        text = Paragraphs(table)
        gold = _gold_starts(table, text)
        gold[_paragraph_starts(table, text)] = 0
        return self.trainer.adapt(model, text, gold)

    def annotate(self, table: Table) -> Annotation:
        text = Paragraphs(table)
        columns = {
            "sent_start": sentence_starts(len(table), text.first_tokens(self.learnt.predict(text)))
        }
        return Annotation(columns if self._overwrite else keeping_existing(table, columns))

    def explain_model(self, detail: Detail) -> Iterable[Grid]:
        return HeaviestFeatures(self.learnt).grids(detail.n_rows)

    def explain_table(self, table: Table, n_rows: int) -> Iterable[Grid]:
        return [self.learnt.explain(Paragraphs(table))]


def _gold_starts(table: Table, text: Paragraphs) -> np.ndarray:
    """By word: 1 if it starts a sentence, -1 if not, and 0 if the table does not say."""
    marks = table.column("sent_start").ids
    gold = np.where(marks[text.rows] != 0, -1, 0)
    # A start on a quotation mark or on whitespace belongs to the next word.
    starts = text.rows.searchsorted((marks == YES).nonzero()[0])
    gold[starts[starts < len(gold)]] = 1
    return gold


def _paragraph_starts(table: Table, text: Paragraphs) -> np.ndarray:
    """The words of `text` that the documents' notes put first in a paragraph."""
    (firsts,) = (table.column("sent_start").ids == YES).nonzero()
    bounds = firsts.searchsorted(table.doc_offsets).tolist()
    chosen = [
        start + number
        for (start, stop), notes in zip(pairwise(bounds), table.notes)
        for number in notes.get(PARAGRAPHS, ())
        if start + number < stop
    ]
    words = text.rows.searchsorted(firsts[chosen])
    return words[words < len(text.rows)]
