"""Pairs a corpus's annotation with a pipeline's, by characters, since their tokens may differ."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np

from ...text.strings import Column
from ...text.tagsets import SPACY_POS
from ..annotations import CHUNKS, ENTS, Annotations
from .outcomes import NONE, Outcomes, label_pairs

_TITLES = {"tag": "Tags", "pos": "UPOS", "lemma": "Lemmas", CHUNKS: "Chunks", ENTS: "Entities"}

# The gold label, the given one, the first gold word, the word after the last, and the group.
_Row = tuple[str, str, int, int, int]


def match(gold: Annotations, given: Annotations) -> Iterator[Outcomes]:
    """The outcomes of each task on words or spans that both the corpus and the pipeline have."""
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
            yield _from_rows(key, title, rows, len(gold.sentences.offsets) - 1)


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
    index, ids = Column.of(chain([""], gold_strings, given_strings))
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
            for pair in label_pairs(*labels[characters]):
                yield *pair, first, last + 1, gold.sentence_of[first]


def _from_rows(key: str, title: str, rows: list[_Row], n_groups: int) -> Outcomes:
    wanted, said, *places = zip(*rows)
    index, ids = Column.of(chain([""], wanted, said))
    gold, given = ids[1:].reshape(2, -1)
    starts, ends, groups = np.array(places, np.int64)
    return Outcomes(key, title, "spans", list(index), gold, given, starts, ends, groups, n_groups)
