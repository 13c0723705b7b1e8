"""Adds corrections to an HMM's counts.

Each corrected word counts as many words of the training corpus, since it is of the kind of text
that the model will see. Those that still come out wrong count more, up to a limit.
"""

from dataclasses import replace
from math import ceil, log
from typing import TYPE_CHECKING

import numpy as np

from ...errors import InputError
from ...features.spelling import Spelling
from ...text.case import fold, lower
from ...text.ragged import list_items
from ...text.sentences import Sentences
from ...text.strings import Column, Strings
from ..tagging import Corrections, Pins
from .counts import (
    CAPITALISED,
    FIRST_OWN,
    MAX_STATES,
    PLAIN,
    Counts,
    common_contexts,
    in_folded_order,
    tally,
    word_groups,
)
from .guesses import Guesses

if TYPE_CHECKING:
    from .model import HiddenMarkovModel

# As shares of the training corpus: what one corrected word weighs, and all of them together.
_WORD_SHARE, _TOTAL_SHARE = 3e-4, 1.0
_MAX_SIZE = 5_000_000  # or the counts of a model that is adapted again and again would overflow
# A word that the model always got right weighs this much less, and keeps its other labels.
_KNOWN_SHARE = 0.1
# Transitions serve all words, so a few sentences must not move them far. In a small model
# that is next to nothing, so they also grow with the rounds in which a word comes out wrong.
_TRANSITION_SHARE = 0.02
# A word that still comes out wrong grows to this many times its weight or, in a small model, count.
_GROWTH, _MOST_TIMES, _MOST_COUNT = 3, 9, 100
_DISGUISE = "qx"  # before a word, it leaves the model only the ending to go by


def adapt_hmm(model: "HiddenMarkovModel", corrections: Corrections) -> "HiddenMarkovModel":
    """A model with the counts of `model` and of the corrections."""
    sentences, labels, (rows, allowed) = corrections
    is_given = rows >= 0

    def errors(tagger: "HiddenMarkovModel") -> np.ndarray:
        return is_given & ~allowed[rows, tagger.predict(sentences)]

    lesson = _Lesson(model, sentences, _completed(model, corrections), is_given, len(labels))
    # Counted once, a new word is rare, and so teaches what its affixes say of other new words.
    guesses = None
    if model.settings.unknown == "suffix":
        guesses = Guesses.of(lesson.counts(is_given, is_given), len(labels))
    size = min(model.counts.emissions[:, 2].sum(), _MAX_SIZE)
    weight = size * min(_WORD_SHARE, _TOTAL_SHARE / is_given.sum())
    folded = Column.of(map(fold, sentences.words)).ids[sentences.ids]
    shares = np.where(np.isin(folded, folded[errors(model)]), 1, _KNOWN_SHARE)
    weights = np.ceil(weight * shares) * is_given
    n_failures = np.zeros(len(rows))
    for _ in range(1 + round(log(max(_MOST_TIMES, _MOST_COUNT / ceil(weight)), _GROWTH))):
        in_context = np.maximum(np.ceil(_TRANSITION_SHARE * weights), n_failures**2)
        adapted = type(model)(model.settings, labels, lesson.counts(weights, in_context), guesses)
        if not (is_wrong := errors(adapted)).any():
            break
        weights[is_wrong] *= _GROWTH
        n_failures += is_wrong
    return adapted


def _completed(model: "HiddenMarkovModel", corrections: Corrections) -> np.ndarray:
    """Each word's label: the model's choice among those that its correction allows."""
    sentences, _, (rows, allowed) = corrections
    old = allowed[:, : len(model.labels)]
    only_new = old.sum(axis=1) == 0
    is_new = (rows >= 0) & only_new[rows]
    pins = Pins(np.where(is_new, np.int32(-1), rows), old | only_new[:, None])
    # If a word never had the part of speech that it is given, its ending must choose the tag.
    lists, offsets, states, _ = model.candidates(sentences, None)
    owners, items = list_items(lists, offsets)
    fits = pins.allowed[rows[owners], model.transitions.label_of[states[items]]]
    is_strange = (pins.rows >= 0) & (np.bincount(owners, fits, len(rows)) == 0)
    words, ids = Strings(sentences.words), sentences.ids.copy()
    ids[is_strange] = words.number([_DISGUISE + lower(words[i]) for i in ids[is_strange].tolist()])
    chosen = model.predict(Sentences(words, ids, sentences.offsets), pins)
    return np.where(is_new, allowed.argmax(axis=1)[rows], chosen)


class _Lesson:
    """Labelled sentences in the terms of a model's counts, which gain their words and states."""

    def __init__(
        self,
        model: "HiddenMarkovModel",
        sentences: Sentences,
        gold: np.ndarray,
        is_given: np.ndarray,
        n_labels: int,
    ) -> None:
        self._old = old = model.counts
        self._add_one = model.settings.smoothing == "add_one"
        self._gold, self._is_given, self._n_labels = gold, is_given, n_labels
        self._offsets = sentences.offsets
        text = _as_counted(model, sentences, gold)
        words = Strings(old.words)
        ids = np.append(old.emissions[:, 0], text.take(is_given).renumbered(words).ids)
        self._words, self._word_ids = in_folded_order(words, ids)
        groups = word_groups(Spelling(text.strings), old.own_words, not self._add_one)[text.ids]
        self._states, self._sequence = _with_states(old, gold, groups, is_given, n_labels)

    def counts(self, weights: np.ndarray, in_context: np.ndarray) -> Counts:
        """The model's counts, plus a weight for each word and one for the transitions beside it."""
        old, n, n_labels = self._old, len(self._states), self._n_labels
        labels = np.append(old.emissions[:, 1], self._gold[self._is_given])
        times = np.append(old.emissions[:, 2], weights[self._is_given])
        emissions = tally([self._word_ids, labels], [len(self._words), n_labels], times)

        label_of = np.append(self._states[:, 0], n_labels)
        bounds = self._offsets.repeat(2)
        states, times = np.insert(self._sequence, bounds, n), np.insert(in_context, bounds, 0)
        first, second, third = states[:-2], states[1:-1], states[2:]
        times = np.maximum(times[1:-1], times[2:]) * ((second < n) | (third < n))
        # The old numbers of the boundary, and of a word without a label, move up.
        moved = np.append(np.arange(len(old.states)), [n, n + 1])
        old_labels = np.append(np.arange(old.label_of()[-1]), n_labels)[old.trigrams[:, 0]]
        bigrams = _merged(
            [*moved[old.bigrams[:, :2]].T, old.bigrams[:, 2]], [second, third, times], n + 2
        )
        # A context that was too rare to keep would seem to have these few followers alone.
        is_kept = np.isin(label_of[first] * n + second, old_labels * n + old.trigrams[:, 1])
        trigrams = _merged(
            [old_labels, *moved[old.trigrams[:, 1:3]].T, old.trigrams[:, 3]],
            [label_of[first], second, third, times * (second < n) * (is_kept | self._add_one)],
            max(n, n_labels) + 1,
        )
        return replace(
            old,
            words=self._words,
            emissions=emissions,
            states=self._states,
            bigrams=bigrams,
            trigrams=common_contexts(trigrams, n, 1),
        )


def _merged(old: list[np.ndarray], new: list[np.ndarray], size: int) -> np.ndarray:
    """One table from the columns of two, whose counts come last."""
    *columns, counts = (np.append(own, added[new[-1] > 0]) for own, added in zip(old, new))
    return tally(columns, [size] * len(columns), counts)


def _as_counted(model: "HiddenMarkovModel", sentences: Sentences, gold: np.ndarray) -> Column:
    """The words as the model spells them, less a first capital that their label seldom has."""
    text = Column.of(map(model.settings.spell, sentences.words)).take(sentences.ids)
    if model.counts.lowers_firsts:
        labels, groups = model.counts.states.T
        votes = np.where(groups == CAPITALISED, -1, 1) * model.counts.state_counts()
        is_lower = np.bincount(labels, votes, gold.max() + 1) > 0
        firsts = sentences.offsets[:-1]
        firsts = firsts[is_lower[gold[firsts]]]
        text.ids[firsts] = text.take(firsts).renumbered(text.strings, _uncapitalised).ids
    return text


def _uncapitalised(word: str) -> str:
    return lower(word) if word[0].isupper() and not word.isupper() else word


def _with_states(
    counts: Counts, gold: np.ndarray, groups: np.ndarray, is_given: np.ndarray, n_labels: int
) -> tuple[np.ndarray, np.ndarray]:
    """The states, with those that the corrections need at the end, and each word's state."""
    table = counts.state_table()[:-1]
    table = np.pad(table, [(0, 0), (0, n_labels - table.shape[1])], constant_values=-1)
    is_own = np.zeros(table.shape, bool)
    is_own[counts.states[:, 1], counts.states[:, 0]] = True
    # A common word's new label gets a state too, which confines it to contexts like these.
    is_new = (table[groups, gold] < 0) | is_given & (groups >= FIRST_OWN) & ~is_own[groups, gold]
    cells = np.column_stack([gold, groups])[is_new]
    unused = np.setdiff1d(np.arange(n_labels), np.append(counts.states[:, 0], gold))
    cells = np.concatenate([cells, np.column_stack([unused, np.full_like(unused, PLAIN)])])
    new = np.unique(cells, axis=0)
    if len(counts.states) + len(new) > MAX_STATES:
        raise InputError("The corrections bring too many new tags. Train a model on them instead.")
    table[new[:, 1], new[:, 0]] = len(counts.states) + np.arange(len(new))
    return np.concatenate([counts.states, new], dtype=np.int32), table[groups, gold]
