"""Tokenizes raw text in linear time."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from spacy.attrs import NORM
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

# spaCy's tokenizer strips marks one at a time, and searches the rest of the run after each.
MAX_MARKS = 300

_MARK = re.compile(r"[^\w\s]|_")
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{MAX_MARKS + 1},}}")
# Leaps from space to space, and so passes ordinary text far faster than a search would.
_SPACED = re.compile(rf"(?s)(?:.{{0,{MAX_MARKS}}} )*")


def tokenize(nlp: Language, text: str) -> Doc:
    """`nlp.make_doc`, but a token also ends after every MAX_MARKS marks with no space between."""
    if isinstance(nlp.tokenizer, Tokenizer) and (cuts := list(_cuts(text))):
        parts = [nlp.tokenizer(text[start:stop]) for start, stop in pairwise([0, *cuts, len(text)])]
        return Doc.from_docs(parts, ensure_whitespace=False, attrs=[NORM])
    # A row is one Doc however long it is; the limit is there for the parser's sake.
    return nlp.make_doc(text) if len(text) <= nlp.max_length else nlp.tokenizer(text)


def _cuts(text: str) -> Iterator[int]:
    spaced = _SPACED.match(text)
    assert spaced
    for run in _LONG_RUN.finditer(text, spaced.end()):
        for mark in islice(_MARK.finditer(text, *run.span()), MAX_MARKS, None, MAX_MARKS):
            yield mark.start()
