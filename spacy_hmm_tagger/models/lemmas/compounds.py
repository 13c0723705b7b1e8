"""Lemmas that mark their parts, as Korean 학교+에서 and Estonian öö_maja do. All in lower case."""

from collections import Counter
from collections.abc import Collection
from math import log
from typing import Any

import numpy as np

from ...serialize import Saved
from .letters import LetterModel

_MIN_SHARE = 0.02  # of words whose lemma has the mark
_MIN_LEMMAS_OF_AFFIX = 10
_MAX_PART = 20
_NEW_PART = -1.0  # the log probability that a part is none that training had
_JOIN = -5.0  # the log probability of one more part, tuned on dev files


class Compounds:
    """Puts the mark into a guessed lemma.

    mark: what joins the parts; empty if the corpus has no such lemmas.
    counts: how many distinct lemmas have each part.
    """

    def __init__(self, mark: str, counts: dict[str, int]) -> None:
        self.mark, self._counts = mark, counts
        self._total = sum(counts.values())

    @classmethod
    def learn(cls, pairs: Collection[tuple[str, str]]) -> "Compounds":
        """Learn from distinct (word, lemma). The mark is a sign that lemmas add to words."""
        added = Counter(
            sign
            for word, lemma in pairs
            if not lemma.isalnum()
            for sign in sorted(set(lemma[1:-1]) - set(word))
            if sign.isascii() and not sign.isalnum()
        )
        for mark, count in added.most_common(1):
            if count > max(_MIN_SHARE * len(pairs), 1):
                lemmas = sorted({lemma for _, lemma in pairs})
                return cls(mark, Counter(part for x in lemmas for part in x.split(mark) if part))
        return cls("", {})

    def without_stem_marks(self, lemma: str) -> str:
        """The lemma as suffix rules learn it: with a mark only before each of its last affixes."""
        if not self.mark or not all(parts := lemma.split(self.mark)):
            return lemma
        n_stems = len(parts)
        while n_stems > 1 and self._counts[parts[n_stems - 1]] >= _MIN_LEMMAS_OF_AFFIX:
            n_stems -= 1
        return self.mark.join(["".join(parts[:n_stems]), *parts[n_stems:]])

    def split(self, lemma: str, letters: LetterModel) -> tuple[float, str]:
        """The likeliest way to mark the parts of a lemma's stem, after its log probability."""
        stem, mark, affixes = lemma.partition(self.mark)
        best = [(0.0, "")]  # for each start of the stem
        for end in range(1, len(stem) + 1):
            ways = []
            for start in {0, *range(max(end - _MAX_PART, 0), end)}:
                part, (score, head) = stem[start:end], best[start]
                if count := self._counts.get(part):
                    score += log(count / self._total)
                elif start == 0 or end == len(stem):
                    score += _NEW_PART + letters.log_prob(part)
                else:
                    continue
                ways.append((score + _JOIN, head + self.mark + part) if start else (score, part))
            best.append(max(ways))
        return best[-1][0], best[-1][1] + mark + affixes

    def fields(self) -> dict[str, Any]:
        counts = np.array([*self._counts.values()], np.int32)
        return {"mark": self.mark, "parts": [*self._counts], "counts": counts}

    @classmethod
    def restore(cls, saved: Saved) -> "Compounds":
        parts = saved.strings("parts")
        counts = saved.array("counts", np.int32, len(parts), within=(1, 2**31)).tolist()
        return cls(saved.value("mark", str), dict(zip(parts, counts)))
