"""What some Docs say about their text, as arrays, so that the Docs need not be kept."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import inf

import numpy as np
from spacy.attrs import ENT_IOB, IDX, LEMMA, LENGTH, POS, TAG
from spacy.tokens import Doc, Span

from ..corpora.pieces import CHUNKS_KEY, Phrase
from ..features.table import StringTable
from ..pipeline.batch import Batch, Batcher, in_batches, join_sentences
from ..pipeline.chunks import get_chunks
from ..pipeline.relations import RELATIONS_KEY
from .tables import Excerpt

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
    cats: each Doc's categories.
    noun_chunks: whether a parser's noun chunks stand in for a missing group of chunks.
    """

    def __init__(self, docs: Iterable[Doc], *, noun_chunks: bool = False) -> None:
        self.cats: list[dict[str, float]] = []
        self.spans: dict[str, list[Phrase]] = defaultdict(list)
        self._noun_chunks = noun_chunks
        self._docs_with: dict[str, list[int]] = defaultdict(list)
        self._tables = {name: StringTable(inf) for name in WORD_ATTRS}
        self._n_words = 0
        batcher = Batcher([*WORD_ATTRS.values(), IDX, LENGTH, ENT_IOB], max_words=inf)
        sentences, parts = [], [np.empty((7, 0), np.int64)]
        for batch in map(batcher, in_batches(docs)):
            sentences.append(batch.sentences)
            parts.append(self._read(batch))
        self.sentences = join_sentences(sentences)
        self.doc_of, self.starts, self.ends, iob, *ids = np.concatenate(parts, axis=1)
        self.columns = {name: (t.strings, i) for (name, t), i in zip(self._tables.items(), ids)}
        lengths = np.diff(self.sentences.offsets)
        self.sentence_of = np.repeat(np.arange(len(lengths)), lengths)
        self.covered = {key: np.isin(self.doc_of, docs) for key, docs in self._docs_with.items()}
        if ENTS in self.covered:
            self.covered[ENTS] = iob != 0

    def _read(self, batch: Batch) -> np.ndarray:
        doc_of = np.searchsorted(batch.doc_offsets, batch.positions, "right") - 1 + len(self.cats)
        starts = doc_of * _DOC_STRIDE + batch.column(IDX).astype(np.int64)
        ends = starts + batch.column(LENGTH).astype(np.int64)
        ids = [batch.index(WORD_ATTRS[name], table) for name, table in self._tables.items()]
        for doc, offset in zip(batch.docs, batch.doc_offsets):
            for key, spans in self._groups(doc):
                self._docs_with[key].append(len(self.cats))
                tokens = np.array([span[:2] for span in spans], np.int64) + offset
                words = (np.searchsorted(batch.positions, tokens) + self._n_words).tolist()
                self.spans[key] += [(a, b, s[2]) for (a, b), s in zip(words, spans) if a < b]
            self.cats.append(doc.cats)
        self._n_words += len(starts)
        return np.stack([doc_of, starts, ends, batch.column(ENT_IOB).astype(np.int64), *ids])

    def _groups(self, doc: Doc) -> Iterator[tuple[str, list[Phrase]]]:
        for key in doc.spans:
            if key != RELATIONS_KEY:  # its spans mean something only in pairs
                yield f"spans_{key}", get_chunks(doc, key)
        if self._noun_chunks and CHUNKS_KEY not in doc.spans and len(doc):
            try:
                yield CHUNKS, _phrases(doc.noun_chunks)
            except (ValueError, NotImplementedError):  # no parse, or no rules for the language
                self._noun_chunks = False
        if len(doc) and doc.has_annotation(ENT_IOB):
            yield ENTS, _phrases(doc.ents)

    def __len__(self) -> int:
        return len(self.starts)

    def has(self, name: str) -> bool:
        """Whether any word has this one of WORD_ATTRS."""
        strings, ids = self.columns[name]
        return any(strings[i] for i in np.flatnonzero(np.bincount(ids)))

    @property
    def annotates_words(self) -> bool:
        """Whether the words are the corpus's own, rather than a tokenizer's."""
        return bool(self.covered) or any(map(self.has, WORD_ATTRS))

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


def _phrases(spans: Iterable[Span]) -> list[Phrase]:
    return [(span.start, span.end, span.label_) for span in spans]
