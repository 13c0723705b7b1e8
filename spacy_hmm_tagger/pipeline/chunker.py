"""What the chunkers share: where their chunks go."""

from collections.abc import Sequence

import numpy as np
from spacy.vocab import Vocab

from ..bridge.noun_chunks import NOUN_PHRASE, install_noun_chunks
from ..errors import InputError, check_choice, check_flag
from ..text.strings import Column, Strings
from ..text.table import Annotation, Table


class ChunkOutput:
    """Gives the span group `spans_key`, which feeds `doc.noun_chunks` if its labels include `NP`.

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
        """Name the label indices that chunks will have. Call it as soon as they are known."""
        self._labels = Strings(labels)
        self._feeds_noun_chunks = self._wants_noun_chunks and NOUN_PHRASE in labels
        if self._feeds_noun_chunks:
            install_noun_chunks(self._vocab, self.spans_key)

    def __call__(self, table: Table, chunks: np.ndarray) -> Annotation:
        """chunks: a row for each, with its start and end, in words, and its label index."""
        labels = Column(self._labels, chunks[:, 2].astype(np.int32))
        spans = table.spans_of_words(chunks[:, 0], chunks[:, 1], labels)
        spans.head, spans.is_chunks = self.head, True
        spans.are_noun_chunks = self._feeds_noun_chunks
        return Annotation(spans={self.spans_key: spans})
