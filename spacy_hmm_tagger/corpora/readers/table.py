"""CSV and TSV, as spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from statistics import median_high
from typing import Any, NamedTuple

from ...errors import InputError
from ..files import MAX_LINE, Source, error_at, extension
from ..options import Options
from ..pieces import Record
from .rows import (
    LABEL_NAMES,
    LABEL_SEPARATOR,
    TEXT_NAMES,
    Labelled,
    Row,
    cats_of,
    find_name,
    fold,
    listed,
    usual_name,
    with_cats,
)

FORMULA = re.compile(r"'*(?! *[-+][0-9.,]+$)(\s*[-+=@]|[\t\r])")
"""Matches a cell that is written after an apostrophe, lest a spreadsheet run it."""

_MAX_TITLE_ROWS = 30
_SAMPLE_SIZE = 1 << 16


class _Layout(NamedTuple):
    """n_skipped: the rows above the data, header included."""

    delimiter: str
    n_skipped: int
    names: list[str]


def cut(source: Source, options: Options) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    if not "".join(source.head(_SAMPLE_SIZE)).strip():
        return iter(())
    layout = _find_layout(source, options)
    text_column = _column(source, layout, options.text_column, "text_column")
    given = _rejoined(options.label_column, layout.names)
    label_columns = [_column(source, layout, name, "label_column") for name in given]
    others = [name for name in layout.names if name != text_column]
    if not label_columns and (usual := usual_name(others, LABEL_NAMES)):
        label_columns = [usual]
    records = _records(source, layout, text_column, label_columns)
    return with_cats(records, options, source.name, bool(label_columns or options.labels))


def _rejoined(parts: tuple[str, ...], names: list[str]) -> Iterator[str]:
    """The columns in a list that was split at commas, which a column's name may hold too."""
    by_parts = {tuple(map(fold, name.split(","))): name for name in names}
    while parts:
        folded = tuple(map(fold, parts))
        n = next((n for n in range(len(parts), 1, -1) if folded[:n] in by_parts), 1)
        yield by_parts[folded[:n]] if n > 1 else parts[0]
        parts = parts[n:]


def _reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _find_layout(source: Source, options: Options) -> _Layout:
    """Find the header, below any title, and with it the separator."""
    delimiters = "\t,;|" if extension(source.path) in (".tsv", ".tab") else ",;\t|"
    samples = {
        delimiter: list(islice(_reader(source.head(_SAMPLE_SIZE), delimiter), _MAX_TITLE_ROWS))
        for delimiter in delimiters
    }
    wanted = {fold(options.text_column)} if options.text_column else set(TEXT_NAMES)
    if options.text_column.isdecimal():  # the column is given by number; a header may be there
        wanted = {*TEXT_NAMES, *LABEL_NAMES}
    headers = [
        _Layout(delimiter, i + 1, _names(row))
        for delimiter, rows in samples.items()
        for i, row in enumerate(rows)
        if wanted & set(map(fold, row))
    ]
    if headers:  # a title may be one such word
        return min(headers, key=lambda header: (len(header.names) < 2, header.n_skipped))
    rows_by = {key: [row for row in rows if any(row)] or [[]] for key, rows in samples.items()}
    delimiter = max(rows_by, key=lambda key: sum(len(row) > 1 for row in rows_by[key]))
    rows = rows_by[delimiter]
    if options.text_column.isdecimal():
        return _Layout(delimiter, 0, [f"column_{i + 1}" for i in range(len(rows[0]))])
    if not options.text_column and (names := _names_without_header(rows)):
        return _Layout(delimiter, 0, names)
    width = median_high(len(_names(row)) for row in rows)  # a title is narrower
    first = next(row for row in rows if len(_names(row)) >= width)
    return _Layout(delimiter, samples[delimiter].index(first) + 1 if first else 0, _names(first))


def _names(header: list[str]) -> list[str]:
    """A distinct name for each column up to the last that has one."""
    width = max((i + 1 for i, cell in enumerate(header) if cell.strip()), default=0)
    names: dict[str, None] = {}
    for i, cell in enumerate(header[:width], 1):
        name = _unescape(cell.strip()) or f"column_{i}"
        while name in names:
            name = f"{name}_{i}"
        names[name] = None
    return list(names)


def _names_without_header(rows: list[list[str]]) -> list[str] | None:
    """Name two columns whose first row is plainly a text and its label."""
    if len(rows[0]) != 2:
        return None
    at = int(len(rows[0][1]) > len(rows[0][0]))
    text, label = rows[0][at], rows[0][1 - at]
    recurs = any(label in row for row in rows[1:])
    if " " in text and not label.isdecimal() and (recurs or re.search(r"\w, \w", text)):
        return ["label", "text"] if at else ["text", "label"]
    return None


def _column(source: Source, layout: _Layout, given: str, option: str) -> str:
    names = layout.names
    name = find_name(names, given) if given else usual_name(names, TEXT_NAMES)
    if not name and given.isdecimal() and len(given) < 9 and 1 <= int(given) <= len(names):
        return names[int(given) - 1]
    if not name:
        problem = f"has no column {given!r}" if given else "does not say which column is the text"
        is_tabbed = layout.delimiter == "\t" and len(names) > 1 and option == "text_column"
        raise error_at(
            source.name,
            max(layout.n_skipped, 1),
            f"the header ({listed(names)}) {problem}. Name the "
            f"column with `{option}` (--{option.replace('_', '-')}), or give its number, from 1, "
            "if there is no header."
            + (" If it has a word a line, give `format` (--format iob)." if is_tabbed else ""),
        )
    return name


def _unescape(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def _rows(source: Source, layout: _Layout) -> Iterator[tuple[int, list[str], list[str]]]:
    """The rows below the header: each one's first line, its cells, and those with their spaces."""
    lines, again = tee(source.lines())
    reader = _reader(lines, layout.delimiter, strict=True)
    line = 1
    try:
        for i, row in enumerate(reader):
            written = list(islice(again, reader.line_num + 1 - line))
            if i >= layout.n_skipped and any(map(str.strip, row)):
                yield line, row, _with_spaces(row, written, layout.delimiter)
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = 'Put a cell that holds quotes in quotes, and double those inside: "a ""b"" c".'
        raise error_at(source.name, line, f"{error}. {remedy}") from None


def _with_spaces(row: list[str], lines: list[str], delimiter: str) -> list[str]:
    """Put back the leading spaces, which the reader skips so as to see a quote after them."""
    if lines[0][0] != " " and not any(f"{delimiter} " in line for line in lines):
        return row
    spaced = iter(next(csv.reader(lines, delimiter=delimiter)))
    cells = []
    for cell in row:
        found = next(spaced, cell)
        if found.startswith(" ") and found.lstrip(" ").startswith('"') and found != cell:
            # Without skipping, this quoted cell fell apart at each separator in it.
            for _ in range(cell.count(delimiter)):
                next(spaced, None)
        cells.append(found if found.lstrip(" ") == cell else cell)
    return cells


def _records(
    source: Source, layout: _Layout, text_column: str, label_columns: list[str]
) -> Iterator[Labelled]:
    names, text_index = layout.names, layout.names.index(text_column)
    dialect = (layout.delimiter, not source.is_plain_utf8)
    for line, row, spaced in _rows(source, layout):
        if any(map(str.strip, row[len(names) :])) or len(row) <= text_index:
            raise _wrong_width(source, layout, line, row)
        if len(names) > 1 and row == names:  # joined files repeat the header
            continue
        fields = dict.fromkeys(names, "") | dict(zip(names, map(_unescape, spaced)))
        cells = {name: cats_of(fields[name].split(LABEL_SEPARATOR)) for name in label_columns}
        yield Record(_unescape(row[text_index]), line, data=Row(fields, {}, None, dialect)), cells


def _wrong_width(source: Source, layout: _Layout, line: int, row: list[str]) -> InputError:
    return error_at(
        source.name,
        line,
        f"expected {len(layout.names)} fields, found {len(row)}. "
        f"Give each row all fields, and put one that holds {layout.delimiter!r} in double quotes.",
    )
