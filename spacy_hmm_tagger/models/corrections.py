"""What a model adapts to: for each word, the labels that agree with its correction."""

from collections.abc import Mapping

import numpy as np

from ..errors import InputError
from ..text.combinations import combinations
from ..text.table import Table
from ..text.tagsets import builtin_tag_map
from .spans import OUTSIDE, PLACES
from .tagging import MAX_LABELS, Corrections, Label, LabelledSentences, Pins, TagModel

_CONTENT_WORDS = {"ADJ", "ADV", "NOUN", "PROPN", "VERB"}


def odd_labels(labels: list[Label]) -> set[Label]:
    """The labels whose tag is for one kind of content word and whose UPOS for another.

    Treebanks have a few, such as NNP with ADJ for the first word of "National Park".
    """
    pos_of = builtin_tag_map({tag for tag, _ in labels if tag})
    return {
        (tag, pos)
        for tag, pos in labels
        if pos_of.get(tag) != pos and {pos_of.get(tag), pos} <= _CONTENT_WORDS
    }


def tag_corrections(
    table: Table, labels: list[Label], tag_map: Mapping[str, str] | None, component: str
) -> Corrections:
    """Read `tag_`, `pos_` or both of any words, for a model with these labels."""
    given, given_of_word = combinations(table.of_words("tag"), table.of_words("pos"))
    if not any(map(any, given)):
        raise InputError(
            f"'{component}' found no tagged words to adapt to. Give it Docs in which some words "
            "have `tag_` or `pos_`."
        )
    labels = list(labels)
    pos_of = {**builtin_tag_map({tag for tag, _ in [*labels, *given] if tag}), **(tag_map or {})}
    # Whole labels come first, since a half may agree with one of them.
    for tag, pos in sorted(given, key=lambda label: (not all(label), label)):
        if (tag or pos) and not any(_agrees((tag, pos), label) for label in labels):
            labels.append((tag or _tag_for(pos, labels), pos or pos_of.get(tag, "")))
    _check_count(labels, component)
    allowed = np.array([[_agrees(own, label) for label in labels] for own in given])
    # Half a label stands for a usual pair, or a word that was NNP would stay so as an ADJ.
    odd = odd_labels(labels)
    usual = allowed & [label not in odd for label in labels]
    allowed = np.where(usual.any(axis=1, keepdims=True), usual, allowed)
    rows = np.where([any(own) for own in given], np.arange(len(given), dtype=np.int32), -1)
    return Corrections(table.sentences, labels, Pins(rows[given_of_word], allowed))


def guide_corrections(guide: TagModel, corrections: Corrections) -> Corrections:
    """The same corrections, as parts of speech for a model's guide."""
    sentences, fine, (rows, allowed) = corrections
    labels = list(dict.fromkeys([*guide.labels, *((pos, pos) for _, pos in fine if pos)]))
    agrees = np.array([[pos in (own, "") for _, own in labels] for _, pos in fine])
    return Corrections(sentences, labels, Pins(rows, allowed @ agrees))


def span_corrections(marked: LabelledSentences, model: TagModel, component: str) -> Corrections:
    """Read what `label_spans` gives.

    A corpus says nothing of the types that it never marks, so a word outside its spans may be in
    one of those. Only a corpus that marks no span at all denies every type.
    """
    types = sorted({label[1] for label in marked.labels if label != OUTSIDE})
    new_types = sorted(set(types) - {name for _, name in model.labels})
    new = [(f"{place}-{name}", name) for name in new_types for place in PLACES]
    labels = list(dict.fromkeys([*model.labels, *marked.labels, *new]))
    _check_count(labels, component)
    allowed = np.array([[own == label for label in labels] for own in marked.labels])
    pins = Pins(marked.gold, allowed)
    if types and OUTSIDE in marked.labels:
        is_unmarked = np.array([label == OUTSIDE or label[1] not in types for label in labels])
        # A span that the corpus denies is to go, rather than take another type.
        is_open = marked.gold == marked.labels.index(OUTSIDE)
        is_open &= is_unmarked[model.predict(marked.sentences)]
        rows = np.where(is_open, np.int32(len(allowed)), marked.gold)
        pins = Pins(rows, np.vstack([allowed, is_unmarked]))
    return Corrections(marked.sentences, labels, pins)


def _check_count(labels: list[Label], component: str) -> None:
    if len(labels) > MAX_LABELS:
        raise InputError(f"'{component}' would have more than {MAX_LABELS:,} labels.")


def _agrees(given: Label, label: Label) -> bool:
    return all(not half or half == own for half, own in zip(given, label))


def _tag_for(pos: str, labels: list[Label]) -> str:
    """A model that learnt from parts of speech alone gives them as its tags too."""
    return pos if all(tag == own for tag, own in labels) else ""
