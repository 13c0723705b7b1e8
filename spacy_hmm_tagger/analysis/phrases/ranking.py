"""Merges the variants of each phrase, and ranks the phrases by count or by keyness."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from ...grids import Excerpt
from ...text.keys import KeyIndex, combine
from ...text.ragged import list_items
from .labels import merge_labels
from .tally import CASELESS_LEMMA, CASELESS_TEXT, LABELS, LEMMA, TEXT, Tally

_OUTRANKS_ANY_COUNT = 1 << 48


@dataclass(slots=True)
class Phrase:
    """elsewhere: its count in the texts that have other labels. Without labels, it is 0."""

    lemma: str
    count: int
    elsewhere: int
    keyness: float
    example: Excerpt


@dataclass
class Ranking:
    """The phrases of the texts that have one label or, where that is None, of all texts."""

    label: str | None
    n_texts: int
    n_words: int
    phrases: list[Phrase]


@dataclass
class Findings:
    """by: the column that the labels are from. The totals leave out the `n_unlabelled` texts."""

    by: str | None
    rankings: list[Ranking]
    n_texts: int
    n_words: int
    n_phrases: int
    n_distinct: int
    n_unlabelled: int
    has_lemmas: bool


def log_likelihood(
    count: np.ndarray, n_words: np.ndarray, other_count: np.ndarray, n_other_words: np.ndarray
) -> np.ndarray:
    """G² = 2 Σ O ln(O / E), over the four cells of a table of two counts and their remainders.

    Dunning (1993), "Accurate Methods for the Statistics of Surprise and Coincidence".
    """
    share = (count + other_count) / (n_words + n_other_words)
    total = np.zeros(len(share))
    for n, size in (count, n_words), (other_count, n_other_words):
        for observed, expected in (n, size * share), (size - n, size * (1 - share)):
            ratio = np.divide(observed, expected, out=np.ones(len(share)), where=observed > 0)
            total += observed * np.log(ratio)
    return 2 * total


def rank(tally: Tally, by: str | None, top: int | None) -> Findings:
    """Each label's `top` phrases. Without `by`, all texts have one and the same label."""
    names, members = merge_labels(tally.n_texts)
    offsets = np.cumsum([0, *map(len, members)])
    labels_of_groups = np.fromiter(chain.from_iterable(members), np.int64)
    is_labelled = np.diff(offsets) > 0
    sizes = np.array([list(tally.n_texts.values()), list(tally.n_words.values())])
    n_texts, n_words = (_sums(labels_of_groups, x.repeat(np.diff(offsets))) for x in sizes)
    all_texts, all_words = sizes[:, is_labelled].sum(axis=1).tolist()

    groups = tally.keys[:, LABELS].astype(np.int64)
    phrases, spellings = _merge_variants(tally.keys, tally.counts)
    totals = _sums(phrases, tally.counts * is_labelled[groups])
    variants, items = list_items(groups, offsets)  # a variant counts for each of its labels
    pairs = _number(phrases[variants].astype(np.int64) * len(names) + labels_of_groups[items])
    counts, chosen = _sums(pairs, tally.counts[variants]), _best(pairs, tally.counts[variants])
    labels, examples = labels_of_groups[items[chosen]], variants[chosen]
    elsewhere, own_words = totals[phrases[examples]] - counts, n_words[labels]
    keyness = log_likelihood(counts, own_words, elsewhere, all_words - own_words)
    # G² is as high for a phrase that a label lacks.
    is_listed = counts * (all_words - own_words * 1.0) > elsewhere * (own_words * 1.0)
    if by is None:
        keyness[:], is_listed[:] = 0, True
    (listed,) = is_listed.nonzero()
    listed = listed[np.lexsort((-counts[listed], -keyness[listed], labels[listed]))]

    def phrase(pair: int) -> Phrase:
        lemma, _ = tally.text(spellings[phrases[examples[pair]]])
        _, example = tally.text(examples[pair])
        return Phrase(lemma, int(counts[pair]), int(elsewhere[pair]), float(keyness[pair]), example)

    by_label = np.split(listed, labels[listed].searchsorted(np.arange(1, len(names))))
    rankings = [
        Ranking(by and name, texts, words, list(map(phrase, own[:top].tolist())))
        for name, texts, words, own in zip(names, n_texts.tolist(), n_words.tolist(), by_label)
    ]
    return Findings(
        by,
        rankings,
        n_texts=all_texts,
        n_words=all_words,
        n_phrases=int(totals.sum()),
        n_distinct=int(np.count_nonzero(totals)),
        n_unlabelled=tally.n_texts[()],
        has_lemmas=tally.has_lemmas,
    )


def _merge_variants(keys: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each variant's phrase, and for each phrase a variant with its commonest spelling.

    A tagger takes "Dirty Towels" for a name, whose lemma keeps its plural. So words that differ
    only in case share one lemma: the commonest that they have in lower case, or else of all.
    """
    texts = _number(keys[:, CASELESS_TEXT])
    is_lower = keys[:, TEXT] == keys[:, CASELESS_TEXT]
    analyses = _number(combine(combine(keys[:, TEXT], keys[:, TEXT]), keys[:, CASELESS_LEMMA]))
    best = _best(texts, _sums(analyses, counts)[analyses] + is_lower * _OUTRANKS_ANY_COUNT)
    phrases = _number(keys[best, CASELESS_LEMMA])[texts]
    spellings = _number(combine(keys[:, LEMMA], phrases.astype(np.uint64)))
    is_lower_lemma = keys[:, LEMMA] == keys[:, CASELESS_LEMMA]
    is_shared_lemma = keys[:, CASELESS_LEMMA] == keys[best, CASELESS_LEMMA][texts]
    ties = is_lower_lemma + 2 * is_shared_lemma
    return phrases, _best(phrases, 4 * _sums(spellings, counts)[spellings] + ties)


def _number(keys: np.ndarray) -> np.ndarray:
    return KeyIndex(len(keys)).add(keys.astype(np.uint64))


def _sums(groups: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return np.bincount(groups, counts).astype(np.int64)


def _best(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each group, numbered from 0, the first of its items that has the highest score."""
    highest = np.zeros(groups.max(initial=-1) + 1, np.int64)
    np.maximum.at(highest, groups, scores)
    (winners,) = (scores == highest[groups]).nonzero()
    firsts = np.full(len(highest), len(groups))
    np.minimum.at(firsts, groups[winners], winners)
    return firsts
