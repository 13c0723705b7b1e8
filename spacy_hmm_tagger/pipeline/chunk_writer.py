"""What the chunkers share: writing a batch's chunks to its Docs, and scoring them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.scorer import Scorer
from spacy.training import Example
from spacy.vocab import Vocab

from ..errors import InputError, check_choice, check_flag
from .batch import Batch
from .chunks import BY_CHUNKER, get_spans, set_rows
from .noun_chunks import NOUN_PHRASE, hook_for, install_noun_chunks


class ChunkWriter:
    """Writes `doc.spans[spans_key]` and, if the labels include `NP`, feeds `doc.noun_chunks`.

    head: whether the "first" or "last" of several nouns heads a chunk; None leaves it to the
        Doc's language.
    """

    def __init__(
        self, vocab: Vocab, spans_key: str, noun_chunks: bool, head: str | None = None
    ) -> None:
        if not isinstance(spans_key, str) or not spans_key:
            raise InputError(f"`spans_key` must be a name such as 'chunks', not {spans_key!r}.")
        check_flag("noun_chunks", noun_chunks)
        check_choice("head", head, (None, "first", "last"))
        self.spans_key = spans_key
        self.head = head
        self._vocab = vocab
        self._wants_noun_chunks = noun_chunks
        self.set_labels(())

    def set_labels(self, labels: Sequence[str]) -> None:
        """Name the label indices that `write` will get. Call it as soon as they are known."""
        self._labels = list(labels)
        self._feeds_noun_chunks = self._wants_noun_chunks and NOUN_PHRASE in labels
        if self._feeds_noun_chunks:
            install_noun_chunks(self._vocab, self.spans_key)

    def write(self, batch: Batch, chunks: np.ndarray) -> None:
        """Replace the group of each Doc.

        chunks: integer (n_chunks, 3 or more), each a start and an end, in words of the batch, and a
            label index; ordered by start.
        """
        docs: Sequence[Any] = batch.docs
        key = self.spans_key
        for doc, rows in zip(docs, _arrays_by_doc(batch, chunks)):
            set_rows(doc, key, rows, self._labels, self.head).attrs[BY_CHUNKER] = True
            if self._feeds_noun_chunks:
                doc.noun_chunks_iterator = hook_for(key, doc.noun_chunks_iterator)


def chunks_by_doc(batch: Batch, chunks: np.ndarray) -> list[list[list[int]]]:
    """For each Doc, its rows of `chunks`, with the first two columns as its own token offsets."""
    return [rows.tolist() for rows in _arrays_by_doc(batch, chunks)]


def _arrays_by_doc(batch: Batch, chunks: np.ndarray) -> list[np.ndarray]:
    chunks = chunks.copy()  # the Docs keep it, so it must not be a view of a large buffer
    if len(batch.positions) < len(batch.columns):
        chunks[:, 0] = batch.positions[chunks[:, 0]]
        chunks[:, 1] = batch.positions[chunks[:, 1] - 1] + 1
    if len(batch.docs) == 1:
        return [chunks]
    doc_offsets = np.array(batch.doc_offsets)
    bounds = np.searchsorted(chunks[:, 0], doc_offsets)
    chunks[:, :2] -= np.repeat(doc_offsets[:-1], np.diff(bounds))[:, None]
    return [chunks[first:last] for first, last in pairwise(bounds.tolist())]


def score_chunks(
    examples: Iterable[Example], *, spans_key: str = "chunks", **_: Any
) -> dict[str, Any]:
    """Score labelled chunks on the examples whose gold Doc has the group."""
    return Scorer.score_spans(
        examples,
        f"spans_{spans_key}",
        getter=lambda doc, _: get_spans(doc, spans_key) if spans_key in doc.spans else [],
        has_annotation=lambda doc: spans_key in doc.spans,
        allow_overlap=True,
    )
