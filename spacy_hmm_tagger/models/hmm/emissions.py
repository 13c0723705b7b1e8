"""Each word's candidate states and their emission scores, log P(word | state) up to a constant."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import kernels
from ...features.casing import CASE_VOTES, cased_ids
from ...features.spelling import CASED, Spelling
from ...text.cache import PerWord, RaggedPerWord, put
from ...text.case import fold
from ...text.keys import KeyIndex
from ...text.sentences import Sentences
from ..lattice import Candidates
from .counts import FIRST_OWN, Counts, shared_groups, word_groups
from .guesses import Guesses, word_keys

_MAX_CANDIDATES = 20
# Dividing by the whole of a state's prior favours rare states too much.
_PRIOR_POWER = 0.9


class CountedEmissions:
    """The textbook's: a known word has the labels it was seen with, an unknown word any label."""

    def __init__(self, counts: Counts, *, capitals: bool, spell: Callable[[str], str]) -> None:
        self._spell = spell
        self._index = {word: i for i, word in enumerate(counts.words)}
        groups = word_groups(Spelling(counts.words), counts.own_words, capitals)
        state_of = counts.state_table()
        words, labels, weights = counts.emissions.T
        states = np.maximum(state_of[groups[words], labels], 0)
        scores = np.log(weights / np.maximum(counts.state_counts(), 1)[states])
        any_label = state_of[-1, state_of[-1] >= 0]
        offsets = np.searchsorted(words, np.arange(len(counts.words) + 1))
        self._pool = (
            np.append(offsets, offsets[-1] + len(any_label)),
            np.append(states, any_label),
            np.append(scores, np.zeros(len(any_label))).astype(np.float32),
        )
        self._lists = PerWord(self._find)

    def _find(self, words: list[str]) -> np.ndarray:
        spellings = map(self._spell, words)
        unknown = len(self._pool[0]) - 2
        return np.array([self._index.get(word, unknown) for word in spellings], np.int32)

    def candidates(self, sentences: Sentences) -> Candidates:
        return Candidates(self._lists(sentences.words)[sentences.ids], *self._pool)


class GuessedEmissions:
    """Adds to a word's counts a guess from its other spellings, its affixes and its labels.

    Each word has two lists of candidates: as it is spelt, and for a sentence whose letter case
    says nothing. `kernels.hmm.emissions` has the formulas.
    """

    def __init__(
        self, counts: Counts, guesses: Guesses, *, capitals: bool, spell: Callable[[str], str]
    ) -> None:
        self._capitals, self._spell, self._lowers_firsts = capitals, spell, counts.lowers_firsts
        self._guesses = guesses
        self._state_of = counts.state_table()
        state_counts = np.maximum(counts.state_counts(), 1)
        self._log_priors = _PRIOR_POWER * np.log(state_counts / state_counts.sum())

        keys = [Spelling(counts.words).keys([0])[:, 0], guesses.folded_keys, guesses.affix_keys]
        self._index = KeyIndex.of(np.concatenate(keys))
        self._rows = _label_rows(counts, guesses)
        self._own_group = np.zeros(1 + self._index.size, np.int16)
        own_rows = self._find(Spelling(counts.own_words))[:, 1]
        self._own_group[own_rows] = (FIRST_OWN + np.arange(len(own_rows))) * (own_rows > 0)
        self._cache = _Cache(self._describe, lists_per_word=2)

    def _find(self, spelling: Spelling) -> np.ndarray:
        """The row of each of `word_keys`, or 0."""
        return self._index.find(word_keys(spelling)) + np.int32(1)

    def _describe(self, words: list[str]) -> tuple[np.ndarray, ...]:
        spelling = Spelling(list(map(self._spell, words)))
        rows = self._find(spelling)
        own, any_case = rows[:, 0], rows[:, 1]
        cases = spelling.all_kinds & CASED
        votes = CASE_VOTES[cases]
        votes[:, 1] += self._guesses.title_votes.take(
            np.where(own, own, any_case) * (CASED + 1) + cases, mode="clip"
        )
        votes[:, 2] = (cases == CASED) & (self._lowers_firsts or own == 0)

        groups = np.empty((len(words), 2), np.int64)
        groups[:, 0], groups[:, 1] = (
            shared_groups(spelling, self._capitals),
            len(self._state_of) - 1,
        )
        own_groups = self._own_group.take(any_case)[:, None]
        offsets = np.empty(2 * len(words) + 1, np.int64)
        states = np.empty(2 * len(words) * _MAX_CANDIDATES, np.int32)
        scores = np.empty(len(states), np.float32)
        kernels.hmm.emissions(
            rows,
            np.where(own_groups, own_groups, groups),
            *self._rows,
            self._guesses.prior,
            self._guesses.is_open,
            self._state_of,
            self._log_priors,
            offsets,
            states,
            scores,
        )
        return votes, offsets, states[: offsets[-1]], scores[: offsets[-1]]

    def candidates(self, sentences: Sentences) -> Candidates:
        votes, *pool = self._cache(sentences.words)
        lists = 2 * sentences.ids + 1 if self._spell is fold else cased_ids(sentences, votes)
        return Candidates(lists, *pool)


def _label_rows(counts: Counts, guesses: Guesses) -> tuple[np.ndarray, ...]:
    """The kernel's rows: an empty one, then words, folded words, affixes and shifts."""
    tables = [counts.emissions, guesses.affixes, guesses.shifts]
    sizes = [len(counts.words), len(guesses.affix_keys), len(guesses.prior)]
    lengths = [np.bincount(table[:, 0], minlength=n) for table, n in zip(tables, sizes)]
    totals = [np.bincount(table[:, 0], table[:, 2], n) for table, n in zip(tables, sizes)]
    offsets = np.cumsum(np.concatenate([[0], *lengths]), dtype=np.int32)
    # A folded word's row is those of its spellings, which lie side by side.
    firsts = np.append(0, np.cumsum(guesses.n_spellings))
    totals.insert(1, np.add.reduceat(totals[0], firsts[:-1]))
    parts = [offsets[: sizes[0] + 1], offsets[firsts], offsets[sizes[0] :]]
    bounds = np.zeros((len(offsets) + len(guesses.folded_keys), 2), np.int32)
    np.concatenate([part[:-1] for part in parts], out=bounds[1:, 0])
    np.concatenate([part[1:] for part in parts], out=bounds[1:, 1])
    return (
        bounds,
        np.concatenate([table[:, 1] for table in tables]),
        np.concatenate([table[:, 2] for table in tables], dtype=np.float32),
        np.concatenate([[0], *totals], dtype=np.float64),
    )


class _Cache(RaggedPerWord):
    """Keeps each word's votes before its lists, so that a new word is looked up only once."""

    def _extend(self, start: int, described: Any) -> Any:
        if start == 0:
            return described
        votes, *self._cached = self._cached
        return put(votes, start, described[0]), *super()._extend(start, described[1:])
