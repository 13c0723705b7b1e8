"""From a table to Docs."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..text.cache import put
from ..text.multiword import WORD_COLUMNS, WORDS
from ..text.strings import Column, Strings
from ..text.table import Annotation, Table
from .attributes import ATTRIBUTES, HEAD, SPACY_NO
from .spans import write_spans
from .words import is_words_key, write_words

_FIXED_VALUES = {
    "sent_start": np.array([0, 1, SPACY_NO], np.uint64),
    "ent_iob": np.arange(4, dtype=np.uint64),
}


def _add_morph(vocab: Any, features: str) -> int:
    """A Vocab keeps an analysis for good, but spaCy 3.8.2 lets a memory zone drop its strings."""
    morphology, add = vocab.morphology, vocab.strings.add
    key = morphology.add(features)
    add(morphology.normalize_features(features))
    for field, values in morphology.feats_to_dict(features).items():
        for string in field, *(f"{field}={value}" for value in values.split(",")):
            add(string)
    return key


class _VocabIds:
    """Adds the strings of a column to a Vocab, each only once, and gives their ids."""

    def __init__(self, name: str, strings: Strings, vocab: Vocab) -> None:
        self.strings = strings
        self.vocab: Any = vocab
        self._add = partial(_add_morph, vocab) if name == "morph" else vocab.strings.add
        # 1 stands for a string that is not known to be in the Vocab. Only the symbol IS_ALPHA
        # has that id, and adding it again does no harm.
        self._ids = np.array([0] if strings[:1] == [""] else [], np.uint64)
        self._n_strings = len(self._ids)

    def __call__(self, numbers: np.ndarray) -> np.ndarray:
        if (n_new := len(self.strings) - self._n_strings) > 0:
            self._ids = put(self._ids, self._n_strings, np.ones(n_new, np.uint64))
            self._n_strings += n_new
        ids = self._ids.take(numbers)
        is_new = ids == 1
        if np.count_nonzero(is_new):
            new = list(set(numbers[is_new].tolist()))
            self._ids[new] = [self._add(self.strings[i]) for i in new]
            ids = self._ids.take(numbers)
            if self.vocab.in_memory_zone:  # they go when it ends
                self._ids[new] = 1
        return ids


class DocWriter:
    """Writes annotation to batches of Docs. It is pickled empty."""

    def __init__(self) -> None:
        self._vocab_ids: dict[str, _VocabIds] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return DocWriter, ()

    def ids(self, name: str, column: Column, vocab: Vocab) -> np.ndarray:
        """The value that spaCy has for each row, uint64. The Vocab gets any strings it lacks."""
        if name in _FIXED_VALUES:
            return _FIXED_VALUES[name].take(column.ids)
        known = self._vocab_ids.get(name)
        if not known or known.strings is not column.strings or known.vocab is not vocab:
            known = self._vocab_ids[name] = _VocabIds(name, column.strings, vocab)
        return known(column.ids)

    def write(self, docs: Sequence[Doc], doc_offsets: np.ndarray, annotation: Annotation) -> None:
        """Put on Docs of one Vocab what a component gave for their table."""
        if WORDS in (columns := annotation.columns):
            write_words(docs, doc_offsets, columns)
            columns = {name: own for name, own in columns.items() if name not in WORD_COLUMNS}
        if columns:
            vocab = docs[0].vocab
            values = {ATTRIBUTES[name]: self.ids(name, c, vocab) for name, c in columns.items()}
            _write_attributes(docs, doc_offsets, values)
        for key, spans in annotation.spans.items():
            write_spans(docs, key, doc_offsets, spans)
        for doc, cats in zip(docs, annotation.cats or ()):
            doc.cats = doc.cats | cats  # a new dict, since Docs may share one


def _write_attributes(
    docs: Sequence[Any], doc_offsets: np.ndarray, values: dict[int, np.ndarray]
) -> None:
    # `from_array` reads uint64, an attribute after another, whatever it is given.
    attrs, array = list(values), np.array(list(values.values()), np.uint64).T
    for doc, (start, stop) in zip(docs, pairwise(doc_offsets.tolist())):
        doc.from_array(attrs, array[start:stop])


def to_docs(table: Table, vocab: Vocab) -> list[Doc]:
    """A Doc for each document of a table, with all that it holds."""
    writer, doc_offsets = DocWriter(), table.doc_offsets
    orths = writer.ids("text", table.text, vocab).tolist()
    spaces = (table.column("space").ids != 0).tolist()
    docs = [Doc(vocab, orths[a:b], spaces[a:b]) for a, b in pairwise(doc_offsets.tolist())]
    if not docs:
        return docs
    for doc, notes in zip(docs, table.notes):
        doc.user_data.update({key: x for key, x in notes.items() if not is_words_key(key)})
    columns = {name: c for name, c in table.columns.items() if name != "space" and c.ids.any()}
    if table.heads is not None and "dep" in columns:
        # Before the sentence starts, for spaCy makes a sentence of each root.
        deps = writer.ids("dep", columns.pop("dep"), vocab)
        _write_attributes(
            docs, doc_offsets, {HEAD: table.heads.view(np.uint64), ATTRIBUTES["dep"]: deps}
        )
    writer.write(docs, doc_offsets, Annotation(columns, table.spans, list(table.cats)))
    return docs
