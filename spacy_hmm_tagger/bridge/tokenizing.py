"""From raw texts to a table, with any of spaCy's tokenizers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..text.reshaping import join_tables
from ..text.strings import Column
from ..text.table import SPACES, Table
from .reading import DocReader, in_batches


class TableTokenizer:
    """Makes a table with a document for each text. A tokenizer with `split` makes no Docs."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer, self._reader = tokenizer, DocReader()

    def __call__(self, texts: Sequence[str]) -> Table:
        if hasattr(self._tokenizer, "split"):
            strings, ids, spaces, doc_offsets = self._tokenizer.split(texts)
            columns = {"space": Column(SPACES, spaces.astype(np.int32))}
            return Table(Column(strings, ids), doc_offsets, columns)
        batches = in_batches(map(self._tokenizer, texts))
        return join_tables(self._reader.read(docs, ["space"]) for docs in batches)
