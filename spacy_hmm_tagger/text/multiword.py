"""Multiword tokens, such as Italian "della", and the table that has a row for each of their words.

The column WORDS holds such a token's words with tabs between, and "" for any other token. The
token's own annotation is its first word's. That of the others is in the columns of LATER.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from threading import Lock
from typing import Any

import numpy as np

from .sentences import NO, UNSET
from .spans import BEGIN, INSIDE
from .strings import MAX_STRINGS, Column, Strings, annotation_strings
from .table import Table

WORDS = "words"
LATER = {name: f"later_{name}" for name in ("lemma", "pos", "tag", "morph")}
WORD_COLUMNS = (WORDS, *LATER.values())
WRITTEN = "written"
"""In a table of words: the multiword token as it is written, at the first of its words."""


def count_words(values: list[str]) -> np.ndarray:
    """The number of words that each value of WORDS stands for."""
    return np.array([value.count("\t") + 1 for value in values], np.int64)


def sparse_column(n_rows: int, rows: Any, values: Sequence[str]) -> Column:
    """A column of annotation that has values in some rows only."""
    column = Column(annotation_strings(), np.zeros(n_rows, np.int32))
    column.ids[rows] = column.strings.number(values)
    return column


# A table's own strings may not be added to. These last from batch to batch, for models' caches.
_strings: dict[str, Strings] = {}
_numbering = Lock()


def _with_words(name: str, source: Column, is_new: np.ndarray, joined: list[str]) -> Column:
    """`source`, with other values where `is_new`. Each of `joined` may hold several."""
    with _numbering:
        if name not in _strings or len(_strings[name]) > MAX_STRINGS + len(source.strings):
            _strings[name] = Strings() if name == "text" else annotation_strings()
        column = Column(_strings[name], source.derived(_strings[name].number))
        if joined:
            column.ids[is_new] = column.strings.number("\t".join(joined).split("\t"))
    return column


def words_table(table: Table, names: Collection[str]) -> Table:
    """A row for each word, with the named columns and the sentence starts.

    A later word depends on its token's first word, and lies in the same spans.
    """
    words, firsts = table.column(WORDS), first_words(table)
    (rows,), counts = words.ids.nonzero(), np.diff(firsts)
    tokens = np.arange(len(table)).repeat(counts)
    is_later, n_later = np.diff(tokens, prepend=-1) == 0, (counts[rows] - 1).tolist()
    kept = {*names, "sent_start"}.difference(WORD_COLUMNS)
    columns = {name: own.take(tokens) for name, own in table.columns.items() if name in kept}
    for name in LATER.keys() & columns.keys():
        values = zip(table.column(LATER[name]).values(rows), n_later)
        later = [value or "\t" * (n - 1) for value, n in values]
        columns[name] = _with_words(name, columns[name], is_later, later)
    if "dep" in columns:
        later = ["dep" if dep else "" for dep in columns["dep"].values(is_later)]
        columns["dep"] = _with_words("dep", columns["dep"], is_later, later)
    _continue_tokens(columns, is_later)
    columns[WORDS] = Column(words.strings, words.ids[tokens] * ~is_later)
    columns[WRITTEN] = sparse_column(len(tokens), firsts[rows], table.text.values(rows))
    heads = table.heads
    if heads is not None:
        heads = firsts[tokens + heads[tokens] * ~is_later] - np.arange(len(tokens))
    return Table(
        _with_words("text", table.text.take(tokens), words.ids[tokens] != 0, words.values(rows)),
        firsts[table.doc_offsets],
        columns,
        heads=heads,
        spans={
            key: replace(spans, starts=firsts[spans.starts], ends=firsts[spans.ends])
            for key, spans in table.spans.items()
        },
        cats=table.cats,
        notes=table.notes,
    )


def _continue_tokens(columns: dict[str, Column], is_later: np.ndarray) -> None:
    """Let no space, sentence or entity start inside a token."""
    if "space" in columns:
        columns["space"].ids[:-1][is_later[1:]] = 0
    if "sent_start" in columns:  # NO would mark a document that has no sentences
        starts = columns["sent_start"].ids
        starts[is_later & (starts != NO)] = UNSET
    if "ent_iob" in columns:
        places = columns["ent_iob"].ids
        places[is_later & (places == BEGIN)] = INSIDE


def split_words(table: Table) -> Table:
    """The whole `words_table`. One that has no multiword tokens, or is of words already, stays."""
    is_done = WRITTEN in table.columns or not table.has(WORDS)
    return table if is_done else words_table(table, table.columns)


def first_words(table: Table) -> np.ndarray:
    """The row of each token's first word in the table of words, and then that table's length."""
    return np.append(0, np.cumsum(table.column(WORDS).derived(count_words)))


def later_words(words: Table) -> np.ndarray:
    """Whether each row of a table of words is in one token with the row before."""
    if WRITTEN not in words.columns:
        return np.zeros(len(words), bool)
    rows = np.arange(len(words))
    ends = np.maximum.accumulate(rows + words.column(WORDS).derived(count_words))
    return np.append(0, ends)[:-1] > rows


def folded(table: Table, of_words: dict[str, Column]) -> dict[str, Column]:
    """Columns for the tokens of `table`, from some of LATER for its words.

    All of WORD_COLUMNS are among them, since a Doc keeps those together.
    """
    firsts, (rows,) = first_words(table), table.column(WORDS).ids.nonzero()
    is_later = np.ones(firsts[-1], bool)
    is_later[firsts[:-1]] = False
    bounds = list(pairwise([0, *np.cumsum(np.diff(firsts)[rows] - 1).tolist()]))
    columns = {name: table.column(name) for name in WORD_COLUMNS}
    for name, column in of_words.items():
        values = column.values(is_later)
        later = ["\t".join(values[start:stop]) for start, stop in bounds]
        columns[name] = column.take(firsts[:-1])
        columns[LATER[name]] = sparse_column(len(table), rows, later)
    return columns
