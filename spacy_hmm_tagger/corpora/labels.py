"""Tags and span labels as files spell them."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..text.spans import BEGIN, INSIDE, UNKNOWN, Phrase
from ..text.table import Table
from ..text.tagsets import builtin_tag_map
from .joining import Cells, Spelling, per_word

NOT_ANNOTATED, NO_SPAN = range(2)

UNSET = frozenset({"", "_", "-", "?"})
"""What stands for "not annotated" in a column of span labels."""

SPAN_LABEL = re.compile(r"O|[BILUES][-_].+", re.IGNORECASE)
TAG_CODE = re.compile(r"[!-`{-~]+|[a-z]+[0-9][a-z0-9]*")
"""What looks like a tag of any set: ASCII without small letters, or a code such as `ncms000`."""

_BARE_KIND = re.compile(r"[^\W\d_][\w/.-]+")


def as_iob(label: str) -> str:
    """A span label with a prefix, where a corpus gives only the kind: PER is I-PER."""
    return (
        f"I-{label}" if _BARE_KIND.fullmatch(label) and not SPAN_LABEL.fullmatch(label) else label
    )


def has_known_tags(tags: Iterable[str]) -> bool:
    """Whether these are Penn, Brown or universal tags, in whatever case."""
    return bool(builtin_tag_map({tag.upper() for tag in tags} - {"_", ""}))


def clean_tags(tags: list[str], capitals: bool) -> list[str]:
    """Unset "_" and, with `capitals`, put tags that are in lower case into capitals."""
    spellings = {tag: tag.upper() if capitals and tag.islower() else tag for tag in set(tags)}
    spellings["_"] = ""
    return list(map(spellings.__getitem__, tags))


def decode_spans(labels: Sequence[str], breaks: Collection[int] = ()) -> list[Phrase]:
    """The spans that IOB1, IOB2, BILUO or IOBES labels mark. None goes on at one of `breaks`."""
    spans = []
    start, current, is_closed = 0, "", False
    for i, label in enumerate(labels):
        kind = label[2:]
        if not kind and not current:
            continue
        prefix = label[:1].upper()
        if kind != current or is_closed or prefix in "BUS" or i in breaks:
            if current:
                spans.append((start, i, current))
            start, current = i, kind
        is_closed = prefix in "LEUS"
    if current:
        spans.append((start, len(labels), current))
    return spans


class IobLabels(NamedTuple):
    """A label for each word: NOT_ANNOTATED, NO_SPAN, or 2k + 2 inside kind k and 2k + 3 first."""

    kinds: Sequence[str]
    codes: np.ndarray

    def spelt(self, spelling: Spelling) -> Cells:
        """`spelling` gets a label such as "B-NP" or "O", and "" for NOT_ANNOTATED."""
        labels = ["", "O", *(f"{prefix}-{kind}" for kind in self.kinds for prefix in "IB")]
        return Cells.of(map(spelling, labels), self.codes)


def entity_labels(table: Table) -> IobLabels:
    """The entities as IOB2 labels."""
    places, (kinds, ids) = table.of_words("ent_iob").ids, table.of_words("ent_type")
    is_inside = (ids != 0) & ((places == BEGIN) | (places == INSIDE))
    codes = np.where(is_inside, 2 * ids + 2 + (places == BEGIN), places != UNKNOWN)
    return IobLabels(kinds, codes)


def chunk_labels(table: Table) -> list[IobLabels]:
    """As `entity_labels`, for each layer of chunks, outermost first. There is at least one."""
    if (chunks := table.chunks) is None:
        return [IobLabels((), np.zeros(len(table.word_rows), np.int64))]
    (starts, ends), (kinds, ids) = table.word_bounds(chunks), chunks.labels
    left = np.lexsort((-ends, starts))
    left = left[starts[left] < ends[left]]
    layers: list[IobLabels] = []
    while len(left) or not layers:  # peel off chunks that do not overlap
        is_free = np.ones(len(left), bool)
        is_free[1:] = starts[left[1:]] >= np.maximum.accumulate(ends[left])[:-1]
        taken, left = left[is_free], left[~is_free]
        steps = np.zeros(len(table.word_rows) + 1, np.int64)
        steps[starts[taken]] += 2 * ids[taken] + 1
        steps[ends[taken]] -= 2 * ids[taken] + 1
        codes = np.cumsum(steps[:-1]) + per_word(table, chunks.in_doc)
        codes[starts[taken]] += 1
        layers.append(IobLabels(kinds, codes))
    return layers
