"""Reads a glossary: a table with the column `word`, and any of `tag`, `pos` and `lemma`."""

import logging
from collections.abc import Iterator

from ...errors import InputError
from ...text.case import compose
from ...text.glossary import Reading
from ...text.tagsets import SPACY_POS, UPOS
from ...text.whole_words import MAX_WORD
from ..files import Source, error_at
from .cells import n_filled
from .layout import Layout, find_header
from .rows import fold, listed
from .spreadsheet import data_rows, unescape

_COLUMNS = ("word", *Reading._fields)
_OTHER_NAMES = {"xpos": "tag", "upos": "pos"}
_HEADER = "Start it with a header that has `word`, and any of `tag`, `pos` and `lemma`."

_note = logging.getLogger(__name__).warning


def read_glossary(source: Source) -> Iterator[tuple[int, str, Reading, str]]:
    """Each row's line, word and reading, and what is wrong with the row, if anything."""
    if source.is_blank():
        raise InputError(f"{source.name} is empty. {_HEADER}")
    layout = find_header(source, lambda cells: "word" in map(fold, cells), is_given=True)
    places, width = _places(source, layout), layout.width
    for line, row in data_rows(source, layout):
        cells = [row[i].strip() if i < len(row) else "" for i in places]
        word, tag, pos, lemma = cells
        word, reading = compose(unescape(word)), Reading(tag, pos.upper(), unescape(lemma))
        if len(row) > width and n_filled(row[width:]):
            remedy = f"Put a field that holds {layout.separator!r} in double quotes."
            yield line, word, reading, f"expected {width} fields, found {len(row)}. {remedy}"
        elif any(cells):
            yield line, word, reading, _fault(word, reading)


def _places(source: Source, layout: Layout) -> list[int]:
    """Where each of `_COLUMNS` is in a row. One that the table lacks lies beyond its end."""
    names = [_OTHER_NAMES.get(name, name) for name in map(fold, layout.header)]
    others = [cell for cell, name in zip(layout.header, names) if name not in _COLUMNS]
    if "word" not in names or (others and len(others) == len(names) - 1):
        raise error_at(source.name, layout.line, f"the header is {listed(names)}. {_HEADER}")
    for name in _COLUMNS:
        if names.count(name) > 1:
            raise error_at(source.name, layout.line, f"two columns are `{name}`. Rename one.")
    if n_filled(others):
        _note(f"{source.name}: left out {listed(others)}; a glossary has {listed(_COLUMNS)}.")
    return [names.index(name) if name in names else layout.width for name in _COLUMNS]


def _fault(word: str, reading: Reading) -> str:
    if not word:
        return "the word is missing. Give it in each of its rows."
    if len(word) > MAX_WORD:
        return f"a word may have {MAX_WORD} characters, and this one has {len(word):,}."
    if len(word.split()) > 1:
        return f"{word!r} has a space, but an entry is one token. List its words one by one."
    if reading.pos and reading.pos not in SPACY_POS:
        return (
            f"{reading.pos!r} is no part of speech. Use one of {', '.join(sorted(UPOS))}, "
            "or the column `tag`."
        )
    if "\t" in reading.lemma or "\n" in reading.lemma or "\r" in reading.lemma:
        return f"the lemma {reading.lemma!r} has a tab or a line break. Take it out."
    return ""
