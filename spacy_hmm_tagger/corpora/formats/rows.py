"""What CSV and JSON Lines share: rows with a text, perhaps labels, and other fields."""

import json
import pickle
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from ...errors import InputError
from ...text.table import Cats, Table
from ..joining import doc_bounds
from ..options import Options
from ..pieces import Record

TEXT_NAMES = "text sentence review content body message comment tweet document".split()
LABEL_NAMES = "label labels cats category class sentiment polarity target genre topic".split()
LABEL_SEPARATOR = "|"
# With more labels than this, a Doc's cats hold only its own: the rest would fill the memory.
_MAX_LISTED_LABELS = 2000
# What a spreadsheet or pandas writes for a missing value: #N/A, #REF!, #DIV/0!, #WERT!, NaN.
_ERROR_CELL = re.compile(r"#(N/[ABD]|NV|[¡¿]?[A-Z][A-Z/0]+[!?])|NaN")
_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)[.,]00?")
_YES = frozenset("1 true yes y x".split())
_NO = frozenset("0 false no n".split())
_encode = json.JSONEncoder(ensure_ascii=False).encode

Labelled = tuple[Record, dict[str, Cats]]
"""A row that has no `cats` yet, and what each of its label columns says."""


class Row(NamedTuple):
    """A record's data.

    tokens: the annotation in JSON: our own as a dict, `Marks`, or the Gold of lists of tags.
    dialect: a CSV file's separator, and whether it needs a byte order mark to open as it did.
    number: the row's place among the file's records, from 1.
    """

    fields: dict[str, Any]
    cats: dict[str, float]
    tokens: Any = None
    dialect: tuple[str, bool] | None = None
    number: int = 1


class WrittenNumber(float):
    """A JSON number that a float would spell otherwise, such as 1e400 or 1.10."""

    spelling: str


def read_number(spelling: str) -> float:
    """The value of a JSON number, which `to_json` writes back as it was spelt."""
    if repr(value := float(spelling)) == spelling:
        return value
    number = WrittenNumber(value)
    number.spelling = spelling
    return number


def to_json(value: Any) -> str:
    """A field as JSON, with its numbers as they came."""
    if isinstance(value, WrittenNumber):
        return value.spelling
    if isinstance(value, list):
        return f"[{', '.join(map(to_json, value))}]"
    if isinstance(value, dict):
        members = map("{}: {}".format, map(_encode, map(str, value)), map(to_json, value.values()))
        return f"{{{', '.join(members)}}}"
    return _encode(value)


def fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def find_name(names: Iterable[str], wanted: str) -> str | None:
    """The column of that name, in whatever case."""
    matches = [name for name in names if fold(name) == fold(wanted)]
    return wanted if wanted in matches else next(iter(matches), None)


def usual_name(names: Sequence[str], usual: list[str]) -> str | None:
    """The column named as the first of `usual`, or else the only one named as any of them."""
    matches = [name for name in names if fold(name) in usual]
    return find_name(matches, usual[0]) or (matches[0] if len(matches) == 1 else None)


def listed(names: Sequence[str]) -> str:
    """Names for a message, whole enough to be pasted into an option."""
    shown = [" ".join(name.split()) for name in names[:30]]
    shown = [name if len(name) <= 200 else f"{name[:200]}..." for name in shown]
    return ", ".join(shown + ["..."] * (len(names) > len(shown)))


def cats_of(values: Iterable[str]) -> Cats:
    """The labels that the values in a label column stand for."""
    labels = (_plain(value.strip()) for value in values)
    return {label: 1.0 for label in labels if label and not _ERROR_CELL.fullmatch(label)}


def written_cats(table: Table) -> list[Cats]:
    """Each document's categories, unless they are a guess about a blank text."""
    return [
        {} if start == end and any(0 < score < 1 for score in cats.values()) else cats
        for cats, (start, end) in zip(table.cats, pairwise(doc_bounds(table).tolist()))
    ]


def _plain(label: str) -> str:
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(label)) else label


def _key(label: str) -> str:
    return fold(_plain(label)).removesuffix(".")


def with_cats(rows: Iterator[Labelled], options: Options, file: str) -> Iterator[Record]:
    """Give each labelled row a value for every label of the file, as spaCy's scorers expect.

    From the first row with a label column, the rows wait in a temporary file until all labels are
    known, since a pipe is read only once.
    """
    rows = (
        (record._replace(data=record.data._replace(number=number)), cells)
        for number, (record, cells) in enumerate(rows, 1)
    )
    for record, cells in rows:
        if cells or options.labels:
            yield from _with_all_labels(chain([(record, cells)], rows), options, file)
        else:
            yield record


def _with_all_labels(rows: Iterator[Labelled], options: Options, file: str) -> Iterator[Record]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    n_rows = 0
    with SpooledTemporaryFile(1 << 23) as spool:
        for row in rows:
            for column, cats in row[1].items():
                counts[column].update(cats.keys())
            pickle.dump(row, spool)
            n_rows += 1
        columns = _LabelColumns(counts)
        spellings = _spellings(columns.counts, options.labels, file)
        labels = sorted(set(spellings.values()))
        zeros = dict.fromkeys(labels if len(labels) <= _MAX_LISTED_LABELS else [], 0.0)
        spool.seek(0)
        for _ in range(n_rows):
            record, cells = pickle.load(spool)
            found = ((_key(label), value) for label, value in columns.cats(cells))
            own = {spellings[key]: value for key, value in found if key in spellings}
            # Among scores, a gap means unknown.
            is_scored = any(x != 1.0 for cats in cells.values() for x in cats.values())
            yield _with(record, own if is_scored or not own else zeros | own)


def _with(record: Record, cats: Cats) -> Record:
    return record._replace(data=record.data._replace(cats=cats))


class _LabelColumns:
    """Keeps the labels of several columns apart.

    A column of yes and no is one label, its own name. Columns that share a value give
    `column=value`.
    """

    def __init__(self, counts: dict[str, Counter[str]]) -> None:
        values = {column: set(map(_key, found)) for column, found in counts.items() if found}
        self._flags = {c for c in values if len(counts) > 1 and values[c] <= _YES | _NO}
        self._ticked = {column for column in self._flags if values[column] <= _YES}
        values |= {column: {_key(column)} for column in self._flags}
        uses = Counter(value for found in values.values() for value in found)
        self._clashing = {c for c in values if any(uses[value] > 1 for value in values[c])}
        self.counts: Counter[str] = Counter()
        for column, found in counts.items():
            for value, count in found.items():
                self.counts[self._label(column, value)] += count

    def _label(self, column: str, value: str) -> str:
        if column in self._flags:
            return column
        return f"{column}={value}" if column in self._clashing else value

    def cats(self, cells: dict[str, Cats]) -> Iterator[tuple[str, float]]:
        for column, cats in cells.items():
            if column not in self._flags:
                yield from ((self._label(column, value), x) for value, x in cats.items())
            elif cats or column in self._ticked:  # where nobody wrote no, a blank means it
                yield column, max((x for v, x in cats.items() if _key(v) in _YES), default=0.0)


def _spellings(counts: Counter[str], labels: Sequence[str], file: str) -> dict[str, str]:
    """One spelling for each label that is spelt in several ways: the user's, or the commonest."""
    if labels and not set(map(_key, labels)) & set(map(_key, counts)):
        found = ", ".join(label for label, _ in counts.most_common(10)) or "none"
        raise InputError(
            f"{file} has none of the labels {', '.join(labels)}; it has {found}. "
            "Check `labels`, or name the column with `label_column` (--label-column)."
        )
    spellings: dict[str, str] = {}
    ranked = sorted(counts, key=lambda x: (-counts[x], not x.islower(), len(x.encode())))
    for label in labels or ranked:
        spellings.setdefault(_key(label), label)
    return spellings
