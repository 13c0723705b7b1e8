"""The expander's settings, and the model that they make."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import check_range
from ...grids import Cell, Grid
from ...serialize import Saved
from ...text.cache import PerWord
from ...text.case import compose, lower
from ...text.combinations import combinations
from ...text.multiword import LATER, WORDS, count_words, later_words, split_words
from ...text.strings import MAX_STRINGS, Column, annotation_strings
from ...text.table import Table
from ..base import Model, Trainer
from ..linear.model import LinearModel
from ..tagging import TagModel
from .context import learn_counts, likely_counts
from .letters import MAX_LETTERS, guess_words, learn_letters
from .seams import learn_seams, with_seams

# A language with fewer multiword tokens that occur once has a closed list of them.
_FEWEST_NEW = 12
# A reading that is rarer than this, or than this share of its token's uses, is taken for a slip.
_FEWEST_USES, _LEAST_SHARE = 2, 0.03
_MISSED_SHARE = 0.0004  # of running tokens, whose seams may be new
_UNKNOWN_WORD = ("",) * len(LATER)


def _key(token: str) -> str:
    return lower(compose(token))


def _cased_as(token: str, words: str) -> str:
    if token.isupper() and len(token) > 1:
        return words.upper()
    if token[0].isupper():  # its own capital, for Turkish has two of i
        return (token[0] if lower(token[0]) == words[:1] else words[:1].upper()) + words[1:]
    return words


class ExpansionModel(Model):
    """Gives each token its words, as the column WORDS has them.

    readings: those of each known token, commonest first; "" is the token as one word.
    annotations: the commonest values of LATER's columns for the words of multiword tokens.
    classes: the part of speech of each known word, which `letters` takes as a clue.
    seams: a new token is split only if it has one of these.
    letters, context: the models for new tokens, and for those that have several readings.
    """

    def __init__(
        self,
        readings: dict[str, list[str]],
        annotations: dict[str, tuple[str, ...]],
        classes: dict[str, str],
        seams: list[str],
        letters: TagModel | None,
        context: TagModel | None,
    ) -> None:
        self._readings, self._annotations, self._classes = readings, annotations, classes
        self._seams, self._letters, self.context = set(seams), letters, context
        self._folded: dict[str, list[str]] = {}
        for token in sorted(readings, key=str.islower):  # lower case has the last word
            self._folded[_key(token)] = [lower(words) for words in readings[token]]
        self._strings, self._by_type = annotation_strings(), PerWord(self._describe)

    def readings_of(self, token: str) -> list[str]:
        """The readings that training gave a token, in any letter case."""
        found = self._readings.get(token)
        return found or [_cased_as(token, words) for words in self._folded.get(_key(token), ())]

    def updated(
        self,
        readings: dict[str, list[str]],
        annotations: dict[str, tuple[str, ...]],
        context: TagModel | None,
    ) -> "ExpansionModel":
        """This model with other readings for some tokens, and annotations for new words."""
        readings, annotations = self._readings | readings, annotations | self._annotations
        seams = list(self._seams)
        return ExpansionModel(readings, annotations, self._classes, seams, self._letters, context)

    def _describe(self, tokens: list[str]) -> np.ndarray:
        """For each token: the number of its likeliest reading, and how many readings it has."""
        known = list(map(self.readings_of, tokens))
        found = {token: own[0] for token, own in zip(tokens, known) if own}
        new = [x for x in tokens if x not in found and 1 < len(x) <= MAX_LETTERS and x.strip()]
        if self._letters and (new := with_seams(new, self._seams)):
            found.update(zip(new, guess_words(self._letters, self._classes, new)))
        numbers = self._strings.number(found.get(token, "") for token in tokens)
        return np.column_stack([numbers, np.fromiter(map(len, known), np.int32)])

    def predict(self, table: Table) -> Column:
        """The column WORDS."""
        if len(self._strings) > MAX_STRINGS + len(table.text.strings):
            self._strings, self._by_type = annotation_strings(), PerWord(self._describe)
        ids, n_readings = self._by_type(table.text.strings)[table.text.ids].T.copy()
        if self.context and len(places := np.flatnonzero(n_readings[table.word_rows] > 1)):
            rows, odds = (
                table.word_rows[places],
                likely_counts(self.context, table.sentences, places),
            )
            ids[rows] = self._strings.number(
                max(self.readings_of(token), key=lambda x: own.get(str(x.count("\t") + 1), 0))
                for token, own in zip(table.text.values(rows), odds)
            )
        return Column(self._strings, ids)

    def annotation(self, word: str) -> tuple[str, ...]:
        """The commonest values of LATER's columns for a word of a multiword token."""
        return self._annotations.get(lower(word), _UNKNOWN_WORD)

    def explain(self, n_rows: int) -> Grid:
        """The commonest multiword tokens."""
        rows: list[list[Cell]] = [
            [token, " or ".join(_shown(words) or token for words in own)]
            for token, own in self._readings.items()
            if any(own)
        ]
        new = "New tokens are split by their letters" if self._letters else "It splits no others"
        note = f"It knows {len(rows):,} multiword tokens. {new}."
        return Grid("commonest multiword tokens", ["Token", "Words"], rows[:n_rows], note)

    def explain_table(self, table: Table) -> Grid:
        """Each token that it splits or might have split, with the reason."""
        rows: list[list[Cell]] = []
        for token, words in zip(table.text.values(), self.predict(table).values()):
            known = self.readings_of(token)
            if words or any(known):
                reasons = "its letters", "seen in training", "its neighbours"
                rows.append([token, _shown(words) or token, reasons[min(len(known), 2)]])
        return Grid("multiword tokens", ["Token", "Words", "Reason"], rows)

    def fields(self) -> dict[str, Any]:
        models = {"letters": self._letters, "context": self.context}
        return {
            "tokens": list(self._readings),
            "readings": ["\n".join(own) for own in self._readings.values()],
            "parts": list(self._annotations),
            "annotations": ["\t".join(values) for values in self._annotations.values()],
            "words": list(self._classes),
            "classes": list(self._classes.values()),
            "seams": sorted(self._seams),
            **{name: model.fields() for name, model in models.items() if model},
        }


def _shown(words: str) -> str:
    return words.replace("\t", " + ")


@dataclass(frozen=True, kw_only=True)
class WordExpansion(Trainer[ExpansionModel]):
    """max_tokens: how many distinct tokens teach the splitting of new ones; 0 splits none."""

    max_tokens: int = 15_000
    seed: int = 0

    def __post_init__(self) -> None:
        check_range("max_tokens", self.max_tokens, 0, whole=True)
        check_range("seed", self.seed, 0, 2**32 - 1, whole=True)

    def fit(self, table: Table) -> ExpansionModel:
        """Learn from a table. One without multiword tokens teaches that there are none."""
        tokens, gold = table.text.take(table.word_rows), table.of_words(WORDS)
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        for (token, words), count in _commonest(tokens, gold):
            uses[token][words] = count
        readings = {token: _usual(counts) for token, counts in uses.items()}
        context = letters = None
        is_open = np.array([len(readings.get(token, ())) > 1 for token in tokens.strings])
        if len(places := np.flatnonzero(is_open[tokens.ids])):
            counts = gold.derived(count_words)[places]
            context = learn_counts(table.sentences, places, counts, self.seed)

        words, seams = split_words(table), []
        classes: dict[str, str] = {}
        folded = Counter(map(_key, tokens.values(gold.ids != 0)))
        if self.max_tokens and sum(count == 1 for count in folded.values()) >= _FEWEST_NEW:
            for (word, pos), _ in _commonest(words.text, words.column("pos")):
                classes.setdefault(lower(word), pos)
            likeliest = {token: own[0] for token, own in readings.items()}
            letters = learn_letters(likeliest, dict(classes), self.max_tokens, self.seed)
            seams = learn_seams(likeliest, _MISSED_SHARE * len(gold.ids))
        else:  # a word matters only if it is a multiword token in another case
            readings = {token: own for token, own in readings.items() if _key(token) in folded}
        return ExpansionModel(readings, part_annotations(words), classes, seams, letters, context)

    def restore(self, saved: Saved) -> ExpansionModel:
        def mapping(keys: str, values: str) -> Iterator[tuple[str, str]]:
            names = saved.strings(keys)
            return zip(names, saved.strings(values, len(names)))

        readings = {token: own.split("\n") for token, own in mapping("tokens", "readings")}
        annotations = {
            word: tuple(own.split("\t")) for word, own in mapping("parts", "annotations")
        }
        parts = (words.split("\t") for own in readings.values() for words in own if words)
        saved.require(all(len(own) > 1 and all(own) for own in parts), "it has an empty word")
        sizes = set(map(len, annotations.values()))
        saved.require(sizes <= {len(LATER)}, "a word's annotation is incomplete")
        letters, context = (
            LinearModel.restore(saved.part(name)) if name in saved.settings(dict) else None
            for name in ("letters", "context")
        )
        classes = dict(mapping("words", "classes"))
        return ExpansionModel(
            readings, annotations, classes, saved.strings("seams"), letters, context
        )


def part_annotations(words: Table) -> dict[str, tuple[str, ...]]:
    """The commonest annotation of each word of a multiword token, in a table of words."""
    is_part = later_words(words) | (words.column(WORDS).ids != 0)
    annotations: dict[str, tuple[str, ...]] = {}
    columns = (column.take(is_part) for column in (words.text, *map(words.column, LATER)))
    for (word, *values), _ in _commonest(*columns):
        annotations.setdefault(lower(word), tuple(values))
    return annotations


def _commonest(*columns: Column) -> list[tuple[Any, int]]:
    """The combinations of the columns' values with their counts, commonest first."""
    found, index = combinations(*columns)
    return Counter(dict(zip(found, np.bincount(index).tolist()))).most_common()


def _usual(counts: Counter[str]) -> list[str]:
    """The commonest reading, and that of each other number of words if it is not too rare."""
    kept: dict[int, str] = {}
    for words, count in counts.most_common():
        if not kept or count >= max(_FEWEST_USES, _LEAST_SHARE * counts.total()):
            kept.setdefault(words.count("\t"), words)
    return list(kept.values())
