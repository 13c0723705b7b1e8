"""Tables for spreadsheets: a text a row, or a chunk a row."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from spacy.tokens import Doc, Span, Token

from ...bridge.chunks import get_spans, head_word
from ..joining import chunks_key
from ..origin import origin_of
from ..pieces import CATS_IN_FIELDS, DIALECT, FIELDS
from .rows import LABEL_SEPARATOR, find_name, to_json
from .spreadsheet import FORMULA

CHUNK_COLUMNS = ("file", "line", "start", "end", "label", "text", "head", "row")
_BOM = "\ufeff"


def _cell(value: Any) -> str:
    if not isinstance(value, str):
        return "" if value is None else to_json(value)
    return f"'{value}" if FORMULA.match(value) else value


def _csv(rows: Iterable[Iterable[str]], delimiter: str, quote_all: bool = False) -> str:
    text = io.StringIO()
    quoting: Any = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    return text.getvalue()


def _table(names: Iterable[str], rows: Iterable[Iterable[Any]], delimiter: str) -> tuple[str, str]:
    cells = list(map(_cell, names))
    # So that a semicolon outside quotes is surely the separator.
    header = _csv([cells], delimiter, quote_all=any(";" in cell for cell in cells))
    return header, _csv((map(_cell, row) for row in rows), delimiter)


def render_texts(docs: Sequence[Doc], delimiter: str) -> tuple[str, str]:
    """The header, and for each Doc the fields that it came with, its label and its scores.

    A table keeps its semicolons and its byte order mark, by which its owner's Excel reads it.
    """
    separator, has_bom = docs[0].user_data.get(DIALECT, (delimiter, False))
    if (delimiter, separator) == (",", ";"):
        delimiter = separator
    rows = [doc.user_data.get(FIELDS) or {"text": doc.text} for doc in docs]
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[row.get(name) for name in names] for row in rows]
    if any(doc.cats and doc.cats != doc.user_data.get(CATS_IN_FIELDS) for doc in docs):
        labels = sorted({label for doc in docs for label in doc.cats})
        for name, prefix in [("label", "predicted_"), *((label, "score_") for label in labels)]:
            while find_name(names, name):
                name = prefix + name
            names.append(name)
        for row, doc in zip(cells, docs):
            cats = written_cats(doc)
            row.append(_label(cats))
            row += [float(cats[label]) if label in cats else None for label in labels]
    header, body = _table(names, cells, delimiter)
    return _BOM * has_bom + header, body


def written_cats(doc: Doc) -> dict[str, float]:
    """A Doc's categories, unless they are a guess about a blank text."""
    is_guess = any(0 < score < 1 for score in doc.cats.values())
    return {} if is_guess and all(token.is_space for token in doc) else doc.cats


def _label(cats: dict[str, float]) -> str:
    """The labels that are more likely than not, or else the likeliest if one of them must hold."""
    likely = [label for label, score in cats.items() if score > 0.5]
    total = sum(cats.values())  # each exclusive classifier adds 1
    if likely or abs(total - max(round(total), 1)) > 1e-4:
        return LABEL_SEPARATOR.join(likely)
    return max(cats, key=cats.__getitem__)


def render_chunks(docs: Sequence[Doc]) -> tuple[str, str]:
    rows = []
    for doc in docs:
        origin, text = origin_of(doc), doc.text
        for span, head in _chunks_with_heads(doc):
            start, end = span.start_char, span.end_char
            place = origin.file, origin.line, origin.offset + start, origin.offset + end
            rows.append((*place, span.label_, text[start:end], head.text, origin.row))
    return _table(CHUNK_COLUMNS, rows, ",")


def _chunks_with_heads(doc: Doc) -> list[tuple[Span, Token]]:
    """A chunker's chunks, or else the noun chunks of a parse."""
    if key := chunks_key(doc):
        spans = get_spans(doc, key)
        return [(span, head_word(doc, key, span.start, span.end, span.label_)) for span in spans]
    with suppress(NotImplementedError):  # spaCy has no rules for this language
        if doc.has_annotation("DEP"):
            return [(span, span.root) for span in doc.noun_chunks]
    return []


def fit_columns(header: str, body: str, wanted: str, delimiter: str) -> str | None:
    """The rows under the header `wanted`, or None if that lacks one of their columns."""
    own, target = _separator(header, delimiter), _separator(wanted, delimiter)
    (names, *rows), (wanted_names,) = (
        csv.reader(io.StringIO(text.removeprefix(_BOM), newline=""), delimiter=separator)
        for text, separator in ((header + body, own), (wanted, target))
    )
    if not set(names) <= set(wanted_names):
        return None
    by_name = (dict(zip(names, row)) for row in rows)
    return _csv(([row.get(name, "") for name in wanted_names] for row in by_name), target)


def _separator(header: str, default: str) -> str:
    return ";" if ";" in re.sub(r'"[^"]*"', "", header) else default
