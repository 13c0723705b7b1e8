"""From raw texts to a table, with any of spaCy's tokenizers."""

from collections.abc import Sequence
from typing import Any

from ..text.reshaping import join_tables
from ..text.table import Table
from .reading import DocReader, in_batches


class TableTokenizer:
    """Makes a table with a document for each text. Our own tokenizers make no Docs for it."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer, self._reader = tokenizer, DocReader()

    def __call__(self, texts: Sequence[str]) -> Table:
        if getattr(self._tokenizer, "makes_tables", False):
            return self._tokenizer.split(texts)
        batches = in_batches(map(self._tokenizer, texts))
        return join_tables(self._reader.read(docs, ["space"]) for docs in batches)
