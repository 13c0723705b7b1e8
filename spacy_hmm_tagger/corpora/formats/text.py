"""Raw text."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from ..files import Source
from ..options import Options
from ..pieces import SENTENCES_PER_DOC, Gold, Piece, Record, cut_lines
from .rows import Row
from .tagged import split_tokens

_LINE_END = re.compile(r"\n")
_BLANK_LINES = re.compile(r"\n[^\S\n]*\n")
# Where to split a long text, best first: after a sentence, a line, a word.
_BREAKS = [re.compile(f"(?s).*(?:{end})") for end in (r"[.!?][\"'”’)]?\s|[。！？।]", r"\n", r"\s")]


def cut(source: Source, options: Options) -> Iterator[Record]:
    """A record per paragraph or line, split where it is longer than `max_length`."""
    if options.tokenized:
        yield from cut_lines(source.lines(), 1 if options.lines else SENTENCES_PER_DOC)
        return
    doc_end = _LINE_END if options.lines else _BLANK_LINES
    text, line, offset = "", 1, 0
    for block in chain(source.blocks(), ["\n\n"]):
        searched = max(text.rfind("\n"), 0)  # no Doc ends earlier
        text += block
        stops = [found.end() for found in doc_end.finditer(text, searched)]
        parts = [text[start:stop] for start, stop in pairwise([0, *stops, len(text)])]
        *parts, text = chain.from_iterable(_split(part, options.max_length) for part in parts)
        for part in parts:
            if kept := part.rstrip():
                n_blank = kept.rfind("\n", 0, len(kept) - len(kept.lstrip())) + 1
                yield Record(kept[n_blank:], line + kept.count("\n", 0, n_blank), offset + n_blank)
            line, offset = line + part.count("\n"), offset + len(part)


def cut_whole(source: Source, options: Options) -> Iterator[Record]:
    """One record, for a file in a folder that is named for its label."""
    content = "".join(source.blocks())
    fields = {"file": source.path.relative_to(source.root).as_posix(), "text": content}
    yield Record(content, 1, data=Row(fields, {}))


def _split(text: str, max_length: int) -> list[str]:
    if len(text) <= max_length:
        return [text]
    parts, start = [], 0
    length = len(text.rstrip()) if len(text) < 2 * max_length else len(text)
    while length - start > max_length:
        limit = start + max_length
        matches = (pattern.match(text, start + max_length // 2, limit) for pattern in _BREAKS)
        found = next(filter(None, matches), None) or _BREAKS[-1].match(text, start, limit)
        stop = found.end() if found else limit
        parts.append(text[start:stop])
        start = stop
    return [*parts, text[start:]]


def parse(record: Record, piece: Piece) -> Gold | None:
    """The words of a text that is tokenized already."""
    if not piece.options.tokenized:
        return None
    words, offsets = split_tokens(record)
    return Gold(words, offsets, spaces=[True] * (len(words) - 1) + [False])
