"""The component that finds relations between entities or chunks by pattern."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..bridge.chunks import get_spans
from ..errors import InputError
from ..grammar.relations import RelationPattern
from ..text.sentences import Sentences
from ..text.spans import RELATIONS_KEY, Phrase
from ..text.strings import Column
from ..text.table import Annotation, Table
from .base import TableComponent

MAX_PATTERNS = 1000


class Relation(NamedTuple):
    """An item of `doc._.relations`."""

    label: str
    subject: Span
    object: Span


def get_relations(doc: Doc) -> list[Relation]:
    """The getter of `doc._.relations`. Unlike user data, a span group moves with its words."""
    if RELATIONS_KEY not in doc.spans:
        return []
    spans = get_spans(doc, RELATIONS_KEY, with_heads=True)
    return [Relation(subject.id_, subject, obj) for subject, obj in zip(spans[::2], spans[1::2])]


def _register_extension() -> None:
    if not Doc.has_extension("relations"):
        Doc.set_extension("relations", getter=get_relations)
    elif Doc.get_extension("relations")[2] is not get_relations:
        raise InputError(
            "Other code has registered doc._.relations. Rename that extension, or call "
            "Doc.remove_extension('relations') before adding regex_relations."
        )


class RelationFinder(TableComponent):
    """Sets `doc._.relations`, from `doc.ents` and the chunks in `doc.spans[spans_key]`."""

    def __init__(
        self, vocab: Vocab, name: str, patterns: Sequence[Mapping[str, Any]], spans_key: str
    ) -> None:
        super().__init__(vocab, name)
        if not isinstance(patterns, list | tuple) or len(patterns) > MAX_PATTERNS:
            raise InputError(f"`patterns` must be a list of at most {MAX_PATTERNS:,} patterns.")
        self._patterns = [RelationPattern(pattern) for pattern in patterns]
        self._spans_key = spans_key
        self._needs = sorted({need for pattern in self._patterns for need in pattern.needs})
        self.reads, self.reads_spans = (*self._needs, "ent_iob", "ent_type"), (spans_key,)
        _register_extension()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({pattern.label for pattern in self._patterns}))

    def annotate_docs(self, docs: list[Doc]) -> None:
        _register_extension()  # this may be a pickled copy in a new process
        super().annotate_docs(docs)

    def annotate(self, table: Table) -> Annotation:
        self._require(table, self._needs)
        sentences = table.phrase_sentences(self._needs)
        candidates = self._candidates(table, sentences) if self._patterns else []
        found: dict[tuple[int, int, str], tuple[Phrase, Phrase]] = {}
        for pattern in self._patterns:
            for first, second in _pairs(pattern, sentences, candidates):
                subject, obj = (second, first) if pattern.object_first else (first, second)
                found[subject[0], obj[0], pattern.label] = subject, obj
        ends = [(*end, key[2]) for key in sorted(found) for end in found[key]]
        starts, stops, labels, names = zip(*ends) if ends else ((),) * 4
        bounds = np.array([starts, stops], np.int64)
        spans = table.spans_of_words(bounds[0], bounds[1], Column.of(labels))
        chunks = table.spans.get(self._spans_key)
        spans.names, spans.head = Column.of(names), None if chunks is None else chunks.head
        return Annotation(spans={RELATIONS_KEY: spans})

    def _candidates(self, table: Table, sentences: Sentences) -> list[Phrase]:
        """The entities and chunks inside a sentence, in words; by start, then longest first."""
        groups = [table.entities]
        if self._spans_key in table.spans:
            groups.append(table.spans[self._spans_key])
        if not (groups[0].in_doc | groups[-1].in_doc)[np.diff(table.doc_offsets) > 0].all():
            raise InputError(
                f"'{self.name}' relates doc.ents or doc.spans[{self._spans_key!r}], and this Doc "
                f"has neither. Put a component that finds them ahead of '{self.name}'."
            )
        candidates: list[Phrase] = []
        for spans in groups:
            starts, ends = table.word_bounds(spans)
            first, last = sentences.offsets.searchsorted([starts, ends - 1], "right")
            kept = (starts < ends) & (first == last)
            candidates += zip(starts[kept].tolist(), ends[kept].tolist(), spans.labels.values(kept))
        return sorted(candidates, key=lambda candidate: (candidate[0], -candidate[1]))


def _pairs(
    pattern: RelationPattern, sentences: Sentences, candidates: list[Phrase]
) -> Iterator[tuple[Phrase, Phrase]]:
    """The pattern's matches. Of overlapping spans it sees the first and longest."""
    bounds: list[tuple[int, int]] = []
    labels: list[set[str]] = []  # an entity and a chunk may cover the same words
    for start, end, label in candidates:
        if label in pattern.span_labels:
            if not bounds or start >= bounds[-1][1]:
                bounds.append((start, end))
                labels.append(set())
            if (start, end) == bounds[-1]:
                labels[-1].add(label)
    if len(bounds) < 2:
        return
    for i, j in pattern.find_pairs(sentences, np.array(bounds), labels).tolist():
        first = next(label for label in pattern.first_labels if label in labels[i])
        second = next(label for label in pattern.second_labels if label in labels[j])
        yield (*bounds[i], first), (*bounds[j], second)
