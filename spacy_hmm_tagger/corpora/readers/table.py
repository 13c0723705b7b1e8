"""CSV and TSV, as spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from ...errors import InputError
from ..files import MAX_LINE, Source, error_at, extension
from ..options import Options
from ..pieces import Record
from .rows import (
    LABEL_NAMES,
    LABEL_SEPARATOR,
    TEXT_NAMES,
    Row,
    find_name,
    fold,
    usual_name,
    with_cats,
)

FORMULA = re.compile(r"'*(?![-+][0-9.,]+$)(\s*[-+=@]|[\t\r])")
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
    label_columns = [_column(source, layout, name, "label_column") for name in options.label_column]
    others = [name for name in layout.names if name != text_column]
    if not label_columns and (usual := usual_name(others, LABEL_NAMES)):
        label_columns = [usual]
    records = _records(source, layout, text_column, label_columns)
    return with_cats(records, options, source.name, bool(label_columns or options.labels))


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
    first = max(rows, key=lambda row: len(_names(row)))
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
        raise error_at(
            source.name,
            max(layout.n_skipped, 1),
            f"the header ({', '.join(name[:30] for name in names[:20])}) {problem}. Name the "
            f"column with `{option}` (--{option.replace('_', '-')}), or give its number, from 1, "
            "if there is no header.",
        )
    return name


def _unescape(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def _rows(source: Source, layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header, each with the line at which it starts."""
    reader = _reader(source.lines(), layout.delimiter, strict=True)
    line = 1
    try:
        for i, row in enumerate(reader):
            if i >= layout.n_skipped and any(map(str.strip, row)):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = 'Put a cell that holds quotes in quotes, and double those inside: "a ""b"" c".'
        raise error_at(source.name, line, f"{error}. {remedy}") from None


def _records(
    source: Source, layout: _Layout, text_column: str, label_columns: list[str]
) -> Iterator[Record]:
    names, text_index = layout.names, layout.names.index(text_column)
    for line, row in _rows(source, layout):
        if len(names) > 1 and row == ["```"]:  # closes a table that was pasted from Markdown
            continue
        if any(map(str.strip, row[len(names) :])) or len(row) <= text_index:
            raise _wrong_width(source, layout, line, row)
        if len(names) > 1 and row == names:  # joined files repeat the header
            continue
        fields = dict.fromkeys(names, "") | dict(zip(names, map(_unescape, row)))
        labels = (part for name in label_columns for part in fields[name].split(LABEL_SEPARATOR))
        cats = {label.strip(): 1.0 for label in labels if label.strip()}
        yield Record(fields[text_column], line, data=Row(fields, cats))


def _wrong_width(source: Source, layout: _Layout, line: int, row: list[str]) -> InputError:
    return error_at(
        source.name,
        line,
        f"expected {len(layout.names)} fields, found {len(row)}. "
        f"Give each row all fields, and put one that holds {layout.delimiter!r} in double quotes.",
    )
