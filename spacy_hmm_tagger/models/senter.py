"""The sentence splitter's settings, and the model that they make."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import kernels
from ..errors import check_range
from ..features.extractor import Extractor
from ..features.lexicon import learn_lexicon
from ..features.paragraphs import GAPS, Paragraphs
from ..features.templates import parse_templates
from ..grids import Cell, Excerpt, Figure, Grid
from ..serialize import Saved
from ..text.cache import PerWord
from ..text.keys import KeyIndex
from ..text.sentences import Sentences
from ..text.strings import Column
from .base import Model, Trainer
from .explaining.choices import strongest
from .gap_scores import GapScorer

FEATURES = [
    *"gap lower[-2] lower[-1] lower lower[+1] shape[-1] shape suffix2[-1] suffix2".split(),
    *"commonest[-3] commonest[-2] commonest[+1] lower[+2] prefix2[-1] prefix2[+1]".split(),
    *"suffix1[-2] suffix2[-2] suffix3[-2] suffix1[-1] suffix3[-1]".split(),
    *"prefix1 prefix2 prefix3 suffix1".split(),
    "suffix1[-1] commonest",
    "suffix2[-1] commonest[-1]",
    "gap case usual_case",
    "gap lower[-1] case",
    "gap shape[-1] shape",
    "lower[-1] case usual_case",
    "lower[-1] lower",
    "case lower",
    "lower[-2] lower[-1]",
    "lower[-2] lower[-1] case",
    "lower lower[+1]",
    "shape[-2] gap[-1] lower[-1]",
    "length[-2] case[-2] lower[-1]",
    "shape[-1] case usual_case",
    "case[-1] case usual_case case[+1]",
    "commonest[-1] commonest case",
    "commonest[-2] commonest[-1] commonest",
    "commonest[-1] commonest commonest[+1]",
    "case commonest commonest[+1] commonest[+2]",
    "shape gap[+1] shape[+1]",
]

_N_KINDS = 6
# Gaps of one kind are never asked about if the corpus has this many, and this few are starts.
_ENOUGH_GAPS, _NEGLIGIBLE_SHARE = 500, 0.003
_MAX_PASSES, _TOLERANCE = 20, 0.1
# In adapting, a feature moves by the square of its scale, and the bias has 1. One without a weight
# is rare, so it can take up a correction and do no harm elsewhere.
_SCALE_OF_NEW, _SCALE_OF_KNOWN, _ADAPTING_COST = 10.0, 2.0, 0.02
_NEAR = 0.5  # `explain` shows the gaps that miss a start by less than this


def _word_kinds(words: list[str]) -> np.ndarray:
    """Small letter, capital, other letter, digit, comma or anything else, by the first letter."""
    tests = str.islower, str.isupper, str.isalpha, str.isdigit, ",".__eq__, bool
    firsts, ids = Column.of(word[0] for word in words)
    kinds = [next(i for i, test in enumerate(tests) if test(first)) for first in firsts]
    return np.array(kinds, np.int32)[ids]


def _gap_kinds(words: Sentences, kinds: np.ndarray) -> np.ndarray:
    """The gap before each word, with the kinds of word on its two sides, as one number."""
    kinds = kinds.take(words.ids)
    gaps = words.annotations["gap"].ids * _N_KINDS + kinds
    gaps[1:] += kinds[:-1] * (len(GAPS) * _N_KINDS)
    return gaps


class GapModel(Model):
    """A sentence starts where the weights of a gap's features add up to more than `-bias`.

    keys: uint64, the feature of each of `weights`.
    is_asked: bool, by `_gap_kinds`. Most gaps are of a kind where no sentence starts.
    """

    def __init__(
        self,
        extractor: Extractor,
        keys: np.ndarray,
        weights: np.ndarray,
        bias: float,
        is_asked: np.ndarray,
    ) -> None:
        self.extractor, self.bias, self._is_asked = extractor, bias, is_asked
        self.labels = [("no start", ""), ("start", "")]
        self._index = KeyIndex.of(keys)
        self._weights = np.append(weights, 0).astype(np.float32)  # last, for unknown features
        self._kinds, self._scores = PerWord(_word_kinds), GapScorer(extractor, self.weights)

    def asked(self, text: Paragraphs) -> np.ndarray:
        """The words of which the layout leaves it to the model whether they start a sentence."""
        kinds = _gap_kinds(text.words, self._kinds(text.words.words))
        return (self._is_asked.take(kinds) & (text.ruled == 0)).nonzero()[0]

    def weights(self, keys: np.ndarray) -> np.ndarray:
        """The weight of each feature key."""
        return self._weights.take(self._index.find(keys))

    def predict(self, text: Paragraphs) -> np.ndarray:
        """Whether each word starts a sentence."""
        starts, asked = text.ruled == 1, self.asked(text)
        if len(asked):
            starts[asked] = self._scores(text.words, asked) > -self.bias
        return starts

    def changed(self, keys: np.ndarray, weights: np.ndarray, bias: float) -> "GapModel":
        """A model like this one, but with these weights for these feature keys."""
        keys, firsts = np.unique(np.append(keys, self._index.keys), return_index=True)
        weights = np.append(weights, self._weights[:-1])[firsts].astype(np.float16)
        return GapModel(self.extractor, keys, weights, bias, self._is_asked)

    def known_words(self) -> set[str]:
        return set(self.extractor.lexicon.words)

    def feature_scores(self, keys: np.ndarray) -> np.ndarray:
        """What each feature key adds to the score of each of `labels`."""
        return self.weights(keys)[:, None] * [-1, 1]

    def explain(self, text: Paragraphs) -> Grid:
        """Each gap that starts a sentence or comes near to it, with the reasons."""
        words, asked = text.words, set(self.asked(text).tolist())
        weights, names = self.weights(self.extractor.keys(words)), self.extractor.names(words)
        spelt = [words.words[i] for i in words.ids.tolist()]
        rows: list[list[Cell]] = []
        for i in range(1, len(spelt)):
            score = float(weights[i].sum()) + self.bias
            place = Excerpt(" ".join(spelt[max(i - 3, 0) : i]) + " ", spelt[i], "")
            if text.ruled[i] == 1:
                rows.append([place, "yes", Figure("-"), "a new paragraph, line or list item"])
            elif i in asked and score > -_NEAR:
                reasons = strongest(zip(names[i], (weights[i] * np.sign(score)).tolist()))
                rows.append([place, "yes" if score > 0 else "no", Figure(f"{score:+.2f}"), reasons])
        if not rows:
            return Grid("sentence starts", note="No gap comes close to starting a new sentence.")
        note = "A sentence starts where the score is above 0. Gaps far below that are left out."
        return Grid("sentence starts", ["Word", "Starts", "Score", "Reasons"], rows, note)

    def fields(self) -> dict[str, Any]:
        return {
            "extractor": self.extractor.fields(),
            "keys": self._index.keys,
            "weights": self._weights[:-1].astype(np.float16),
            "bias": self.bias,
            "is_asked": self._is_asked,
        }


@dataclass(frozen=True, kw_only=True)
class GapClassifier(Trainer[GapModel]):
    """A linear SVM; docs/sentences.md describes the settings."""

    features: list[str] | None = None
    cost: float = 0.1
    leaning: float = 0.25
    prune: float = 0.005
    seed: int = 0

    def __post_init__(self) -> None:
        parse_templates(self.features or FEATURES)
        check_range("cost", self.cost, 1e-10, 1e10)
        check_range("leaning", self.leaning, -10, 10)
        check_range("prune", self.prune, 0, 100)
        check_range("seed", self.seed, 0, whole=True)

    def fit(self, text: Paragraphs, gold: np.ndarray, classes: Column) -> GapModel:
        """gold: by word, 1 if it starts a sentence, -1 if not, and 0 if that is not known.

        classes: each word's part of speech, or "".
        """
        words = text.words
        is_gap = (text.ruled == 0) & (gold != 0)
        kinds, size = _gap_kinds(words, _word_kinds(words.words)), len(GAPS) * _N_KINDS**2
        n_gaps = np.bincount(kinds[is_gap], minlength=size)
        n_starts = np.bincount(kinds[is_gap & (gold > 0)], minlength=size)
        is_asked = (n_gaps < _ENOUGH_GAPS) | (n_starts > _NEGLIGIBLE_SHARE * n_gaps)
        is_asked[n_starts > 0.05 * n_starts.sum()] = True
        is_gap &= is_asked[kinds]

        # The lexicon tells a word's usual case from its uses inside sentences.
        offsets = np.append(np.flatnonzero((gold > 0) | (text.ruled == 1)), len(gold))
        sentences = Sentences(words.words, words.ids, offsets)
        lexicon, entries, entry_of_word = learn_lexicon(sentences, classes.ids, classes.strings)
        extractor = Extractor(parse_templates(self.features or FEATURES), lexicon)
        index, rows, first = KeyIndex(), [], 0
        for keys in extractor.training_keys(words, entries, entry_of_word):
            rows.append(index.add(keys[is_gap[first : first + len(keys)]]))
            first += len(keys)
        signs = gold[is_gap].astype(np.float64)
        scales, start = (index.keys != 0).astype(np.float64), np.zeros(index.size + 1)
        weights, bias = self._solve(np.concatenate(rows), signs, scales, start, self.cost)
        kept = np.abs(weights) > self.prune
        weights = weights[kept].astype(np.float16)
        return GapModel(extractor, index.keys[kept], weights, bias + self.leaning, is_asked)

    def adapt(self, model: GapModel, text: Paragraphs, gold: np.ndarray) -> GapModel:
        """The nearest model that gets `gold`, as for `fit`, right; `model` itself if it does.

        Gaps of a kind that it is never asked about stay so: it has no weights to tell them apart,
        and a few sentences without punctuation would have it split all others.
        """
        asked = model.asked(text)
        asked = asked[gold[asked] != 0]
        if (model.predict(text)[asked] == (gold[asked] > 0)).all():
            return model
        extractor, index = model.extractor, KeyIndex()
        rows = index.add(extractor.keys_of(extractor.values(text.words), text.words.offsets, asked))
        old, is_feature = model.weights(index.keys), index.keys != 0
        scales = np.where(old == 0, _SCALE_OF_NEW, _SCALE_OF_KNOWN)
        start, signs = np.append(old / scales, model.bias), gold[asked].astype(np.float64)
        weights, bias = self._solve(rows, signs, scales * is_feature, start, _ADAPTING_COST)
        weights *= scales
        is_moved = np.abs(weights - old) > self.prune
        return model.changed(index.keys[is_moved], weights[is_moved], bias)

    def _solve(
        self,
        rows: np.ndarray,
        signs: np.ndarray,
        scales: np.ndarray,
        start: np.ndarray,
        cost: float,
    ) -> tuple[np.ndarray, float]:
        """The weights and the bias, which comes last in `start`, that stray least from those."""
        offsets, features = np.arange(len(rows) + 1) * rows.shape[1], rows.ravel()
        bags = offsets, features, np.ones(len(features), np.int32), scales, signs
        duals, weights, random = np.zeros(len(rows)), start.copy(), np.random.default_rng(self.seed)
        for _ in range(_MAX_PASSES):
            order = random.permutation(len(rows))
            if kernels.bags.svm_pass(*bags, order, float(cost), duals, weights) < _TOLERANCE:
                break
        return weights[:-1], float(weights[-1])

    def restore(self, saved: Saved) -> GapModel:
        keys = saved.array("keys", np.uint64, None)
        saved.require(len(np.unique(keys)) == len(keys), "it has a feature twice")
        return GapModel(
            Extractor.restore(saved.part("extractor")),
            keys,
            saved.array("weights", np.float16, len(keys)),
            saved.number("bias", -1e6, 1e6),
            saved.array("is_asked", bool, len(GAPS) * _N_KINDS**2),
        )
