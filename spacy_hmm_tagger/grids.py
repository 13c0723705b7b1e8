"""Grids of rows and columns for people to read, in the terminal or in the HTML report."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple


class Excerpt(NamedTuple):
    """Some words, and the text on each side of them."""

    before: str
    focus: str
    after: str

    def __str__(self) -> str:
        return f"{self.before}[{self.focus}]{self.after}" if self.focus else self.after


class Figure(str):
    """A number as it is shown. Its column is aligned to the right."""

    __slots__ = ()


class RowName(str):
    """Names a row, such as "Mean", and is no value of the column that it stands in."""

    __slots__ = ()


Cell = str | Excerpt


class Grid(NamedTuple):
    """`note` says how to read the grid. One without columns is a title and a note alone."""

    title: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    note: str = ""

    @property
    def numeric(self) -> list[bool]:
        """Which columns hold figures."""
        return [
            any(isinstance(row[i], Figure) for row in self.rows) for i in range(len(self.columns))
        ]

    def shortened(self, n_rows: int | None) -> "Grid":
        """The same with at most so many rows. The note tells of any others."""
        if n_rows is None or len(self.rows) <= n_rows:
            return self
        note = f"The first {n_rows:,} of {len(self.rows):,} rows. {self.note}".rstrip()
        return self._replace(rows=self.rows[:n_rows], note=note)

    def to_dict(self) -> dict[str, Any]:
        rows = [dict(zip(self.columns, map(str, row))) for row in self.rows]
        return {"title": self.title, "rows": rows, "note": self.note}

    def __str__(self) -> str:
        """Plain text, with a tab between cells."""
        rows = ("\t".join(map(str, row)) for row in [self.columns, *self.rows])
        return "\n".join(filter(None, [self.title, *rows, self.note]))


def percent(share: float | None, digits: int = 2) -> Figure:
    return Figure("-" if share is None else f"{share:.{digits}%}")


def count(number: float) -> Figure:
    return Figure(f"{number:,.0f}")


def counted(items: Iterable[tuple[str, int]]) -> str:
    """Words or tags in a line, as "the (12), a (3)"."""
    return ", ".join(f"{item} ({n:,})" for item, n in items)
