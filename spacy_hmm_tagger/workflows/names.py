"""Completes the first person's name in each line of a file of couples."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from ..corpora.files import PathLike, Source, extension
from ..corpora.formats.cells import SAMPLE_ROWS, SAMPLE_SIZE, read_rows, sample_rows, separators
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
    separator, column, width = _find_couples(source)
    whole_lines = enumerate(([text] for text in source.lines()), 1)
    for line, cells in read_rows(source, separator, width) if separator else whole_lines:
        if any(map(str.strip, cells)):
            text = cells.pop(column).strip() if column < len(cells) else ""
            yield Couple(line, text, full_name(text, census), cells)


def _find_couples(source: Source) -> tuple[str, int, int]:
    """The separator and column that give the most couples, and the width of the rows.

    No separator means whole lines. They win a tie, unless the file's name says that it is a table.
    """
    is_table = extension(source.path) in (".csv", ".tsv")
    lines = islice(filter(str.strip, source.head(SAMPLE_SIZE)), SAMPLE_ROWS)
    found = Counter({("", 0): sum(read_couple(line) is not None for line in lines)})
    widths = {"": 1}
    for separator in separators(source):
        rows = [cells for _, cells in sample_rows(source, separator)]
        widths[separator] = mode(map(len, rows)) if rows else 1
        for cells in rows:
            found.update((separator, i) for i, cell in enumerate(cells) if read_couple(cell))
    separator, column = max(found, key=lambda key: (found[key], bool(key[0]) == is_table))
    return separator, column, widths[separator]
