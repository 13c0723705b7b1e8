"""A text classifier's training data, from the `cats` of gold Docs."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import inf
from typing import Any

import numpy as np
from spacy.attrs import ORTH
from spacy.tokens import Doc

from ..errors import InputError
from ..features.bags import Texts
from ..features.table import StringTable
from ..models.classifiers.trainer import LabelledTexts
from .batch import in_batches, read_columns

MAX_LABELS = 2000
_READS = [ORTH]


def read_texts(docs: Sequence[Doc], table: StringTable) -> Texts:
    """The tokens of one or more Docs that share a Vocab."""
    columns, doc_offsets = read_columns(docs, _READS)
    ids = table.index(columns, 0, docs[0].vocab.strings)
    return Texts(table.strings, ids, np.array(doc_offsets, np.int64))


def true_labels(cats: Mapping[str, Any], labels: Sequence[str] | None) -> list[str]:
    """The categories that hold, of `labels` if those are given."""
    try:
        return [
            label
            for label, value in cats.items()
            if value is not None and value >= 0.5 and (labels is None or label in labels)
        ]
    except TypeError:
        raise InputError(
            f"A Doc has the categories {str(cats)[:80]}. Give each label 1.0 or 0.0, as numbers."
        ) from None


def read_gold_cats(
    docs: Iterable[Doc], labels: Sequence[str] | None, component: str
) -> LabelledTexts:
    """Read the corpus once. A Doc without `cats` is not annotated, and is passed over."""
    table = StringTable(inf)
    parts: list[Texts] = []
    truths: list[list[str]] = []
    others: set[str] = set()
    for batch in in_batches(doc for doc in docs if doc.cats):
        parts.append(read_texts(batch, table))
        truths += [true_labels(doc.cats, labels) for doc in batch]
        others.update(*(doc.cats for doc in batch))
    counts = Counter(label for true in truths for label in true)
    _check_labels(counts, labels, others, component)
    # Where `labels` picks one question of several, a text without an answer is another's.
    may_lack_label = labels is not None and len(labels) > 1
    exclusive = all(len(true) == 1 or (may_lack_label and not true) for true in truths)
    lengths = np.concatenate([np.diff(part.offsets) for part in parts])
    ids = np.concatenate([part.ids for part in parts])
    if exclusive and not all(truths):
        is_kept = np.array(list(map(bool, truths)))
        ids, lengths, truths = (
            ids[is_kept.repeat(lengths)],
            lengths[is_kept],
            [*filter(None, truths)],
        )
    if constant := [label for label, count in counts.items() if count == len(truths)]:
        raise InputError(
            f"Every text has the label {constant[0]!r}, so '{component}' cannot learn it. "
            "Add texts with other labels."
        )
    names = sorted(counts)
    number = {label: i for i, label in enumerate(names)}
    pairs = np.array([(d, number[label]) for d, true in enumerate(truths) for label in true])
    texts = Texts(table.strings, ids, np.concatenate([[0], np.cumsum(lengths)]))
    return LabelledTexts(texts, names, pairs, exclusive)


def _check_labels(
    counts: Counter[str], wanted: Sequence[str] | None, seen: set[str], component: str
) -> None:
    if not all(isinstance(label, str) for label in seen):
        raise InputError("The labels in `doc.cats` must be strings, such as {'1': 1.0}.")
    if seen and (missing := [label for label in wanted or () if label not in counts]):
        raise InputError(
            f"No training text has the label {missing[0]!r} of '{component}'. Add some, or "
            f"correct `labels`; the corpus names {', '.join(map(repr, sorted(seen)[:20]))}."
        )
    if not counts:
        raise InputError(
            f"'{component}' found no labelled texts to learn from. "
            "Give it Docs with `cats`, such as {'spam': 1.0, 'ham': 0.0}."
        )
    if len(counts) > MAX_LABELS:
        raise InputError(
            f"The corpus has {len(counts):,} different labels, and '{component}' takes up to "
            f"{MAX_LABELS:,}. Are the text and label columns swapped?"
        )
