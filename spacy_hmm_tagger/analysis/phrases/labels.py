"""The labels that `--by` names, and the merging of their spellings."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ...corpora.formats.rows import LABEL_SEPARATOR, cats_of, find_name, fold, listed, to_json
from ...corpora.origin import FIELDS
from ...corpora.pieces import Piece
from ...errors import InputError
from ...text.table import Table

Labels = tuple[str, ...]
"""The labels of one text, as it spells them."""

_OWN_LABELS = ("label", "folder")


def text_labels(table: Table, piece: Piece, by: str) -> list[Labels]:
    """Each document's values in the field `by`; failing that, its categories or its file."""
    rows = [notes.get(FIELDS, {}) for notes in table.notes]
    names = list(dict.fromkeys(name for row in rows for name in row))
    if name := find_name(names, by):
        spellings = [name, *(other for other in names if fold(other) == fold(by))]
        values = (next((row[x] for x in spellings if x in row), None) for row in rows)
        return [_labels(value, piece.format == "csv") for value in values]
    if fold(by) == "file":
        return [(piece.file,)] * table.n_docs
    if fold(by) in _OWN_LABELS and (any(table.cats) or piece.format != "csv"):
        return list(map(_labels, table.cats))
    if piece.format == "jsonl":  # other lines may have the field
        return [()] * table.n_docs
    raise no_labels(piece.file, by, names if piece.format == "csv" else [])


def no_labels(path: str, by: str, columns: list[str]) -> InputError:
    """The error for a corpus in which `by` names nothing, or only empty cells."""
    remedy = (
        f"Its columns are: {listed(columns)}."
        if columns
        else "Give a column of a table, --by label for a folder per label, or --by file."
    )
    return InputError(f"No text in {path} has a value for {by!r}. {remedy}")


def _labels(value: Any, is_cell: bool = False) -> Labels:
    if isinstance(value, dict):  # scores
        value = [x for x, score in value.items() if isinstance(score, int | float) and score > 0.5]
    elif not isinstance(value, list):
        value = value.split(LABEL_SEPARATOR) if is_cell and value else [value]
    return tuple(cats_of(x if isinstance(x, str) else to_json(x) for x in value if x is not None))


def merge_labels(n_texts: Mapping[Labels, int]) -> tuple[list[str], list[list[int]]]:
    """The labels in order, each in its commonest spelling, and the indices of those in each key."""
    uses: Counter[str] = Counter()
    for labels, n in n_texts.items():
        uses.update(dict.fromkeys(labels, n))
    spellings: dict[str, str] = {}
    for label, _ in uses.most_common():
        spellings.setdefault(fold(label), label)
    keys = sorted(spellings, key=_natural_order)
    numbers = {key: i for i, key in enumerate(keys)}
    members = [sorted({numbers[fold(label)] for label in labels}) for labels in n_texts]
    return [spellings[key] for key in keys], members


def _natural_order(label: str) -> str:
    """Puts 9 before 10."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), label)
