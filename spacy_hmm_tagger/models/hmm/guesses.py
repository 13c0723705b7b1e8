"""What an HMM knows of spellings and labels that its corpus lacks.

All of it follows from `Counts`, but is saved, since it takes a second to derive from a large one.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...features.spelling import (
    CASED,
    EMOJI,
    HAN,
    HIRAGANA,
    KATAKANA,
    LOWER,
    SYMBOL,
    UNCASED,
    UPPER,
    Spelling,
)
from ...serialize import Saved
from ...text.keys import KeyIndex
from ...text.strings import Column
from .counts import Counts, by_column, restore_table, tally

_RARE = 10  # unknown words resemble those seen at most this often
_MAX_AFFIXES = 60_000
_AFFIXES = [-1, -2, -3, -4, -5, -6, 1, 2, 3, 4, 5, 6]
N_AFFIXES = 1 + len(_AFFIXES)
"""The shape is the first."""
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_SLOT_KEYS = np.arange(1, 1 + N_AFFIXES, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
# A label of words with letters is open if it has this share of them, or this few uses of each.
_OPEN_SHARE, _OPEN_OCCURRENCES = 0.005, 100
_LETTERS = CASED | UNCASED | HAN | HIRAGANA | KATAKANA
_LONGEST_SMALL_WORD = 4
_NAME_SHARE = 0.3  # of a word's uses; where fewer have a capital, a capital suggests a title


@dataclass
class Guesses:
    """Tables are as in `Counts`.

    folded_keys: uint64, the key of each folded word. n_spellings: int32, its words in `Counts`.
    affix_keys: uint64. affixes: affix, label, count of rare words.
    shifts: a frequent word's commonest label; that label, or one that it had just once; count.
    prior: float32 (n_labels,), of rare words. is_open: bool (n_labels,).
    title_votes: int8 (1 + n_words + n_folded, 4). By the cases in an unknown word, a word, or a
        new spelling of a folded word: what to add to its vote in `features.casing`.
    """

    folded_keys: np.ndarray
    n_spellings: np.ndarray
    affix_keys: np.ndarray
    affixes: np.ndarray
    shifts: np.ndarray
    prior: np.ndarray
    is_open: np.ndarray
    title_votes: np.ndarray

    @classmethod
    def of(cls, counts: Counts, n_labels: int) -> "Guesses":
        spelling = Spelling(counts.words)
        words, labels, weights = counts.emissions.T
        folded_words, folded_of_word = Column.of(spelling.folded.words)
        folded = folded_of_word[words]
        rare = np.bincount(folded, weights)[folded] <= _RARE
        prior = np.bincount(labels[rare], minlength=n_labels) + 0.1

        by_count = np.argsort(weights, kind="stable")
        commonest = np.zeros(len(counts.words), np.int32)
        commonest[words[by_count]] = labels[by_count]
        n_types = np.bincount(labels, minlength=n_labels)
        is_open = n_types >= _OPEN_SHARE * len(words)
        is_open |= np.bincount(labels, weights, n_labels) <= _OPEN_OCCURRENCES * n_types
        has_letters = spelling.all_kinds & _LETTERS > 0
        is_open &= 2 * np.bincount(labels, has_letters[words], n_labels) > n_types
        is_open &= not counts.is_closed
        prior += is_open * n_types / len(words)  # which counts only where few words are rare
        is_capitalised = (spelling.first_kinds == UPPER)[words]
        is_shift = (weights == 1) | (labels == commonest[words])
        is_shift &= is_open[commonest[words]] & ~rare & ~is_capitalised

        votes = np.zeros((1 + len(counts.words) + len(folded_words), CASED + 1), np.int8)
        if counts.is_closed:
            votes[1:, CASED] = _votes_by_label(
                counts.words, commonest, folded_words, folded_of_word
            )
        else:
            is_small = ~is_open[commonest] & (np.diff(spelling.offsets) <= _LONGEST_SMALL_WORD)
            votes[1 : 1 + len(counts.words), LOWER] = np.where(
                is_small, 3, -6
            )  # a title may have "of"
            by_folded = np.bincount(folded, weights * (is_capitalised - _NAME_SHARE)) < 0
            votes[1:, CASED] = np.append(by_folded[folded_of_word], by_folded)
        return cls(
            Spelling(folded_words).keys([0])[:, 0] * _MIXER,
            np.bincount(folded_of_word).astype(np.int32),
            *_count_affixes(spelling, words[rare], labels[rare], counts.is_closed),
            tally([commonest[words[is_shift]], labels[is_shift]], [n_labels, n_labels]),
            (prior / prior.sum()).astype(np.float32),
            is_open,
            votes,
        )

    def fields(self) -> dict[str, Any]:
        return vars(self) | {"affixes": by_column(self.affixes), "shifts": by_column(self.shifts)}

    @classmethod
    def restore(cls, saved: Saved, n_words: int, n_labels: int) -> "Guesses":
        folded_keys = saved.array("folded_keys", np.uint64, None)
        n_spellings = saved.array("n_spellings", np.int32, len(folded_keys), within=(1, np.inf))
        saved.require(n_spellings.sum() == n_words, "its spellings do not add up")
        affix_keys = saved.array("affix_keys", np.uint64, None)
        return cls(
            folded_keys,
            n_spellings,
            affix_keys,
            restore_table(saved, "affixes", len(affix_keys), n_labels),
            restore_table(saved, "shifts", n_labels, n_labels),
            saved.array("prior", np.float32, n_labels, within=(1e-12, 1.1)),
            saved.array("is_open", np.bool_, n_labels),
            saved.array("title_votes", np.int8, 1 + n_words + len(folded_keys), CASED + 1),
        )


def word_keys(spelling: Spelling) -> np.ndarray:
    """The keys under which each word is looked up, uint64 (n_words, 2 + 2 * N_AFFIXES).

    They are those of the word, the folded word, each affix in the word's shape, and each again in
    the shape without its case. Saved models hold them.
    """
    affixes = spelling.folded.keys([0, *_AFFIXES])
    keys = np.empty((len(affixes), 2 + 2 * N_AFFIXES), np.uint64)
    keys[:, :1] = spelling.keys([0])
    keys[:, 1] = affixes[:, 0] * _MIXER
    affixes[:, 0] = 1
    shapes = _SHAPE_KEYS[spelling.all_kinds, (spelling.first_kinds == UPPER).view(np.uint8)]
    if spelling.codes.max(initial=0) >= 0x20E3:
        # All emoji are alike, whatever they are made of.
        is_emoji = np.array([bool(EMOJI.match(word)) for word in spelling.words])
        affixes[is_emoji], shapes[is_emoji] = 1, _SHAPE_KEYS[SYMBOL, 0]
    by_shape = affixes[:, None] * (shapes[:, :, None] + _SLOT_KEYS | np.uint64(1))
    keys[:, 2:] = by_shape.reshape(len(keys), 2 * N_AFFIXES)
    return keys


def _shape_keys() -> np.ndarray:
    """By a word's kinds of character and whether it starts with a capital: with case, without."""
    kinds = np.arange(1 << 12, dtype=np.uint64)[:, None]
    letters = kinds & CASED
    caseless = np.repeat((kinds - letters + (letters > 0)) << 2, 2, axis=1)
    cased = caseless + 1 + np.arange(2, dtype=np.uint64) + (letters == UPPER)
    return np.stack([cased, caseless], axis=2) * _MIXER


_SHAPE_KEYS = _shape_keys()


def _count_affixes(
    spelling: Spelling, words: np.ndarray, labels: np.ndarray, keeps_all: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The keys of the commonest affixes of some words, and the table of their labels."""
    keys = word_keys(spelling)[words, 2:]
    present = keys > 0  # an affix longer than its word has the key 0
    index = KeyIndex(int(present.sum()) // 2)
    affixes, labels = index.add(keys[present]), np.repeat(labels, present.sum(axis=1))
    totals = np.bincount(affixes)
    # Those that share a count go together, so that no affix outlives a shorter one.
    is_cut = len(totals) > _MAX_AFFIXES and not keeps_all
    kept = totals > (np.sort(totals)[-_MAX_AFFIXES] if is_cut else 0)
    columns = [(np.cumsum(kept) - 1)[affixes[kept[affixes]]], labels[kept[affixes]]]
    return index.keys[kept], tally(columns, [len(kept) + 1, labels.max(initial=0) + 1])


def _votes_by_label(
    words: list[str], commonest: np.ndarray, folded: list[str], folded_of_word: np.ndarray
) -> np.ndarray:
    """Format 1's votes: a capital is a title's if it leaves the word's label as it is."""
    label_of = dict(zip(words, commonest.tolist()))
    in_lower = np.array([label_of.get(word, -1) for word in folded])
    lower = in_lower[folded_of_word]
    return np.append((lower >= 0) * np.where(lower == commonest, 1, -1), in_lower >= 0)
