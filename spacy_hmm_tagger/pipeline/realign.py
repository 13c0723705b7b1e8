"""Mends span groups after retokenizing, which leaves them at their old token indices."""

import struct
from typing import NamedTuple

import srsly
from spacy.tokens import Doc, Span, SpanGroup

_SAVED_SPAN = struct.Struct(">QQQllll")


class Anchored(NamedTuple):
    """A span by its characters, which retokenizing does not move."""

    start_char: int
    end_char: int
    label: int
    kb_id: int
    id: int


def anchors(group: SpanGroup) -> list[Anchored]:
    """Where the group's spans stood in the text when they were added."""
    # A group keeps these offsets, but only its saved form shows them.
    saved = srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]
    return [
        Anchored(start_char, end_char, label, kb_id, span_id)
        for span_id, kb_id, label, _, _, start_char, end_char in map(_SAVED_SPAN.unpack, saved)
    ]


def covering_span(doc: Doc, anchor: Anchored) -> Span | None:
    """The tokens that now hold the anchor's characters."""
    return doc.char_span(
        anchor.start_char,
        anchor.end_char,
        anchor.label,
        anchor.kb_id,
        alignment_mode="expand",
        span_id=anchor.id,
    )


def widened_chunks(doc: Doc, chunks: list[Anchored]) -> list[Span]:
    """The chunks, widened to whole tokens.

    Neighbours of one label that now overlap become one, unless an id says that something, such
    as a relation, refers to them.
    """
    spans: list[Span] = []
    latest: dict[int, tuple[int, int]] = {}  # by label: its index in `spans`, and its old end
    for anchor in chunks:
        if (span := covering_span(doc, anchor)) is None:
            continue
        index, old_end = latest.get(anchor.label, (-1, 0))
        was_apart = index >= 0 and old_end <= anchor.start_char
        if was_apart and span.start < spans[index].end and not anchor.id:
            spans[index] = Span(doc, spans[index].start, span.end, anchor.label)
        else:
            index = len(spans)
            spans.append(span)
        latest[anchor.label] = index, anchor.end_char
    return spans
