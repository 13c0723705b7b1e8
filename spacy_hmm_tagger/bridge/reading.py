"""From Docs to a table, without touching a Token."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate
from math import inf
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from spacy.strings import StringStore
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..text.keys import KeyIndex
from ..text.multiword import WORD_COLUMNS, WORDS
from ..text.reshaping import join_tables
from ..text.sentences import NO, SENT_STARTS, YES, Layout
from ..text.strings import MAX_STRINGS, Column, Strings
from ..text.table import FIXED_STRINGS, Table
from .attributes import ATTRIBUTES, HEAD, ORTH
from .spans import read_spans
from .words import read_words

# Enough to hide the cost of a call, and few enough for the Docs to stay in the CPU's cache.
BATCH_TOKENS = 32_768
_SENT_START = ATTRIBUTES["sent_start"]


def in_batches(docs: Iterable[Doc], max_docs: float = inf) -> Iterator[list[Doc]]:
    """Group Docs into lists that share a Vocab and hold about BATCH_TOKENS tokens."""
    batch: list[Doc] = []
    n_tokens = 0
    for doc in docs:
        if batch and doc.vocab is not batch[0].vocab:
            yield batch
            batch, n_tokens = [], 0
        batch.append(doc)
        n_tokens += len(doc)
        if n_tokens >= BATCH_TOKENS or len(batch) >= max_docs:
            yield batch
            batch, n_tokens = [], 0
    if batch:
        yield batch


class _IdNumbers:
    """Numbers spaCy's 64-bit string ids.

    Those do not depend on the Vocab, and `strings` holds Python strings, so this serves any Doc
    and outlives `nlp.memory_zone`.
    """

    def __init__(self, is_annotation: bool) -> None:
        self.strings = Strings([""] if is_annotation else [])
        self._index = KeyIndex.of(np.zeros(len(self.strings), np.uint64))

    def is_spent(self, max_strings: float) -> bool:
        """Whether it is full, or an error has left it with ids that it cannot spell."""
        return not self._index.size == len(self.strings) <= max_strings

    def column(self, array: np.ndarray, i: int, spellings: StringStore) -> Column:
        ids = self._index.add_column(array, i)
        if self._index.size > len(self.strings):
            self.strings += [
                spellings[key] for key in self._index.keys[len(self.strings) :].tolist()
            ]
        return Column(self.strings, ids)


class DocReader:
    """Reads batches of Docs, and keeps the numbers of their strings from one to the next."""

    def __init__(self, max_strings: float = MAX_STRINGS) -> None:
        self._max_strings = max_strings
        self._numbers: dict[str, _IdNumbers] = {}
        self._lock = Lock()
        # Each component reads the same batch in turn, and mostly finds the same tokens there.
        self._tokens_seen: Any = None
        self._starts_seen: Any = None
        self._text: Column
        self._layout: tuple[Layout, Column]

    def read(
        self, docs: Sequence[Doc], columns: Sequence[str] = (), span_keys: Collection[str] = ()
    ) -> Table:
        """One or more Docs of one Vocab: their tokens, sentence starts, categories and notes.

        columns: the others to read. With "dep" come the heads, and with WORDS its other columns.
        span_keys: the span groups to read, of those that any Doc has.
        """
        if has_words := WORDS in columns:
            columns = [name for name in columns if name not in WORD_COLUMNS]
        attrs: list[Any] = [ORTH, _SENT_START, *map(ATTRIBUTES.__getitem__, columns)]
        attrs += [HEAD] * ("dep" in columns)
        if len(docs) == 1:
            array, bounds = docs[0].to_array(attrs), [0, len(docs[0])]
        else:
            array = np.concatenate([doc.to_array(attrs) for doc in docs])
            bounds = [0, *accumulate(map(len, docs))]
        for doc, start in zip(docs, bounds):
            if "sents" in doc.user_hooks:
                array[start : start + len(doc), 1] = NO
                array[[start + sent.start for sent in doc.sents if len(sent)], 1] = YES
        doc_offsets, spellings = np.array(bounds, np.int64), docs[0].vocab.strings
        with self._lock:
            text, layout, starts = self._lay_out(array, doc_offsets, spellings)
            found = {"sent_start": starts}
            for i, name in enumerate(columns, 2):
                found[name] = self._column(name, array, i, spellings)
        if has_words:
            found |= read_words(docs, doc_offsets)
        groups = ((key, read_spans(docs, key, doc_offsets)) for key in span_keys)
        return Table(
            text,
            doc_offsets,
            found,
            heads=array[:, -1].astype(np.int64) if "dep" in columns else None,
            spans={key: spans for key, spans in groups if spans is not None},
            cats=[doc.cats for doc in docs],
            notes=[doc.user_data for doc in docs],
            layout=layout,
        )

    def _lay_out(
        self, array: np.ndarray, doc_offsets: np.ndarray, spellings: StringStore
    ) -> tuple[Column, Layout, Column]:
        tokens, starts = array[:, 0].tobytes(), (array[:, 1].tobytes(), doc_offsets.tobytes())
        if tokens != self._tokens_seen:
            self._text = self._column("text", array, 0, spellings)
            self._tokens_seen, self._starts_seen = tokens, None
        if starts != self._starts_seen:
            column = Column(SENT_STARTS, np.minimum(array[:, 1], NO).astype(np.int32))
            self._layout = Layout(self._text, doc_offsets, column.ids), column
            self._starts_seen = starts
        return self._text, *self._layout

    def _column(self, name: str, array: np.ndarray, i: int, spellings: StringStore) -> Column:
        if name in FIXED_STRINGS:
            return Column(FIXED_STRINGS[name], array[:, i].astype(np.int32))
        if name not in self._numbers or self._numbers[name].is_spent(self._max_strings):
            self._numbers[name] = _IdNumbers(is_annotation=name != "text")
        return self._numbers[name].column(array, i, spellings)


class _SharedReader(DocReader):
    def __init__(self, vocab: Vocab) -> None:
        super().__init__()
        self._vocab = vocab  # so that no other Vocab can come to have its `id`

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_reader, (self._vocab,)


_shared: WeakValueDictionary[int, _SharedReader] = WeakValueDictionary()


def shared_reader(vocab: Vocab) -> DocReader:
    """The reader of all our components that have this Vocab, so that a word is numbered once."""
    return _shared.setdefault(id(vocab), _SharedReader(vocab))


def read_corpus(
    docs: Iterable[Doc],
    columns: Sequence[str] = (),
    span_keys: Collection[str] = (),
    note_keys: Collection[str] = (),
) -> Table:
    """As `DocReader.read`, for any number of Docs, which are read once and need not be kept."""
    reader, tables = DocReader(inf), []
    for batch in in_batches(docs):
        table = reader.read(batch, columns, span_keys)
        table.notes = [{key: own[key] for key in note_keys if key in own} for own in table.notes]
        tables.append(table)
    return join_tables(tables)


def from_docs(docs: Sequence[Doc], reader: DocReader | None = None) -> Table:
    """All that a table can hold of one or more Docs of one Vocab."""
    keys = dict.fromkeys(key for doc in docs for key in doc.spans)
    columns = [name for name in ATTRIBUTES if name != "sent_start"]
    return (reader or shared_reader(docs[0].vocab)).read(docs, [*columns, WORDS], keys)
