"""Chunks on a Doc: a span group that knows its head words and outlives merged tokens."""

from collections.abc import Iterator, Sequence
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc, Span, SpanGroup

from .heads import Chunk
from .realign import OFFSETS, Anchored, moved_spans, widened_chunks, with_offsets

# In a group's attrs: which of several nouns is the head, and whether a chunker wrote the group.
HEAD, BY_CHUNKER = "head", "by_chunker"
_IDX: list[Any] = [int(IDX)]
_UPDATING = Lock()  # two threads may read one Doc


class ChunkRows(NamedTuple):
    """Chunks as numbers, since making Spans of them costs as much as finding them.

    rows: each chunk's start and end token, and its index into `labels`.
    """

    rows: np.ndarray
    labels: Sequence[str]

    def chunks(self) -> list[tuple[int, int, str]]:
        starts, ends, indices, *_ = self.rows.T.tolist()
        return list(zip(starts, ends, map(self.labels.__getitem__, indices)))

    def anchors(self, doc: Doc, token_starts: np.ndarray) -> list[Anchored]:
        """The chunks by their characters, given where the tokens that `rows` counts began."""
        text = doc.text
        starts = [*token_starts.tolist(), len(text)]
        ends = [start - (text[start - 1 : start] == " ") for start in starts]
        return [
            Anchored(starts[start], ends[end], doc.vocab.strings.add(label), 0, 0)
            for start, end, label in self.chunks()
        ]


def _after_updating(name: str) -> Any:
    plain = getattr(SpanGroup, name)

    def method(group: SpanGroup, *args: Any, **kwargs: Any) -> Any:
        update(group)
        return plain(group, *args, **kwargs)

    return method


class ChunkGroup(SpanGroup):
    """A span group that makes its Spans when first used, and follows them through retokenizing.

    Every way into spaCy's own list of spans passes one of these methods.

    pending: the chunks, until they are Spans.
    token_starts: the first character of each token that the chunks count in.
    """

    __slots__ = ("pending", "token_starts")
    pending: ChunkRows | None
    token_starts: np.ndarray

    extend = _after_updating("extend")
    from_bytes = _after_updating("from_bytes")
    __iadd__ = _after_updating("__iadd__")
    __setitem__ = _after_updating("__setitem__")
    __delitem__ = _after_updating("__delitem__")

    def __len__(self) -> int:
        try:
            update(self)
        except RuntimeError:  # the Doc is gone, and a plain group still gives its length
            if self.pending:
                return len(self.pending.rows)
        return super().__len__()

    def __iter__(self) -> Iterator[Span]:
        doc, i = self.doc, 0
        update(self)
        while i < SpanGroup.__len__(self):
            yield _chunk_at(self, i)
            i += 1
            if len(doc) != len(self.token_starts):  # the loop's body has merged the chunk
                update(self)

    def __getitem__(self, i: Any) -> Any:
        update(self)
        return _chunk_at(self, i)

    def append(self, span: Span) -> None:
        if self.pending:
            update(self)
        super().append(span)
        self.token_starts = self.token_starts[:0]  # compared when next read, not at each append

    def copy(self, doc: Doc | None = None) -> "ChunkGroup":
        plain = super().copy(doc)
        return _group_of(plain.doc, plain.name, plain.attrs, list(plain))

    def to_bytes(self) -> bytes:
        update(self)
        return with_offsets(self)

    def fits_tokens(self) -> bool:
        """Whether the Doc still has the tokens that the chunks count in."""
        return self.token_starts.tobytes() == self.doc.to_array(_IDX).tobytes()


def _group_of(doc: Doc, name: str, attrs: dict[str, Any], spans: list[Span]) -> ChunkGroup:
    group = ChunkGroup(doc, name=name, attrs=attrs, spans=spans)
    group.pending, group.token_starts = None, doc.to_array(_IDX)
    return group


def _chunk_at(group: SpanGroup, i: int) -> Chunk:
    return _as_chunk(SpanGroup.__getitem__(group, i), group)


def _as_chunk(span: Span, group: SpanGroup) -> Chunk:
    chunk = Chunk(span.doc, span.start, span.end, span.label, kb_id=span.kb_id, span_id=span.id)
    chunk.head_side = group.attrs.get(HEAD)
    return chunk


def set_spans(doc: Doc, key: str, spans: list[Span], head: str | None) -> None:
    """Replace `doc.spans[key]` with these chunks, in the order given.

    head: whether the "first" or "last" of several nouns is the head; None leaves that to the
        Doc's language.
    """
    doc.spans.data[key] = _group_of(doc, key, {HEAD: head}, spans)


def set_rows(
    doc: Doc, key: str, rows: np.ndarray, labels: Sequence[str], head: str | None
) -> SpanGroup:
    """As `set_spans`, from the fields of `ChunkRows`. Returns the group."""
    group = doc.spans.data[key] = _group_of(doc, key, {HEAD: head}, [])
    group.pending = ChunkRows(rows, labels)
    return group


def get_rows(group: SpanGroup) -> ChunkRows | None:
    """The group's chunks, if they are not Spans yet and still suit the Doc's tokens."""
    if isinstance(group, ChunkGroup) and (pending := group.pending) and group.fits_tokens():
        return pending
    return None


def get_chunks(doc: Doc, key: str) -> list[tuple[int, int, str]]:
    """The (start, end, label) of each chunk. Raises KeyError if the Doc lacks the group."""
    if rows := get_rows(doc.spans[key]):
        return rows.chunks()
    return [(span.start, span.end, span.label_) for span in get_spans(doc, key)]


def get_spans(doc: Doc, key: str, *, with_heads: bool = False) -> list[Span]:
    """As `get_chunks`, as Spans; `with_heads`, as Spans whose root is their head word."""
    group = doc.spans[key]
    update(group)
    spans = None if is_ours(group) else moved_spans(group)
    if spans is None:
        spans = [SpanGroup.__getitem__(group, i) for i in range(SpanGroup.__len__(group))]
    return [_as_chunk(span, group) for span in spans] if with_heads else spans


def is_ours(group: SpanGroup) -> bool:
    """Whether this is a ChunkGroup, or the plain group that spaCy restores from a saved one."""
    return isinstance(group, ChunkGroup) or OFFSETS in group.attrs


def update(group: SpanGroup) -> None:
    """Fill a group of ours with Spans that suit the Doc's present tokens. Leaves others alone."""
    with _UPDATING:
        if isinstance(group, ChunkGroup):
            doc, pending, fits = group.doc, group.pending, group.fits_tokens()
            if pending and fits:
                SpanGroup.extend(group, [Span(doc, *chunk) for chunk in pending.chunks()])
            elif pending:
                _refill(group, widened_chunks(doc, pending.anchors(doc, group.token_starts)))
            elif not fits and (spans := moved_spans(group)) is not None:
                _refill(group, spans)
            group.pending = None
            if not fits:
                group.token_starts = doc.to_array(_IDX)
        elif is_ours(group) and (spans := moved_spans(group)) is not None:
            _refill(group, spans)


def _refill(group: SpanGroup, spans: list[Span]) -> None:
    """Replace the spans in place. spaCy's `del group[i]` removes the wrong one."""
    new = SpanGroup(group.doc, name=group.name, attrs=group.attrs, spans=spans)
    SpanGroup.from_bytes(group, with_offsets(new) if OFFSETS in new.attrs else new.to_bytes())
