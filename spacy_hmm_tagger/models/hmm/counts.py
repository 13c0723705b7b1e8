"""What an HMM learns from a corpus, and saves: counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...features.spelling import UPPER, Spelling
from ...serialize import Saved
from ...text.strings import Column
from ..tagging import MAX_LABELS, UNLABELLED, LabelledSentences

# A state is a label in a *group* of words: these two, then one for each word with its own states.
PLAIN, CAPITALISED, FIRST_OWN = range(3)
MAX_OWN_WORDS = 500
_MAX_OWN_STATES = 1000
_MIN_OWN_COUNT = 15
_MAX_STATES = 2 * MAX_LABELS + _MAX_OWN_STATES


@dataclass
class Counts:
    """Counts of words with labels, and of states in a row.

    words: the labelled word types.
    emissions: int32 (n, 3): word, label, count; sorted.
    own_words: folded words that have states of their own.
    states: int32 (n_states, 2): label, group. The commonest come first, so that the
        transitions which the decoder reads most lie close together.
    trigrams: int32 (n, 4): three states and a count. State n_states is the sentence boundary;
        n_states + 1 stands first for a word without a label.
    """

    words: list[str]
    emissions: np.ndarray
    own_words: list[str]
    states: np.ndarray
    trigrams: np.ndarray

    @classmethod
    def of(cls, corpus: LabelledSentences, *, n_own_words: int, capitals: bool) -> "Counts":
        """Count a corpus. With `capitals`, capitalised words form a group."""
        ids, n_labels = corpus.sentences.ids.astype(np.int64), len(corpus.labels)
        labelled = corpus.gold != UNLABELLED
        ids, gold = ids[labelled], corpus.gold[labelled]
        used = np.bincount(ids, minlength=len(corpus.sentences.words)) > 0
        ids = (np.cumsum(used) - 1)[ids]
        spelling = Spelling([w for w, is_used in zip(corpus.sentences.words, used) if is_used])
        emissions = tally([ids, gold], [used.sum(), n_labels])

        own_words = _most_ambiguous(spelling.folded.words, emissions, n_labels, n_own_words)
        groups = word_groups(spelling, {word: i for i, word in enumerate(own_words)}, capitals)
        n_groups = FIRST_OWN + len(own_words)
        cells = gold * n_groups + groups[ids]
        cell_counts = np.bincount(cells)
        by_count = np.argsort(-cell_counts, kind="stable")
        seen = by_count[: np.count_nonzero(cell_counts)]
        states = np.stack(np.divmod(seen, n_groups), axis=1).astype(np.int32)
        sequence = np.full(len(labelled), len(states) + 1)
        sequence[labelled] = np.argsort(by_count)[cells]
        trigrams = _trigrams(sequence, corpus.sentences.offsets, len(states))
        return cls(list(spelling.words), emissions, own_words, states, trigrams)

    def state_counts(self) -> np.ndarray:
        """How often each state occurs, float64 (n_states,)."""
        return np.bincount(self.trigrams[:, 2], self.trigrams[:, 3], len(self.states) + 1)[:-1]

    def state_table(self) -> np.ndarray:
        """The state of each label in each group, int32 (n_groups + 1, n_labels), or -1 for none.

        The last row is for words of unknown case: it has the commoner of PLAIN and CAPITALISED.
        """
        labels, groups = self.states.T
        table = np.full((FIRST_OWN + len(self.own_words) + 1, labels.max() + 1), -1, np.int32)
        table[groups, labels] = np.arange(len(groups))
        shared = table[:FIRST_OWN]
        commoner = np.append(self.state_counts(), -1)[shared].argmax(axis=0)
        table[-1] = np.take_along_axis(shared, commoner[None], axis=0)
        if (table[-1] < 0).all():  # in a tiny corpus every word has states of its own
            table[-1, labels] = np.arange(len(groups))
        table[:FIRST_OWN] = np.where(shared < 0, table[-1], shared)
        return table

    def fields(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def restore(cls, saved: Saved, n_labels: int) -> "Counts":
        words, own_words = saved.strings("words"), saved.strings("own_words")
        saved.require(all(words) and len(own_words) <= MAX_OWN_WORDS, "its words are invalid")

        def table(name: str, *limits: float) -> np.ndarray:
            array = saved.array(name, np.int32, None, len(limits), within=(0, np.inf))
            saved.require(len(array) and (array < limits).all(), f"its {name} are out of range")
            return array

        emissions = table("emissions", len(words), n_labels, np.inf)
        states = table("states", n_labels, FIRST_OWN + len(own_words))
        trigrams = table("trigrams", len(states) + 2, len(states) + 2, len(states) + 1, np.inf)
        saved.require(
            len(states) <= _MAX_STATES
            and len(np.unique(states, axis=0)) == len(states)
            and len(np.unique(states[:, 0])) == n_labels
            and len(np.unique(states[states[:, 1] >= FIRST_OWN, 1])) == len(own_words)
            and len(np.unique(emissions[:, 0])) == len(words)
            and np.array_equal(
                tally(list(emissions.T[:2]), [len(words), n_labels], emissions[:, 2]), emissions
            )
            and emissions[:, 2].all()
            and trigrams[:, 3].all(),
            "its counts do not agree",
        )
        return cls(words, emissions, own_words, states, trigrams)


def tally(columns: list[np.ndarray], sizes: list[Any], weights: Any = None) -> np.ndarray:
    """The distinct rows of some columns, sorted, each with its count or summed weight: int32."""
    cells = np.ravel_multi_index(columns, sizes)
    if weights is None:
        distinct, counts = np.unique(cells, return_counts=True)
    else:
        distinct, index = np.unique(cells, return_inverse=True)
        counts = np.bincount(index, weights)
    return np.stack([*np.unravel_index(distinct, sizes), counts], axis=1).astype(np.int32)


def word_groups(spelling: Spelling, own_words: dict[str, int], capitals: bool) -> np.ndarray:
    """The group of states that each word draws on, int64."""
    own = np.array([own_words.get(word, -1) for word in spelling.folded.words], np.int64)
    return np.where(own >= 0, FIRST_OWN + own, shared_groups(spelling, capitals))


def shared_groups(spelling: Spelling, capitals: bool) -> np.ndarray:
    """The group of each word, were it to have no states of its own."""
    return (spelling.first_kinds == UPPER) * (CAPITALISED if capitals else PLAIN)


def _most_ambiguous(folded: Any, emissions: np.ndarray, n_labels: int, n: int) -> list[str]:
    """The words that most often differ from their commonest label, or are very common."""
    index, ids = Column.of(folded)
    table = tally([ids[emissions[:, 0]], emissions[:, 1]], [len(index), n_labels], emissions[:, 2])
    starts = np.searchsorted(table[:, 0], np.arange(len(index)))
    totals = np.add.reduceat(table[:, 2], starts)
    gains = totals - 0.8 * np.maximum.reduceat(table[:, 2], starts)
    best = np.argsort(-gains, kind="stable")[:n]
    best = best[totals[best] >= _MIN_OWN_COUNT]
    best = best[np.cumsum(np.bincount(table[:, 0])[best]) <= _MAX_OWN_STATES]
    words = list(index)
    return [words[i] for i in best]


def _trigrams(sequence: np.ndarray, offsets: np.ndarray, boundary: int) -> np.ndarray:
    """Count each state, and each sentence's end, with the two states before it."""
    padded = np.insert(sequence, np.repeat(offsets, 2), boundary)
    first, second, third = padded[:-2], padded[1:-1], padded[2:]
    counted = (third <= boundary) & ~((second == boundary) & (third == boundary))
    return tally([first[counted], second[counted], third[counted]], [boundary + 2] * 3)
