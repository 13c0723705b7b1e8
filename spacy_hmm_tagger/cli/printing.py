"""Prints the grids and the JSON of the commands that analyse."""

import json
import re
from collections.abc import Iterable
from typing import Annotated, Any

from typer import Option

from ..grids import Cell, Excerpt, Grid

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Top = Annotated[int, Option("--top", "-n", metavar="N", min=1, help="The rows in each table.")]
Retagger = Annotated[
    str | None,
    Option(
        "--model",
        metavar="DIR",
        help="Tag the corpus with this pipeline. Raw text gets the bundled English by default.",
    ),
]

# A corpus must not be able to send the terminal a command.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_UNWRAPPED = 10_000


def plain(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def print_grids(grids: Iterable[Grid]) -> None:
    """Draw grids to fit the terminal; in a file or a pipe, each row is one line."""
    from rich import box, table
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _UNWRAPPED

    def text(cell: Cell) -> Text:
        if isinstance(cell, Excerpt) and console.is_terminal:
            before, focus, after = map(plain, cell)
            return Text.assemble(before, (focus, "bold underline"), after)
        return Text(plain(str(cell)))

    for i, shown in enumerate(grids):
        with console.capture() as drawn:
            console.print(Text("\n" * bool(i) + plain(shown.title), "bold"))
            if shown.columns:
                grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
                grid.collapse_padding = True
                for name, numeric in zip(shown.columns, shown.numeric):
                    justify: Any = "right" if numeric else "left"
                    grid.add_column(text(name), justify=justify, overflow="fold", no_wrap=numeric)
                for row in shown.rows:
                    grid.add_row(*map(text, row))
                console.print(grid)
            if shown.note:
                console.print(Text(plain(shown.note), "dim" if shown.columns else ""))
        print("\n".join(map(str.rstrip, drawn.get().splitlines())))
