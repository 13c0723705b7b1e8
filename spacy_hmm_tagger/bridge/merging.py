"""Turns each chunk of a Doc into one token."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from spacy.attrs import ENT_ID, ENT_IOB, ENT_KB_ID, ENT_TYPE, MORPH, POS, TAG
from spacy.tokens import Doc, Span, SpanGroup

# `doc.retokenize()` compares each merge with all before it, which takes minutes on a long Doc.
from spacy.tokens._retokenize import _merge  # type: ignore[attr-defined]

from ..text.spans import BEGIN, INSIDE, Phrase
from .chunks import HEAD, get_chunks, get_rows, is_ours, set_rows, set_spans, update
from .heads import head_places
from .realign import OFFSETS, Anchored, anchors, covering_span

_WORD_ATTRS: list[Any] = [TAG, POS, MORPH]
_ENTITY_ATTRS: list[Any] = [ENT_IOB, ENT_TYPE, ENT_KB_ID, ENT_ID]


def merge_chunks(doc: Doc, key: str, labels: Collection[str] | None) -> None:
    """Merge the group's outermost chunks among `labels`, or all, and mend every span group."""
    chunks: list[Phrase] = []
    for start, end, label in sorted(get_chunks(doc, key), key=lambda c: (c[0], -c[1])):
        if (labels is None or label in labels) and (not chunks or start >= chunks[-1][1]):
            chunks.append((start, end, label))
    chunks = [chunk for chunk in chunks if chunk[1] - chunk[0] > 1]
    if not chunks:
        return
    heads = head_places(doc, chunks, doc.spans[key].attrs.get(HEAD))
    stays = np.ones(len(doc) + 1, bool)  # the bounds between tokens
    for start, end, _ in chunks:
        stays[start + 1 : end] = False
    menders = [_mender(doc, other, stays) for other in doc.spans]
    spans = [Span(doc, start, end) for start, end, _ in chunks]
    _merge(doc, list(zip(spans, _inherited(doc, chunks, heads))))
    for mend in menders:
        mend()


def _inherited(doc: Doc, chunks: list[Phrase], heads: list[int]) -> list[dict[int, int]]:
    """What each merged token takes from its head. Without a parse spaCy would take the first's."""
    has_entities = doc.has_annotation("ENT_IOB")
    names = _ENTITY_ATTRS * has_entities + _WORD_ATTRS
    columns = doc.to_array(names)
    rows = columns[heads]
    if has_entities:
        firsts = columns[[start for start, _, _ in chunks]]
        continues = (firsts[:, 0] == INSIDE) & (firsts[:, 1] == rows[:, 1])
        rows[:, 0] = np.where(rows[:, 1], np.where(continues, INSIDE, BEGIN), rows[:, 0])
    return [dict(zip(names, row)) for row in rows.tolist()]


def _mender(doc: Doc, key: str, stays: np.ndarray) -> Callable[[], None]:
    """Note where a group's spans are. The function puts them back after the merge."""
    old = doc.spans[key]
    attrs = {name: value for name, value in old.attrs.items() if name != OFFSETS}
    if pending := get_rows(old):
        rows, labels = _surviving_rows(pending.rows, stays), pending.labels

        def mend_rows() -> None:
            set_rows(doc, key, rows, labels, None).attrs = attrs

        return mend_rows
    update(old)
    old_spans = anchors(old)

    def mend() -> None:
        spans = [span for anchor in old_spans if (span := _surviving(doc, anchor)) is not None]
        if is_ours(old):
            set_spans(doc, key, spans, None)
        else:
            doc.spans[key] = SpanGroup(doc, name=old.name, spans=spans)
        doc.spans[key].attrs = attrs

    return mend


def _surviving_rows(rows: np.ndarray, stays: np.ndarray) -> np.ndarray:
    """As `_surviving`, for the rows of `ChunkRows`."""
    starts, ends, tokens = rows[:, 0], rows[:, 1], np.cumsum(stays)
    moved = rows.copy()
    moved[:, 0], moved[:, 1] = tokens[starts] - 1, tokens[ends - 1]
    return moved[(moved[:, 1] - moved[:, 0] > 1) | (stays[starts] & stays[ends])]


def _surviving(doc: Doc, anchor: Anchored) -> Span | None:
    """The span after the merge. One that is now a part of a token goes, unless it has an id."""
    span = covering_span(doc, anchor)
    if span is None or len(span) > 1 or anchor.id:
        return span
    return span if (span.start_char, span.end_char) == anchor[:2] else None
