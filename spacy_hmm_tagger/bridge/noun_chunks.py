"""Makes `doc.noun_chunks` read a span group, so that it works without a parser."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.errors import Errors
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from .chunks import HEAD, get_chunks
from .heads import set_roots

NOUN_PHRASE = "NP"
Hook = Callable[[Any], Iterable[tuple[int, int, int]]]


class NounChunks:
    """Yields the `NP` chunks that contain no other. Pickled with every Doc, so kept small."""

    def __init__(self, key: str, previous: Hook | None) -> None:
        self.key = key
        self.previous = previous

    def __call__(self, doclike: Doc | Span) -> Iterable[tuple[int, int, int]]:
        doc = doclike.doc
        if self.key not in doc.spans:
            if self.previous is None:
                raise NotImplementedError(Errors.E894.format(lang=doc.lang_))
            return self.previous(doclike)
        group, chunks = doc.spans[self.key], get_chunks(doc, self.key)
        # A chunk of another label may be an entity as well, whose root must stay.
        rooted = [c for c in chunks if c[2] == NOUN_PHRASE or not _is_entity(doc, *c)]
        set_roots(doc, rooted, group.attrs.get(HEAD))
        start, end = (doclike.start, doclike.end) if isinstance(doclike, Span) else (0, len(doc))
        phrases = _innermost(chunks, doc.vocab.strings.add(NOUN_PHRASE))
        return [chunk for chunk in phrases if start <= chunk[0] and chunk[1] <= end]


def _is_entity(doc: Doc, start: int, end: int, label: str) -> bool:
    return start < end and doc[start].ent_type_ == label


def _innermost(chunks: list[tuple[int, int, str]], label: int) -> Iterator[tuple[int, int, int]]:
    # In this order, a span contains another only if it contains the next.
    bounds = sorted({(start, -end) for start, end, name in chunks if name == NOUN_PHRASE})
    for i, (start, minus_end) in enumerate(bounds, 1):
        if i == len(bounds) or bounds[i][1] < minus_end:
            yield start, -minus_end, label


def hook_for(key: str, current: Hook | None) -> Hook:
    """A hook that reads `key`, and falls back on `current` for a Doc without that group."""
    if isinstance(current, NounChunks) and current.key == key:
        return current
    return NounChunks(key, _without(key, current))


def _without(key: str, hook: Hook | None) -> Hook | None:
    """The chain of hooks less the one for `key`, so that it never grows past one for each key."""
    if not isinstance(hook, NounChunks):
        return hook
    rest = _without(key, hook.previous)
    return rest if hook.key == key else NounChunks(hook.key, rest)


def install_noun_chunks(target: Language | Vocab, spans_key: str = "chunks") -> None:
    """Make `doc.noun_chunks` read `doc.spans[spans_key]`, in Docs made from now on.

    A chunker does this for its own pipeline. Call it to read chunked Docs with another Vocab.
    """
    vocab: Any = target.vocab if isinstance(target, Language) else target
    vocab.get_noun_chunks = hook_for(spans_key, vocab.get_noun_chunks)
