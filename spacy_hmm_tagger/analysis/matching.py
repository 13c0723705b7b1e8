"""Pairs a corpus's annotation with a pipeline's, by characters, since their tokens may differ."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import Literal, NamedTuple

import numpy as np
from spacy.language import Language

from ..features.sentences import number
from ..models.tagsets import SPACY_POS
from ..pipeline.gold_cats import true_labels
from .annotations import CHUNKS, ENTS, Annotations
from .outcomes import NONE, Outcomes

_TITLES = {"tag": "Tags", "pos": "UPOS", "lemma": "Lemmas", CHUNKS: "Chunks", ENTS: "Entities"}

# The gold label, the given one, the first gold word, the word after the last, and the group.
_Row = tuple[str, str, int, int, int]


class Classifier(NamedTuple):
    """A component that sets `doc.cats`.

    chosen: whether its labels are one question of several that a corpus may answer.
    """

    name: str
    labels: list[str]
    exclusive: bool
    chosen: bool


def classifiers(nlp: Language) -> list[Classifier]:
    """The pipeline's classifiers, ours or spaCy's."""
    return [
        Classifier(
            name,
            list(component.labels),
            getattr(component, "exclusive", nlp.get_pipe_meta(name).factory == "textcat"),
            bool(nlp.get_pipe_config(name).get("labels")),
        )
        for name, component in nlp.pipeline
        if "doc.cats" in nlp.get_pipe_meta(name).assigns and hasattr(component, "labels")
    ]


def match(gold: Annotations, given: Annotations, nlp: Language) -> Iterator[Outcomes]:
    """The outcomes of each task that the corpus has gold for and the pipeline does."""
    partners = find_partners(gold, given)
    for name in gold.columns:
        # A file of word/TAG has no column for UPOS, yet its tags may be just that.
        is_upos = name == "pos" and not gold.has(name) and _holds_upos(gold)
        column = "tag" if is_upos else name
        if gold.has(column) and given.has(name):
            yield _match_words(name, gold, column, given, partners)
    for key in gold.covered:
        if key in given.covered and (rows := list(_span_rows(key, gold, given))):
            title = _TITLES.get(key, f"Spans in {key.removeprefix('spans_')}")
            yield _from_rows(key, title, "spans", rows, len(gold.sentences.offsets) - 1)
    found = classifiers(nlp) or _unnamed_classifier(gold, given)
    for classifier in found:
        if rows := list(_category_rows(classifier, len(found) > 1, gold, given)):
            key = classifier.name if len(found) > 1 else "cats"
            title = f"Categories of {key}" if len(found) > 1 else "Categories"
            yield _from_rows(key, title, "texts", rows, len(gold.cats))


def find_partners(gold: Annotations, given: Annotations) -> np.ndarray:
    """For each given word, the gold word with the same characters, or -1."""
    if not len(gold):
        return np.full(len(given), -1)
    nearest = _word_at(gold, given.starts)
    same = (gold.starts[nearest] == given.starts) & (gold.ends[nearest] == given.ends)
    return np.where(same, nearest, -1)


def _word_at(gold: Annotations, characters: np.ndarray) -> np.ndarray:
    return np.maximum(np.searchsorted(gold.starts, characters, "right") - 1, 0)


def _holds_upos(gold: Annotations) -> bool:
    return set(gold.columns["tag"][0]) <= {*SPACY_POS, "", "_SP"}


def _match_words(
    name: str, gold: Annotations, column: str, given: Annotations, partners: np.ndarray
) -> Outcomes:
    (gold_strings, gold_ids), (given_strings, given_ids) = gold.columns[column], given.columns[name]
    index, ids = number(chain([""], gold_strings, given_strings))
    wanted, said = ids[1:][gold_ids], ids[1 + len(gold_strings) :][given_ids]
    paired = np.full(len(gold), NONE)
    paired[partners[partners >= 0]] = said[partners >= 0]
    strays = np.flatnonzero((partners < 0) & (said != NONE))
    places = np.concatenate([np.arange(len(gold)), _word_at(gold, given.starts[strays])])
    judged = wanted[places] != NONE  # nothing is wrong where the corpus gives no answer
    places = places[judged]
    return Outcomes(
        name,
        _TITLES[name],
        "words",
        list(index),
        np.concatenate([wanted, np.full(len(strays), NONE)])[judged],
        np.concatenate([paired, said[strays]])[judged],
        places,
        places + 1,
        gold.sentence_of[places],
        len(gold.sentences.offsets) - 1,
    )


def _span_rows(key: str, gold: Annotations, given: Annotations) -> Iterator[_Row]:
    labels: dict[tuple[int, int], tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for i, side in enumerate((gold, given)):
        for start, end, label in side.spans[key]:
            labels[side.starts[start], side.ends[end - 1] - 1][i].add(label or "(unlabelled)")
    bounds = sorted(labels)
    words = _word_at(gold, np.array(bounds, np.int64)).tolist()
    n_uncovered = np.concatenate([[0], np.cumsum(~gold.covered[key])])
    for characters, (first, last) in zip(bounds, words):
        if n_uncovered[first] == n_uncovered[last + 1]:
            for pair in _pairs(*labels[characters]):
                yield *pair, first, last + 1, gold.sentence_of[first]


def _pairs(wanted: set[str], said: set[str]) -> Iterable[tuple[str, str]]:
    """The labels that agree, then the others side by side."""
    differing = zip_longest(sorted(wanted - said), sorted(said - wanted), fillvalue="")
    return chain(((label, label) for label in sorted(wanted & said)), differing)


def _unnamed_classifier(gold: Annotations, given: Annotations) -> list[Classifier]:
    """For a component that sets categories without declaring them."""
    labels = sorted({label for cats in given.cats for label in cats})
    exclusive = bool(labels) and all(len(true_labels(c, None)) == 1 for c in gold.cats if c)
    return [Classifier("cats", labels, exclusive, False)] if labels else []


def _category_rows(
    classifier: Classifier, has_others: bool, gold: Annotations, given: Annotations
) -> Iterator[_Row]:
    # A gold label that training never showed is an error, unless it is another classifier's.
    asked = classifier.labels if classifier.chosen or has_others else None
    bounds = np.searchsorted(gold.doc_of, np.arange(len(gold.cats) + 1)).tolist()
    for i, (answers, cats) in enumerate(zip(gold.cats, given.cats)):
        wanted = set(true_labels(answers, asked))
        if not (wanted if classifier.exclusive else answers):
            continue
        if classifier.exclusive:
            said = {max(classifier.labels, key=lambda label: cats.get(label, 0.0))}
        else:
            said = set(true_labels(cats, classifier.labels))
        for pair in _pairs(wanted, said):
            yield *pair, bounds[i], bounds[i + 1], i


def _from_rows(
    key: str, title: str, unit: Literal["spans", "texts"], rows: list[_Row], n_groups: int
) -> Outcomes:
    wanted, said, *places = zip(*rows)
    index, ids = number(chain([""], wanted, said))
    gold, given = ids[1:].reshape(2, -1)
    starts, ends, groups = np.array(places, np.int64)
    return Outcomes(key, title, unit, list(index), gold, given, starts, ends, groups, n_groups)
