"""The model that chooses each word's bundle, once its part of speech is known."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ... import kernels
from ...features.places import PlaceTemplates, TaggedWords
from ...serialize import Saved
from ...text.cache import put
from ...text.keys import KeyIndex
from ...text.strings import MAX_STRINGS
from ..base import Model
from ..linear.feature_weights import FeatureWeights
from .bundles import Bundles, Shortlists

MARGIN = 3.5
"""The nats by which a bundle may trail the best, by the word alone, and still be considered."""
_WORDS_AT_ONCE = 1000  # bounds the memory that scoring takes


@dataclass
class Evidence:
    """Templates, and the weights of their features."""

    templates: PlaceTemplates
    weights: FeatureWeights

    def rows(self, words: TaggedWords, at: np.ndarray) -> np.ndarray:
        """The row of each feature of some words, or -1; int32 (len(at), n_templates)."""
        return self.weights.rows(self.templates.keys(words, at))

    def plus(self, keys: np.ndarray, outputs: np.ndarray, nats: np.ndarray) -> "Evidence":
        """This evidence, with something added to the weights of some features for some outputs."""
        steps = np.rint(nats / kernels.linear.STEP).astype(np.int32)
        return replace(
            self, weights=self.weights.plus(self.weights.outputs_of, keys, outputs, steps)
        )

    def renumbered(self, outputs: np.ndarray, n_outputs: int) -> "Evidence":
        """This evidence, with a new number for each output, or -1 to drop it."""
        keys, columns, steps = self.weights.cells()
        is_kept, outputs_of = outputs[columns] >= 0, np.arange(max(n_outputs, 1))
        cells = keys[is_kept], outputs[columns[is_kept]], steps[is_kept]
        return replace(self, weights=FeatureWeights.of_cells(outputs_of, *cells))

    def fields(self) -> dict[str, Any]:
        return {"templates": self.templates.templates, "weights": self.weights.fields()}

    @classmethod
    def restore(cls, saved: Saved, n_outputs: int) -> "Evidence":
        try:
            templates = PlaceTemplates(saved.strings("templates"))
        except KeyError:
            saved.require(False, "it has an unknown template")
        return cls(templates, FeatureWeights.restore(saved, np.arange(max(n_outputs, 1))))


class MorphologyModel(Model):
    """A shortlist of bundles from the word and its tags, and a chain CRF over the shortlists.

    own: what a word's spelling and tags say of each single feature and of each bundle.
    context: what the other words say of each single feature.
    links: the weights of neighbours' features; see `kernels.morphology.chain`.
    clues: for each single feature, the heaviest evidence in words, a line each. Keys cannot be
        read back, so training spells it.
    """

    def __init__(
        self,
        bundles: Bundles,
        own: Evidence,
        context: Evidence,
        links: np.ndarray,
        clues: list[str],
    ) -> None:
        self.bundles, self.own, self.context = bundles, own, context
        self.links, self.clues = links, clues
        self._has_links = links.any()
        self._forget()

    def _forget(self) -> None:
        self._met, self._n_listed = KeyIndex(), 0
        self._lists = self.bundles.shortlist(self.links[:0], np.empty(0, np.int64), MARGIN)

    def _list(self, words: TaggedWords, pos: np.ndarray) -> np.ndarray:
        """Each word's row of `_lists`, which is made once for a form with its tags."""
        if not self._met.size == self._n_listed <= MAX_STRINGS:  # an interrupt may part the two
            self._forget()
        numbers = self._met.add(words.own_keys())
        if self._met.size > self._n_listed:
            new = (numbers >= self._n_listed).nonzero()[0]
            firsts = new[np.diff(np.maximum.accumulate(numbers[new]), prepend=-1) > 0]
            rows = self.own.rows(words, firsts)
            for start in range(0, len(firsts), _WORDS_AT_ONCE):
                part = slice(start, start + _WORDS_AT_ONCE)
                scores = self.own.weights.scores(rows[part])
                lists = self.bundles.shortlist(scores, pos[firsts[part]], MARGIN)
                self._lists = Shortlists(*map(put, self._lists, [self._n_listed] * 2, lists))
                self._n_listed += len(scores)
        return numbers

    def weigh(self, words: TaggedWords) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The best bundle of each word by itself; then the words that have a choice or stand next
        to one that has, with their shortlists and the probabilities of those."""
        pos = self.bundles.number_pos(words.pos)
        numbers = self._list(words, pos)
        best, second = self._lists.bundles[:, 0][numbers], self._lists.bundles[:, 1][numbers]
        has_choice = second >= 0
        is_linked = np.zeros(len(best), bool)
        if self._has_links:
            is_linked[1:] = has_choice[1:] | has_choice[:-1]
        is_linked[words.offsets[:-1]] = False
        is_near = is_linked | has_choice
        is_near[:-1] |= is_linked[1:]
        near = is_near.nonzero()[0]
        rows = numbers.take(near)
        lists = Shortlists(*(array.take(rows, axis=0) for array in self._lists))
        context = self.context.weights.scores(self.context.rows(words, has_choice.nonzero()[0]))
        pairs = self.bundles.pairs(pos[near], is_linked[near])
        return best, near, lists.bundles, self.bundles.chain(lists, context, pairs, self.links)

    def predict(self, words: TaggedWords) -> np.ndarray:
        """The number of each word's likeliest bundle, int32."""
        best, near, bundles, probabilities = self.weigh(words)
        best[near] = bundles[np.arange(len(near)), probabilities.argmax(axis=1)]
        return best

    def fields(self) -> dict[str, Any]:
        parts = {name: getattr(self, name).fields() for name in ("bundles", "own", "context")}
        return {**parts, "links": self.links, "clues": self.clues}

    @classmethod
    def restore(cls, saved: Saved) -> "MorphologyModel":
        bundles = Bundles.restore(saved.part("bundles"))
        own = Evidence.restore(saved.part("own"), bundles.n_outputs)
        saved.require("[" not in "".join(own.templates.templates), "a template is out of place")
        return cls(
            bundles,
            own,
            Evidence.restore(saved.part("context"), len(bundles.features)),
            saved.array("links", np.float32, *bundles.links_shape, within=(-1e3, 1e3)),
            saved.strings("clues", len(bundles.features)),
        )
