"""Chunks on a Doc: a span group that knows its head words and outlives merged tokens."""

from collections.abc import Iterable, Iterator, Sequence
from threading import Lock
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc, Span, SpanGroup, Token

from .heads import Chunk, head_of
from .realign import Anchored, anchors, widened_chunks

# In a group's attrs: a checksum of the Doc's tokens when its spans were last right; and `head`.
LAYOUT, HEAD = "layout", "head"
_IDX: list[Any] = [int(IDX)]
_FILLING = Lock()


class Unmade(NamedTuple):
    """Chunks that are not Spans yet: making those would cost as much as finding the chunks.

    rows: each chunk's start and end token, and its index into `labels`.
    token_starts: each token's first character, in case the Doc is retokenized meanwhile.
    """

    rows: np.ndarray
    labels: Sequence[str]
    token_starts: np.ndarray

    def fits(self, doc: Doc) -> bool:
        return self.token_starts.tobytes() == doc.to_array(_IDX).tobytes()

    def chunks(self) -> list[tuple[int, int, str]]:
        starts, ends, indices, *_ = self.rows.T.tolist()
        return list(zip(starts, ends, map(self.labels.__getitem__, indices)))

    def spans(self, doc: Doc) -> list[Span]:
        if self.fits(doc):
            return [Span(doc, *chunk) for chunk in self.chunks()]
        bounds = [*self.token_starts.tolist(), doc[-1].idx + len(doc[-1])]
        moved = [
            Anchored(bounds[start], bounds[end], doc.vocab.strings.add(label), 0, 0)
            for start, end, label in self.chunks()
        ]
        return widened_chunks(doc, moved)


def set_chunks(
    doc: Doc,
    key: str,
    starts: Iterable[int],
    ends: Iterable[int],
    labels: Iterable[str],
    *,
    head: str | None = None,
) -> None:
    """Replace `doc.spans[key]` with chunks at these token offsets, in the order given.

    head: whether the "first" or "last" of several nouns is the head; by default, as the
        Doc's language has it.
    """
    set_spans(doc, key, [Span(doc, *chunk) for chunk in zip(starts, ends, labels)], head)


def set_spans(doc: Doc, key: str, spans: list[Span], head: str | None) -> None:
    """As `set_chunks`, from ready Spans."""
    group = ChunkGroup(doc, name=key, attrs={HEAD: head}, spans=spans)
    group.unmade = None
    mark_aligned(group, doc)
    doc.spans.data[key] = group


def set_rows(doc: Doc, key: str, rows: np.ndarray, labels: Sequence[str], head: str | None) -> None:
    """As `set_chunks`, from the fields of `Unmade`."""
    group = ChunkGroup(doc, name=key, attrs={HEAD: head})
    group.unmade = Unmade(rows, labels, doc.to_array(_IDX))
    doc.spans.data[key] = group


def get_chunks(doc: Doc, key: str) -> list[tuple[int, int, str]]:
    """The (start, end, label) of each chunk. Raises KeyError if the Doc lacks the group."""
    unmade = getattr(doc.spans[key], "unmade", None)
    if unmade and unmade.fits(doc):
        return unmade.chunks()
    return [(span.start, span.end, span.label_) for span in get_spans(doc, key)]


def get_spans(doc: Doc, key: str, *, with_heads: bool = False) -> list[Span]:
    """As `get_chunks`, as Spans; `with_heads`, as Spans whose root is their head word."""
    group = doc.spans[key]
    _realign(group)
    get = _chunk_at if with_heads else SpanGroup.__getitem__
    return [get(group, i) for i in range(SpanGroup.__len__(group))]


def head_word(doc: Doc, key: str, start: int, end: int, label: str) -> Token:
    """The head of a chunk of `doc.spans[key]`: by the parse if there is one, else by its tags."""
    return head_of(Span(doc, start, end, label), doc.spans[key].attrs.get(HEAD))


def _after_realigning(name: str, *, quick: bool = True) -> Any:
    plain = getattr(SpanGroup, name)

    def method(group: SpanGroup, *args: Any, **kwargs: Any) -> Any:
        _realign(group, quick=quick)
        return plain(group, *args, **kwargs)

    return method


class ChunkGroup(SpanGroup):
    """A span group that makes its Spans when first used, and follows them through retokenizing.

    Every way into spaCy's own list of spans passes one of these methods.
    """

    __slots__ = ("token_starts", "unmade")
    unmade: Unmade | None
    token_starts: np.ndarray  # once made: as they were when the spans were last right

    append = _after_realigning("append")
    extend = _after_realigning("extend")
    to_bytes = _after_realigning("to_bytes", quick=False)
    from_bytes = _after_realigning("from_bytes")
    __iadd__ = _after_realigning("__iadd__")
    __setitem__ = _after_realigning("__setitem__")
    __delitem__ = _after_realigning("__delitem__")

    def __len__(self) -> int:
        _realign(self, quick=True)
        return len(self.unmade.rows) if self.unmade else super().__len__()

    def __iter__(self) -> Iterator[Span]:
        _realign(self)
        return map(self._item, range(len(self)))

    def _item(self, i: int) -> Chunk:
        _realign(self, quick=True)
        return _chunk_at(self, i)

    def __getitem__(self, i: Any) -> Any:
        chunk = self._item(i)
        doc, starts = chunk.doc, self.token_starts
        if any(at < len(doc) and doc[at].idx != starts[at] for at in (chunk.start, chunk.end)):
            _realign(self)
            return _chunk_at(self, i)
        return chunk


def _chunk_at(group: SpanGroup, i: int) -> Chunk:
    span = SpanGroup.__getitem__(group, i)
    chunk = Chunk(span.doc, span.start, span.end, span.label, kb_id=span.kb_id, span_id=span.id)
    chunk.head_side = group.attrs.get(HEAD)
    return chunk


def _fill(group: ChunkGroup, doc: Doc) -> None:
    with _FILLING:  # two threads may read one Doc
        if group.unmade:
            SpanGroup.extend(group, group.unmade.spans(doc))
            mark_aligned(group, doc)
            group.unmade = None


def mark_aligned(group: SpanGroup, doc: Doc) -> None:
    """Record that the group's spans suit the Doc's present tokens."""
    token_starts = doc.to_array(_IDX)
    group.attrs[LAYOUT] = crc32(token_starts.data)
    if isinstance(group, ChunkGroup):
        group.token_starts = token_starts


def _realign(group: SpanGroup, *, quick: bool = False) -> None:
    """Move the spans back onto their words, if the Doc has been retokenized.

    quick: trust a Doc that is as long as it was, so that work on one span takes constant time.
    """
    try:
        doc = group.doc
    except RuntimeError:  # the Doc is gone, and a plain group still gives its length
        return
    if isinstance(group, ChunkGroup):
        if group.unmade:
            _fill(group, doc)
            return
        if quick and len(group.token_starts) == len(doc):
            return
    if group.attrs.get(LAYOUT) == crc32(doc.to_array(_IDX).data):
        return
    chunks = anchors(group)
    spans = widened_chunks(doc, chunks)
    if len(spans) == len(chunks):
        for i, span in enumerate(spans):
            SpanGroup.__setitem__(group, i, span)  # type: ignore[index]
    else:  # spaCy's `del group[i]` removes the wrong span
        mended = SpanGroup(doc, name=group.name, attrs=group.attrs, spans=spans)
        SpanGroup.from_bytes(group, mended.to_bytes())
    mark_aligned(group, doc)
