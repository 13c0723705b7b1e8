"""Applies the grammar that a request brings."""

from functools import lru_cache

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..bridge.chunks import BY_CHUNKER
from ..errors import InputError
from ..grammar.languages import head_side
from ..grammar.tag_sets import Slip
from ..pipeline.regex_chunker import RegexChunker, taggers_of
from ..text.spans import CHUNKS_KEY

# Each stage may wrap every word once more.
MAX_STAGES = 50

_LACKING = {"tag": "tags", "pos": "universal parts of speech", "lemma": "lemmas"}


def chunker_for(nlp: Language, doc: Doc, grammar: str) -> tuple[RegexChunker, list[Slip]]:
    """A chunker for a Doc of this pipeline, and the grammar's tags that can never match."""
    tags = frozenset(tag for tagger in taggers_of(nlp) for tag in tagger.labels)
    tags = tags or frozenset(token.tag_ for token in doc)  # rules give tags, and list none
    chunker, slips = _chunker(grammar, tags, head_side(nlp.vocab.lang))
    for need in chunker.needs:
        if doc.text.strip() and not doc.has_annotation(need):
            raise InputError(f"The grammar reads {_LACKING[need]}, which this model does not give.")
    return chunker, slips


def chunk_keys(doc: Doc) -> list[str]:
    """The keys of the span groups that hold the pipeline's own chunks."""
    return [key for key, x in doc.spans.items() if key == CHUNKS_KEY or x.attrs.get(BY_CHUNKER)]


def rechunk(nlp: Language, doc: Doc, grammar: str) -> list[Slip]:
    """Put the grammar's chunks in the place of the pipeline's, and return its slips."""
    chunker, slips = chunker_for(nlp, doc, grammar)
    for key in chunk_keys(doc):
        del doc.spans[key]
    chunker(doc)
    return slips


@lru_cache(maxsize=4)
def _chunker(grammar: str, tags: frozenset[str], head: str) -> tuple[RegexChunker, list[Slip]]:
    # With a line break, a single word is not taken for the name of a built-in grammar.
    # It reads the Doc's Vocab; holding a pipeline's would keep it alive once it is renewed.
    chunker = RegexChunker(Vocab(), "grammar", f"{grammar}\n", noun_chunks=False, head=head)
    if len(chunker.grammar.stages) > MAX_STAGES:
        raise InputError(f"The server takes a grammar of at most {MAX_STAGES} stages.")
    return chunker, chunker.fit_to(tags)
