"""Raw text."""

import re
from collections.abc import Iterator

from ..files import Source
from ..options import Options
from ..pieces import SENTENCES_PER_DOC, Record, cut_lines

# Where to split a long text, best first: after a sentence, a line, a word.
_BREAKS = [re.compile(f"(?s).*(?:{end})") for end in (r"[.!?][\"'”’)]?\s|[。！？।]", r"\n", r"\s")]


def cut(source: Source, options: Options, max_length: int) -> Iterator[Record]:
    """A record per paragraph or line, split where it is longer than `max_length`."""
    if options.tokenized:
        yield from cut_lines(source.lines(), 1 if options.lines else SENTENCES_PER_DOC)
        return
    held: list[str] = []
    size, line, offset = 0, 1, 0
    starts_line = True
    for fragment in source.fragments():
        ends_line = fragment.endswith("\n")
        ends_doc = ends_line and (options.lines or (starts_line and fragment.isspace()))
        starts_line = ends_line
        held.append(fragment)
        size += len(fragment)
        if ends_doc or size > max_length:
            text = "".join(held)
            parts = _split(text, max_length)
            held = [] if ends_doc else [parts.pop()]
            size = sum(map(len, held))
            for part in parts:
                if kept := part.rstrip():
                    yield Record(kept, line, offset)
                line, offset = line + part.count("\n"), offset + len(part)
    if kept := "".join(held).rstrip():
        yield Record(kept, line, offset)


def _split(text: str, max_length: int) -> list[str]:
    parts, start = [], 0
    while len(text) - start > max_length:
        limit = start + max_length
        matches = (pattern.match(text, start + max_length // 2, limit) for pattern in _BREAKS)
        found = next(filter(None, matches), None) or _BREAKS[-1].match(text, start, limit)
        stop = found.end() if found else limit
        parts.append(text[start:stop])
        start = stop
    return [*parts, text[start:]]
