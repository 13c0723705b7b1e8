"""Chunks on a Doc: a span group that knows its head words and outlives merged tokens."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup, Token

from ..grammar.heads import head_index
from ..grammar.languages import head_side
from ..models.tagsets import builtin_tag_map
from .realign import anchors, widened_chunks

# In a group's attrs: the Doc's length when its spans were last right, and `head`, if given.
N_TOKENS, HEAD = "n_tokens", "head"
# Each chunk's start, end and label index, and the labels.
Rows = tuple[Sequence[Sequence[int]], Sequence[str]]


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


def set_spans(
    doc: Doc, key: str, spans: list[Span], head: str | None, rows: Rows | None = None
) -> None:
    """As `set_chunks`, from ready Spans. `rows` are the same chunks, for a quick `get_chunks`."""
    group = ChunkGroup(doc, name=key, attrs={N_TOKENS: len(doc), HEAD: head}, spans=spans)
    group.rows = rows
    doc.spans.data[key] = group


def get_chunks(doc: Doc, key: str) -> list[tuple[int, int, str]]:
    """The (start, end, label) of each chunk. Raises KeyError if the Doc lacks the group."""
    group = doc.spans[key]
    _realign(group)
    if rows := getattr(group, "rows", None):
        found, labels = rows
        return [(row[0], row[1], labels[row[2]]) for row in found]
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


def _forgetting_rows(name: str) -> Callable[..., Any]:
    change = getattr(SpanGroup, name)

    def method(group: "ChunkGroup", *args: Any, **kwargs: Any) -> Any:
        group.rows = None
        return change(group, *args, **kwargs)

    return method


class ChunkGroup(SpanGroup):
    """A span group that follows its words when a later component merges or splits tokens."""

    __slots__ = ("rows",)
    rows: Rows | None

    append = _forgetting_rows("append")
    extend = _forgetting_rows("extend")
    from_bytes = _forgetting_rows("from_bytes")
    __iadd__ = _forgetting_rows("__iadd__")
    __setitem__ = _forgetting_rows("__setitem__")
    __delitem__ = _forgetting_rows("__delitem__")

    def __len__(self) -> int:
        _realign(self)
        return super().__len__()

    def __iter__(self) -> Iterator[Span]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, i: Any) -> Any:
        _realign(self)
        return _chunk_at(self, i)

    def to_bytes(self) -> bytes:
        _realign(self)
        return super().to_bytes()


def _chunk_at(group: SpanGroup, i: int) -> Chunk:
    span = SpanGroup.__getitem__(group, i)
    chunk = Chunk(span.doc, span.start, span.end, span.label, kb_id=span.kb_id, span_id=span.id)
    chunk.head_side = group.attrs.get(HEAD)
    return chunk


def _realign(group: SpanGroup) -> None:
    """Move the spans back onto their words, unless the Doc is known to be as long as it was."""
    try:
        doc = group.doc
    except RuntimeError:  # the Doc is gone, and a plain group still gives its length
        return
    if group.attrs.get(N_TOKENS) == len(doc):
        return
    chunks = anchors(group)
    spans = widened_chunks(doc, chunks)
    if len(spans) == len(chunks):
        for i, span in enumerate(spans):
            group[i] = span  # type: ignore[index]
    else:  # spaCy's `del group[i]` removes the wrong span
        group.from_bytes(SpanGroup(doc, name=group.name, attrs=group.attrs, spans=spans).to_bytes())
    group.attrs[N_TOKENS] = len(doc)
