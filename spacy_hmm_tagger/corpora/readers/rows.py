"""What CSV and JSON Lines share: rows with a text, perhaps labels, and other fields."""

import pickle
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from ...errors import InputError
from ..options import Options
from ..pieces import Record

TEXT_NAMES = "text sentence review content body message comment tweet document".split()
LABEL_NAMES = "label labels cats category class sentiment polarity target genre topic".split()
LABEL_SEPARATOR = "|"
# With more labels than this, a Doc's cats hold only its own: the rest would fill the memory.
_MAX_LISTED_LABELS = 2000


class Row(NamedTuple):
    """A record's data. `tokens` is the annotation that our own JSON Lines hold."""

    fields: dict[str, Any]
    cats: dict[str, float]
    tokens: Any = None


def fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def find_name(names: Iterable[str], wanted: str) -> str | None:
    """The column of that name, in whatever case."""
    matches = [name for name in names if fold(name) == fold(wanted)]
    return wanted if wanted in matches else next(iter(matches), None)


def usual_name(names: Sequence[str], usual: list[str]) -> str | None:
    """The column named as the first of `usual`, or else the only one named as any of them."""
    matches = [name for name in names if fold(name) in usual]
    return find_name(matches, usual[0]) or (matches[0] if len(matches) == 1 else None)


def with_cats(
    records: Iterator[Record], options: Options, file: str, has_labels: bool
) -> Iterator[Record]:
    """Give each labelled row a value for every label of the file, as spaCy's scorers expect.

    The rows wait in a temporary file until all labels are known, since a pipe is read only once.
    """
    if not has_labels:
        yield from records
        return
    counts: Counter[str] = Counter()
    n_records = 0
    with SpooledTemporaryFile(1 << 23) as spool:
        for record in records:
            counts.update(record.data.cats.keys())
            pickle.dump(record, spool)
            n_records += 1
        spellings = _spellings(counts, options.labels, file)
        labels = sorted(set(spellings.values()))
        zeros = dict.fromkeys(labels if len(labels) <= _MAX_LISTED_LABELS else [], 0.0)
        spool.seek(0)
        for _ in range(n_records):
            record = pickle.load(spool)
            cats = record.data.cats.items()
            own = {spellings[fold(name)]: value for name, value in cats if fold(name) in spellings}
            is_scored = any(value != 1.0 for value in own.values())  # then a gap means unknown
            cats = own if is_scored or not own else zeros | own
            yield record._replace(data=record.data._replace(cats=cats))


def _spellings(counts: Counter[str], labels: Sequence[str], file: str) -> dict[str, str]:
    """One spelling for labels that differ in case alone: the user's, or the commonest."""
    if labels and not set(map(fold, labels)) & set(map(fold, counts)):
        found = ", ".join(label for label, _ in counts.most_common(10)) or "none"
        raise InputError(
            f"{file} has none of the labels {', '.join(labels)}; it has {found}. "
            "Check `labels`, or name the column with `label_column` (--label-column)."
        )
    spellings: dict[str, str] = {}
    for label in labels or sorted(counts, key=lambda label: (-counts[label], not label.islower())):
        spellings.setdefault(fold(label), label)
    return spellings
