"""Feature templates: "suffix3", "lower[-1]", or several parts together, as in "lower[-1] lower"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import InputError

MAX_TEMPLATES = 200
MAX_PARTS = 5
MAX_OFFSET = 10

_PART = re.compile(r"(\w+)(?:\[([+-]?\d{1,3})\])?")


class TemplatePart(NamedTuple):
    """An attribute of the word that lies `offset` words after the one being labelled."""

    attribute: str
    offset: int


class Template(NamedTuple):
    """A word has one feature from each template: its parts' values, unless one is absent."""

    parts: tuple[TemplatePart, ...]

    def __str__(self) -> str:
        return " ".join(f"{name}[{offset:+}]" if offset else name for name, offset in self.parts)


def parse_templates(texts: Sequence[str]) -> list[Template]:
    """Read the `features` setting."""
    if not isinstance(texts, list | tuple) or not 0 < len(texts) <= MAX_TEMPLATES:
        raise InputError(
            f'`features` must be a list of 1 to {MAX_TEMPLATES} templates, such as ["lower", '
            f'"suffix3", "lower[-1]"], not {texts!r:.60}.'
        )
    return list(dict.fromkeys(map(_parse, texts)))


def _parse(text: str) -> Template:
    matches = [_PART.fullmatch(part) for part in str(text).split()]
    parts = tuple(TemplatePart(match[1], int(match[2] or 0)) for match in matches if match)
    if not 0 < len(parts) == len(matches) <= MAX_PARTS or any(
        abs(part.offset) > MAX_OFFSET for part in parts
    ):
        raise InputError(
            f"{text!r:.60} is not a feature template. Write 1 to {MAX_PARTS} attributes with "
            f'spaces between, each with an optional offset up to {MAX_OFFSET}: "lower[-1] suffix3".'
        )
    return Template(parts)
