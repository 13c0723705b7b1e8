"""The components that learn flat spans: chunks, and named entities."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, POS, TAG
from spacy.strings import get_string_id
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import InputError
from ..features.table import StringTable
from ..models.linear.model import LinearModel
from ..models.spans import SpanLabels, label_spans, places
from ..models.tagging import Pins, TagModel, TagTrainer
from .base import LearningComponent, Scorer
from .batch import Batch, Batcher, in_batches, join_sentences, write_columns
from .chunk_writer import ChunkWriter
from .chunks import get_chunks

_ANNOTATIONS = {"tag": TAG, "pos": POS}
_MISSING, _INSIDE, _OUTSIDE, _BEGIN = range(4)  # the values of ENT_IOB


class _Reader:
    """Makes batches whose sentences carry the named annotations."""

    def __init__(self, annotations: Iterable[str], attrs: Sequence[int], max_words: float) -> None:
        self._tables = {name: StringTable(max_words) for name in annotations}
        attrs = [*attrs, *(_ANNOTATIONS[name] for name in self._tables)]
        self._batcher = Batcher(attrs, at_blank_lines=True, max_words=max_words)

    def __call__(self, docs: Sequence[Doc]) -> Batch:
        batch = self._batcher(docs)
        for name, table in self._tables.items():
            ids = batch.index(_ANNOTATIONS[name], table)
            batch.sentences.annotations[name] = (table.strings, ids)
        return batch


class SpanFinder(LearningComponent[TagModel]):
    """Labels each word with its place in a span. Subclasses say where spans lie on a Doc."""

    trainer: TagTrainer
    _attrs: Sequence[int] = ()
    _wanted: str

    def _gold(self, batch: Batch, names: dict[str, int]) -> np.ndarray:
        """For each token: its span's number in `names`, which this extends, or -1; whether it
        begins the span; and whether it is annotated. Integer (3, n_tokens)."""
        raise NotImplementedError

    def _learn(self, docs: Iterable[Doc]) -> TagModel:
        read = _Reader(_ANNOTATIONS, self._attrs, inf)
        names: dict[str, int] = {}
        parts, golds = [], []
        for group in in_batches(docs):
            batch = read(group)
            gold = self._gold(batch, names)
            # A span that begins with whitespace begins at its first word.
            gold[1] = np.cumsum(gold[1])
            gold = gold[:, batch.positions]
            gold[1] = np.diff(gold[1], prepend=0)
            parts.append(batch.sentences)
            golds.append(gold)
        if not any((gold[0] >= 0).any() for gold in golds):
            raise InputError(
                f"'{self.name}' has nothing to learn from. Give it Docs with {self._wanted}."
            )
        types, begins, known = np.concatenate(golds, axis=1)
        corpus = label_spans(join_sentences(parts), list(names), types, begins > 0, known > 0)
        return self.trainer.fit(corpus)

    def _labels_of(self, model: TagModel) -> tuple[str, ...]:
        return tuple(self._spans.names)

    def _use(self, model: TagModel) -> None:
        assert isinstance(model, LinearModel)
        super()._use(model)
        self._spans = SpanLabels(model.labels)
        self._needs = model.extractor.annotations
        self._reader = _Reader(self._needs, self._attrs, model.max_cached_words)

    def read(self, docs: Sequence[Doc]) -> tuple[TagModel, Batch]:
        """The model, and the Docs as it sees them. Hold `lock` while using the result."""
        model = self.learnt
        batch = self._reader(docs)
        if self._needs and not batch.columns[:, -len(self._needs) :].all():
            for doc in docs:
                self._require_tags(doc)
        return model, batch

    def _require_tags(self, doc: Doc) -> None:
        for name in self._needs:
            if not doc.has_annotation(name.upper()) and not all(token.is_space for token in doc):
                raise InputError(
                    f"'{self.name}' has learnt from token.{name}_, but this Doc has none. Put a "
                    f"trained tagger ahead of it: nlp.add_pipe(..., before='{self.name}'); or "
                    "train it with model.use_tags = false."
                )


class LearntChunker(SpanFinder):
    """Sets `doc.spans[spans_key]` and `doc.noun_chunks`."""

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        trainer: TagTrainer,
        *,
        pretrained: str | None = None,
        spans_key: str = "chunks",
        noun_chunks: bool = True,
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(vocab, name, trainer, pretrained=pretrained, scorer=scorer)
        self.spans_key = spans_key
        self.cfg = {"spans_key": spans_key}  # for the scorer
        self._wanted = f"chunks in doc.spans[{spans_key!r}]"
        self._writer = ChunkWriter(vocab, spans_key, noun_chunks)
        self._writer.set_labels(self.labels)

    def _gold(self, batch: Batch, names: dict[str, int]) -> np.ndarray:
        gold = np.zeros((3, len(batch.columns)), np.int64)
        types, begins, known = gold
        types[:] = -1
        for doc, (first, last) in zip(batch.docs, pairwise(batch.doc_offsets)):
            if self.spans_key in doc.spans:
                known[first:last] = True
                covered = 0
                # Of chunks that overlap, the first and then the longest is learnt.
                chunks = sorted(get_chunks(doc, self.spans_key), key=lambda c: (c[0], -c[1]))
                for start, end, label in chunks:
                    if covered <= start < end:
                        types[first + start : first + end] = names.setdefault(label, len(names))
                        begins[first + start], covered = True, end
        return gold

    def _use(self, model: TagModel) -> None:
        super()._use(model)
        self._writer.set_labels(self._spans.names)

    def annotate(self, docs: list[Doc]) -> None:
        model, batch = self.read(docs)
        self._writer.write(
            batch, self._spans.spans(batch.sentences, model.predict(batch.sentences))
        )


class EntityFinder(SpanFinder):
    """Sets `doc.ents`, around the entities that are already there."""

    _attrs = (ENT_IOB, ENT_TYPE)
    _wanted = "entities in doc.ents"

    def _gold(self, batch: Batch, names: dict[str, int]) -> np.ndarray:
        iob, type_ids = batch.columns[:, 2], batch.columns[:, 3]
        distinct, index = np.unique(type_ids, return_inverse=True)
        strings = batch.docs[0].vocab.strings
        numbers = [names.setdefault(strings[i], len(names)) if i else -1 for i in distinct.tolist()]
        types = np.where(iob == _OUTSIDE, -1, np.array(numbers, np.int64)[index])
        return np.array([types, iob == _BEGIN, iob != _MISSING])

    def _use(self, model: TagModel) -> None:
        super()._use(model)
        self._type_ids = np.array([get_string_id(name) for name in self._spans.names], np.uint64)

    def _pins(self, batch: Batch, taken: np.ndarray) -> Pins:
        """Hold each word of an existing entity to its place, and to its type if we know that."""
        type_ids = batch.column(ENT_TYPE)
        matches = type_ids[:, None] == self._type_ids
        types = np.where(matches.any(axis=1), matches.argmax(axis=1), len(self._type_ids))
        begins = (batch.column(ENT_IOB) != _INSIDE) | ~taken
        rows = np.where(taken, 4 * types + places(batch.sentences, types, begins), -1)
        row_types, row_places = np.divmod(np.arange(4 * len(self._type_ids) + 4)[:, None], 4)
        labels = self._spans
        allowed = (labels.places == row_places) & (labels.types >= 0)
        allowed &= (labels.types == row_types) | (row_types == len(self._type_ids))
        allowed |= ~allowed.any(axis=1, keepdims=True)
        rows[type_ids == 0] = -1
        return Pins(rows.astype(np.int32), allowed)

    def annotate(self, docs: list[Doc]) -> None:
        model, batch = self.read(docs)
        existing = batch.columns[:, 2:4]
        is_set = existing[:, 0] % 2 == 1  # inside or begin, which also marks a blocked token
        taken = is_set[batch.positions]
        labels = model.predict(batch.sentences, self._pins(batch, taken) if taken.any() else None)
        first, stop, types = self._spans.spans(batch.sentences, labels).T
        starts, ends = batch.positions[first], batch.positions[stop - 1] + 1
        n_set_before = np.append(0, np.cumsum(is_set))
        free = n_set_before[starts] == n_set_before[ends]
        starts, ends, type_ids = starts[free], ends[free], self._type_ids[types[free]]

        steps = np.zeros(len(existing) + 1, np.uint64)  # sums wrap around, and so come back to 0
        steps[starts] += type_ids
        steps[ends] -= type_ids
        columns = np.empty((2, len(existing)), np.uint64)
        np.cumsum(steps[:-1], out=columns[1])
        columns[0] = np.where(columns[1], _INSIDE, _OUTSIDE)
        columns[0, starts] = _BEGIN
        columns[:, is_set] = existing[is_set].T
        for name in self._spans.names:
            docs[0].vocab.strings.add(name)
        write_columns(docs, batch.doc_offsets, [ENT_IOB, ENT_TYPE], columns.T)
