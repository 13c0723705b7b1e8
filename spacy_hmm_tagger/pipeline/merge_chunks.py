"""The component that turns each chunk into one token."""

from collections.abc import Collection
from typing import Any

from spacy.attrs import MORPH, POS, TAG
from spacy.tokens import Doc, Span, SpanGroup

# `doc.retokenize()` compares each merge with all before it, which takes minutes on a long Doc.
from spacy.tokens._retokenize import _merge  # type: ignore[attr-defined]
from spacy.vocab import Vocab

from ..errors import InputError
from .base import Component
from .chunks import HEAD, N_TOKENS, ChunkGroup, get_spans, head_of, set_spans
from .realign import Anchored, anchors, covering_span


class ChunkMerger(Component):
    """Merges each outermost chunk among `labels`, by default all, and mends every span group."""

    def __init__(
        self, vocab: Vocab, name: str, spans_key: str, labels: Collection[str] | None
    ) -> None:
        super().__init__(vocab, name)
        if isinstance(labels, str):
            raise InputError(f"`labels` must be a list, such as [{labels!r}].")
        self._key = spans_key
        self._merged_labels = labels

    def annotate(self, docs: list[Doc]) -> None:
        for doc in docs:
            if self._key not in doc.spans:
                raise InputError(
                    f"'{self.name}' merges doc.spans[{self._key!r}], which this Doc lacks. "
                    f"Put a chunker ahead of it: nlp.add_pipe(..., before='{self.name}')."
                )
            if chunks := [chunk for chunk in self._outermost(doc) if len(chunk) > 1]:
                self._merge(doc, chunks)

    def _outermost(self, doc: Doc) -> list[Span]:
        chunks: list[Span] = []
        for span in sorted(get_spans(doc, self._key), key=lambda span: (span.start, -span.end)):
            is_wanted = self._merged_labels is None or span.label_ in self._merged_labels
            if is_wanted and (not chunks or span.start >= chunks[-1].end):
                chunks.append(span)
        return chunks

    def _merge(self, doc: Doc, chunks: list[Span]) -> None:
        side = doc.spans[self._key].attrs.get(HEAD)
        heads: list[Any] = [head_of(chunk, side) for chunk in chunks]
        attrs = [{TAG: head.tag, POS: head.pos, MORPH: head.morph.key} for head in heads]
        # Asking a ChunkGroup for its length also has it make its Spans.
        groups = {key: (g, anchors(g) if len(g) else []) for key, g in doc.spans.items()}
        _merge(doc, list(zip(chunks, attrs)))
        for key, (old, old_spans) in groups.items():
            spans = [span for anchor in old_spans if (span := _surviving(doc, anchor)) is not None]
            if isinstance(old, ChunkGroup):
                set_spans(doc, key, spans, None)
            else:
                doc.spans[key] = SpanGroup(doc, name=old.name, spans=spans)
            moved = {N_TOKENS: len(doc)} if N_TOKENS in old.attrs else {}
            doc.spans[key].attrs = old.attrs | moved


def _surviving(doc: Doc, anchor: Anchored) -> Span | None:
    """The span after the merge. One that is now a part of a token goes, unless it has an id."""
    span = covering_span(doc, anchor)
    if span is None or len(span) > 1 or anchor.id:
        return span
    return span if (span.start_char, span.end_char) == anchor[:2] else None
