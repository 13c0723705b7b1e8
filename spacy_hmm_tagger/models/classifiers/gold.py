"""A text classifier's training data, from the categories of a corpus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import InputError
from ...features.bags import Texts
from ...text.reshaping import take_documents
from ...text.table import Table
from .trainer import LabelledTexts

MAX_LABELS = 2000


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


def gold_cats(table: Table, labels: Sequence[str] | None, component: str) -> LabelledTexts:
    """The labelled texts. A document without categories is not annotated, and is passed over."""
    docs = [doc for doc, cats in enumerate(table.cats) if cats]
    truths = [true_labels(table.cats[doc], labels) for doc in docs]
    counts = Counter(label for true in truths for label in true)
    _check_labels(counts, labels, set().union(*table.cats), component)
    # With `labels`, a text that has none of them is taken to be another classifier's.
    may_lack_label = labels is not None and len(labels) > 1
    exclusive = all(len(true) == 1 or (may_lack_label and not true) for true in truths)
    if exclusive:
        docs, truths = [doc for doc, true in zip(docs, truths) if true], [*filter(None, truths)]
    if constant := [label for label, count in counts.items() if count == len(truths)]:
        raise InputError(
            f"Every text has the label {constant[0]!r}, so '{component}' cannot learn it. "
            "Add texts with other labels."
        )
    names = sorted(counts)
    number = {label: i for i, label in enumerate(names)}
    pairs = np.array([(d, number[label]) for d, true in enumerate(truths) for label in true])
    kept = table if len(docs) == table.n_docs else take_documents(table, docs)
    texts = Texts(*kept.text, kept.doc_offsets)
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
