"""The component that finds relations between entities or chunks by pattern."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..errors import InputError
from ..grammar.relations import RelationPattern
from .base import Component
from .batch import Batch
from .chunks import HEAD, get_spans, set_spans
from .grammar_reader import GrammarReader

# The group holds each relation's subject and then its object, with its label as their `id_`.
# Unlike user data, a span group is always saved, and moves with its words.
RELATIONS_KEY = "relations"
MAX_PATTERNS = 1000


class Relation(NamedTuple):
    """An item of `doc._.relations`."""

    label: str
    subject: Span
    object: Span


def get_relations(doc: Doc) -> list[Relation]:
    """The getter of `doc._.relations`."""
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


class _Candidate(NamedTuple):
    """An entity or a chunk; `start` and `end` count the batch's words."""

    start: int
    end: int
    label: str
    doc_index: int
    span: Span


class RelationFinder(Component):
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
        self._read = GrammarReader(name, self._needs)
        _register_extension()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({pattern.label for pattern in self._patterns}))

    def annotate(self, docs: list[Doc]) -> None:
        _register_extension()  # this may be a pickled copy in a new process
        batch, columns = self._read(docs)
        candidates = self._candidates(batch) if self._patterns else []
        found: list[list[tuple[str, Span, Span]]] = [[] for _ in docs]
        for pattern in self._patterns:
            own_columns = [columns[self._needs.index(need)] for need in pattern.needs]
            for first, second in _pairs(pattern, batch, own_columns, candidates):
                subject, obj = (second, first) if pattern.object_first else (first, second)
                found[first.doc_index].append((pattern.label, subject.span, obj.span))
        for doc, relations in zip(docs, found):
            self._write(doc, relations)

    def _candidates(self, batch: Batch) -> list[_Candidate]:
        """The entities and chunks that lie inside a sentence, by start and then longest first."""
        spans = [(i, span) for i, doc in enumerate(batch.docs) for span in self._spans_of(doc)]
        shifts = batch.doc_offsets
        in_tokens = [(shifts[i] + span.start, shifts[i] + span.end) for i, span in spans]
        bounds = np.searchsorted(batch.positions, np.array(in_tokens, np.int64).reshape(-1, 2))
        sentences = np.searchsorted(batch.sentences.offsets, bounds - [0, 1], "right")
        candidates = [
            _Candidate(start, end, span.label_, i, span)
            for (i, span), (start, end), (first, last) in zip(
                spans, bounds.tolist(), sentences.tolist()
            )
            if start < end and first == last
        ]
        return sorted(candidates, key=lambda candidate: (candidate.start, -candidate.end))

    def _spans_of(self, doc: Doc) -> list[Span]:
        if self._spans_key in doc.spans:
            return [*doc.ents, *get_spans(doc, self._spans_key)]
        if not doc.has_annotation("ENT_IOB"):
            raise InputError(
                f"'{self.name}' relates doc.ents or doc.spans[{self._spans_key!r}], and this Doc "
                f"has neither. Put a component that finds them ahead of '{self.name}'."
            )
        return list(doc.ents)

    def _write(self, doc: Doc, relations: list[tuple[str, Span, Span]]) -> None:
        unique = {
            (subject.start, obj.start, label): (label, subject, obj)
            for label, subject, obj in relations
        }
        spans = [
            Span(doc, span.start, span.end, span.label, kb_id=span.kb_id, span_id=label)
            for label, *ends in (unique[key] for key in sorted(unique))
            for span in ends
        ]
        chunks = doc.spans.get(self._spans_key)
        set_spans(doc, RELATIONS_KEY, spans, None if chunks is None else chunks.attrs.get(HEAD))


def _pairs(
    pattern: RelationPattern, batch: Batch, columns: list[Any], candidates: list[_Candidate]
) -> Iterator[tuple[_Candidate, _Candidate]]:
    """The pattern's matches. Of overlapping spans it sees the first and longest."""
    pieces: list[dict[str, _Candidate]] = []  # an entity and a chunk may cover the same words
    bounds: list[tuple[int, int]] = []
    for candidate in candidates:
        if candidate.label in pattern.span_labels:
            if not bounds or candidate.start >= bounds[-1][1]:
                bounds.append(candidate[:2])
                pieces.append({})
            if candidate[:2] == bounds[-1]:
                pieces[-1].setdefault(candidate.label, candidate)
    if len(pieces) < 2:
        return
    for i, j in pattern.find_pairs(batch.sentences, columns, np.array(bounds), pieces).tolist():
        first = next(pieces[i][label] for label in pattern.first_labels if label in pieces[i])
        second = next(pieces[j][label] for label in pattern.second_labels if label in pieces[j])
        yield first, second
