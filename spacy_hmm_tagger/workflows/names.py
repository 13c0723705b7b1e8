"""Completes the first person's name in each line of a file of couples."""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..corpora.files import MAX_LINE, PathLike, Source, error_at, extension
from ..errors import check_encoding
from ..models.names.census import load_census
from ..models.names.couples import full_name
from ..models.names.persons import read_couple


class Couple(NamedTuple):
    """A line of the file.

    full_name: None if `text` is not two names.
    other_cells: the rest of the row, where the file is a table.
    """

    line: int
    text: str
    full_name: str | None
    other_cells: list[str]


def predict_full_names(path: PathLike, *, encoding: str = "utf-8-sig") -> Iterator[Couple]:
    """Read lines "A and B", or a table with a column of them; "-" is standard input.

    Only empty lines are passed over.
    """
    check_encoding(encoding)
    source = Source(Path(path), encoding)
    census = load_census()
    delimiter, column = _find_couples(source)
    for line, cells in _rows(source, delimiter):
        if any(map(str.strip, cells)):
            text = cells.pop(column).strip() if column < len(cells) else ""
            yield Couple(line, text, full_name(text, census), cells)


def _find_couples(source: Source) -> tuple[str, int]:
    """The separator and column that give the most couples. No separator means whole lines."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    is_table = extension(source.path) in (".csv", ".tsv")
    found: Counter[tuple[str, int]] = Counter({("", 0): 0})
    for line in source.head():
        # Whole lines win a tie, unless the file's name says that it is a table.
        found["", 0] += not is_table and read_couple(line) is not None
        for delimiter in ",;\t":
            for column, cell in enumerate(next(csv.reader([line], delimiter=delimiter), [])):
                found[delimiter, column] += read_couple(cell) is not None
    return max(found, key=found.__getitem__)


def _rows(source: Source, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    if not delimiter:
        yield from enumerate(([text] for text in source.lines()), 1)
        return
    reader = csv.reader(source.lines(), delimiter=delimiter, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise error_at(source.name, line, f"{error}. Check the row's quotation marks.") from None
