"""The morphologizer component."""

from ..errors import InputError
from ..features.places import TaggedWords
from ..grids import Grid
from ..models.morphology.adapting import adapt_morphology
from ..models.morphology.explaining import choice_grid, clue_grid
from ..models.morphology.gold import gold_bundles
from ..models.morphology.model import MorphologyModel
from ..models.morphology.trainer import MorphCRF
from ..models.tagging import Detail
from ..text.strings import Column, annotation_strings
from ..text.table import Annotation, Table
from .base import keeping_existing
from .word_annotator import WordAnnotator


class Morphologizer(WordAnnotator[MorphologyModel]):
    """Sets `token.morph` from the words and `pos_`, and from `tag_` where the Doc has it."""

    trainer: MorphCRF
    learns_from = ("tag", "pos", "morph")
    reads, writes = ("tag", "pos"), ("morph",)

    def _learn(self, table: Table) -> MorphologyModel:
        return self.trainer.fit(TaggedWords(table), self._gold(table))

    def _adapt(self, model: MorphologyModel, table: Table) -> MorphologyModel:
        self._gold(table)  # which refuses a table without any
        return adapt_morphology(model, TaggedWords(table), table.of_words("morph"))

    def _gold(self, table: Table) -> Column:
        morph = gold_bundles(table)
        if not morph.ids.any():
            raise InputError(
                f"'{self.name}' learns from words that have both token.morph and token.pos_, and "
                "the corpus has none. Give it a treebank with the columns FEATS and UPOS."
            )
        return morph

    def _labels_of(self, model: MorphologyModel) -> tuple[str, ...]:
        return tuple(model.bundles.names)

    def _use(self, model: MorphologyModel) -> None:
        super()._use(model)
        self._bundles = annotation_strings(model.bundles.names)

    def annotate_words(self, table: Table) -> Annotation:
        self.load()
        self._require(table, ["pos"])
        bundles = table.spread(self.learnt.predict(TaggedWords(table)), whitespace=0)
        columns = {"morph": Column(self._bundles, bundles + 1)}
        return Annotation(columns if self._overwrite else keeping_existing(table, columns))

    def explain_model(self, detail: Detail) -> list[Grid]:
        return [clue_grid(self.learnt, detail.n_rows)]

    def explain_table(self, table: Table, n_rows: int) -> list[Grid]:
        self._require(table, ["pos"])
        return [choice_grid(self.learnt, TaggedWords(table))]
