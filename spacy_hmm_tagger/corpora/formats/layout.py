"""Finds a table's separator and header."""

from collections import Counter
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from ..files import Source, error_at
from .cells import n_filled, read_rows, sample_rows, separators
from .rows import LABEL_NAMES, TEXT_NAMES, fold, listed

_MAX_TITLES = 10
_USUAL_NAMES = frozenset(["id", *TEXT_NAMES, *LABEL_NAMES])

_Row = tuple[int, list[str]]
_IsWanted = Callable[[list[str]], bool]


class Layout(NamedTuple):
    """header: its cells, or none. line: where the header is, or 0."""

    separator: str
    width: int
    header: list[str]
    line: int


def find_header(source: Source, is_wanted: _IsWanted, is_given: bool) -> Layout:
    """The header is the first row with more than one filled cell, or one above that names the text.

    is_wanted: whether a row names the text column. This also chooses among separators.
    is_given: whether that name is the user's, which a title or a text will hardly have by chance.
    """
    samples = _samples(source)
    starts = [(s, at) for s, rows in samples.items() if (at := _start(rows, is_wanted)) is not None]
    starts.append((separators(source)[0], 0))  # as a table of one column
    choices = [(s, *_header(samples[s], at, is_wanted, is_given)) for s, at in starts]
    separator, header, rival = next((x for x in choices if is_wanted(x[1][1])), choices[0])
    if rival:
        (line, cells), (later_line, later_cells) = sorted([header, rival])
        raise error_at(
            source.name,
            line,
            f"the header could be this row ({listed(_filled(cells))}) or line {later_line} "
            f"({listed(_filled(later_cells))}). Name the text column with `text_column` "
            "(--text-column). If both rows have that name, delete the title or name every column.",
        )
    width = _width(source, separator, header[1])
    return Layout(separator, width, header[1][:width], header[0])


def _start(rows: list[_Row], is_wanted: _IsWanted) -> int | None:
    """The index of the row at which several columns start, if this separator makes any."""
    at = next((i for i, (_, cells) in enumerate(rows) if n_filled(cells) > 1), 0)
    # pandas leaves its index unnamed, so a header such as `,text` has one filled cell.
    first = rows[0][1]
    if first[-1].strip() and {len(cells) for _, cells in rows} == {len(first)}:
        at = 0
    # A title such as "Review" also passes for the header of one column, so the rows must agree.
    is_ragged = len({len(cells) for _, cells in rows[at:]}) > 1 or not rows[at + 1 :]
    is_one_column = len(first) == 1 and is_wanted(first) and is_ragged
    is_table = len(rows[at][1]) > 1 and (at == 0 or _is_table(rows[at:]))
    return at if is_table and not is_one_column else None


def _header(
    rows: list[_Row], at: int, is_wanted: _IsWanted, is_given: bool
) -> tuple[_Row, _Row | None]:
    """The header, and any other row that could as well be it. `at` is the row's index by shape."""
    row, cells = rows[at], rows[at][1]
    lone = takewhile(lambda row: n_filled(row[1]) == 1, rows[:_MAX_TITLES])
    named = next((row for row in lone if is_wanted(_filled(row[1]))), None)
    names = set(map(fold, cells))
    has_usual_names = len(names & _USUAL_NAMES) > 1
    if named is None or named is row:
        # Among rows of one filled cell, this one may be a text with a remark beside it.
        n_lone = sum(n_filled(below) == 1 for _, below in rows[at + 1 :])
        is_odd = at > 0 and 2 * n_lone >= len(rows) - at - 1 and is_wanted(cells[:1])
        return row, rows[0] if is_odd and not (is_given or has_usual_names) else None
    name = fold("".join(named[1]))
    is_padded = len(named[1]) > 1
    if at == 0 or (is_padded and not is_wanted(cells)):
        is_sure = is_given or (named is rows[0] and name == TEXT_NAMES[0])
        return named, None if is_sure else row
    if is_padded:
        in_its_column = [cell for cell, above in zip(cells, named[1]) if above.strip()]
        is_title = has_usual_names and not is_wanted(in_its_column)
    else:  # if it is the header, the table has one column and another separator
        is_title = has_usual_names or name in names or not is_wanted(cells)
    return row, None if is_title else named


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _width(source: Source, separator: str, header: list[str]) -> int:
    """The number of columns, without those at the end that hold neither a name nor a value."""
    if header[-1].strip() or not source.path.is_file():  # a pipe cannot be read twice
        return len(header)
    rows = read_rows(source.reopened(), separator, len(header))
    # A wider row has a stray separator, which the reader will name.
    fitting = (cells for _, cells in rows if len(cells) <= len(header))
    return max((i for row in fitting for i, x in enumerate(row, 1) if x.strip()), default=1)


def without_header(source: Source) -> Layout:
    """The layout of a table whose first row is data."""
    samples = _samples(source)
    best, *others = [s for s, rows in samples.items() if _is_table(rows)] or [separators(source)[0]]
    if others and _fit(samples[best]) == _fit(samples[others[0]]):
        message = f"the separator could be {best!r} or {others[0]!r}. Add a header to the table."
        raise error_at(source.name, 1, message)
    return Layout(best, len(samples[best][0][1]), [], 0)


def _samples(source: Source) -> dict[str, list[_Row]]:
    """The first rows as each separator splits them, the best fit first."""
    samples = {s: sample_rows(source, s) or [(1, [""])] for s in separators(source)}
    return dict(sorted(samples.items(), key=lambda item: _fit(item[1]), reverse=True))


def _fit(rows: list[_Row]) -> tuple[int, int]:
    """How many rows are equally wide, and how few cells follow a space, as prose would."""
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    n_spaced = sum(cell[:1] == " " for _, cells in rows for cell in cells[1:])
    return max(widths.values(), default=0), -n_spaced


def _is_table(rows: list[_Row]) -> bool:
    return 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows)
