"""Posterior sampling in a model richer than the HMM.

    P(tags, words) ∝ ∏ P(tag | the two tags before) P(word | tag, the tag before)

The first factor and P(word | tag) are the trigram HMM's. By Bayes' rule the rest is a ratio:

    P(word | tag, previous) = P(word | tag) P(previous | word, tag) / P(previous | tag)

where P(previous | word, tag) is smoothed towards P(previous | tag), by Witten-Bell. A word
that has HMM states of its own depends on the previous tag through those, and its ratio is 1.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from .. import kernels
from ..errors import InputError, check_flag, check_range
from ..grids import Grid
from ..serialize import Saved
from ..text.cache import PerWord
from ..text.case import fold
from ..text.ragged import list_items
from ..text.sentences import Sentences
from .hmm import HMM, HiddenMarkovModel
from .hmm.counts import tally
from .lattice import Candidates, Lattice
from .ranked import RankedModel, Rankings
from .tagging import (
    UNLABELLED,
    Choice,
    Corrections,
    Detail,
    LabelledSentences,
    Pins,
    Reasons,
    TagModel,
    TagTrainer,
)

MAX_SAMPLES = 1_000_000
BACKOFF_WEIGHT = 4.0  # the occurrences set aside for each distinct previous label
_SLICE_WORDS = 20_000


@dataclass(frozen=True, kw_only=True)
class Gibbs(TagTrainer):
    """Draws `samples` taggings of each sentence, and counts all but the first `burn_in`."""

    guides_fine_tags: ClassVar[bool] = False

    samples: int = 100
    burn_in: int = 10
    seed: int = 0
    lowercase: bool = False

    def __post_init__(self) -> None:
        check_range("samples", self.samples, 1, MAX_SAMPLES, whole=True)
        check_range("burn_in", self.burn_in, 0, whole=True)
        check_range("seed", self.seed, 0, 2**32 - 1, whole=True)
        check_flag("lowercase", self.lowercase)
        if self.burn_in >= self.samples:
            raise InputError(
                f"`samples` ({self.samples}) includes `burn_in` ({self.burn_in}), so no sample "
                "would count. Raise `samples`, or lower `burn_in`."
            )

    def fit(self, corpus: LabelledSentences) -> "GibbsModel":
        hmm = HMM(lowercase=self.lowercase).fit(corpus)
        return GibbsModel(self, hmm, _pair_counts(hmm, corpus.sentences, corpus.gold))

    def adapt(self, model: TagModel, corrections: Corrections) -> "GibbsModel":
        assert isinstance(model, GibbsModel)
        hmm, (sentences, labels, pins) = HMM().adapt(model.hmm, corrections), corrections
        gold = np.where(pins.rows >= 0, hmm.predict(sentences, pins), UNLABELLED)
        index, old = _word_numbers(hmm), model.counts.copy()
        old[:, 0] = np.array([index[word] for word in _word_numbers(model.hmm)])[old[:, 0]]
        old[old[:, 2] == len(model.labels), 2] = len(labels)
        *columns, times = np.concatenate([old, _pair_counts(hmm, sentences, gold)]).T
        sizes = [len(index), len(labels), len(labels) + 1]
        return GibbsModel(self, hmm, tally(columns, sizes, times))

    def restore_own(self, saved: Saved) -> "GibbsModel":
        hmm = HMM().restore_own(saved.part("hmm"))
        counts = saved.array("counts", np.int32, None, 4, within=(0, np.inf))
        limits = [len(hmm.known_words()), len(hmm.labels), len(hmm.labels) + 1, np.inf]
        saved.require((counts < limits).all() and counts[:, 3].all(), "its counts are out of range")
        return GibbsModel(self, hmm, counts)


def _word_numbers(hmm: HiddenMarkovModel) -> dict[str, int]:
    return {word: i for i, word in enumerate(sorted(hmm.known_words()))}


def _pair_counts(hmm: HiddenMarkovModel, sentences: Sentences, gold: np.ndarray) -> np.ndarray:
    """The `counts` of a `GibbsModel`, from sentences whose labelled words `hmm` knows."""
    index, n_labels = _word_numbers(hmm), len(hmm.labels)
    words = np.array([index.get(fold(word), 0) for word in sentences.words])[sentences.ids]
    previous = np.roll(gold, 1)
    previous[sentences.offsets[:-1]] = n_labels
    whole = (gold != UNLABELLED) & (previous != UNLABELLED)
    whole &= ~np.isin(words, [index[word] for word in hmm.counts.own_words])
    columns = [words[whole], gold[whole], previous[whole]]
    return tally(columns, [len(index), n_labels, n_labels + 1])


def _ratios(counts: np.ndarray, n_words: int, n_labels: int) -> tuple[np.ndarray, ...]:
    """The `word_offsets`, `pairs` and `ratios` of `kernels.gibbs.pair_factors`."""
    words, labels, previous, weights = counts.T.astype(np.int64)
    width = n_labels + 2
    label_pairs = labels * width + previous
    expected = np.bincount(label_pairs, weights)[label_pairs] / np.bincount(labels, weights)[labels]
    groups, group_of, sizes = np.unique(
        words * n_labels + labels, return_inverse=True, return_counts=True
    )
    spare = BACKOFF_WEIGHT * sizes
    totals = np.bincount(group_of, weights) + spare
    ratios = np.append((weights / expected + spare[group_of]) / totals[group_of], spare / totals)
    keys = np.append(groups[group_of] * width + previous, groups * width + n_labels + 1)
    order = np.argsort(keys, kind="stable")
    words, pairs = np.divmod(keys[order], n_labels * width)
    # An empty row comes last, for unknown words.
    return np.searchsorted(words, np.arange(n_words + 2)), pairs, ratios[order]


class GibbsModel(RankedModel):
    """Ranks each word's labels by how often they are drawn.

    counts: int32 (n, 4): folded word, label, previous label (n_labels at the start), count.
    """

    def __init__(self, settings: Gibbs, hmm: HiddenMarkovModel, counts: np.ndarray) -> None:
        self.settings, self.hmm, self.labels, self.counts = settings, hmm, hmm.labels, counts
        self._numbers = _word_numbers(hmm)
        self._ratios = _ratios(counts, len(self._numbers), len(self.labels))
        self._transitions = np.exp(hmm.transitions.log_scores)
        self._row_of = hmm.transitions.row_of[hmm.transitions.label_of]
        self._seed = np.random.SeedSequence(settings.seed).generate_state(1, np.uint64)[0]
        self._words = PerWord(self._find_words)

    def known_words(self) -> set[str]:
        return set(self._numbers)

    def _find_words(self, words: list[str]) -> np.ndarray:
        return np.array([self._numbers.get(fold(w), len(self._numbers)) for w in words], np.int32)

    def candidates(self, sentences: Sentences, pins: Pins | None) -> Candidates:
        parts = [np.empty((3, 0), np.int64)]
        for words, part in sentences.slices(_SLICE_WORDS):
            parts.append(self._draw(part, pins and pins.part(words)))
            parts[-1][0] += words.start
        rankings = Rankings.of(*np.concatenate(parts, axis=1))
        return rankings.candidates(np.arange(len(sentences.ids), dtype=np.int32))

    def _draw(self, sentences: Sentences, pins: Pins | None) -> np.ndarray:
        """The word, label and count of each candidate that was drawn, int64 (3, n)."""
        hmm, offsets = self.hmm, sentences.offsets
        candidates = hmm.candidates(sentences, pins)
        words, items = list_items(candidates.lists, candidates.list_offsets)
        states, lengths = candidates.states[items], np.bincount(words)
        labels, list_offsets = hmm.transitions.label_of[states], np.append(0, np.cumsum(lengths))
        n_previous = np.append(1, lengths[:-1])
        n_previous[offsets[:-1]] = 1
        factor_offsets = np.append(0, np.cumsum(n_previous * lengths))
        factors = np.empty(factor_offsets[-1], np.float32)
        kernels.gibbs.pair_factors(
            self._words(sentences.words)[sentences.ids],
            offsets,
            list_offsets,
            labels,
            candidates.scores[items],
            len(self.labels),
            *self._ratios,
            factors,
        )
        # Starting from the HMM's best path keeps the burn-in short.
        best = Lattice(offsets, candidates, hmm.transitions, hmm.beam, summing=False).best_labels()
        choices = np.zeros(len(best), np.int64)
        on_path = np.flatnonzero(labels == best[words])
        choices[words[on_path]] = on_path - list_offsets[words[on_path]]
        counts = kernels.gibbs.sample(
            offsets,
            list_offsets,
            states,
            factor_offsets,
            factors,
            self._transitions,
            self._row_of,
            choices,
            self.settings.samples,
            self.settings.burn_in,
            self._seed,
        )
        return np.stack([words, labels, counts])[:, counts > 0]

    def explain(self, detail: Detail) -> Iterable[Grid]:
        return self.hmm.explain(detail)

    def reasons(self, choice: Choice) -> Reasons:
        return self.hmm.reasons(choice)

    def own_fields(self) -> dict[str, Any]:
        return {"hmm": self.hmm.fields(), "counts": self.counts}
