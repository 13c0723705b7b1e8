"""Tags and span labels as files spell them."""

import re
from collections.abc import Collection, Iterable, Sequence

from ..text.tagsets import builtin_tag_map
from .pieces import Phrase

UNSET = frozenset({"", "_", "-", "?"})
"""What stands for "not annotated" in a column of span labels."""

SPAN_LABEL = re.compile(r"O|[BILUES][-_].+", re.IGNORECASE)
TAG_CODE = re.compile(r"[!-`{-~]+|[a-z]+[0-9][a-z0-9]*")
"""What looks like a tag of any set: ASCII without small letters, or a code such as `ncms000`."""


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
