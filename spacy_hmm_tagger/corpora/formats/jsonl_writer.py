"""Writes JSON Lines: an object for each document."""

import json
from collections.abc import Iterator
from itertools import pairwise
from json.encoder import encode_basestring as quoted
from typing import Any

import numpy as np

from ...text.multiword import LATER, WORDS, first_words, split_words
from ...text.ragged import range_items
from ...text.spans import RELATIONS_KEY, Spans
from ...text.table import Table
from ..joining import Cells, Rendered, encode, join, marking, numerals, only, spell
from ..origin import FIELDS
from .rows import to_json, written_cats

_Members = dict[str, str]
"""An object whose values are JSON already. Joining text is far quicker than encoding dicts."""
_Columns = list[Cells | str]


def write(table: Table) -> Rendered:
    """The objects of `documents`, with the fields of the rows that they came from."""
    rows = map(_with_fields, _members(table), (notes.get(FIELDS, {}) for notes in table.notes))
    text = "".join(f"{_object(row)}\n" for row in rows)
    for separator in "\x85\u2028\u2029":  # some readers break lines at these
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return Rendered(b"", encode(text))


def documents(table: Table) -> list[dict[str, Any]]:
    """Each document's text, tokens, sentences, spans, entities and categories."""
    return [json.loads(_object(members)) for members in _members(table)]


def _object(members: _Members) -> str:
    return (
        "{" + ", ".join([f"{quoted(str(name))}: {value}" for name, value in members.items()]) + "}"
    )


def _with_fields(found: _Members, fields: dict[str, Any]) -> _Members:
    """Add the fields of the row that the Doc came from, renaming any that has a name of ours."""
    kept = {}
    for name, value in fields.items():
        if name in found and json.loads(found[name]) == value:
            continue
        while name in found or name in kept:
            name = f"input_{name}"
        kept[name] = to_json(value)
    return kept | found


def _escaped(value: str) -> str:
    return quoted(value)[1:-1]


def _features(value: str) -> str:
    return "" if value == "_" else _escaped(value)


def _members(table: Table) -> Iterator[_Members]:
    offsets, words, sentences = table.doc_offsets, table.word_rows, table.sentences.offsets
    firsts, ends = words[sentences[:-1]], words[sentences[1:] - 1] + 1
    texts = _texts(table, offsets[:-1], offsets[1:], to_last_space=True).strings()
    tokens = _arrays(_tokens(table), offsets)
    sents = _arrays(["{", *_bounds(table, firsts, ends), "}"], firsts.searchsorted(offsets))
    groups = {key: _span_arrays(table, x) for key, x in table.spans.items() if key != RELATIONS_KEY}
    ents = _span_arrays(table, table.entities) if "ent_iob" in table.columns else None
    for d, (cats, relations) in enumerate(zip(written_cats(table), _relations(table))):
        spans = {key: arrays[d] for key, arrays in groups.items() if table.spans[key].in_doc[d]}
        yield {
            "text": f'"{texts[d]}"',
            "tokens": tokens[d],
            "sents": sents[d],
            "spans": _object(spans),
            "ents": ents[d] if ents else "[]",
            "cats": to_json({label: float(score) for label, score in cats.items()}),
            **({"relations": f"[{', '.join(relations)}]"} if relations else {}),
        }


def _arrays(columns: _Columns, bounds: np.ndarray) -> list[str]:
    """For each document, the array of the rows bounds[d]:bounds[d + 1]."""
    commas = only(", ", ~marking(bounds[-1] + 1, bounds))
    return [f"[{x}]" for x in join([commas, *columns], bounds[-1]).merged(bounds).strings()]


def _bounds(table: Table, starts: np.ndarray, ends: np.ndarray) -> _Columns:
    """Where runs of tokens start and end in their document's text."""
    char_starts, char_ends = table.char_bounds
    shifts = char_starts[table.doc_offsets[table.doc_of(starts)]]
    first, last = char_starts[starts] - shifts, char_ends[ends - 1] - shifts
    return ['"start": ', numerals(first), ', "end": ', numerals(last)]


def _texts(table: Table, starts: np.ndarray, ends: np.ndarray, to_last_space: bool) -> Cells:
    rows, bounds = range_items(starts, ends)[1], np.append(0, np.cumsum(ends - starts))
    has_space = table.column("space").ids[rows]
    if not to_last_space:
        has_space[bounds[1:] - 1] = False
    tokens = join([spell(table, "text", _escaped, rows), only(" ", has_space)], len(rows))
    return tokens.merged(bounds)


def _tokens(table: Table) -> _Columns:
    """All the tokens, whitespace too. Some keys stand only in documents that have values."""
    rows, sizes = np.arange(len(table)), np.diff(table.doc_offsets)
    ids = rows - table.doc_offsets[:-1].repeat(sizes)
    columns: _Columns = ['{"id": ', numerals(ids), ', "text": "']
    columns += [spell(table, "text", _escaped, rows), '", ', *_bounds(table, rows, rows + 1)]
    for opening, name in (', "tag": "', "tag"), ('", "pos": "', "pos"), ('", "lemma": "', "lemma"):
        columns += [opening, spell(table, name, _escaped, rows)]
    columns.append('"')
    # "iob" tells a word outside entities from one that nobody has looked at.
    for name, key in ("morph", "morph"), ("dep", "dep"), ("ent_iob", "iob"):
        if name not in table.columns:
            continue
        values = spell(table, name, _features if name == "morph" else _escaped, rows)
        is_shown = table.docs_with(values.lengths()).repeat(sizes)
        columns += [only(f', "{key}": "', is_shown), values, only('"', is_shown)]
        if name == "dep" and table.heads is not None:
            heads = numerals(ids + table.heads).where(is_shown)
            columns += [only(', "head": ', is_shown), heads]
    return [*columns, *_words(table), "}"]


def _words(table: Table) -> _Columns:
    """The words of each multiword token."""
    if not table.has(WORDS):
        return []
    words, (rows,) = split_words(table), table.column(WORDS).ids.nonzero()
    starts, ends = first_words(table)[[rows, rows + 1]]
    parts = range_items(starts, ends)[1]
    columns: _Columns = []
    for opening, name in zip(['{"', *['", "'] * len(LATER)], ["text", *LATER]):
        values = spell(words, name, _features if name == "morph" else _escaped, parts)
        columns += [f'{opening}{name}": "', values]
    arrays = _arrays([*columns, '"}'], np.append(0, np.cumsum(ends - starts)))
    return [Cells.of(f', "words": {array}' for array in arrays).at(rows)]


def _spans(table: Table, spans: Spans) -> _Columns:
    labels = Cells.of(map(quoted, spans.labels.strings), spans.labels.ids)
    texts = _texts(table, spans.starts, spans.ends, to_last_space=False)
    bounds = _bounds(table, spans.starts, spans.ends)
    return ["{", *bounds, ', "label": ', labels, ', "text": "', texts, '"}']


def _span_arrays(table: Table, spans: Spans) -> list[str]:
    return _arrays(_spans(table, spans), spans.doc_bounds(table.doc_offsets))


def _relations(table: Table) -> list[list[str]]:
    """Each document's relations."""
    spans = table.spans.get(RELATIONS_KEY)
    if spans is None or spans.names is None:
        return [[]] * table.n_docs
    ends, labels = join(_spans(table, spans), len(spans)).strings(), spans.names.values()
    return [
        [
            _object({"label": quoted(labels[i]), "subject": ends[i], "object": ends[i + 1]})
            for i in range(first, last - 1, 2)
        ]
        for first, last in pairwise(spans.doc_bounds(table.doc_offsets).tolist())
    ]
