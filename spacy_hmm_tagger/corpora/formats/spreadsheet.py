"""CSV and TSV, as spreadsheets save them."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...text.table import Cats, Table
from ..files import Source, error_at
from ..joining import Rendered, encode
from ..options import Options
from ..origin import CATS_IN_FIELDS, DIALECT, FIELDS
from ..pieces import Record
from .cells import n_filled, read_rows, sample_rows
from .layout import Layout, find_header, without_header
from .named_columns import cut_word_rows, has_word_a_row, is_word_header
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
    to_json,
    usual_name,
    with_cats,
    written_cats,
)

_NUMBER = r" *[-+][$€£]?[0-9.,]+([eE][-+]?[0-9]+)?\s?[%$€£]? *\Z"
FORMULA = re.compile(rf"'*(?!{_NUMBER})(\s*[-+=@]|[\t\r])")
"""Matches a cell that is written after an apostrophe, lest a spreadsheet run it."""

_BOM = "\ufeff"
_note = logging.getLogger(__name__).warning


def cut(source: Source, options: Options) -> Iterator[Record]:
    if source.is_blank():
        return iter(())
    wanted = options.text_column
    if wanted.isdecimal():
        layout = without_header(source)
        names = _names([""] * layout.width)
        _note(
            f"{source.name}: the text column is given by number, so the first row is read as "
            "data. If it is a header, give the column's name (--text-column)."
        )
    else:
        layout = find_header(source, lambda header: _is_wanted(header, wanted), bool(wanted))
        names = _names(layout.header)
    if not wanted and is_word_header(names):
        below = (row for line, row in sample_rows(source, layout.separator) if line > layout.line)
        if has_word_a_row(names, next(below, [])):
            return cut_word_rows(
                _full_rows(source, layout, len(names)), names, options, source.name
            )
    text_column = _column(source, layout, names, wanted, "text_column")
    given = _rejoined(options.label_column, names)
    label_columns = [_column(source, layout, names, name, "label_column") for name in given]
    others = [name for name in names if name != text_column]
    if not label_columns and (usual := usual_name(others, LABEL_NAMES)):
        label_columns = [usual]
    records = _records(source, layout, names, text_column, label_columns)
    return with_cats(records, options, source.name)


def _rejoined(parts: tuple[str, ...], names: list[str]) -> Iterator[str]:
    """The columns in a list that was split at commas, which a column's name may hold too."""
    by_parts = {tuple(map(fold, name.split(","))): name for name in names}
    while parts:
        folded = tuple(map(fold, parts))
        n = next((n for n in range(len(parts), 1, -1) if folded[:n] in by_parts), 1)
        yield by_parts[folded[:n]] if n > 1 else parts[0]
        parts = parts[n:]


def _names(header: list[str]) -> list[str]:
    """A distinct name for each column."""
    names: dict[str, None] = {}
    for i, cell in enumerate(header, 1):
        name = unescape(cell.strip()) or f"column_{i}"
        while name in names:
            name = f"{name}_{i}"
        names[name] = None
    return list(names)


def _named(names: list[str], given: str) -> str | None:
    return find_name(names, given) if given else usual_name(names, TEXT_NAMES)


def _is_wanted(header: list[str], given: str) -> bool:
    return bool(_named(_names(header), given)) or (not given and is_word_header(header))


def _column(source: Source, layout: Layout, names: list[str], given: str, option: str) -> str:
    if name := _named(names, given):
        return name
    if given.isdecimal() and len(given) < 9 and 1 <= int(given) <= len(names):
        return names[int(given) - 1]
    problem = f"has no column {given!r}" if given else "does not say which column is the text"
    is_tabbed = layout.separator == "\t" and len(names) > 1 and option == "text_column"
    raise error_at(
        source.name,
        max(layout.line, 1),
        f"the {'header' if layout.header else 'table'} ({listed(names)}) {problem}. Name the "
        f"column with `{option}` (--{option.replace('_', '-')}), or give its number, from 1, "
        "if there is no header."
        + (" A title above the header may fill only one cell of its row." if len(names) > 1 else "")
        + (" If it has a word a line, give `format` (--format iob)." if is_tabbed else ""),
    )


def unescape(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def data_rows(source: Source, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header. Only in a table of one column is an empty row among them."""
    for line, cells in read_rows(source, layout.separator, layout.width):
        is_filled = any(map(str.strip, cells))
        if line < layout.line and is_filled:
            title = "".join(cells).strip()[:60]
            _note(f"{source.name}, line {line}: left out {title!r}, a title above the header.")
        elif line > layout.line and layout.width > 1 and cells[: layout.width] == layout.header:
            _note(f"{source.name}, line {line}: left out a repeat of the header.")
        elif line > layout.line and (is_filled or layout.width == 1):
            yield line, cells


def _full_rows(source: Source, layout: Layout, n_needed: int) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header, each of which must have its first `n_needed` cells."""
    for line, row in data_rows(source, layout):
        if n_filled(row[layout.width :]) or len(row) < n_needed:
            raise error_at(
                source.name,
                line,
                f"expected {layout.width} fields, found {len(row)}. Give each row all fields, and "
                f"put one that holds {layout.separator!r} in double quotes.",
            )
        yield line, row


def _records(
    source: Source, layout: Layout, names: list[str], text_column: str, label_columns: list[str]
) -> Iterator[Labelled]:
    text_index = names.index(text_column)
    # Where the header has a space after each separator, the space is no part of a text.
    padding = " " if layout.header and layout.header[text_index].startswith(" ") else ""
    dialect = (layout.separator, not source.is_plain_utf8)
    for line, row in _full_rows(source, layout, text_index + 1):
        fields = dict.fromkeys(names, "") | dict(zip(names, map(unescape, row)))
        cells = {name: cats_of(fields[name].split(LABEL_SEPARATOR)) for name in label_columns}
        text = fields[text_column].lstrip(padding)
        yield Record(text, line, data=Row(fields, {}, None, dialect)), cells


def write(table: Table, delimiter: str) -> Rendered:
    """For each document, the fields that it came with, its label and its scores.

    A file keeps its semicolons and its byte order mark, by which its owner's Excel reads it.
    """
    if not table.n_docs:
        return Rendered(b"", b"")
    separator, has_bom = table.notes[0].get(DIALECT, (delimiter, False))
    if (delimiter, separator) == (",", ";"):
        delimiter = separator
    rows = [notes.get(FIELDS, {}) for notes in table.notes]
    if not all(rows):
        rows = [row or {"text": text} for row, text in zip(rows, table.texts())]
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[row.get(name) for name in names] for row in rows]
    if any(x and x != notes.get(CATS_IN_FIELDS) for x, notes in zip(table.cats, table.notes)):
        labels = sorted({label for cats in table.cats for label in cats})
        for name, prefix in [("label", "predicted_"), *((label, "score_") for label in labels)]:
            while find_name(names, name):
                name = prefix + name
            names.append(name)
        for row, cats in zip(cells, written_cats(table)):
            row.append(_label(cats))
            row += [float(cats[label]) if label in cats else None for label in labels]
    return write_rows(names, cells, delimiter, _BOM * has_bom)


def _label(cats: Cats) -> str:
    """The labels that are more likely than not, or else the likeliest if one of them must hold."""
    likely = [label for label, score in cats.items() if score > 0.5]
    total = sum(cats.values())  # each exclusive classifier adds 1
    if likely or abs(total - max(round(total), 1)) > 1e-4:
        return LABEL_SEPARATOR.join(likely)
    return max(cats, key=cats.__getitem__)


def _cell(value: Any) -> str:
    if type(value) is int:
        return str(value)
    if not isinstance(value, str):
        return "" if value is None else to_json(value)
    return f"'{value}" if FORMULA.match(value) else value


def _csv(rows: Iterable[Iterable[str]], delimiter: str, quote_all: bool = False) -> str:
    text = io.StringIO()
    quoting: Any = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    return text.getvalue()


def write_rows(
    names: Iterable[str], rows: Iterable[Iterable[Any]], delimiter: str, bom: str = ""
) -> Rendered:
    """A header and rows, in which no cell runs as a formula."""
    header = _header(list(map(_cell, names)), delimiter)
    body = _csv((map(_cell, row) for row in rows), delimiter)
    return Rendered(encode(bom + header), encode(body))


def _header(cells: list[str], delimiter: str) -> str:
    # So that a semicolon outside quotes is surely the separator.
    return _csv([cells], delimiter, quote_all=any(";" in cell for cell in cells))


def joint_header(headers: Iterable[bytes]) -> bytes:
    """A header with the columns of all these, which commas separate. Empty ones have none."""
    rows = csv.reader(io.StringIO(b"".join(headers).decode(), newline=""))
    names = list(dict.fromkeys(name for row in rows for name in row))
    return encode(_header(names, ",")) if names else b""


def widened(part: Rendered, header: bytes) -> bytes:
    """A part's rows under a `joint_header`."""
    if part.header in (b"", header):
        return part.body
    return encode(fit_columns(part.header.decode(), part.body.decode(), header.decode(), ",") or "")


def fit_columns(header: str, body: str, wanted: str, delimiter: str) -> str | None:
    """The rows under the header `wanted`, or None if that lacks one of their columns."""
    own, target = _separator(header, delimiter), _separator(wanted, delimiter)
    (names, *rows), (wanted_names,) = (
        csv.reader(io.StringIO(text.removeprefix(_BOM), newline=""), delimiter=separator)
        for text, separator in ((header + body, own), (wanted, target))
    )
    if not set(names) <= set(wanted_names):
        return None
    by_name = (dict(zip(names, row)) for row in rows)
    return _csv(([row.get(name, "") for name in wanted_names] for row in by_name), target)


def _separator(header: str, default: str) -> str:
    return ";" if ";" in re.sub(r'"[^"]*"', "", header) else default
