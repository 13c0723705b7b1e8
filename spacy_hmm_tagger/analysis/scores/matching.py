"""Pairs a corpus's annotation with a pipeline's, by characters, since their tokens may differ."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from ...tasks import MORPHOLOGY, Layer
from ...text.layers import covered, layer_spans
from ...text.multiword import WORDS, WRITTEN, later_words
from ...text.strings import Column, annotation_strings
from ...text.table import Table
from ...text.tagsets import SPACY_POS
from .multiword import Placed, pair_words
from .outcomes import NONE, Outcomes, label_pairs, prf

_UNIVERSAL_FEATURES = frozenset(
    """PronType NumType Poss Reflex Foreign Abbr Gender Animacy Number Case Definite Degree
    VerbForm Mood Tense Aspect Voice Evident Polarity Person Polite""".split()
)


def _universal_features(bundle: str) -> str:
    kept = (x for x in bundle.split("|") if x.partition("=")[0] in _UNIVERSAL_FEATURES)
    return MORPHOLOGY.writes[0].normalize("|".join(kept)) or "_"


_AS_IN_UD: dict[str, Callable[[str], str]] = {
    "morph": _universal_features,
    "lemma": lambda lemma: lemma or "_",
}


class Alignment:
    """Two tables of the same text. Whitespace does not count, so they may differ in that.

    firsts: the gold document with which each given one starts, if they are not one to one. It is
        given for raw text, where lemmas and features count as Universal Dependencies has it.
    """

    def __init__(self, gold: Table, given: Table, firsts: np.ndarray | None = None) -> None:
        self._gold, self._given, self._is_raw = gold, given, firsts is not None
        starts, ends, doc_starts = _characters(gold)
        own_starts, own_ends, own_doc_starts = _characters(given)
        # By document, so that a pipeline which changes one text is not wrong in all that follow.
        shifts = (doc_starts if firsts is None else doc_starts[firsts]) - own_doc_starts
        shifts = shifts[given.doc_of(given.word_rows)]
        self._starts, self._ends = (starts, own_starts + shifts), (ends, own_ends + shifts)
        # For each given word: the gold word in which it starts, and whether it is that word.
        self._nearest = self._word_at(self._starts[1])
        self._is_gold_word = np.zeros(len(shifts), bool)
        if WRITTEN in gold.columns or WRITTEN in given.columns:
            sides = map(_placed, (gold, given), self._starts, self._ends)
            wanted, said = np.array(list(pair_words(*sides)), np.int64).reshape(-1, 2).T
            self._nearest[said], self._is_gold_word[said] = wanted, True
        elif len(starts):
            self._is_gold_word = starts[self._nearest] == self._starts[1]
            self._is_gold_word &= ends[self._nearest] == self._ends[1]

    def _word_at(self, characters: np.ndarray) -> np.ndarray:
        return np.maximum(self._starts[0].searchsorted(characters, "right") - 1, 0)

    def token_scores(self) -> dict[str, float]:
        """Precision, recall and F1 of the given words."""
        return prf(self._is_gold_word.sum(), len(self._is_gold_word), len(self._starts[0]))

    def outcomes(self, layer: Layer) -> Outcomes | None:
        """The outcomes of a layer on words or sentences, or None if there is nothing to score."""
        if layer.kind == "words":
            return self._word_outcomes(layer)
        if not covered(self._gold, layer).any() or not (rows := list(self._span_rows(layer))):
            return None
        wanted, said, *words = zip(*rows)
        labels, ids = Column.of(chain(wanted, said), annotation_strings())
        return self._located(layer, labels, ids.reshape(2, -1), *np.array(words, np.int64))

    def _word_outcomes(self, layer: Layer) -> Outcomes | None:
        column = _gold_column(self._gold, layer.key)
        if not column.ids.any():
            return None
        labels, given = annotation_strings(), self._given.of_words(layer.key)
        normalize = _AS_IN_UD.get(layer.key, layer.normalize) if self._is_raw else layer.normalize
        wanted = column.renumbered(labels, normalize).ids
        blank = layer.blank if given.ids.any() else ""
        said = given.renumbered(labels, lambda value: normalize(value or blank)).ids
        if self._is_raw and layer.key == "lemma":  # any lemma is right where the corpus has none
            is_free = wanted[self._nearest] == labels.number(["_"])
            said[is_free] = wanted[self._nearest[is_free]]
        # A row for each gold word, and one for each labelled word that the corpus lacks.
        paired = np.full(len(wanted), NONE)
        paired[self._nearest[self._is_gold_word]] = said[self._is_gold_word]
        is_stray = ~self._is_gold_word & (said != NONE)
        words = np.append(np.arange(len(wanted)), self._nearest[is_stray])
        ids = np.hstack([[wanted, paired], [np.full(is_stray.sum(), NONE), said[is_stray]]])
        has_gold = wanted[words] != NONE  # nothing is wrong where the corpus gives no answer
        if layer.key == WORDS:  # but there, no answer means a token of one word
            has_gold = (ids != NONE).any(axis=0)
        found = self._located(layer, labels, ids[:, has_gold], words[has_gold], words[has_gold] + 1)
        found.has_gold_words = self.token_scores()["f"] == 1
        return found

    def _span_rows(self, layer: Layer) -> Iterator[tuple[str, str, int, int]]:
        """The gold label, the given one, the first gold word and the word after the last."""
        labels: dict[tuple[int, int], list[set[str]]] = defaultdict(lambda: [set(), set()])
        for side, table in enumerate((self._gold, self._given)):
            if not covered(table, layer).any():
                continue
            spans = layer_spans(table, layer)
            starts, ends = table.word_bounds(spans)
            kept = starts < ends
            firsts, lasts = self._starts[side][starts[kept]], self._ends[side][ends[kept] - 1] - 1
            for first, last, label in zip(
                firsts.tolist(), lasts.tolist(), spans.labels.values(kept)
            ):
                labels[first, last][side].add(label or "(unlabelled)")
        bounds, word_starts = sorted(labels), self._starts[0]
        n_uncovered = np.append(0, np.cumsum(~covered(self._gold, layer)[self._gold.word_rows]))
        for characters, (first, last) in zip(bounds, self._word_at(np.array(bounds)).tolist()):
            if n_uncovered[first] == n_uncovered[last + 1]:
                for pair in label_pairs(*labels[characters]):
                    yield *pair, int(word_starts.searchsorted(word_starts[first])), last + 1

    def _located(
        self, layer: Layer, labels: list[str], ids: np.ndarray, starts: np.ndarray, ends: np.ndarray
    ) -> Outcomes:
        offsets = self._gold.sentences.offsets
        sentences = offsets.searchsorted(starts, "right") - 1
        return Outcomes(layer, labels, ids[0], ids[1], starts, ends, sentences, len(offsets) - 1)


def _characters(table: Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each word's token starts and ends, and where each document starts."""
    written, is_first = (
        table.column(WRITTEN).derived(_lengths_without_whitespace),
        ~later_words(table),
    )
    lengths = np.where(written, written, table.text.derived(_lengths_without_whitespace) * is_first)
    offsets = np.append(0, np.cumsum(lengths))
    starts = np.maximum.accumulate(offsets[:-1] * is_first)
    return starts[table.word_rows], offsets[table.word_rows + 1], offsets[table.doc_offsets[:-1]]


def _placed(table: Table, starts: np.ndarray, ends: np.ndarray) -> list[Placed]:
    forms = ("".join(word.split()).lower() for word in table.text.values(table.word_rows))
    is_part = (later_words(table) | (table.column(WRITTEN).ids != 0))[table.word_rows]
    return list(map(Placed, forms, starts.tolist(), ends.tolist(), is_part.tolist()))


def _lengths_without_whitespace(tokens: list[str]) -> np.ndarray:
    return np.array([len("".join(token.split())) for token in tokens], np.int64)


def _gold_column(gold: Table, name: str) -> Column:
    # A file of word/TAG has no column for UPOS, yet its tags may be just that.
    if name == "pos" and not gold.has(name):
        tags = gold.of_words("tag")
        if set(tags.values(np.unique(tags.ids, return_index=True)[1])) <= {*SPACY_POS, ""}:
            return tags
    return gold.of_words(name)
