"""Chunks on a Doc: a span group that knows its head words and outlives merged tokens."""

from collections.abc import Iterable, Iterator, Sequence
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span, SpanGroup, Token

from ..grammar.heads import head_index
from ..grammar.languages import head_side
from ..models.tagsets import builtin_tag_map
from .realign import Anchored, anchors, widened_chunks

# In a group's attrs: the Doc's length when its spans were last right, and `head`, if given.
N_TOKENS, HEAD = "n_tokens", "head"
_PLACES = [int(IDX), int(LENGTH)]
_FILLING = Lock()


class Unmade(NamedTuple):
    """Chunks that are not Spans yet: making those would cost as much as finding the chunks.

    rows: each chunk's start and end token, and its index into `labels`.
    places: each token's first character and length, in case tokens are merged meanwhile.
    """

    rows: np.ndarray
    labels: Sequence[str]
    places: np.ndarray

    def chunks(self) -> list[tuple[int, int, str]]:
        starts, ends, indices, *_ = self.rows.T.tolist()
        return list(zip(starts, ends, map(self.labels.__getitem__, indices)))

    def spans(self, doc: Doc) -> list[Span]:
        if len(doc) == len(self.places):
            return [Span(doc, *chunk) for chunk in self.chunks()]
        places, add = self.places.tolist(), doc.vocab.strings.add
        moved = [
            Anchored(places[start][0], sum(places[end - 1]), add(label), 0, 0)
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
    group = ChunkGroup(doc, name=key, attrs={N_TOKENS: len(doc), HEAD: head}, spans=spans)
    group.unmade = None
    doc.spans.data[key] = group


def set_rows(doc: Doc, key: str, rows: np.ndarray, labels: Sequence[str], head: str | None) -> None:
    """As `set_chunks`, from the fields of `Unmade`."""
    group = ChunkGroup(doc, name=key, attrs={N_TOKENS: len(doc), HEAD: head})
    group.unmade = Unmade(rows, labels, doc.to_array(_PLACES))  # type: ignore[arg-type]
    doc.spans.data[key] = group


def get_chunks(doc: Doc, key: str) -> list[tuple[int, int, str]]:
    """The (start, end, label) of each chunk. Raises KeyError if the Doc lacks the group."""
    unmade = getattr(doc.spans[key], "unmade", None)
    if unmade and len(unmade.places) == len(doc):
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


def head_of(span: Span, head: str | None) -> Token:
    """As `head_word`, for any span."""
    doc, tokens = span.doc, list(span)
    if not tokens or any(token.dep for token in tokens):
        if isinstance(doc.user_span_hooks.get("root"), RootHook):  # parsed since it was set
            del doc.user_span_hooks["root"]
        return Span(doc, span.start, span.end).root
    pos = [token.pos_ for token in tokens]
    if not any(pos):
        pos_by_tag = builtin_tag_map({token.tag_ for token in tokens if not token.is_space})
        pos = ["SPACE" if token.is_space else pos_by_tag.get(token.tag_, "") for token in tokens]
    return tokens[head_index(pos, span.label_, head or head_side(doc.lang_), doc.lang_)]


class RootHook:
    """For `doc.user_span_hooks["root"]`. Without it, an unparsed span's root is its first word."""

    def __init__(self, head: str | None) -> None:
        self.head = head

    def __call__(self, span: Span) -> Token:
        return head_of(span, self.head)


class Chunk(Span):
    """A span whose root is its head word, without a hook, which spaCy warns of when saving."""

    head_side: str | None = None

    @property
    def root(self) -> Token:
        return head_of(self, self.head_side)


def _after_realigning(name: str) -> Any:
    plain = getattr(SpanGroup, name)

    def method(group: SpanGroup, *args: Any, **kwargs: Any) -> Any:
        _realign(group)
        return plain(group, *args, **kwargs)

    return method


class ChunkGroup(SpanGroup):
    """A span group that makes its Spans when first used, and follows them through retokenizing.

    Every way into spaCy's own list of spans passes one of these methods.
    """

    __slots__ = ("unmade",)
    unmade: Unmade | None

    append = _after_realigning("append")
    extend = _after_realigning("extend")
    to_bytes = _after_realigning("to_bytes")
    from_bytes = _after_realigning("from_bytes")
    __iadd__ = _after_realigning("__iadd__")
    __setitem__ = _after_realigning("__setitem__")
    __delitem__ = _after_realigning("__delitem__")

    def __len__(self) -> int:
        _realign(self)
        return len(self.unmade.rows) if self.unmade else super().__len__()

    def __iter__(self) -> Iterator[Span]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, i: Any) -> Any:
        _realign(self)
        return _chunk_at(self, i)


def _chunk_at(group: SpanGroup, i: int) -> Chunk:
    span = SpanGroup.__getitem__(group, i)
    chunk = Chunk(span.doc, span.start, span.end, span.label, kb_id=span.kb_id, span_id=span.id)
    chunk.head_side = group.attrs.get(HEAD)
    return chunk


def _fill(group: ChunkGroup, doc: Doc) -> None:
    with _FILLING:  # two threads may read one Doc
        if group.unmade:
            SpanGroup.extend(group, group.unmade.spans(doc))
            group.attrs[N_TOKENS] = len(doc)
            group.unmade = None


def _realign(group: SpanGroup) -> None:
    """Move the spans back onto their words, unless the Doc is known to be as long as it was."""
    try:
        doc = group.doc
    except RuntimeError:  # the Doc is gone, and a plain group still gives its length
        return
    if isinstance(group, ChunkGroup) and group.unmade:
        _fill(group, doc)
    if group.attrs.get(N_TOKENS) == len(doc):
        return
    chunks = anchors(group)
    spans = widened_chunks(doc, chunks)
    if len(spans) == len(chunks):
        for i, span in enumerate(spans):
            SpanGroup.__setitem__(group, i, span)  # type: ignore[index]
    else:  # spaCy's `del group[i]` removes the wrong span
        mended = SpanGroup(doc, name=group.name, attrs=group.attrs, spans=spans)
        SpanGroup.from_bytes(group, mended.to_bytes())
    group.attrs[N_TOKENS] = len(doc)
