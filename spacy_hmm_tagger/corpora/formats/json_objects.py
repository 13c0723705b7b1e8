"""The objects in a file of JSON Lines, or in one JSON array."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from ..files import MAX_LINE, Source, error_at
from .rows import read_number

_SPACE = re.compile(r"\s*")
_REMEDY = "Write one whole object on each line, or one array of objects."
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class _RepeatedKey(Exception):
    """A dict would keep only the last of its values."""


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise _RepeatedKey(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return members


_decoder = partial(json.JSONDecoder, parse_float=read_number, object_pairs_hook=_members)
_decode = _decoder().decode
# Slower, so only for texts that may hold the one whole number that `int` spells otherwise.
_exact = _decoder(parse_int=lambda x: read_number(x) if x == "-0" else int(x))


class JsonObject(NamedTuple):
    """An object, the line at which it starts, and its length in characters."""

    fields: dict[str, Any]
    line: int
    size: int


def read_objects(source: Source) -> Iterator[JsonObject]:
    lines = enumerate(source.lines(), 1)
    is_first = True
    for number, line in lines:
        if is_first and line.lstrip().startswith("["):
            parts, size = [], 0
            for _, part in chain([(number, line)], lines):
                parts.append(part)
                if (size := size + len(part)) > MAX_LINE:
                    message = f"an array may hold {MAX_LINE:,} characters. Write an object a line."
                    raise error_at(source.name, number, message)
            yield from _items("".join(parts), source.name, number)
        elif line.strip():
            is_first = False
            yield _load(line, None, source.name, number)


def _items(text: str, file: str, line: int) -> Iterator[JsonObject]:
    def skip(at: int) -> int:
        return found.end() if (found := _SPACE.match(text, at)) else at

    counted, at = 0, skip(text.index("[") + 1)
    has_more = not text.startswith("]", at)
    while has_more:
        line, counted = line + text.count("\n", counted, at), at
        yield (item := _load(text, at, file, line))
        at = skip(at + item.size)
        if has_more := text.startswith(",", at):
            at = skip(at + 1)
    if text[at:].strip() != "]":
        line += text.count("\n", counted, at)
        raise error_at(file, line, f"expected a comma, or ] and the end of the file. {_REMEDY}")


def _load(text: str, start: int | None, file: str, line: int) -> JsonObject:
    """The object that is all of the text, or else the one at `start`."""
    try:
        if start is None:
            fields = _exact.decode(text) if "-0" in text else _decode(text)
        else:
            fields, stop = _exact.raw_decode(text, start)
            text = text[start:stop]
        if _SURROGATE.search(text):  # half a pair is no character, and spaCy cannot store it
            json.dumps(fields, ensure_ascii=False).encode()
    except _RepeatedKey as error:
        message = f"the key {str(error)[:60]!r} stands twice in one object. Rename or remove one."
        raise error_at(file, line, message) from None
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", None) or getattr(error, "reason", error)
        raise error_at(file, line, f"this is not valid JSON ({cause}). {_REMEDY}") from None
    if not isinstance(fields, dict):
        raise error_at(file, line, f'expected an object, such as {{"text": "..."}}. {_REMEDY}')
    return JsonObject(fields, line, len(text))
