"""Mends span groups after retokenizing, which leaves them at their old token indices."""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

import srsly
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span, SpanGroup

# In the attrs of a saved group of chunks: each span's tokens and characters once more. Copying a
# retokenized Doc keeps a span's old token indices, but forgets which characters they stood for.
OFFSETS = "chunk_offsets"

_SAVED_SPAN = struct.Struct(">QQQllll")  # id, kb_id, label, then the offsets
_OFFSETS = struct.Struct(">llll")  # start, end, start_char, end_char


class Anchored(NamedTuple):
    """A span by its characters, which retokenizing does not move."""

    start_char: int
    end_char: int
    label: int
    kb_id: int
    id: int


def with_offsets(group: SpanGroup) -> bytes:
    """The group's saved form, with OFFSETS among its attrs."""
    saved = srsly.msgpack_loads(SpanGroup.to_bytes(group))
    saved["attrs"][OFFSETS] = b"".join([span[-_OFFSETS.size :] for span in saved["spans"]])
    return srsly.msgpack_dumps(saved)


def _placed(group: SpanGroup) -> Iterator[tuple[int, int, Anchored]]:
    """Each span's token indices, and where it stood in the text when it was added."""
    # A group keeps the characters, but only its saved form shows them.
    recorded = _OFFSETS.iter_unpack(group.attrs.get(OFFSETS, b""))
    for span in srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]:
        span_id, kb_id, label, start, end, start_char, end_char = _SAVED_SPAN.unpack(span)
        if (offsets := next(recorded, None)) and offsets[:2] == (start, end):
            start_char, end_char = offsets[2:]
        yield start, end, Anchored(start_char, end_char, label, kb_id, span_id)


def anchors(group: SpanGroup) -> list[Anchored]:
    """Where the group's spans stood in the text when they were added."""
    return [anchor for _, _, anchor in _placed(group)]


def moved_spans(group: SpanGroup) -> list[Span] | None:
    """The group's spans, back on their words; None if retokenizing has moved none of them."""
    doc, placed = group.doc, list(_placed(group))
    columns: Any = doc.to_array([IDX, LENGTH]).reshape(-1, 2)
    starts, ends = columns[:, 0].tolist(), columns.sum(axis=1).tolist()
    if all(
        end <= len(doc) and (start == end or (starts[start], ends[end - 1]) == anchor[:2])
        for start, end, anchor in placed
    ):
        return None
    return widened_chunks(doc, [anchor for _, _, anchor in placed])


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
