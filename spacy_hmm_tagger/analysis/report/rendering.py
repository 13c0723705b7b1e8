"""Fills in the templates. Whatever they are given is shown as text."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...grids import Excerpt, Grid, RowName

_NARROW_CHARACTERS = 40  # what a line of a table holds on a phone


def _is_wide(grid: Grid) -> bool:
    if any(isinstance(cell, Excerpt) for row in grid.rows for cell in row):
        return True
    columns = zip(grid.columns, *grid.rows)
    return (
        sum(1 + max(len(str(cell)) for cell in column) for column in columns) > _NARROW_CHARACTERS
    )


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.tests["excerpt"] = lambda cell: isinstance(cell, Excerpt)
_TEMPLATES.tests["row_name"] = lambda cell: isinstance(cell, RowName)
_TEMPLATES.tests["wide"] = _is_wide


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
