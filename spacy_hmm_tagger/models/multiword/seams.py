"""The runs of letters at which a language's tokens split, such as "rlo" at the end in Italian.

A new token that has none is one word, which spares most of them the model of letters.
"""

from collections import Counter
from collections.abc import Collection, Mapping

from ...text.case import lower
from .letters import KEEP, MAX_LETTERS, edits_of

_EDGE = "\t" * 3
# How many letters a seam has up to the split, and after it; the most telling first.
_SHAPES = [(2, 3), (1, 3), (3, 1), (1, 2), (2, 1), (1, 1)]


def learn_seams(readings: Mapping[str, str], max_missed: float) -> list[str]:
    """Seams of one length, which all but `max_missed` multiword tokens share with another.

    None are given if even the shortest are too many for the corpus to have shown them.
    """
    splits = {
        lower(token): [i for i, edit in enumerate(edits, len(_EDGE) + 1) if edit != KEEP]
        for token, words in readings.items()
        if words and len(token) <= MAX_LETTERS and (edits := edits_of(lower(token), lower(words)))
    }
    for before, after in _SHAPES:
        seams = [
            {f"{_EDGE}{token}{_EDGE}"[gap - before : gap + after] for gap in gaps}
            for token, gaps in splits.items()
        ]
        uses = Counter(seam for own in seams for seam in own)
        if sum(all(uses[seam] == 1 for seam in own) for own in seams) <= max_missed:
            return sorted(uses)
    return []


def with_seams(tokens: list[str], seams: Collection[str]) -> list[str]:
    """The tokens that have one of `seams`; all, if there are none."""
    n = len(next(iter(seams), ""))

    def has_seam(token: str) -> bool:
        padded = f"{_EDGE}{lower(token)}{_EDGE}"
        return any(padded[i : i + n] in seams for i in range(1, len(padded) - n + 1))

    return list(filter(has_seam, tokens)) if n else tokens
