"""What some Docs say about their text, as arrays, so that the Docs need not be kept."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import inf

import numpy as np
from spacy.attrs import ENT_IOB, IDX, LEMMA, LENGTH, POS, TAG
from spacy.tokens import Doc, Span

from ..bridge.chunks import get_chunks
from ..features.table import StringTable
from ..grids import Excerpt
from ..pipeline.batch import Batch, Batcher, in_batches, join_sentences
from ..text.sentences import Sentences
from ..text.spans import CHUNKS_KEY, RELATIONS_KEY, Phrase

WORD_ATTRS = {"tag": TAG, "pos": POS, "lemma": LEMMA}
CHUNKS, ENTS = f"spans_{CHUNKS_KEY}", "ents"

_DOC_STRIDE = 1 << 40
_CONTEXT_WORDS = 7


class Annotations:
    """The words of some Docs, end to end. Whitespace tokens are no words.

    starts, ends: each word's characters, counted so that no two Docs share a number.
    doc_of, sentence_of: the index of each word's Doc and sentence.
    columns: by name in WORD_ATTRS, the distinct strings and each word's index into them.
    spans: by score key, such as "ents", each span's first word, the word after it, and its label.
    covered: by the same keys, whether each word's Doc has that annotation there.
    """

    def __init__(self, docs: Iterable[Doc] = ()) -> None:
        self.spans: dict[str, list[Phrase]] = defaultdict(list)
        self._docs_with: dict[str, list[int]] = defaultdict(list)
        self._tables = {name: StringTable(inf) for name in WORD_ATTRS}
        self._batcher = Batcher([*WORD_ATTRS.values(), IDX, LENGTH, ENT_IOB], max_words=inf)
        self._sentences: list[Sentences] = []
        self._parts = [np.empty((7, 0), np.int64)]
        self._n_docs = self._n_words = 0
        self.add(docs)
        self.join()

    def add(self, docs: Iterable[Doc], *, noun_chunks: bool = False) -> None:
        """Read more Docs. The arrays hold them after `join`.

        noun_chunks: whether a parser's noun chunks stand in for a missing group of chunks.
        """
        for batch in map(self._batcher, in_batches(docs)):
            self._sentences.append(batch.sentences)
            self._parts.append(self._read(batch, noun_chunks))

    def join(self) -> None:
        """Make the arrays, of all the Docs that were added."""
        self.sentences = join_sentences(self._sentences)
        self._sentences = [self.sentences] if self._sentences else []
        self._parts = [np.concatenate(self._parts, axis=1)]
        self.doc_of, self.starts, self.ends, iob, *ids = self._parts[0]
        self.columns = {name: (t.strings, i) for (name, t), i in zip(self._tables.items(), ids)}
        lengths = np.diff(self.sentences.offsets)
        self.sentence_of = np.repeat(np.arange(len(lengths)), lengths)
        self.covered = {key: np.isin(self.doc_of, docs) for key, docs in self._docs_with.items()}
        if ENTS in self.covered:
            self.covered[ENTS] = iob != 0

    def _read(self, batch: Batch, noun_chunks: bool) -> np.ndarray:
        doc_of = np.searchsorted(batch.doc_offsets, batch.positions, "right") - 1 + self._n_docs
        starts = doc_of * _DOC_STRIDE + batch.column(IDX).astype(np.int64)
        ends = starts + batch.column(LENGTH).astype(np.int64)
        ids = [batch.index(WORD_ATTRS[name], table) for name, table in self._tables.items()]
        for doc, offset in zip(batch.docs, batch.doc_offsets):
            for key, spans in self._groups(doc, noun_chunks):
                self._docs_with[key].append(self._n_docs)
                tokens = np.array([span[:2] for span in spans], np.int64) + offset
                words = (np.searchsorted(batch.positions, tokens) + self._n_words).tolist()
                self.spans[key] += [(a, b, s[2]) for (a, b), s in zip(words, spans) if a < b]
            self._n_docs += 1
        self._n_words += len(starts)
        return np.stack([doc_of, starts, ends, batch.column(ENT_IOB).astype(np.int64), *ids])

    def _groups(self, doc: Doc, noun_chunks: bool) -> Iterator[tuple[str, list[Phrase]]]:
        for key in doc.spans:
            if key != RELATIONS_KEY:  # its spans mean something only in pairs
                yield f"spans_{key}", get_chunks(doc, key)
        if noun_chunks and CHUNKS_KEY not in doc.spans and len(doc):
            with suppress(ValueError, NotImplementedError):  # no parse, or no rules for it
                yield CHUNKS, _phrases(doc.noun_chunks)
        if len(doc) and doc.has_annotation(ENT_IOB):
            yield ENTS, _phrases(doc.ents)

    def __len__(self) -> int:
        return len(self.starts)

    def has(self, name: str) -> bool:
        """Whether any word has this one of WORD_ATTRS."""
        strings, ids = self.columns[name]
        return any(strings[i] for i in np.flatnonzero(np.bincount(ids)))

    def text(self, start: int, end: int) -> str:
        """Some words of one Doc, with a space wherever the Doc has whitespace between them."""
        words = [self.sentences.words[i] for i in self.sentences.ids[start:end].tolist()]
        gaps = (self.starts[start + 1 : end] > self.ends[start:end][:-1]).tolist()
        return "".join(" " * gap + word for gap, word in zip([False, *gaps], words))

    def excerpt(self, start: int, end: int) -> Excerpt:
        """Some words, with those around them in their sentence."""
        offsets = self.sentences.offsets
        first, last = offsets[self.sentence_of[start]], offsets[self.sentence_of[end - 1] + 1]
        low, high = max(first, start - _CONTEXT_WORDS), min(last, end + _CONTEXT_WORDS)
        focus = self.text(start, end)
        before = "… " * int(low > first) + self.text(low, end).removesuffix(focus)
        after = self.text(start, high).removeprefix(focus) + " …" * int(high < last)
        return Excerpt(before, focus, after)


def annotates_words(doc: Doc) -> bool:
    """Whether the Doc has gold for its words, which are then the corpus's and not a tokenizer's."""
    if any(key != RELATIONS_KEY for key in doc.spans):
        return True
    return bool(doc.to_array([*WORD_ATTRS.values(), ENT_IOB]).any())


def _phrases(spans: Iterable[Span]) -> list[Phrase]:
    return [(span.start, span.end, span.label_) for span in spans]
