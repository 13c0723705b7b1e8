"""What the page draws, as plain data. Offsets count code points."""

from typing import Any

from spacy.glossary import GLOSSARY
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..corpora import doc_to_dict
from ..errors import InputError
from ..grammar.syntax import GrammarError
from ..pipeline.regex_chunker import RegexChunker, taggers_of
from ..pipeline.tagger import Tagger
from ..tasks import all_layers
from ..text.glosses import glosses, label_glosses
from ..text.spans import CHUNKS_KEY
from ..text.tagsets import UPOS
from .chosen import explain_word
from .chunking import chunk_keys, chunker_for

# More than a browser can take in at each key.
MAX_CHARACTERS = 50_000
MAX_CHUNKS = 50_000

# The page draws these under each word, and lists any other column when the word is chosen.
_DRAWN_COLUMNS = ("tag", "pos", "lemma", "words")


def describe(nlp: Language) -> dict[str, Any]:
    """What the page knows of a pipeline whatever the text; docs/serve.md lists the keys."""
    grammars = [pipe.grammar_text for _, pipe in nlp.pipeline if isinstance(pipe, RegexChunker)]
    finders = [p for name, p in nlp.pipeline if "doc.ents" in nlp.get_pipe_meta(name).assigns]
    entities = {label for finder in finders for label in getattr(finder, "labels", ())}
    return {
        "lang": nlp.lang,
        "components": list(nlp.pipe_names),
        "grammar": grammars[-1] if grammars else None,
        "glosses": _glosses(nlp),
        "entities": {x: GLOSSARY.get(x, "") for x in sorted(entities)} if finders else None,
        "columns": [
            layer.key
            for layer in all_layers()
            if layer.kind == "words" and layer.key not in _DRAWN_COLUMNS
        ],
    }


def _glosses(nlp: Language) -> dict[str, str]:
    found = glosses(UPOS)
    for pipe in taggers_of(nlp):
        is_ours = isinstance(pipe, Tagger)
        found |= label_glosses(pipe.learnt.labels) if is_ours else glosses(pipe.labels)
    return found


def view(
    nlp: Language, text: str, grammar: str | None, at: int | None, trellis: bool | None = False
) -> dict[str, Any]:
    """The object of `doc_to_dict`, and what else the page shows.

    grammar: its chunks replace the pipeline's; if it cannot be used, `grammar_error` says why.
        `grammar_slips` points at its tags that can never match.
    at, trellis: as for `explain_word`.
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The page shows at most {MAX_CHARACTERS:,} characters, and this text has "
            f"{len(text):,}. Shorten it, or annotate it with `spacy-hmm-tagger tag`."
        )
    doc = nlp(text)
    found = doc_to_dict(doc) | {"alternatives": [], "grammar_slips": []}
    own_keys = chunk_keys(doc)
    if text and not own_keys and doc.has_annotation("DEP") and _finds_noun_chunks(nlp):
        found["spans"][CHUNKS_KEY] = [_chunk(span) for span in doc.noun_chunks]
    if grammar is not None:
        try:
            chunker, slips = chunker_for(nlp, doc, grammar)
            others = {key: group for key, group in found["spans"].items() if key not in own_keys}
            found["spans"] = others | {CHUNKS_KEY: _chunks(doc, chunker)}
            found["grammar_slips"] = [_pointing(x.error()) | {"length": len(x.tag)} for x in slips]
        except GrammarError as error:
            found["grammar_error"] = _pointing(error)
        except InputError as error:
            found["grammar_error"] = {"reason": str(error)}
    return found if at is None else found | explain_word(nlp, text, at, bool(trellis))


def _finds_noun_chunks(nlp: Language) -> bool:
    return "noun_chunks" in nlp.Defaults.syntax_iterators


def _pointing(error: GrammarError) -> dict[str, Any]:
    return {field: getattr(error, field) for field in ("reason", "line", "column", "source")}


def _chunks(doc: Doc, chunker: RegexChunker) -> list[dict[str, Any]]:
    chunks = chunker.explain(doc)
    if len(chunks) > MAX_CHUNKS:
        raise InputError(f"The page draws at most {MAX_CHUNKS:,} chunks. Shorten the text.")
    return [{**_chunk(span), "line": rule.line} for span, rule in chunks]


def _chunk(span: Span) -> dict[str, Any]:
    return {"start": span.start_char, "end": span.end_char, "label": span.label_}
