"""Docs to arrays and back, without touching a Token."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from spacy.attrs import ORTH, SENT_START
from spacy.tokens import Doc

from .. import kernels
from ..bridge.reading import in_batches as in_batches
from ..features.table import DEFAULT_MAX_SIZE, StringTable
from ..text.cache import PerWord
from ..text.sentences import Sentences, token_kinds
from ..text.strings import Column


def read_columns(docs: Sequence[Doc], attrs: list[Any]) -> tuple[np.ndarray, list[int]]:
    """The attributes of all tokens, uint64 (n_tokens, n_attrs), and the Docs' bounds in it."""
    if len(docs) == 1:
        columns = docs[0].to_array(attrs)
        doc_offsets = [0, len(columns)]
    else:
        columns = np.concatenate([doc.to_array(attrs) for doc in docs])
        doc_offsets = [0, *accumulate(map(len, docs))]
    return columns if columns.ndim == 2 else columns.reshape(-1, 1), doc_offsets


def write_columns(
    docs: Sequence[Doc], doc_offsets: list[int], attrs: list[Any], columns: Any
) -> None:
    """The reverse of `read_columns`. The Docs' Vocab must hold the strings."""
    # from_array checks neither, and would read past the buffer.
    assert columns.dtype == np.uint64 and columns.shape[1] == len(attrs)
    if len(docs) == 1:
        docs[0].from_array(attrs, columns)
        return
    for doc, (start, stop) in zip(docs, pairwise(doc_offsets)):
        doc.from_array(attrs, columns[start:stop])


@dataclass(slots=True)
class Batch:
    """Docs of one Vocab, end to end. A *word* is a token that is not whitespace.

    columns: uint64 (n_tokens, n_attrs), the `attrs` of every token.
    doc_offsets: the Docs' bounds, in tokens.
    positions: int64 (n_words,), the token index of each word of `sentences`.
    """

    docs: Sequence[Doc]
    attrs: list[int]
    columns: np.ndarray
    doc_offsets: list[int]
    sentences: Sentences
    positions: np.ndarray

    def column(self, attr: int) -> np.ndarray:
        """One attribute of each word, uint64 (n_words,)."""
        return self.columns[self.positions, self.attrs.index(attr)]

    def index(self, attr: int, table: StringTable) -> np.ndarray:
        """One attribute of each word, as int32 indices into `table.strings`."""
        ids = table.index(self.columns, self.attrs.index(attr), self.docs[0].vocab.strings)
        return ids if len(ids) == len(self.positions) else ids[self.positions]


class Batcher:
    """Turns Docs into a `Batch`. This is the one definition of words and sentences.

    attrs: the attributes to read, besides the text and the sentence starts.
    at_blank_lines: break at a blank line even inside one of the Doc's own sentences, and before
        the bullet of a list item.
    max_words: the bound on the word types that are remembered between batches.
    """

    def __init__(
        self,
        attrs: Sequence[int] = (),
        *,
        at_blank_lines: bool = False,
        max_words: float = DEFAULT_MAX_SIZE,
    ) -> None:
        self._attrs = [ORTH, SENT_START, *attrs]
        self._at_blank_lines = at_blank_lines
        self._table = StringTable(max_words)
        self._kinds = PerWord(token_kinds)

    def __call__(self, docs: Sequence[Doc]) -> Batch:
        """Read one or more Docs that share a Vocab."""
        columns, doc_offsets = read_columns(docs, self._attrs)
        for i, doc in enumerate(docs):
            if "sents" in doc.user_hooks:
                start = doc_offsets[i]
                columns[start : start + len(doc), 1] = 2**64 - 1  # spaCy's "no", -1
                columns[[start + sent.start for sent in doc.sents if len(sent)], 1] = 1
        ids = self._table.index(columns, 0, docs[0].vocab.strings)
        words = self._table.strings
        positions, offsets = np.empty(len(ids), np.int64), np.empty(len(ids) + 1, np.int64)
        n_words, n_sentences = kernels.tokens.split_sentences(
            columns,
            np.array(doc_offsets, np.int64),
            self._kinds(words),
            self._at_blank_lines,
            ids,
            positions,
            offsets,
        )
        sentences = Sentences(words, ids[:n_words], offsets[: n_sentences + 1])
        return Batch(docs, self._attrs, columns, doc_offsets, sentences, positions[:n_words])


def join_sentences(parts: Sequence[Sentences]) -> Sentences:
    """Put end to end the sentences that one unbounded `Batcher` gave, as training needs them."""
    if not parts:
        return Sentences.of([])
    lengths = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
    annotations = {
        name: Column(strings, np.concatenate([part.annotations[name][1] for part in parts]))
        for name, (strings, _) in parts[0].annotations.items()
    }
    ids = np.concatenate([part.ids for part in parts])
    return Sentences(parts[0].words, ids, np.cumsum(lengths), annotations)
