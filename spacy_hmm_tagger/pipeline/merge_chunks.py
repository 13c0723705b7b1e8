"""The component that turns each chunk into one token."""

from collections.abc import Collection

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..bridge.merging import merge_chunks
from ..errors import InputError
from .base import Component


class ChunkMerger(Component):
    """Merges each outermost chunk among `labels`, by default all, and mends every span group."""

    def __init__(
        self, vocab: Vocab, name: str, spans_key: str, labels: Collection[str] | None
    ) -> None:
        super().__init__(vocab, name)
        if isinstance(labels, str):
            raise InputError(f"`labels` must be a list, such as [{labels!r}].")
        self._key = spans_key
        self._merged_labels = labels

    def annotate_docs(self, docs: list[Doc]) -> None:
        for doc in docs:
            if self._key not in doc.spans:
                raise InputError(
                    f"'{self.name}' merges doc.spans[{self._key!r}], which this Doc lacks. "
                    f"Put a chunker ahead of it: nlp.add_pipe(..., before='{self.name}')."
                )
            merge_chunks(doc, self._key, self._merged_labels)
