"""Writes the format `chunks`: a spreadsheet with a row for each chunk."""

from collections import Counter
from itertools import chain, pairwise
from typing import Any

import numpy as np

from ...grammar.heads import chunk_heads
from ...text.multiword import split_words
from ...text.ragged import range_items
from ...text.table import Table
from ..joining import Rendered
from ..origin import FIELDS, origin_of
from ..phrase_lemmas import phrase_lemmas
from .rows import TEXT_NAMES, fold
from .spreadsheet import write_rows

_COLUMNS = ("file", "line", "start", "end", "label", "text", "head", "row", "lemma")


def write(table: Table, language: str) -> Rendered:
    """Words that nothing has chunked give no header, which tells them from words without chunks."""
    if (chunks := table.chunks) is None:
        return Rendered(b"", b"") if len(table.word_rows) else write_rows(_COLUMNS, [], ",")
    (char_starts, char_ends), text = table.char_bounds, table.spell()
    origins, shifts = list(map(origin_of, table.notes)), char_starts[table.doc_offsets].tolist()
    fields = _other_fields(table, [text[start:end] for start, end in pairwise(shifts)])
    names = list(dict.fromkeys(chain.from_iterable(fields)))
    carried = [[own.get(name) for name in names] for own in fields]
    rows = []
    for doc, start, end, label, head, lemma in zip(
        table.doc_of(chunks.starts).tolist(),
        char_starts[chunks.starts].tolist(),
        char_ends[chunks.ends - 1].tolist(),
        chunks.labels.values(),
        table.text.values(chunk_heads(table, chunks, language)),
        _lemmas(split_words(table)),
    ):
        origin = origins[doc]
        shift = origin.offset - shifts[doc]
        place = origin.file, origin.line, start + shift, end + shift
        rows.append((*place, label, text[start:end], head, origin.row, lemma, *carried[doc]))
    return write_rows([*_COLUMNS, *map(_carried_name, names)], rows, ",")


def _lemmas(words: Table) -> list[str]:
    """Each chunk's lemma, or "" if none of its words has one."""
    chunks = words.chunks
    assert chunks is not None
    owners, items = range_items(*words.word_bounds(chunks))
    rows = words.word_rows[items]
    has_lemma = np.bincount(owners, words.column("lemma").ids[rows], len(chunks)) > 0
    owners, rows = owners[has_lemma[owners]], rows[has_lemma[owners]]
    return phrase_lemmas(words, rows, owners.searchsorted(np.arange(len(chunks) + 1))).strings()


def _other_fields(table: Table, texts: list[str]) -> list[dict[str, Any]]:
    """Each document's fields, without the one that is its text."""
    rows = [notes.get(FIELDS, {}) for notes in table.notes]
    holders = [
        [name for name, value in row.items() if _is_text(value, text)]
        for row, text in zip(rows, texts)
    ]
    # Another field, such as a title, may equal the text in some rows.
    n_rows = Counter(chain.from_iterable(holders))
    ranks = {name: (n, fold(name) in TEXT_NAMES) for name, n in n_rows.items()}
    text_names = (max(names, key=ranks.__getitem__, default=None) for names in holders)
    return [{k: v for k, v in row.items() if k != name} for row, name in zip(rows, text_names)]


def _is_text(value: Any, text: str) -> bool:
    return isinstance(value, str | None) and (value or "").strip() == text.strip()


def _carried_name(name: str) -> str:
    """A name that is none of ours. It depends on no other field, so all inputs agree on it."""
    bare = fold(name)
    while bare.startswith("input_"):
        bare = bare.removeprefix("input_")
    return f"input_{name}" if bare in _COLUMNS else name
