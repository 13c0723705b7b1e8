"""A character model, which says how much a string looks like the words that it learnt."""

from collections import Counter
from collections.abc import Iterable
from math import log
from typing import Any

import numpy as np

from ...serialize import Saved

_ORDER = 4
_EDGE = "\n"  # stands before and after each word
_SHORTER_WEIGHT = 4.0  # in letters, of a shorter context's estimate in that of a longer one
# Past a few words, an n-gram must occur more often to be kept. This keeps the model small.
_FEW_WORDS, _WORDS_PER_COUNT = 15_000, 2000
_BACK_OFF = -1.0
_NEW_LETTER = -10.0
_STEPS_PER_NAT = 8


class LetterModel:
    """log_probs: of the last letter of each n-gram, given the others."""

    def __init__(self, log_probs: dict[str, float]) -> None:
        self.log_probs = log_probs

    @classmethod
    def learn(cls, words: Iterable[str]) -> "LetterModel":
        """Learn from distinct words. A rare n-gram is left to shorter ones."""
        padded = [f"{_EDGE}{word}{_EDGE}" for word in words]
        probs: dict[str, float] = {}
        for size in range(1, _ORDER + 1):
            counts = Counter(
                w[i - size : i] for w in padded for i in range(max(size, 2), len(w) + 1)
            )
            totals = Counter[str]()
            for gram, count in counts.items():
                totals[gram[:-1]] += count
            for gram, count in counts.items():
                if count > max(1, (len(padded) - _FEW_WORDS) // _WORDS_PER_COUNT):
                    prior = _SHORTER_WEIGHT * probs.get(gram[1:], 0)
                    probs[gram] = (count + prior) / (totals[gram[:-1]] + _SHORTER_WEIGHT)
        steps = {gram: round(log(probs[gram]) * _STEPS_PER_NAT) for gram in sorted(probs)}
        return cls({gram: max(n, -127) / _STEPS_PER_NAT for gram, n in steps.items()})

    def log_prob(self, word: str) -> float:
        """The log probability of a word's letters and of its end."""
        padded, find, total = f"{_EDGE}{word}{_EDGE}", self.log_probs.get, 0.0
        for end in range(2, len(padded) + 1):
            gram = padded[end - _ORDER if end > _ORDER else 0 : end]
            while (found := find(gram)) is None and (gram := gram[1:]):
                total += _BACK_OFF
            total += _NEW_LETTER if found is None else found
        return total

    def fields(self) -> dict[str, Any]:
        steps = np.array([*self.log_probs.values()]) * _STEPS_PER_NAT
        return {"grams": [*self.log_probs], "steps": steps.astype(np.int8)}

    @classmethod
    def restore(cls, saved: Saved) -> "LetterModel":
        grams = saved.strings("grams")
        log_probs = saved.array("steps", np.int8, len(grams)) / _STEPS_PER_NAT
        return cls(dict(zip(grams, log_probs.tolist())))
