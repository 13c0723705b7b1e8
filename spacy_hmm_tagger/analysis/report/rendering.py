"""Fills in the templates. Whatever they are given is shown as text."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...grids import Excerpt

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.tests["excerpt"] = lambda cell: isinstance(cell, Excerpt)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
