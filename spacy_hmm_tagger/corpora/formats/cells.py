"""Splits a table into rows of cells."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from ..files import MAX_LINE, Source, error_at, extension

SAMPLE_SIZE = 1 << 16
SAMPLE_ROWS = 100
_OPENING_QUOTE = re.compile(r' *"')
_QUOTED_TEXT = re.compile(r'[^"]*(?:""[^"]*)*')


def separators(source: Source) -> str:
    """The separators that a table may have, that of its extension first."""
    return "\t,;|" if extension(source.path) in (".tsv", ".tab") else ",;\t|"


def n_filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def sample_rows(source: Source, separator: str) -> list[tuple[int, list[str]]]:
    """The first rows that are not empty, with their lines. A stray quote is no error here."""
    rows = _split(source.head(SAMPLE_SIZE), separator)
    return list(islice((row for row in rows if n_filled(row[1])), SAMPLE_ROWS))


def read_rows(source: Source, separator: str, width: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Every row's first line and cells. Line ends inside a cell stay as they are written."""
    strict_for = "" if separator == "\t" else source.name
    return _split(source.lines(as_written=True), separator, width, strict_for)


def _split(
    lines: Iterable[str], separator: str, width: int = 0, strict_for: str = ""
) -> Iterator[tuple[int, list[str]]]:
    """A quote is a character unless it opens a cell and another closes it.

    The `csv` module cannot take back a quote that turns out to open nothing.
    strict_for: the name of a file in which such a quote is an error.
    """
    unread = iter(lines)
    put_back: deque[str] = deque()
    closing_quote = re.compile(rf'" *(?=[{separator}\r\n]|\Z)')
    plain_text = re.compile(rf"[^{separator}\r\n]*")

    def next_line() -> str:
        return put_back.popleft() if put_back else next(unread, "")

    number = 0
    while line := next_line():
        first = number = number + 1
        if '"' not in line:
            yield first, line.rstrip("\r\n").split(separator)
            continue
        cells, at = [], 0
        while at <= len(line):
            cell = None
            if opened := _OPENING_QUOTE.match(line, at):
                text, spanned, stop = _quoted_text(line, opened.end(), next_line)
                closed = closing_quote.match(spanned[-1], stop)
                if closed and not (separator == "\t" and _holds_rows(text, spanned, width)):
                    cell, line, at = text.replace('""', '"'), spanned[-1], closed.end()
                    number += len(spanned) - 1
                elif strict_for:
                    raise error_at(
                        strict_for,
                        number,
                        "a quote opens a cell and none ends it. Put a cell that holds quotes in "
                        'quotes, and double those inside: "a ""b"" c".',
                    )
                else:
                    put_back.extendleft(reversed(spanned[1:]))
            if cell is None:
                cell = line[at : (at := _end(plain_text, line, at))]
            cells.append(cell)
            at = at + 1 if line.startswith(separator, at) else len(line) + 1
        yield first, cells


def _end(pattern: re.Pattern[str], line: str, start: int) -> int:
    return found.end() if (found := pattern.match(line, start)) else start


def _quoted_text(line: str, start: int, next_line: Callable[[], str]) -> tuple[str, list[str], int]:
    """The text up to the next single quote mark, the lines it spans, and its end in the last."""
    parts, spanned, size = [], [line], 0
    while True:
        stop = _end(_QUOTED_TEXT, line, start)
        parts.append(line[start:stop])
        size += stop - start
        if stop < len(line) or size > MAX_LINE or not (line := next_line()):
            return "".join(parts), spanned, stop
        spanned.append(line)
        start = 0


def _holds_rows(text: str, lines: list[str], width: int) -> bool:
    """Whether two stray quotes enclose tabs, in lines that are rows of the table as they stand."""
    return "\t" in text and all(0 < line.count("\t") < width for line in lines if line.strip())
