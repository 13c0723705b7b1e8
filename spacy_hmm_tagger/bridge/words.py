"""The words of multiword tokens on a Doc, and `token._.words`.

Each such token has an entry in `doc.user_data`: its text, and its values of WORD_COLUMNS. The key
has the form of an extension's, which spaCy moves along in `Doc.from_docs` and `Span.as_doc`. An
entry lapses when no token has that offset and that text.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc, Span, Token

from ..text.multiword import WORD_COLUMNS, WORDS, sparse_column
from ..text.strings import Column

_PREFIX = "._.", "spacy_hmm_tagger.words"


class Word(NamedTuple):
    """A syntactic word. What is not annotated is "", and so is `morph` without features."""

    text: str
    lemma: str
    pos: str
    tag: str
    morph: str


def _key(token: Token) -> Any:
    return *_PREFIX, token.idx, None


def is_words_key(key: Any) -> bool:
    """Whether this key of `doc.user_data` holds the words of a token."""
    return type(key) is tuple and key[:2] == _PREFIX


def get_words(token: Token) -> list[Word]:
    """The words of a token, of which an ordinary token has one."""
    own = token.lemma_, token.pos_, token.tag_, str(token.morph)
    entry = token.doc.user_data.get(_key(token))
    if not entry or entry[0] != token.text:
        return [Word(token.text, *own)]
    first, *texts = entry[1].split("\t")
    later = (values.split("\t") if values else [""] * len(texts) for values in entry[2:])
    words = map(Word, texts, *later)
    return [Word(first, *own), *(x._replace(morph="") if x.morph == "_" else x for x in words)]


def copy_words(span: Span, doc: Doc) -> None:
    """Give a Doc of a span's tokens their words."""
    for token, copy in zip(span, doc):
        if entry := span.doc.user_data.get(_key(token)):
            doc.user_data[_key(copy)] = entry


def read_words(docs: Sequence[Any], doc_offsets: np.ndarray) -> dict[str, Column]:
    """WORD_COLUMNS, or nothing if the Docs have no multiword token."""
    rows, entries = [], []
    for doc, shift in zip(docs, doc_offsets.tolist()):
        if doc.user_data and (keys := list(filter(is_words_key, doc.user_data))):
            places = dict(zip(doc.to_array(IDX).tolist(), range(len(doc))))
            for key in keys:
                i, entry = places.get(key[2]), doc.user_data[key]
                if i is not None and doc[i].text == entry[0]:
                    rows.append(shift + i)
                    entries.append(entry[1:])
    columns = zip(WORD_COLUMNS, zip(*entries))
    return {name: sparse_column(doc_offsets[-1], rows, values) for name, values in columns}


def write_words(docs: Sequence[Doc], doc_offsets: np.ndarray, columns: dict[str, Column]) -> None:
    """Replace the Docs' entries with those of WORD_COLUMNS."""
    for doc in docs:
        for key in list(filter(is_words_key, doc.user_data)):
            del doc.user_data[key]
    (rows,) = columns[WORDS].ids.nonzero()
    owners = doc_offsets.searchsorted(rows, "right") - 1
    values = (columns[n].values(rows) if n in columns else [""] * len(rows) for n in WORD_COLUMNS)
    for owner, i, *entry in zip(owners.tolist(), (rows - doc_offsets[owners]).tolist(), *values):
        token = docs[owner][i]
        docs[owner].user_data[_key(token)] = (token.text, *entry)


if not Token.has_extension("words"):
    Token.set_extension("words", getter=get_words)
