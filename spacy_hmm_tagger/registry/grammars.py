"""The components that run a grammar."""

from collections.abc import Callable

from spacy.language import Language

from ..tasks import CHUNKS
from .escapes import keep_settings, read_patterns
from .rows import add_factory


def make_regex_chunker(
    nlp: Language,
    name: str,
    grammar: str | None,
    attr: str | None,
    loop: int,
    spans_key: str,
    noun_chunks: bool,
    head: str | None,
    scorer: Callable | None,
) -> Callable:
    from ..pipeline.regex_chunker import RegexChunker, taggers_of

    grammar = read_patterns(grammar)
    chunker = RegexChunker(
        nlp.vocab,
        name,
        grammar,
        attr=attr,
        loop=loop,
        spans_key=spans_key,
        noun_chunks=noun_chunks,
        head=head,
        scorer=scorer,
        taggers=taggers_of(nlp) if grammar else (),
    )
    keep_settings(nlp, name, grammar=grammar)
    return chunker


def make_relation_finder(
    nlp: Language, name: str, patterns: list[dict], spans_key: str
) -> Callable:
    from ..pipeline.relations import RelationFinder

    patterns = read_patterns(patterns)
    finder = RelationFinder(nlp.vocab, name, patterns, spans_key)
    keep_settings(nlp, name, patterns=patterns)
    return finder


def make_chunk_merger(
    nlp: Language, name: str, spans_key: str, labels: list[str] | None
) -> Callable:
    from ..pipeline.merge_chunks import ChunkMerger

    return ChunkMerger(nlp.vocab, name, spans_key, labels)


add_factory(
    "regex_chunker",
    make_regex_chunker,
    settings={
        "grammar": None,
        "attr": None,
        "loop": 1,
        "spans_key": "chunks",
        "noun_chunks": True,
        "head": None,
    },
    task=CHUNKS,
    requires=["token.pos"],
)
add_factory(
    "regex_relations",
    make_relation_finder,
    settings={"patterns": [], "spans_key": "chunks"},
    assigns=["doc._.relations", "doc.spans"],
)
add_factory(
    "merge_chunks",
    make_chunk_merger,
    settings={"spans_key": "chunks", "labels": None},
    assigns=["doc.spans"],
    requires=["doc.spans"],
    retokenizes=True,
)
