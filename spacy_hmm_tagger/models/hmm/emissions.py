"""Each word's candidate states and their emission scores, log P(word | state) up to a constant."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import kernels
from ...features.casing import CaseReader
from ...features.spelling import CASED, UPPER, Spelling
from ...text.cache import PerWord, RaggedPerWord
from ...text.case import fold
from ...text.keys import KeyIndex, combine
from ...text.sentences import Sentences
from ...text.strings import Column
from ..lattice import Candidates
from .counts import FIRST_OWN, Counts, shared_groups, tally, word_groups

_MAX_CANDIDATES = 20
_RARE = 10  # unknown words resemble those seen at most this often
_AFFIXES = [-1, -2, -3, -4, -5, -6, 1, 2, 3, 4, 5, 6]
_AFFIX_NUMBERS = np.arange(1 + len(_AFFIXES), dtype=np.uint64)
# Dividing by the whole of a state's prior favours rare states too much.
_PRIOR_POWER = 0.9


class CountedEmissions:
    """The textbook's: a known word has the labels it was seen with, an unknown word any label."""

    def __init__(self, counts: Counts, *, capitals: bool, spell: Callable[[str], str]) -> None:
        self._spell = spell
        self._index = {word: i for i, word in enumerate(counts.words)}
        own_words = {word: i for i, word in enumerate(counts.own_words)}
        groups = word_groups(Spelling(counts.words), own_words, capitals)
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
    """Adds to a word's counts a guess from its other spellings, its affixes and its shape.

    Each word has two lists of candidates: as it is spelt, and for a sentence whose letter case
    says nothing. `kernels.hmm.emissions` has the formulas.
    """

    def __init__(self, counts: Counts, *, capitals: bool, spell: Callable[[str], str]) -> None:
        self._capitals, self._spell = capitals, spell
        self._state_of = counts.state_table()
        state_counts = np.maximum(counts.state_counts(), 1)
        self._log_priors = _PRIOR_POWER * np.log(state_counts / state_counts.sum())
        self._count_rows(counts)
        self._lists = RaggedPerWord(self._list_candidates, lists_per_word=2)
        self._readings = CaseReader(self._judge_case)

    def _count_rows(self, counts: Counts) -> None:
        """Make the rows of label counts: an empty one, then affixes, words and folded words."""
        spelling = Spelling(counts.words)
        words, labels, weights = counts.emissions.T
        n_labels = self._state_of.shape[1]
        folded_index, folded_of_word = Column.of(spelling.folded.words)
        folded = folded_of_word[words]
        rare = np.bincount(folded, weights)[folded] <= _RARE
        prior = np.bincount(labels[rare], minlength=n_labels) + 0.1
        self._prior = (prior / prior.sum()).astype(np.float32)

        keys = _affix_keys(spelling)[words[rare]].reshape(-1, 2 * len(_AFFIX_NUMBERS))
        present = keys > 0
        self._affixes = KeyIndex(int(present.sum()) // 2)
        affixes = self._affixes.add(keys[present])
        affix_labels = np.repeat(labels[rare], present.sum(axis=1))

        first_word = 1 + self._affixes.size
        first_folded = first_word + len(counts.words)
        shape = [first_folded + len(folded_index), n_labels]
        table = np.concatenate(
            [
                tally([1 + affixes, affix_labels], shape),
                np.add(counts.emissions, [first_word, 0, 0], dtype=np.int32),
                tally([first_folded + folded, labels], shape, weights),
            ]
        )
        offsets = np.zeros(shape[0] + 1, np.int64)
        np.cumsum(np.bincount(table[:, 0], minlength=shape[0]), out=offsets[1:])
        self._rows = (
            offsets,
            table[:, 1].copy(),
            table[:, 2].astype(np.float32),
            np.bincount(table[:, 0], table[:, 2], shape[0]),
        )
        by_count = np.argsort(weights, kind="stable")
        self._commonest = np.zeros(first_folded, np.int32)
        self._commonest[first_word + words[by_count]] = labels[by_count]
        self._words = _Rows(spelling, first_word)
        self._folded = _Rows(Spelling(list(folded_index)), first_folded)
        self._own_group = np.zeros(shape[0], np.int64)
        own_rows = self._folded.find(Spelling(counts.own_words))
        self._own_group[own_rows] = (FIRST_OWN + np.arange(len(own_rows))) * (own_rows > 0)

    def _list_candidates(self, words: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        spelling = Spelling(list(map(self._spell, words)))
        n_lists = 2 * len(words)
        affix_rows = self._affixes.find(_affix_keys(spelling)) + np.int32(1)
        word_rows = np.repeat(self._folded.find(spelling.folded), 4)
        groups = self._own_group[word_rows[::2]]
        word_rows[::4] = self._words.find(spelling)
        is_shared = groups[::2] == 0
        groups[::2][is_shared] = shared_groups(spelling, self._capitals)[is_shared]
        groups[1::2][is_shared] = len(self._state_of) - 1
        offsets = np.empty(n_lists + 1, np.int64)
        states = np.empty(n_lists * _MAX_CANDIDATES, np.int32)
        scores = np.empty(n_lists * _MAX_CANDIDATES, np.float32)
        kernels.hmm.emissions(
            affix_rows.reshape(n_lists, len(_AFFIX_NUMBERS)),
            word_rows.reshape(n_lists, 2),
            groups,
            *self._rows,
            self._prior,
            self._state_of,
            self._log_priors,
            offsets,
            states,
            scores,
        )
        return offsets, states[: offsets[-1]], scores[: offsets[-1]]

    def _judge_case(self, spelling: Spelling) -> tuple[Any, Any]:
        """A capital is a title's if it leaves a common word's label as it is; see `CaseReader`."""
        own, lower = self._words.find(spelling), self._words.find(spelling.folded)
        agrees = (own == 0) | (self._commonest[own] == self._commonest[lower])
        return (lower > 0) * np.where(agrees, 1, -1), own == 0

    def candidates(self, sentences: Sentences) -> Candidates:
        lists = 2 * sentences.ids + 1 if self._spell is fold else self._readings(sentences)
        return Candidates(lists, *self._lists(sentences.words))


class _Rows:
    """Finds the rows of distinct words, which are numbered from `first`; 0 for an unknown word."""

    def __init__(self, words: Spelling, first: int) -> None:
        self._index = KeyIndex(len(words.words))
        self._rows = np.zeros(len(words.words) + 1, np.int32)
        self._rows[self._index.add(words.keys([0])[:, 0])] = first + np.arange(len(words.words))

    def find(self, words: Spelling) -> np.ndarray:
        return self._rows[self._index.find(words.keys([0])[:, 0])]


def _affix_keys(spelling: Spelling) -> np.ndarray:
    """The keys of each word's shape, and of each affix in that shape, with and without its case.

    Returns uint64 (n_words, 2, 1 + len(_AFFIXES)), with 0 for an affix longer than the word.
    """
    found = spelling.all_kinds.astype(np.uint64)
    letters = found & CASED
    shapes = np.empty((len(found), 2, 1), np.uint64)
    shapes[:, 1, 0] = (found - letters + (letters > 0)) << 2
    shapes[:, 0, 0] = shapes[:, 1, 0] + 1 + (spelling.first_kinds == UPPER) + (letters == UPPER)
    affixes = spelling.folded.keys([0, *_AFFIXES])[:, None]
    affixes[:, :, 0] = 1
    return combine(shapes * len(_AFFIX_NUMBERS) + _AFFIX_NUMBERS, affixes) * (affixes > 0)
