"""What an HMM learns from a corpus: counts of words with labels, and of states in a row."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...features.spelling import UPPER, Spelling
from ...serialize import Saved
from ...text.case import fold
from ...text.strings import Column
from ..tagging import MAX_LABELS, UNLABELLED, LabelledSentences

# A state is a label in a *group* of words: these two, then one for each word with its own states.
PLAIN, CAPITALISED, FIRST_OWN = range(3)
MAX_OWN_WORDS = 500
_MAX_OWN_STATES = 1000
_MIN_OWN_COUNT = 15
_MIN_OWN_SHARE = 1e-5  # of the corpus; a word's rarer labels use the shared states
MAX_STATES = 2 * MAX_LABELS + _MAX_OWN_STATES
# A context is a label and the state after it. Each that is kept costs a row of transitions.
_MIN_CONTEXT_COUNT = 20
_MIN_CONTEXT_SHARE = 2e-5
_MAX_CONTEXT_CELLS = 12_000_000  # the commonest contexts win when there are more


@dataclass
class Counts:
    """Each table is int32 and sorted, with its count in the last column.

    words: the labelled word types, with the spellings of each folded word together.
    emissions: word, label, count.
    own_words: folded words that have states of their own.
    states: int32 (n_states, 2): label, group. The commonest come first, so that the
        transitions which the decoder reads most lie close together.
    bigrams: two states and a count. State n_states is the sentence boundary; n_states + 1 stands
        first for a word without a label.
    trigrams: a label, two states and a count, for the contexts that are common enough. Label
        n_labels is the sentence boundary.
    is_closed: a frequent word has only the labels that it was seen with, as in format 1.
    lowers_firsts: the capital that starts a sentence says nothing, and was taken off.
    """

    words: list[str]
    emissions: np.ndarray
    own_words: list[str]
    states: np.ndarray
    bigrams: np.ndarray
    trigrams: np.ndarray
    is_closed: bool
    lowers_firsts: bool = False

    @classmethod
    def of(
        cls, corpus: LabelledSentences, *, n_own_words: int, add_one: bool, is_closed: bool
    ) -> "Counts":
        """Count a corpus. For add-one smoothing the states are plain labels."""
        n_labels = len(corpus.labels)
        labelled = corpus.gold != UNLABELLED
        gold = corpus.gold[labelled].astype(np.int64)
        words, ids = in_folded_order(corpus.sentences.words, corpus.sentences.ids[labelled])
        emissions = tally([ids, gold], [len(words), n_labels])

        spelling = Spelling(words)
        min_count = 1 if is_closed else _MIN_OWN_SHARE * len(gold)
        own_words = _most_ambiguous(
            spelling.folded.words, emissions, 0 if add_one else n_own_words, min_count
        )
        n_groups = FIRST_OWN + len(own_words)
        cells = gold * n_groups + word_groups(spelling, own_words, not add_one)[ids]
        rare = np.bincount(cells)[cells] < min_count
        cells[rare] = gold[rare] * n_groups + shared_groups(spelling, not add_one)[ids[rare]]
        cell_counts = np.bincount(cells)
        by_count = np.argsort(-cell_counts, kind="stable")
        seen = by_count[: np.count_nonzero(cell_counts)]
        states = np.stack(np.divmod(seen, n_groups), axis=1).astype(np.int32)
        sequence = np.full(len(labelled), len(states) + 1)
        sequence[labelled] = np.argsort(by_count)[cells]

        triples = _triples(sequence, corpus.sentences.offsets, len(states))
        fewest = 1 if add_one else max(_MIN_CONTEXT_COUNT, _MIN_CONTEXT_SHARE * len(gold))
        return cls(
            words, emissions, own_words, states, *_ngrams(triples, states, fewest), is_closed
        )

    def label_of(self) -> np.ndarray:
        """Each state's label and then the boundary's, which is n_labels: int32."""
        return _label_of(self.states)

    def state_counts(self) -> np.ndarray:
        """How often each state occurs, float64 (n_states,)."""
        return np.bincount(self.bigrams[:, 1], self.bigrams[:, 2], len(self.states) + 1)[:-1]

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
        # In a tiny corpus, all the words of a label may have states of their own.
        if (table[-1] < 0).all() or not self.is_closed:
            lacking = np.flatnonzero(table[-1, labels] < 0)
            table[-1, labels[lacking]] = lacking
        borrowers = table[:FIRST_OWN] if self.is_closed else table[:-1]
        borrowers[:] = np.where(borrowers < 0, table[-1], borrowers)
        return table

    def fields(self) -> dict[str, Any]:
        tables = {name: value for name, value in vars(self).items() if type(value) is np.ndarray}
        return vars(self) | {name: by_column(table) for name, table in tables.items()}

    @classmethod
    def restore(cls, saved: Saved, n_labels: int, *, add_one: bool) -> "Counts":
        words, own_words = saved.strings("words"), saved.strings("own_words")
        saved.require(all(words) and len(own_words) <= MAX_OWN_WORDS, "its words are invalid")
        emissions = restore_table(saved, "emissions", len(words), n_labels)
        states = _restore_rows(saved, "states", n_labels, FIRST_OWN + len(own_words))
        n, steps = len(states), np.diff(emissions[:, :2], axis=0)
        saved.require(
            0 < n <= MAX_STATES
            and len({*map(tuple, states.tolist())}) == n
            and np.bincount(states[:, 0], minlength=n_labels).all()
            and np.bincount(states[:, 1], minlength=FIRST_OWN + len(own_words))[FIRST_OWN:].all()
            and len(words) > 0
            and (steps > 0).any(axis=1).all()
            and np.bincount(emissions[:, 0], minlength=len(words)).all(),
            "its counts do not agree",
        )
        if saved.version == 1:  # its words are in any order, and it has every three states in a row
            words, ids = in_folded_order(words, emissions[:, 0])
            emissions = tally([ids, emissions[:, 1]], [len(words), n_labels], emissions[:, 2])
            triples = restore_table(saved, "trigrams", n + 2, n + 2, n + 1)
            ngrams = _ngrams(triples, states, 1 if add_one else _MIN_CONTEXT_COUNT)
            return cls(words, emissions, own_words, states, *ngrams, is_closed=True)
        bigrams = restore_table(saved, "bigrams", n + 2, n + 1)
        trigrams = restore_table(saved, "trigrams", n_labels + 1, n, n + 1)
        n_contexts = starts_context(trigrams).sum()
        saved.require(n_contexts * n <= _MAX_CONTEXT_CELLS, "it has too many contexts")
        flags = [saved.value(name, bool) for name in ("is_closed", "lowers_firsts")]
        return cls(words, emissions, own_words, states, bigrams, trigrams, *flags)


def tally(columns: list[np.ndarray], sizes: list[Any], weights: Any = None) -> np.ndarray:
    """The distinct rows of some columns, sorted, each with its count or summed weight: int32."""
    cells = np.ravel_multi_index(columns, sizes)
    if weights is None:
        distinct, counts = np.unique(cells, return_counts=True)
    else:
        distinct, index = np.unique(cells, return_inverse=True)
        counts = np.bincount(index, weights)
    return np.stack([*np.unravel_index(distinct, sizes), counts], axis=1).astype(np.int32)


def by_column(table: np.ndarray) -> dict[str, np.ndarray]:
    """A table as it is saved: each column in the smallest type, so that it loads quickly."""
    columns = [column.astype(np.min_scalar_type(column.max(initial=0))) for column in table.T]
    return {str(i): column for i, column in enumerate(columns)}


def restore_table(saved: Saved, name: str, *sizes: int) -> np.ndarray:
    """Read what `tally` made of columns of these sizes."""
    table = _restore_rows(saved, name, *sizes, np.inf)
    is_sorted = (table[1:, 0] >= table[:-1, 0]).all()
    saved.require(is_sorted and table[:, -1].all(), f"its {name} are out of order")
    return table


def _restore_rows(saved: Saved, name: str, *limits: float) -> np.ndarray:
    if saved.version == 1:
        table = saved.array(name, np.int32, None, len(limits))
    else:
        columns = [saved.part(name).value(str(i), np.ndarray) for i in range(len(limits))]
        is_table = all(c.dtype.kind == "u" and c.shape == (columns[0].size,) for c in columns)
        saved.require(is_table, f"its {name} are no table")
        table = np.stack(columns, dtype=np.int32, casting="unsafe").T
    is_within = table.min(initial=0) >= 0 and (table.max(axis=0, initial=-1) < limits).all()
    saved.require(is_within, f"its {name} are out of range")
    return table


def starts_context(trigrams: np.ndarray) -> np.ndarray:
    """Whether each trigram is the first with its label and first state."""
    starts = np.ones(len(trigrams), bool)
    starts[1:] = (trigrams[1:, :2] != trigrams[:-1, :2]).any(axis=1)
    return starts


def word_groups(spelling: Spelling, own_words: list[str], capitals: bool) -> np.ndarray:
    """The group of states that each word draws on, int64."""
    index = {word: i for i, word in enumerate(own_words)}
    own = np.array([index.get(word, -1) for word in spelling.folded.words], np.int64)
    return np.where(own >= 0, FIRST_OWN + own, shared_groups(spelling, capitals))


def shared_groups(spelling: Spelling, capitals: bool) -> np.ndarray:
    """The group of each word, were it to have no states of its own."""
    return (spelling.first_kinds == UPPER) * (CAPITALISED if capitals else PLAIN)


def _label_of(states: np.ndarray) -> np.ndarray:
    return np.append(states[:, 0], states[:, 0].max() + 1)


def in_folded_order(words: list[str], ids: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The words that occur, sorted by their folded forms, and the new numbers of `ids`."""
    order = sorted(np.flatnonzero(np.bincount(ids)).tolist(), key=lambda i: fold(words[i]))
    numbers = np.zeros(len(words), np.int64)
    numbers[order] = np.arange(len(order))
    return [words[i] for i in order], numbers[ids]


def _most_ambiguous(folded: Any, emissions: np.ndarray, n: int, min_count: float) -> list[str]:
    """The words that most often differ from their commonest label, or are very common."""
    words, ids = Column.of(folded)
    table = tally(
        [ids[emissions[:, 0]], emissions[:, 1]], [len(words), MAX_LABELS], emissions[:, 2]
    )
    starts = np.searchsorted(table[:, 0], np.arange(len(words)))
    totals, most = np.add.reduceat(table[:, 2], starts), np.maximum.reduceat(table[:, 2], starts)
    best = np.argsort(0.8 * most - totals, kind="stable")[:n]
    best = best[(totals[best] >= _MIN_OWN_COUNT) & (most[best] >= min_count)]
    n_states = np.bincount(table[:, 0], table[:, 2] >= min_count)
    return [words[i] for i in best[np.cumsum(n_states[best]) <= _MAX_OWN_STATES]]


def _triples(sequence: np.ndarray, offsets: np.ndarray, boundary: int) -> np.ndarray:
    """Count each state, and each sentence's end, with the two states before it."""
    padded = np.insert(sequence, np.repeat(offsets, 2), boundary)
    first, second, third = padded[:-2], padded[1:-1], padded[2:]
    counted = (third <= boundary) & ~((second == boundary) & (third == boundary))
    return tally([first[counted], second[counted], third[counted]], [boundary + 2] * 3)


def _ngrams(triples: np.ndarray, states: np.ndarray, fewest: float) -> tuple[Any, Any]:
    """The bigrams, and the trigrams of the contexts that occur at least `fewest` times."""
    n, label_of = len(states), _label_of(states)
    bigrams = tally(list(triples.T[1:3]), [n + 2, n + 1], triples[:, 3])
    first, second, third, weights = triples[(triples[:, 0] <= n) & (triples[:, 1] < n)].T
    trigrams = tally([label_of[first], second, third], [label_of[-1] + 1, n, n + 1], weights)
    return bigrams, common_contexts(trigrams, n, fewest)


def common_contexts(trigrams: np.ndarray, n_states: int, fewest: float) -> np.ndarray:
    """The trigrams of the contexts that occur at least `fewest` times, as far as there is room."""
    contexts = np.cumsum(starts_context(trigrams)) - 1
    totals = np.bincount(contexts, trigrams[:, 3])
    totals[np.argsort(-totals, kind="stable")[_MAX_CONTEXT_CELLS // n_states :]] = 0
    return trigrams[totals[contexts] >= fewest]
