"""Joins tables, and takes parts of them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from .ragged import range_items
from .spans import BEGIN, INSIDE, Spans
from .strings import Column, Strings, annotation_strings
from .table import FIXED_STRINGS, Table, empty_table


def join_tables(tables: Iterable[Table]) -> Table:
    """The documents of all the tables, in order."""
    parts = list(tables)
    if len(parts) < 2:
        return parts[0] if parts else empty_table()
    shifts = np.cumsum([0, *map(len, parts)])
    doc_offsets = [part.doc_offsets[:-1] + shift for part, shift in zip(parts, shifts)]
    columns = {
        name: _join_columns([part.column(name) for part in parts], name)
        for name in dict.fromkeys(chain.from_iterable(part.columns for part in parts))
    }
    heads = None
    if any(part.heads is not None for part in parts):
        heads = np.concatenate(
            [np.zeros(len(part), np.int64) if part.heads is None else part.heads for part in parts]
        )
    keys = dict.fromkeys(chain.from_iterable(part.spans for part in parts))
    return Table(
        _join_columns([part.text for part in parts]),
        np.concatenate([*doc_offsets, shifts[-1:]]),
        columns,
        heads=heads,
        spans={key: _join_spans(parts, shifts, key) for key in keys},
        cats=[cats for part in parts for cats in part.cats],
        notes=[notes for part in parts for notes in part.notes],
    )


def _join_columns(parts: Sequence[Column], annotation: str | None = None) -> Column:
    strings = parts[0].strings
    if annotation not in FIXED_STRINGS and any(part.strings is not strings for part in parts):
        strings = annotation_strings() if annotation else Strings()
        parts = [part.renumbered(strings) for part in parts]
    return Column(strings, np.concatenate([part.ids for part in parts]))


def _join_spans(tables: Sequence[Table], shifts: np.ndarray, key: str) -> Spans:
    groups = [(t.spans[key], shift) for t, shift in zip(tables, shifts) if key in t.spans]
    names = None
    if any(group.names for group, _ in groups):
        names = _join_columns([group.names or Column.of([""] * len(group)) for group, _ in groups])
    return replace(
        groups[0][0],
        starts=np.concatenate([group.starts + shift for group, shift in groups]),
        ends=np.concatenate([group.ends + shift for group, shift in groups]),
        labels=_join_columns([group.labels for group, _ in groups]),
        in_doc=np.concatenate(
            [t.spans[key].in_doc if key in t.spans else np.zeros(t.n_docs, bool) for t in tables]
        ),
        names=names,
    )


def take_documents(table: Table, docs: Sequence[int] | np.ndarray) -> Table:
    """Some documents, in the order given."""
    docs = np.asarray(docs, np.int64)
    return take_parts(table, docs, table.doc_offsets[docs], table.doc_offsets[docs + 1])


def first_documents(table: Table, n_tokens: int) -> Table:
    """As many documents as it takes to have `n_tokens`, or all."""
    return take_documents(table, np.flatnonzero(table.doc_offsets[:-1] < n_tokens))


def take_parts(table: Table, docs: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Table:
    """A document of each run of rows starts[i]:ends[i], which lies in docs[i]. None overlap.

    Each has the categories of its document. Spans and heads that reach out of it are dropped.
    """
    owners, rows = range_items(starts, ends)
    doc_offsets = np.append(0, np.cumsum(ends - starts))
    part_of, moved = np.full(len(table), -1), np.zeros(len(table), np.int64)
    part_of[rows], moved[rows] = owners, np.arange(len(rows))

    def inside(spans: Spans) -> Spans:
        parts = part_of[spans.starts]
        kept = np.flatnonzero((parts >= 0) & (parts == part_of[spans.ends - 1]))
        spans = spans.take(kept[np.argsort(parts[kept], kind="stable")])
        bounds = {"starts": moved[spans.starts], "ends": moved[spans.ends - 1] + 1}
        return replace(spans, **bounds, in_doc=spans.in_doc[docs])

    columns = {name: column.take(rows) for name, column in table.columns.items()}
    if "ent_iob" in columns:
        places, firsts = columns["ent_iob"].ids, doc_offsets[:-1][starts < ends]
        places[firsts[places[firsts] == INSIDE]] = BEGIN
    heads = table.heads
    if heads is not None:
        heads = heads[rows] * (part_of[rows + heads[rows]] == owners)
    return Table(
        table.text.take(rows),
        doc_offsets,
        columns,
        heads=heads,
        spans={key: inside(spans) for key, spans in table.spans.items()},
        cats=[table.cats[doc] for doc in docs.tolist()],
        notes=[table.notes[doc] for doc in docs.tolist()],
    )


def compact(table: Table, names: Collection[str]) -> Table:
    """The table with the named columns, and only the strings it uses, in order of appearance."""
    columns = {
        name: column if name in FIXED_STRINGS else column.renumbered(annotation_strings())
        for name, column in table.columns.items()
        if name in names or name == "sent_start"
    }
    return Table(
        table.text.renumbered(Strings()),
        table.doc_offsets,
        columns,
        heads=table.heads,
        spans=table.spans,
        cats=table.cats,
        notes=table.notes,
    )
