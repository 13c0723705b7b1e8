"""What the MISC column of CoNLL-U says about spacing, chunks and entities."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from ..labels import SPAN_LABEL

CHUNK, ENTITY = "Chunk", "NE"
_ENTITY_KEYS = ("ne", "ner", "name")

_ESCAPES = {" ": r"\s", "\t": r"\t", "\n": r"\n", "\r": r"\r", "\xa0": r"\u00a0"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPE = re.compile(r"\\[stnr]|\\u[0-9A-Fa-f]{4}")


class Misc(NamedTuple):
    """One cell.

    before, after: the whitespace around the word; `after` is None if the cell does not say.
    chunks: an IOB label for each layer of chunks, outermost first.
    entity: an IOB label, or "".
    others: the items that are about neither chunks nor entities.
    """

    before: str
    after: str | None
    chunks: tuple[str, ...]
    entity: str
    others: tuple[str, ...]


@lru_cache(4096)
def parse_misc(cell: str) -> Misc:
    before, after, entity = "", None, ""
    chunks: tuple[str, ...] = ()
    others = []
    for item in cell.strip(" ").split("|"):
        key, _, value = (part.strip(" ") for part in item.partition("="))
        key = key.lower()
        if key == "chunk" and all(map(SPAN_LABEL.fullmatch, value.split(","))):
            chunks = tuple(map(unquote, value.split(",")))
        elif key in _ENTITY_KEYS and SPAN_LABEL.fullmatch(value):
            entity = unquote(value)
        elif item not in ("", "_"):
            others.append(item)
            if key == "spaceafter" and value.lower() == "no":
                after = after or ""
            elif key == "spacesafter":
                after = _unescape_spaces(value)
            elif key == "spacesbefore":
                before = _unescape_spaces(value)
    return Misc(before, after, chunks, entity, tuple(others))


def _unescape_spaces(value: str) -> str:
    text = _ESCAPE.sub(lambda m: _UNESCAPES.get(m[0]) or chr(int(m[0][2:], 16)), value)
    return "".join(filter(str.isspace, text))


@lru_cache(4096)
def escape_spaces(spaces: str) -> str:
    return "".join(_ESCAPES.get(space) or f"\\u{ord(space):04X}" for space in spaces)


def escape_label(label: str) -> str:
    return re.sub(r"[%|,\s]", lambda found: quote(found[0]), label)
