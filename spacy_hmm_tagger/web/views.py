"""What the page draws, as plain data. Offsets count code points."""

from functools import lru_cache
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..corpora import doc_to_dict
from ..errors import InputError
from ..grammar.syntax import GrammarError
from ..pipeline.regex_chunker import RegexChunker
from ..pipeline.tagger import Tagger
from ..tasks import all_layers
from ..text.glosses import glosses, label_glosses
from ..text.tagsets import UPOS

# More than a browser can redraw at each key.
MAX_CHARACTERS = 50_000
MAX_CHUNKS = 50_000
MAX_STAGES = 50

_MAX_ALTERNATIVES = 5
_LEAST_PROBABILITY = 0.0005
_LACKING = {"tag": "tags", "pos": "universal parts of speech", "lemma": "lemmas"}
# The page draws these under each word, and lists any other column when the word is chosen.
_DRAWN_COLUMNS = ("tag", "pos", "lemma")


def describe(name: str, nlp: Language) -> dict[str, Any]:
    """What the page knows of a pipeline before any text; docs/serve.md lists the keys."""
    grammars = [pipe.grammar_text for _, pipe in nlp.pipeline if isinstance(pipe, RegexChunker)]
    return {
        "name": name,
        "lang": nlp.lang,
        "components": list(nlp.pipe_names),
        "grammar": grammars[-1] if grammars else None,
        "glosses": _glosses(nlp),
        "columns": [
            layer.key
            for layer in all_layers()
            if layer.kind == "words" and layer.key not in _DRAWN_COLUMNS
        ],
    }


def _glosses(nlp: Language) -> dict[str, str]:
    found = glosses(UPOS)
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, Tagger):
            found |= label_glosses(pipe.learnt.labels)
        elif "token.tag" in nlp.get_pipe_meta(name).assigns:
            found |= glosses(getattr(pipe, "labels", ()))
    return found


def view(nlp: Language, text: str, grammar: str | None, at: int | None) -> dict[str, Any]:
    """The object of `doc_to_dict`, and what else the page shows.

    grammar: its chunks replace the pipeline's; if it cannot be used, `grammar_error` says why.
    at: the offset of a word, whose `alternatives` are wanted.
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The page shows at most {MAX_CHARACTERS:,} characters, and this text has "
            f"{len(text):,}. Shorten it, or annotate it with `spacy-hmm-tagger tag`."
        )
    doc = nlp(text)
    found = doc_to_dict(doc)
    if text and not found["spans"] and doc.has_annotation("DEP") and _finds_noun_chunks(nlp):
        found["spans"] = {"chunks": [_chunk(span) for span in doc.noun_chunks]}
    if grammar is not None:
        try:
            found["spans"] = {"chunks": _chunks(doc, grammar)}
        except GrammarError as error:
            fields = ("reason", "line", "column", "source")
            found["grammar_error"] = {field: getattr(error, field) for field in fields}
        except InputError as error:
            found["grammar_error"] = {"reason": str(error)}
    found["alternatives"] = [] if at is None else _alternatives(nlp, text, at)
    return found


def _finds_noun_chunks(nlp: Language) -> bool:
    return "noun_chunks" in nlp.Defaults.syntax_iterators


@lru_cache(maxsize=2)
def _chunker(grammar: str) -> RegexChunker:
    # With a line break, a single word is not taken for the name of a built-in grammar.
    # `explain` reads the Doc's Vocab; holding a pipeline's would keep it alive once it is renewed.
    chunker = RegexChunker(Vocab(), "grammar", f"{grammar}\n", noun_chunks=False)
    if len(chunker.grammar.stages) > MAX_STAGES:
        raise InputError(f"The page draws a grammar of at most {MAX_STAGES} stages.")
    return chunker


def _chunks(doc: Doc, grammar: str) -> list[dict[str, Any]]:
    chunker = _chunker(grammar)
    for need in chunker.grammar.needs:
        if doc.text.strip() and not doc.has_annotation(need):
            raise InputError(f"The grammar reads {_LACKING[need]}, which this model does not give.")
    chunks = chunker.explain(doc)
    if len(chunks) > MAX_CHUNKS:
        raise InputError(f"The page draws at most {MAX_CHUNKS:,} chunks. Shorten the text.")
    return [{**_chunk(span), "line": rule.line} for span, rule in chunks]


def _chunk(span: Span) -> dict[str, Any]:
    return {"start": span.start_char, "end": span.end_char, "label": span.label_}


def _alternatives(nlp: Language, text: str, at: int) -> list[dict[str, Any]]:
    """The likeliest tags of the word at an offset, if the pipeline has one of our taggers."""
    taggers = [i for i, (_, pipe) in enumerate(nlp.pipeline) if isinstance(pipe, Tagger)]
    if not taggers:
        return []
    tagger: Any = nlp.pipeline[taggers[-1]][1]
    # The Doc as the tagger meets it: later components may merge words, and its own tags would pin.
    doc = nlp(text, disable=nlp.pipe_names[taggers[-1] :])
    word = doc.char_span(at, at + 1, alignment_mode="expand") if 0 <= at < len(text) else None
    if not word:
        return []
    context = word[0].sent if doc.has_annotation("SENT_START") else doc[:]
    probabilities = tagger.probabilities(context)[word.start - context.start]
    ranked = sorted(zip(tagger.labels, probabilities.tolist()), key=lambda pair: -pair[1])
    return [
        {"tag": tag, "probability": probability}
        for tag, probability in ranked[:_MAX_ALTERNATIVES]
        if probability >= _LEAST_PROBABILITY
    ]
