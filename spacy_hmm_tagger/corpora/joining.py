"""Text as columns of UTF-8 cells, which writers join into rows with no loop in Python."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .. import kernels
from ..text.cache import RaggedPerWord
from ..text.table import Table

Spelling = Callable[[str], str]
"""How a format writes a value. Its results are cached under it, so it must be a constant."""


class Rendered(NamedTuple):
    """Some documents in an output format. Only spreadsheets have a header, written once."""

    header: bytes
    body: bytes


def encode(text: str) -> bytes:
    """UTF-8, also for a file's name that holds bytes which are no text."""
    return text.encode(errors="backslashreplace")


class Cells(NamedTuple):
    """A column of text, in which cell i is the string ids[i], and lies in the row rows[i].

    String s is data[offsets[s]:offsets[s + 1]]. Without `rows`, cell i lies in row i.
    """

    offsets: np.ndarray
    data: np.ndarray
    ids: np.ndarray
    rows: np.ndarray | None = None

    @classmethod
    def of(cls, strings: Iterable[str], ids: np.ndarray | None = None) -> "Cells":
        """A cell for each string, or for each of some indices into them."""
        cells = _in_order(*_packed(strings))
        return cells if ids is None else cells.take(ids)

    def take(self, which: np.ndarray) -> "Cells":
        """The cells that an array of indices picks."""
        return Cells(self.offsets, self.data, self.ids.take(which))

    def at(self, rows: np.ndarray) -> "Cells":
        """These cells in other rows, one for each."""
        return self._replace(rows=rows)

    def where(self, is_kept: np.ndarray) -> "Cells":
        """Some cells, in the rows that they have."""
        rows = is_kept.nonzero()[0]
        return self.take(rows).at(rows)

    def lengths(self) -> np.ndarray:
        """The number of bytes in each cell."""
        return self.offsets.take(self.ids + 1) - self.offsets.take(self.ids)

    def merged(self, bounds: np.ndarray) -> "Cells":
        """Of what `join` gave, a cell for each run of rows bounds[i]:bounds[i + 1]."""
        return _in_order(self.offsets.take(bounds), self.data)

    def strings(self) -> list[str]:
        """The text of each cell that `join` or `merged` gave."""
        data = self.data.tobytes()
        return [data[start:end].decode() for start, end in pairwise(self.offsets.tolist())]


def _packed(strings: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    encoded = list(map(encode, strings))
    offsets = np.fromiter([0, *map(len, encoded)], np.int64).cumsum()
    return offsets, np.frombuffer(bytearray().join(encoded), np.uint8)


@lru_cache(256)
def _constant(text: str) -> tuple[np.ndarray, np.ndarray]:
    return _packed([text])


def _in_order(offsets: np.ndarray, data: np.ndarray) -> Cells:
    return Cells(offsets, data, np.arange(len(offsets) - 1, dtype=np.int32))


def only(text: str, is_chosen: np.ndarray) -> Cells:
    """One string, in the rows that a mask picks."""
    rows = is_chosen.nonzero()[0]
    return Cells(*_constant(text), np.zeros(len(rows), np.int32), rows)


def numerals(values: np.ndarray) -> Cells:
    """Whole numbers from 0, int64."""
    data, offsets = kernels.joining.decimals(values)
    return _in_order(offsets, data)


def join(columns: Sequence[Cells | str], n_rows: int) -> Cells:
    """A cell for each row, of all that the columns have for it. A string goes in every row."""
    every_row, zeros = np.arange(n_rows), np.zeros(n_rows, np.int32)
    parts = [Cells(*_constant(x), zeros) if isinstance(x, str) else x for x in columns]
    rows = [every_row if part.rows is None else part.rows for part in parts]
    offsets = np.zeros(n_rows + 1, np.int64)
    for part, own in zip(parts, rows):
        assert len(part.ids) == len(own)  # Numba checks no bounds
        kernels.joining.add_lengths(offsets[1:], part.offsets, part.ids, own)
    np.cumsum(offsets, out=offsets)
    text, ends = np.empty(offsets[-1], np.uint8), offsets.copy()
    for part, own in zip(parts, rows):
        kernels.joining.append(text, ends, part.data, part.offsets, part.ids, own)
    return _in_order(offsets, text)


_spelt = threading.local()  # as bounded as the lists of strings are


def spell(table: Table, name: str, spelling: Spelling, rows: np.ndarray | None = None) -> Cells:
    """The "text" or another column of a table's words, or of the tokens in `rows`."""
    caches, key = vars(_spelt).setdefault("caches", {}), (name, spelling)
    if key not in caches:
        caches[key] = RaggedPerWord(lambda new: _packed(map(spelling, new)))
    strings, ids = table.text if name == "text" else table.column(name)
    offsets, data = caches[key](strings)
    return Cells(offsets, data, ids.take(table.word_rows if rows is None else rows))


def marking(n_rows: int, chosen: Any) -> np.ndarray:
    """The mask that is true at some indices."""
    mask = np.zeros(n_rows, bool)
    mask[chosen] = True
    return mask


def doc_bounds(table: Table) -> np.ndarray:
    """Document d has the words bounds[d]:bounds[d + 1]."""
    return table.word_rows.searchsorted(table.doc_offsets)


def per_word(table: Table, of_docs: np.ndarray) -> np.ndarray:
    """A value for each word, from one for each document."""
    return of_docs.repeat(np.diff(doc_bounds(table)))
