"""What a glossary means to a tagger with certain labels, and to a lemmatizer."""

from collections.abc import Callable
from functools import cache
from itertools import count

import numpy as np

from ..text.cache import PerWord
from ..text.glossary import Glossary, unpack
from ..text.sentences import Sentences
from .tagging import Label, Pins


class ListedLabels:
    """Pins each listed word to the labels of its readings.

    A reading that is none of the model's labels, such as NN with PROPN, is decoded as those that
    have its tag, and then put in their place.

    labels: the model's, and then such readings.
    """

    def __init__(self, glossary: Glossary, labels: list[Label]) -> None:
        self._glossary = glossary
        self._row_of: dict[str | None, int] = dict(
            zip(dict.fromkeys(filter(None, glossary.entries.values())), count())
        )
        tags, parts_of_speech = np.array(labels).T
        numbers = dict(zip(labels, count()))

        @cache
        def decoded_as(tag: str, pos: str) -> tuple[np.ndarray, np.ndarray]:
            """The model's labels for a reading, and what is given for each."""
            by_tag, by_pos = (tags == tag) | (not tag), (parts_of_speech == pos) | (not pos)
            choices = by_tag & by_pos, by_tag & bool(tag), by_pos, np.ones(len(labels), bool)
            (own,) = next(filter(np.any, choices)).nonzero()
            given = [(tag or labels[i][0], pos or labels[i][1]) for i in own.tolist()]
            return own, np.array([numbers.setdefault(label, len(numbers)) for label in given])

        # The last row is for the words that are not listed.
        self._allowed = np.zeros((len(self._row_of), len(labels)), bool)
        self._given = np.tile(np.arange(len(labels), dtype=np.int32), (len(self._row_of) + 1, 1))
        for row, entry in enumerate(self._row_of):
            # Of two readings with one label, the model's own wins, and otherwise the first.
            readings = [decoded_as(tag, pos) for tag, pos, _ in reversed(unpack(entry or ""))]
            for own, given in sorted(readings, key=lambda x: x[1][0] < len(labels)):
                self._allowed[row, own], self._given[row, own] = True, given
        self._allowed[~self._allowed.any(axis=1)] = True  # kernels rely on it, whatever was saved
        self.labels, self._has_own_labels = list(numbers), len(numbers) > len(labels)
        self._rows = PerWord(self._find)

    def _find(self, words: list[str]) -> np.ndarray:
        row_of = self._row_of.get
        return np.array([row_of(entry, -1) for entry in map(self._glossary.find, words)], np.int32)

    def rows(self, sentences: Sentences) -> np.ndarray:
        """Each word's row of pins, or -1 if the glossary leaves its label open."""
        return self._rows(sentences.words).take(sentences.ids)

    def pins(self, sentences: Sentences, first: Pins | None) -> Pins | None:
        """The glossary's pins, as far as they agree with those that come `first`."""
        rows = self.rows(sentences)
        if rows.max(initial=-1) < 0:
            return first
        if first is None:
            return Pins(rows, self._allowed)
        keys = (first.rows + np.int64(1)) * (len(self._allowed) + 1) + rows
        _, places, numbers = np.unique(keys, return_index=True, return_inverse=True)
        own, listed = first.rows[places], rows[places]
        allowed = first.allowed[own] | (own < 0)[:, None]
        both = allowed & (self._allowed[listed] | (listed < 0)[:, None])
        numbers[keys < 0] = -1
        return Pins(numbers.astype(np.int32), np.where(both.any(axis=1)[:, None], both, allowed))

    def given(self, sentences: Sentences, chosen: np.ndarray) -> np.ndarray:
        """Each word's index into `labels`, from the label that the model chose."""
        return self._given[self.rows(sentences), chosen] if self._has_own_labels else chosen

    def pooled(self, sentences: Sentences, probabilities: np.ndarray) -> np.ndarray:
        """Each word's distribution over `labels`, from that over the model's."""
        pooled = np.zeros((len(probabilities), len(self.labels)))
        words = np.arange(len(pooled))[:, None]
        np.add.at(pooled, (words, self._given[self.rows(sentences)]), probabilities)
        return pooled


def listed_lemmas(glossary: Glossary, word: str, tag: str, pos: str) -> list[str]:
    """The lemmas of those readings of a word that suit its tags best. The tags may be empty."""
    best = 0
    lemmas: list[str] = []
    for own_tag, own_pos, lemma in unpack(glossary.find(word) or ""):
        has_tags, has_pos = bool(tag and own_tag), bool(pos and own_pos)
        if lemma and not (has_tags and tag != own_tag) and not (has_pos and pos != own_pos):
            if (fit := 2 * has_tags + has_pos) > best:
                best, lemmas = fit, []
            if fit == best:
                lemmas.append(lemma)
    return lemmas


def listed_lemma(glossary: Glossary, word: str, tag: str, pos: str, proposed: str) -> str:
    """The first of `listed_lemmas`, unless `proposed` is one of them or there are none."""
    lemmas = listed_lemmas(glossary, word, tag, pos)
    return lemmas[0] if lemmas and proposed not in lemmas else proposed


def lemma_with(glossary: Glossary, guess: Callable[..., str], word: str, tag: str, pos: str) -> str:
    """As `listed_lemma`, but a model is asked for a proposal only where that matters."""
    lemmas = listed_lemmas(glossary, word, tag, pos)
    proposed = lemmas[0] if len(lemmas) == 1 else guess(word, tag, pos)
    return lemmas[0] if lemmas and proposed not in lemmas else proposed
