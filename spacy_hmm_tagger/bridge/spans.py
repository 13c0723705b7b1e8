"""Span groups, between Docs and the table."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..text.spans import CHUNKS_KEY, RELATIONS_KEY, Phrase, Spans
from ..text.strings import Column
from .chunks import BY_CHUNKER, HEAD, get_chunks, get_spans, set_rows, set_spans
from .noun_chunks import hook_for


def read_spans(docs: Sequence[Doc], key: str, doc_offsets: np.ndarray) -> Spans | None:
    """The Docs' groups of one key, or None if no Doc has one."""
    having = [doc for doc in docs if key in doc.spans]
    if not having:
        return None
    spans = Spans.of([get_chunks(d, key) if key in d.spans else None for d in docs], doc_offsets)
    attrs = having[0].spans[key].attrs
    spans.head, spans.is_chunks = attrs.get(HEAD), bool(attrs.get(BY_CHUNKER))
    if key == RELATIONS_KEY:
        spans.names = Column.of(s.id_ for doc in having for s in get_spans(doc, key) if len(s))
    return spans


def read_noun_chunks(docs: Sequence[Doc], doc_offsets: np.ndarray) -> dict[str, Spans]:
    """The Docs' `noun_chunks` as the group "chunks"; no group if none of them can give any."""
    phrases: list[list[Phrase] | None] = [None] * len(docs)
    for i, doc in enumerate(docs):
        with suppress(ValueError, NotImplementedError):  # no parse, or no rules for the language
            phrases[i] = [(s.start, s.end, "NP") for s in doc.noun_chunks] if len(doc) else None
    spans = Spans.of(phrases, doc_offsets)
    return {CHUNKS_KEY: spans} if spans.in_doc.any() else {}


def write_spans(docs: Sequence[Any], key: str, doc_offsets: np.ndarray, spans: Spans) -> None:
    """Replace the group of each Doc that is to have one."""
    rows = np.array([spans.starts, spans.ends, spans.labels.ids]).T
    bounds = [0, len(rows)]
    if len(docs) > 1:
        doc_bounds = spans.doc_bounds(doc_offsets)
        rows[:, :2] -= doc_offsets[:-1].repeat(np.diff(doc_bounds))[:, None]
        bounds = doc_bounds.tolist()
    labels = spans.labels.strings
    for doc, has_group, (first, last) in zip(docs, spans.in_doc.tolist(), pairwise(bounds)):
        if not has_group:
            continue
        if spans.names:
            own = zip(rows[first:last].tolist(), spans.names.values(slice(first, last)))
            named = [_named(doc, start, end, labels[i], name) for (start, end, i), name in own]
            set_spans(doc, key, named, spans.head)
        elif spans.is_chunks:
            set_rows(doc, key, rows[first:last], labels, spans.head).attrs[BY_CHUNKER] = True
        else:
            set_rows(doc, key, rows[first:last], labels, spans.head)
        if spans.are_noun_chunks:
            doc.noun_chunks_iterator = hook_for(key, doc.noun_chunks_iterator)


def _named(doc: Doc, start: int, end: int, label: str, name: str) -> Span:
    kb_id = doc[start].ent_kb_id if doc[start].ent_type_ == label else 0  # an entity keeps its link
    return Span(doc, start, end, label, kb_id=kb_id, span_id=name)
