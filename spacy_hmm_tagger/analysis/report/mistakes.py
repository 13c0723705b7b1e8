"""A task's commonest kinds of error, each with an example."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import cache
from typing import Any

import numpy as np

from ...grids import Cell, Excerpt, Grid, count, counted
from ...text.multiword import WORDS, WRITTEN, later_words
from ...text.table import Table
from ..scores.outcomes import NONE, Outcomes

NOTHING = "(none)"
_CONTEXT_WORDS = 7


def features(bundle: str) -> list[str]:
    """The "Name=Value" parts of a word's morphology."""
    return [feature for feature in bundle.split("|") if "=" in feature]


def error_tables(task: Outcomes, gold: Table, n: int) -> list[Grid]:
    """The `n` commonest kinds of error."""
    if task.layer.kind not in ("words", "texts"):
        tables = [
            _span_errors(task, gold, n, task.gold, "missed"),
            _span_errors(task, gold, n, task.given, "wrong"),
        ]
    else:
        tables = [_label_errors(task, gold, n)]
    return [table for table in tables if table.rows]


def _commonest(errors: np.ndarray, group_of: Callable[[int], Hashable], n: int) -> list[Any]:
    """The `n` commonest kinds of the rows that are `errors`, each with its rows."""
    rows = defaultdict(list)
    for row in np.flatnonzero(errors).tolist():
        rows[group_of(row)].append(row)
    return sorted(rows.items(), key=lambda item: -len(item[1]))[:n]


def _label_errors(task: Outcomes, gold: Table, n: int) -> Grid:
    @cache
    def shown(label: int, other: int) -> str:
        if task.key == "morph" and NONE not in (label, other):
            shared = features(task.labels[other])
            return "|".join(f for f in features(task.labels[label]) if f not in shared) or "_"
        return task.labels[label].replace("\t", " + ") or NOTHING

    def group_of(row: int) -> tuple[str, str]:
        return shown(task.gold[row], task.given[row]), shown(task.given[row], task.gold[row])

    rows, text, is_of_words = [], _Text(gold), task.layer.kind == "words"
    for pair, found in _commonest(~task.right, group_of, n):
        row: list[Cell] = [*pair, count(len(found))]
        if is_of_words:
            starts = task.starts[found]
            words = gold.text.values(gold.word_rows[starts])
            if task.key == WORDS:
                words = [text.of(start, start + 1) for start in starts]
            commonest = Counter(words).most_common(3)
            start = starts[words.index(commonest[0][0])]
            row += [counted(commonest), text.excerpt(start, start + 1)]
        else:
            row.append(Excerpt("", "", task.openings[task.groups[found[0]]]))
        rows.append(row)
    notes = ["Only the features that differ are shown, and _ is none."] * (task.key == "morph")
    if not task.has_gold_words and any(NOTHING in row for row in rows):
        notes.append(f"{NOTHING} may mean that the model split the text into other words.")
    columns = ["Corpus", "Model", "Count", *["Words"] * is_of_words, "Example"]
    return Grid(f"{task.title}: commonest errors", columns, rows, " ".join(notes))


def _span_errors(task: Outcomes, gold: Table, n: int, ids: np.ndarray, kind: str) -> Grid:
    """Group chunks by their tags, as a grammar sees them, and entities by their words.

    A sentence is shown by its last word, and only if it is the end that is wrong.
    """
    errors, starts, ends = ~task.right & (ids != NONE), task.starts, task.ends
    names = [name for name in ("pos", "tag") if task.layer.kind == "spans" and gold.has(name)]
    tags, text = gold.of_words(names[0]) if names else None, _Text(gold)
    heading, unit = "Tags in corpus" if names else "Words", ""
    if task.layer.kind == "sentences":
        errors, starts = errors & ~np.isin(ends, ends[task.right | (ids == NONE)]), ends - 1
        heading, unit = "Last word", " ends"

    def group_of(row: int) -> tuple[str, str]:
        if tags is None:
            return task.labels[ids[row]], text.of(starts[row], ends[row])
        own = tags.values(slice(starts[row], ends[row]))
        return task.labels[ids[row]], " ".join(tag or "_" for tag in own)

    rows = [
        [*shown, count(len(found)), text.excerpt(starts[found[0]], ends[found[0]], bool(unit))]
        for shown, found in _commonest(errors, group_of, n)
    ]
    columns = ["Label", heading, "Count", "Example"]
    if not task.layer.has_label_set:
        columns, rows = columns[1:], [row[1:] for row in rows]
    return Grid(f"{task.title}: {kind}{unit}", columns, rows, f"{errors.sum():,} in all.")


class _Text:
    """Spells a corpus's words as they are written, so a multiword token comes whole."""

    def __init__(self, gold: Table) -> None:
        self._gold, self._is_later = gold, np.append(later_words(gold), False)
        self._columns = gold.text, gold.column(WRITTEN), gold.column("space")

    def of(self, start: int, end: int) -> str:
        """Some words, with one space for any whitespace between them."""
        first, stop = self._gold.word_rows[start], self._gold.word_rows[end - 1] + 1
        while self._is_later[first]:
            first -= 1
        rows = slice(first, stop)
        values = zip(self._is_later[rows], *(column.values(rows) for column in self._columns))
        parts = (("" if later else whole or word) + space for later, word, whole, space in values)
        return " ".join("".join(parts).split())

    def excerpt(self, start: int, end: int, runs_on: bool = False) -> Excerpt:
        """Some words, with those around them in their sentence or, if `runs_on`, after it too."""
        offsets = self._gold.sentences.offsets
        first = offsets[offsets.searchsorted(start, "right") - 1]
        last = offsets[-1] if runs_on else offsets[offsets.searchsorted(end)]
        low, high = max(first, start - _CONTEXT_WORDS), min(last, end + _CONTEXT_WORDS)
        focus = self.of(start, end)
        before = "… " * int(low > first) + self.of(low, end).removesuffix(focus)
        after = self.of(start, high).removeprefix(focus) + " …" * int(high < last)
        return Excerpt(before, focus, after)
