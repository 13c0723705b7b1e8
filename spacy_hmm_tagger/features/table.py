"""Dense numbers for spaCy's 64-bit string ids."""

from typing import Any, Protocol

import numpy as np

from ..text.keys import KeyIndex

DEFAULT_MAX_SIZE = 150_000


class Strings(Protocol):
    """Spells a string id, as `vocab.strings` does."""

    def __getitem__(self, string_id: int, /) -> Any: ...


class StringTable:
    """Numbers the strings of a column (words, tags, lemmas) from 0, in order of appearance.

    Ids do not depend on the Vocab and the table holds Python strings, so one table serves any
    Doc and outlives `nlp.memory_zone`. Once past `max_size` it starts again with a new list of
    `strings`, which empties the `PerWord` caches that follow it. It is pickled empty.
    """

    def __init__(self, max_size: float = DEFAULT_MAX_SIZE) -> None:
        self.max_size = max_size
        self._clear()

    def _clear(self) -> None:
        self.strings: list[str] = []
        self._index = KeyIndex()

    def index(self, columns: np.ndarray, column: int, spellings: Strings) -> np.ndarray:
        """The int32 index into `strings` of each id in one column of a 2-D uint64 array."""
        if len(self.strings) > self.max_size:
            self._clear()
        ids = self._index.add_column(columns, column)
        if self._index.size > len(self.strings):
            new_keys = self._index.keys[len(self.strings) :].tolist()
            try:
                self.strings += [spellings[key] for key in new_keys]
            except KeyError:  # no Vocab may ever spell it
                self._clear()
                raise
        return ids

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.max_size,)
