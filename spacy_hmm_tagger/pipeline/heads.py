"""The head word of a span, which spaCy can find only in a parse.

`head` says whether the "first" or "last" of several nouns is it; None leaves that to the language.
"""

from spacy.parts_of_speech import NAMES
from spacy.tokens import Doc, Span, Token

from ..grammar.heads import head_index
from ..grammar.languages import head_side
from ..models.tagsets import builtin_tag_map


def head_of(span: Span, head: str | None) -> Token:
    """The head word: by the parse if there is one, else by the tags."""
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


def head_places(doc: Doc, chunks: list[tuple[int, int, str]], head: str | None) -> list[int]:
    """The index of `head_of` each (start, end, label), where possible without making a Token."""
    if doc.has_annotation("DEP") or not doc.has_annotation("POS", require_complete=True):
        return [head_of(Span(doc, *chunk), head).i for chunk in chunks]
    pos, language = [NAMES[i] for i in doc.to_array("POS").tolist()], doc.lang_
    side = head or head_side(language)
    return [
        start + head_index(pos[start:end], label, side, language) for start, end, label in chunks
    ]
