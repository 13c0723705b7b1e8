"""Bundles of morphological features, such as "Case=Gen|Number=Sing", and the choice among them."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from ... import kernels
from ...serialize import Saved
from ...text.cache import PerWord
from ...text.strings import Column

NO_FEATURES = "_"
_MAX_FEATURES = 250  # rarer ones count only as part of their bundles
_MAX_CANDIDATES = 6
_NO_GOLD, _NO_GRADIENT = np.empty(0, np.int32), np.empty((0, 0), np.float32)


class Shortlists(NamedTuple):
    """The likeliest bundles of some words; see `kernels.morphology`."""

    bundles: np.ndarray
    scores: np.ndarray


class Bundles:
    """The bundles of a language, of which number 0 is NO_FEATURES, and their single features.

    allowed: for each part of speech, the numbers of the bundles that it may have.
    """

    def __init__(self, names: list[str], allowed: dict[str, np.ndarray]) -> None:
        self.names, self.allowed = names, allowed
        parts = [[] if name == NO_FEATURES else name.split("|") for name in names]
        counts = Counter(feature for bundle in parts for feature in bundle)
        self.features = sorted(feature for feature, _ in counts.most_common(_MAX_FEATURES))
        numbers = {feature: i for i, feature in enumerate(self.features)}
        outputs = [
            [*(numbers[feature] for feature in bundle if feature in numbers), own]
            for own, bundle in enumerate(parts, len(numbers))
        ]
        self.outputs = _end_to_end(outputs)
        self.n_outputs = len(numbers) + len(names)
        self._lists = _end_to_end([[0], *allowed.values()])  # first, for any other part of speech
        self._pos_numbers = {pos: i for i, pos in enumerate(allowed, 1)}
        self._number_pos = PerWord(self._numbers_of)
        self.links_shape = len(numbers) + (len(allowed) + 1) ** 2, len(numbers)

    def _numbers_of(self, pos: list[str]) -> np.ndarray:
        return np.array([self._pos_numbers.get(name, 0) for name in pos], np.int64)

    def number_pos(self, pos: Column) -> np.ndarray:
        """The model's number for each word's part of speech, int64."""
        return self._number_pos(pos.strings).take(pos.ids)

    def pairs(self, pos: np.ndarray, is_linked: np.ndarray) -> np.ndarray:
        """The row of the links between each word and the one before it, or -1."""
        rows = len(self.features) + pos
        rows[1:] += pos[:-1] * (len(self.allowed) + 1)
        return np.where(is_linked, rows, -1)

    def shortlist(self, output_scores: np.ndarray, pos: np.ndarray, margin: float) -> Shortlists:
        """The best bundles of each word, by a score for each of its outputs."""
        shape = len(pos), _MAX_CANDIDATES
        lists = Shortlists(np.full(shape, -1, np.int32), np.full(shape, -np.inf, np.float32))
        kernels.morphology.shortlist(
            output_scores, pos, *self._lists, *self.outputs, margin, *lists
        )
        return lists

    def chain(
        self,
        lists: Shortlists,
        context: np.ndarray,
        pairs: np.ndarray,
        links: np.ndarray,
        gold: np.ndarray = _NO_GOLD,
        gradient: np.ndarray = _NO_GRADIENT,
    ) -> np.ndarray:
        """The probability of each listed bundle; see `kernels.morphology.chain`."""
        return kernels.morphology.chain(
            *lists, context, pairs, *self.outputs, links, gold, gradient
        )

    def fields(self) -> dict[str, Any]:
        return {"names": self.names, "pos": list(self.allowed), "allowed": self.allowed}

    @classmethod
    def restore(cls, saved: Saved) -> "Bundles":
        names, lists = saved.strings("names"), saved.part("allowed")
        is_sound = all("=" in feature for name in names[1:] for feature in name.split("|"))
        saved.require(is_sound and names[:1] == [NO_FEATURES], "its bundles are invalid")
        allowed = {
            pos: lists.array(pos, np.int32, None, within=(0, len(names)))
            for pos in saved.strings("pos")
        }
        saved.require(all(map(len, allowed.values())), "a part of speech has no bundle")
        return cls(names, allowed)


def _end_to_end(lists: list[Any]) -> tuple[np.ndarray, np.ndarray]:
    return np.cumsum([0, *map(len, lists)], dtype=np.int64), np.concatenate(lists, dtype=np.int32)
