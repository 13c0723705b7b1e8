"""The head word of a span, which spaCy can find only in a parse.

`head` says whether the "first" or "last" of several nouns is it; None leaves that to the language.
"""

from typing import Any

from spacy.attrs import IDX, LENGTH
from spacy.parts_of_speech import NAMES
from spacy.tokens import Doc, Span, Token

from ..grammar.heads import head_index, pos_by_tags
from ..grammar.languages import head_side


def head_of(span: Span, head: str | None) -> Token:
    """The head word: by the parse if there is one, else by the tags."""
    doc, tokens = span.doc, list(span)
    if not tokens or any(token.dep for token in tokens):
        return Span(doc, span.start, span.end).root
    pos = [token.pos_ for token in tokens]
    if not any(pos):
        pos = pos_by_tags([token.text for token in tokens], [token.tag_ for token in tokens])
    return tokens[head_index(pos, span.label_, head or head_side(doc.lang_), doc.lang_)]


class RootHook:
    """For `doc.user_span_hooks["root"]`, the only way to reach the Spans of `doc.noun_chunks`.

    chunks: `head` by each chunk's first character, last one and label. Other spans keep spaCy's
        root.
    """

    def __init__(self, chunks: dict[tuple[int, int, str], str | None]) -> None:
        self.chunks = chunks

    def __call__(self, span: Span) -> Token:
        key = span.start_char, span.end_char, span.label_
        if span.label and key in self.chunks:
            return head_of(span, self.chunks[key])
        if len(span) and next(span[0].ancestors, None) is None:  # as always without a parse
            return span[0]
        hooks = span.doc.user_span_hooks
        hooks.pop("root", None)
        try:
            return span.root
        finally:
            hooks["root"] = self


def set_roots(doc: Doc, chunks: list[tuple[int, int, str]], head: str | None) -> None:
    """Make their head words the roots of the Spans with these tokens and labels."""
    hook = doc.user_span_hooks.get("root", RootHook({}))
    if chunks and isinstance(hook, RootHook) and not doc.has_annotation("DEP"):
        columns: Any = doc.to_array([IDX, LENGTH])
        starts, ends = columns[:, 0].tolist(), columns.sum(axis=1).tolist()
        new = {(starts[a], ends[b - 1], label): head for a, b, label in chunks if a < b}
        doc.user_span_hooks["root"] = RootHook(hook.chunks | new)


class Chunk(Span):
    """A span whose root is its head word, without a hook, which spaCy warns of when saving."""

    head_side: str | None = None

    @property
    def root(self) -> Token:
        return head_of(self, self.head_side)


def head_places(doc: Doc, chunks: list[tuple[int, int, str]], head: str | None) -> list[int]:
    """The index of `head_of` each (start, end, label), where possible without making a Token."""
    if doc.has_annotation("DEP") or not doc.has_annotation("POS", require_complete=True):
        return [head_of(Span(doc, *chunk), head).i for chunk in chunks]
    pos, language = [NAMES[i] for i in doc.to_array("POS").tolist()], doc.lang_
    side = head or head_side(language)
    return [
        start + head_index(pos[start:end], label, side, language) for start, end, label in chunks
    ]
