"""Chooses by context among the lemmas that a word has with one part of speech, as English *'s*."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from copy import copy
from typing import Any

import numpy as np

from ...serialize import Saved
from ...text.cache import PerWord
from ...text.case import fold_case
from ...text.keys import KeyIndex, combine
from ...text.ragged import list_items
from ...text.strings import Column
from ...text.table import Table
from .guessing import Entry

# Each feature is the values of some columns, at distances from the word. Saved models rely on them.
_TEMPLATES = (
    [("tag", 0)],
    [],
    *([(name, distance)] for name in ("text", "tag", "pos") for distance in (-1, 1, 2)),
    [("tag", 1), ("tag", 2)],
    [("tag", 2), ("tag", 3)],
    [("pos", -1), ("pos", 1)],
)
# Their lemmas vary with number and case, which the tagger has chosen from the same context.
_NEVER_IN_DOUBT = ("PROPN", "PRON")
_DISTANCES = np.arange(-1, 4)
_HEAD_START = 1.5  # of the lemma that the word and its tags alone give
_MIN_COUNT = 2  # of a lemma, and of a feature
_MIN_SHARE = 0.005  # a rarer lemma is more likely an annotator's slip
_L2 = 2.0
_N_STEPS = 60
_N_ADAPTING_STEPS, _ADAPTING_STEP = 20, 0.05
_UNKNOWN, _OUTSIDE = 0, 1


class ContextModel:
    """A logistic regression for each doubt, which is a word and a part of speech.

    values: the words, tags and lemmas that it knows, case-folded, and numbered from 2.
    doubts: int32 (n_doubts, 2), the numbers of the word and the part of speech.
    lemmas, offsets: doubt d chooses among lemmas[offsets[d]:offsets[d + 1]].
    keys, weights: uint64 and float32 (n_features,); a key stands for a lemma in a context.
    """

    def __init__(
        self, values: list[str], doubts: np.ndarray, lemmas: list[str], offsets: np.ndarray
    ) -> None:
        self._values = {value: i for i, value in enumerate(values, 2)}
        self._doubts, self._lemmas, self._offsets = doubts, lemmas, offsets
        self._lemma_values = self._number(lemmas)
        self._is_doubtful = np.zeros(len(values) + 2, bool)
        self._is_doubtful[doubts[:, 0]] = True
        self._numbers = {name: PerWord(self._number) for name in ("text", "tag", "pos")}
        self._keys, self._weights = np.empty(0, np.uint64), np.empty(0, np.float32)
        self._indexes: tuple[KeyIndex, KeyIndex] | None = None

    @classmethod
    def among(cls, counts: Mapping[Entry, int]) -> "ContextModel":
        """A model of the doubts that these entries leave, yet to be fitted."""
        seen: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for (word, _, pos, lemma), count in counts.items():
            if pos not in _NEVER_IN_DOUBT:
                seen[fold_case(word), fold_case(pos)][lemma] += count
        doubts = {}
        for doubt, own in seen.items():
            least = max(_MIN_COUNT, _MIN_SHARE * own.total())
            # Letter case is no doubt: the commonest spelling stands for all.
            spelt = {fold_case(x): x for x, count in reversed(own.most_common()) if count >= least}
            if len(spelt) > 1:
                doubts[doubt] = sorted(spelt.values())
        lemmas = [lemma for own in doubts.values() for lemma in own]
        pairs = Column.of(value for doubt in doubts for value in doubt)
        pairs.strings.number(map(fold_case, lemmas))
        offsets = np.cumsum([0, *map(len, doubts.values())], dtype=np.int64)
        return cls(pairs.strings, pairs.ids.reshape(-1, 2) + 2, lemmas, offsets)

    def fitted(self, table: Table, gold: Column, guessed: Column) -> "ContextModel":
        """Learn from the rows that have a `gold` lemma, and what the words alone gave there."""
        rows, *_ = self._options(table, gold)
        near = Counter[str]()
        places = _neighbours(table, rows)[0].ravel()
        for column in table.text, table.column("tag"), table.column("pos"):
            near.update(map(fold_case, column.values(places)))
        values = [*self._values, *sorted(v for v, n in near.items() if n >= _MIN_COUNT)]
        model = ContextModel([*dict.fromkeys(values)], self._doubts, self._lemmas, self._offsets)
        rows, owners, options, is_gold = model._options(table, gold)
        if len(rows):
            is_guessed = model._lemma_values[options] == model._of_lemmas(guessed, rows)[owners]
            keys = model._features(table, rows, owners, options)
            model._keys, model._weights = _regression(keys, owners, is_gold, is_guessed)
        return model

    def settles(self, table: Table, gold: Column, guessed: Column) -> np.ndarray:
        """The rows where both lemmas are among those that it chooses from."""
        rows, _, options, is_own = self._options(table, gold)
        if not len(rows):
            return rows
        is_spelt_so = np.array(self._lemmas, object)[options[is_own]] == gold.values(rows)
        return np.intersect1d(rows[is_spelt_so], self._options(table, guessed)[0])

    def adapted(self, table: Table, gold: Column, guessed: Column) -> "ContextModel":
        """A model that also chooses these lemmas, by small steps; itself if it does already."""
        model = self
        rows = np.intersect1d(self._options(table, gold)[0], self._options(table, guessed)[0])
        for _ in range(_N_ADAPTING_STEPS):
            chosen = model.revise(table, guessed)
            wrong = rows[self._of_lemmas(chosen, rows) != self._of_lemmas(gold, rows)]
            if not len(wrong):
                break
            keys, signs = [model._keys], [np.zeros(len(model._keys))]
            for lemmas, sign in (gold, 1), (chosen, -1):
                found, owners, options, is_own = self._options(table, lemmas)
                is_own &= np.isin(found, wrong)[owners]
                keys.append(self._features(table, found, owners, options)[2:, is_own].ravel())
                signs.append(np.full(len(keys[-1]), sign))
            distinct, index = np.unique(np.concatenate(keys), return_inverse=True)
            weights = _ADAPTING_STEP * np.sign(np.bincount(index, np.concatenate(signs)))
            weights[index[: len(model._keys)]] += model._weights
            model = copy(model)
            model._keys, model._weights, model._indexes = distinct, weights.astype(np.float32), None
        return model

    def revise(self, table: Table, lemmas: Column) -> Column:
        """The lemmas that the words alone gave, changed where the context says otherwise."""
        if not len(self._keys):
            return lemmas
        rows, owners, options, is_guessed = self._options(table, lemmas)
        if not len(rows):
            return lemmas
        features = self._index()[1].find(self._features(table, rows, owners, options))
        scores = np.where(features < 0, 0, self._weights[features]).sum(0)
        order = np.lexsort((-scores - _HEAD_START * is_guessed, owners))
        best = order[owners.searchsorted(np.arange(len(rows)))]
        changes = best[~is_guessed[best]]
        ids = lemmas.ids.copy()
        ids[rows[owners[changes]]] = lemmas.strings.number(
            self._lemmas[i] for i in options[changes]
        )
        return Column(lemmas.strings, ids)

    def _number(self, strings: list[str]) -> np.ndarray:
        find = self._values.get
        return np.array([find(fold_case(string), _UNKNOWN) for string in strings], np.int32)

    def _of(self, column: Column, name: str, rows: Any) -> np.ndarray:
        return self._numbers[name](column.strings).take(column.ids[rows])

    def _of_lemmas(self, lemmas: Column, rows: np.ndarray) -> np.ndarray:
        """As `_of`, without numbering the many lemmas that are never in doubt."""
        distinct, places = np.unique(lemmas.ids[rows], return_inverse=True)
        return self._number(Column(lemmas.strings, distinct).values())[places]

    def _index(self) -> tuple[KeyIndex, KeyIndex]:
        """Of the doubts and of the features. Made on first use, since it needs a kernel."""
        if self._indexes is None or self._indexes[1].size != len(self._keys):
            self._indexes = KeyIndex.of(_pair(*self._doubts.T)), KeyIndex.of(self._keys)
        return self._indexes

    def _options(self, table: Table, lemmas: Column) -> tuple[np.ndarray, ...]:
        """The rows in doubt whose lemma is an option, and all their options end to end.

        For each option: its row's place among the rows, its index, and whether the row has it.
        """
        words = self._numbers["text"](table.text.strings)
        (rows,) = self._is_doubtful.take(words.take(table.text.ids)).nonzero()
        if not len(rows):
            return rows, rows, rows, rows
        doubts = self._index()[0].find(
            _pair(words[table.text.ids[rows]], self._of(table.column("pos"), "pos", rows))
        )
        rows, doubts = rows[doubts >= 0], doubts[doubts >= 0]
        owners, options = list_items(doubts, self._offsets)
        is_own = self._lemma_values[options] == self._of_lemmas(lemmas, rows)[owners]
        has_own = np.bincount(owners[is_own], minlength=len(rows)) > 0
        kept = has_own[owners]
        return rows[has_own], (has_own.cumsum() - 1)[owners[kept]], options[kept], is_own[kept]

    def _features(
        self, table: Table, rows: np.ndarray, owners: np.ndarray, options: np.ndarray
    ) -> np.ndarray:
        """The keys of each option, uint64 (n_templates, n_options)."""
        places, is_inside = _neighbours(table, rows)
        columns = {"text": table.text, "tag": table.column("tag"), "pos": table.column("pos")}
        near = {
            name: np.where(is_inside, self._of(column, name, places), _OUTSIDE)
            for name, column in columns.items()
        }
        contexts = np.zeros((2, len(_TEMPLATES), len(rows)), np.int32)
        for i, template in enumerate(_TEMPLATES):
            for j, (name, distance) in enumerate(template):
                contexts[j, i] = near[name][distance - _DISTANCES[0]]
        slots = _pair(np.arange(1, len(_TEMPLATES) + 1)[:, None], options)
        return combine(slots, _pair(contexts[0], contexts[1])[:, owners])

    def fields(self) -> dict[str, Any]:
        return {
            "values": [*self._values],
            "doubts": self._doubts,
            "lemmas": self._lemmas,
            "offsets": self._offsets,
            "keys": self._keys,
            "weights": self._weights,
        }

    @classmethod
    def restore(cls, saved: Saved) -> "ContextModel":
        values, lemmas = saved.strings("values"), saved.strings("lemmas")
        doubts = saved.array("doubts", np.int32, None, 2, within=(2, len(values) + 2))
        model = cls(values, doubts, lemmas, saved.offsets("offsets", len(doubts), len(lemmas)))
        model._keys = saved.array("keys", np.uint64, None)
        model._weights = saved.array("weights", np.float32, len(model._keys))
        return model


def _pair(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first.astype(np.uint64) << np.uint64(32) | second.astype(np.uint64)


def _neighbours(table: Table, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the words at each distance from some, and whether each is in the document."""
    words, docs = table.word_rows, table.doc_of(rows)
    places = words.searchsorted(rows) + _DISTANCES[:, None]
    bounds = words.searchsorted(table.doc_offsets)
    return words.take(places, mode="clip"), (places >= bounds[docs]) & (places < bounds[docs + 1])


def _regression(
    keys: np.ndarray, owners: np.ndarray, is_gold: np.ndarray, is_guessed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The keys that matter and their weights, by AdaGrad on the softmax over each row's options.

    Each row is also learnt without its own tag and the head start: a tagger errs on just these
    words, and the gold tag alone would leave the context nothing to explain.
    """
    distinct, features, counts = np.unique(keys, return_inverse=True, return_counts=True)
    features = features.reshape(keys.shape)
    weights, squares = np.zeros(len(distinct)), np.full(len(distinct), 1e-8)
    for _ in range(_N_STEPS):
        context = weights[features[1:]].sum(0)
        odds = np.exp([context, context + weights[features[0]] + _HEAD_START * is_guessed])
        blind, tagged = (own / np.bincount(owners, own)[owners] - is_gold for own in odds)
        errors = np.concatenate([tagged, np.tile(blind + tagged, len(keys) - 1)])
        gradient = (np.bincount(features.ravel(), errors) + _L2 * weights) * (counts >= _MIN_COUNT)
        squares += gradient**2
        weights -= 0.5 * gradient / np.sqrt(squares)
    matters = np.abs(weights) >= 0.05
    return distinct[matters], weights[matters].round(2).astype(np.float32)
