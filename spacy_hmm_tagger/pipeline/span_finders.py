"""The components that learn flat spans: chunks, and named entities."""

from collections.abc import Iterable

import numpy as np
from spacy.vocab import Vocab

from ..errors import InputError
from ..features.lines import after_bullets
from ..grids import Grid
from ..models.corrections import span_corrections
from ..models.explaining.choices import choose, reason_grid
from ..models.explaining.doubts import Doubt, sentence_doubts
from ..models.linear.model import LinearModel
from ..models.spans import SpanLabels, label_spans, places
from ..models.tagging import Detail, LabelledSentences, Pins, TagModel, TagTrainer
from ..text.sentences import Sentences
from ..text.spans import INSIDE, Spans, entity_columns
from ..text.strings import Column, Strings, overlaid
from ..text.table import Annotation, Table
from .base import LearningComponent, ScoreExamples
from .chunker import ChunkOutput

_TAGS = ("tag", "pos")
_ENTITY_COLUMNS = ("ent_iob", "ent_type")


class SpanFinder(LearningComponent[TagModel]):
    """Labels each word with its place in a span. Subclasses say where the spans lie in a table."""

    trainer: TagTrainer
    _own_columns: tuple[str, ...] = ()
    _wanted: str
    has_probabilities = True

    def _gold(self, table: Table) -> tuple[Spans, np.ndarray] | None:
        """The spans to learn, which do not overlap, and whether each token is annotated."""
        raise NotImplementedError

    def _learn(self, table: Table) -> TagModel:
        gold = self._gold(table)
        if not gold or not len(gold[0]):
            raise InputError(
                f"'{self.name}' has nothing to learn from. Give it Docs with {self._wanted}."
            )
        return self.trainer.fit(self._labelled(table, *gold))

    def _adapt(self, model: TagModel, table: Table) -> TagModel:
        gold = self._gold(table)
        if not gold or not gold[1][table.word_rows].any():
            raise InputError(
                f"'{self.name}' has nothing to adapt to. Give it Docs with {self._wanted}."
            )
        for name in filter(table.lacks, self._needs):
            raise InputError(
                f"'{self.name}' reads token.{name}_, which some of the corrections lack. "
                "Run the pipeline's tagger on them first."
            )
        corrections = span_corrections(self._labelled(table, *gold), model, self.name)
        return self.trainer.adapt(model, corrections)

    def _labelled(self, table: Table, spans: Spans, known: np.ndarray) -> LabelledSentences:
        words = table.word_rows
        begins = np.zeros(len(words) + 1, bool)
        begins[table.word_bounds(spans)[0]] = True
        types = spans.by_token(len(table))[words].astype(np.int64) - 1
        sentences, names = table.phrase_sentences(_TAGS), spans.labels.strings
        return label_spans(sentences, names, types, begins[:-1], known[words])

    def _labels_of(self, model: TagModel) -> tuple[str, ...]:
        return tuple(self._spans.names)

    def _use(self, model: TagModel) -> None:
        super()._use(model)
        self._spans = SpanLabels(model.labels)

    @property
    def _needs(self) -> list[str]:
        assert isinstance(self.learnt, LinearModel)
        return self.learnt.extractor.annotations

    @property
    def reads(self) -> tuple[str, ...]:  # type: ignore[override]
        return *self._own_columns, *self._needs

    def model_input(self, table: Table) -> tuple[Sentences, Pins | None]:
        """The table as the model sees it."""
        remedy = "; or train it with model.use_tags = false"
        self._require(table, self._needs, remedy)
        return table.phrase_sentences(self._needs), None

    def _find(self, table: Table) -> np.ndarray:
        sentences, pins = self.model_input(table)
        labels = self.learnt.predict(sentences, pins)
        return self._spans.spans(sentences, labels)

    def explain_model(self, detail: Detail) -> Iterable[Grid]:
        return self.learnt.explain(detail)

    def explain_table(self, table: Table, n_rows: int) -> Iterable[Grid]:
        return [reason_grid(self.learnt, choose(self.learnt, *self.model_input(table)))]

    def doubts(self, table: Table, limit: float) -> Iterable[Doubt]:
        return sentence_doubts(self.learnt, table, *self.model_input(table), limit)


class LearntChunker(SpanFinder):
    """Sets `doc.spans[spans_key]` and `doc.noun_chunks`."""

    learns_from = _TAGS
    _own_columns = ("space",)  # to know a bullet

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        trainer: TagTrainer,
        *,
        pretrained: str | None = None,
        spans_key: str = "chunks",
        noun_chunks: bool = True,
        scorer: ScoreExamples | None = None,
    ) -> None:
        super().__init__(vocab, name, trainer, pretrained=pretrained, scorer=scorer)
        self.spans_key = spans_key
        self.learns_from_spans = (spans_key,)
        self.cfg = {"spans_key": spans_key}  # for the scorer
        self._wanted = f"chunks in doc.spans[{spans_key!r}]"
        self._output = ChunkOutput(vocab, spans_key, noun_chunks)
        self._output.set_labels(self.labels)

    def _gold(self, table: Table) -> tuple[Spans, np.ndarray] | None:
        if self.spans_key not in table.spans:
            return None
        chunks = table.spans[self.spans_key]
        return chunks.outermost(), chunks.in_doc.repeat(np.diff(table.doc_offsets))

    def _use(self, model: TagModel) -> None:
        super()._use(model)
        self._output.set_labels(self._spans.names)

    def annotate(self, table: Table) -> Annotation:
        chunks = self._find(table)
        chunks[:, 0] = after_bullets(table, chunks[:, 0])
        return self._output(table, chunks[chunks[:, 0] < chunks[:, 1]])


class EntityFinder(SpanFinder):
    """Sets `doc.ents`, around the entities that are already there."""

    learns_from = (*_TAGS, *_ENTITY_COLUMNS)
    _own_columns = _ENTITY_COLUMNS
    _wanted = "entities in doc.ents"

    def _gold(self, table: Table) -> tuple[Spans, np.ndarray]:
        return table.entities, table.column("ent_iob").ids != 0

    def model_input(self, table: Table) -> tuple[Sentences, Pins | None]:
        sentences, _ = super().model_input(table)
        types = table.of_words("ent_type")
        if not types.ids.any():
            return sentences, None
        return sentences, self._pins(sentences, table.of_words("ent_iob").ids, types)

    def _pins(self, sentences: Sentences, iob: np.ndarray, given: Column) -> Pins:
        """Hold each word of an existing entity to its place, and to its type if we know that."""
        labels, n_types = self._spans, len(self._spans.names)
        types = np.minimum(given.renumbered(Strings(labels.names)).ids, n_types)
        is_taken = (iob % 2 == 1) & (given.ids != 0)
        rows = np.where(is_taken, 4 * types + places(sentences, types, iob != INSIDE), -1)
        row_types, row_places = np.divmod(np.arange(4 * n_types + 4)[:, None], 4)
        allowed = (labels.places == row_places) & (labels.types >= 0)
        allowed &= (labels.types == row_types) | (row_types == n_types)
        allowed |= ~allowed.any(axis=1, keepdims=True)
        return Pins(rows.astype(np.int32), allowed)

    def annotate(self, table: Table) -> Annotation:
        starts, ends, types = self._find(table).T
        labels = Column(Strings(self._spans.names), types.astype(np.int32))
        found = table.spans_of_words(starts, ends, labels)
        is_set = table.column("ent_iob").ids % 2 == 1  # inside or begin, as a blocked token is too
        if not is_set.any():
            return Annotation(entity_columns(found, len(table)))
        n_set_before = np.append(0, np.cumsum(is_set))
        free = found.take(n_set_before[found.starts] == n_set_before[found.ends])
        new = entity_columns(free, len(table))
        return Annotation({name: overlaid(new[name], table.column(name), is_set) for name in new})
