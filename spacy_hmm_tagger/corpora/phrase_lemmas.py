"""Spells phrases by the lemmas of their words."""

import numpy as np

from ..text.multiword import later_words
from ..text.sentences import WORD
from ..text.table import Table
from .joining import Cells, join, only, spell


def on_one_line(text: str) -> str:
    """A word or a whitespace token, with a space for each run of whitespace."""
    return text and (" ".join(text.split()) or " ")


def phrase_lemmas(words: Table, rows: np.ndarray, offsets: np.ndarray) -> Cells:
    """A cell for each phrase, spaced as it is written. A word without a lemma stands for itself.

    words: a table without multiword tokens, as `split_words` gives.
    rows, offsets: phrase p has the words rows[offsets[p]:offsets[p + 1]].
    """
    is_gap = (words.layout.kinds < WORD) | later_words(words)
    is_gap[1:] |= words.column("space").ids[:-1] != 0
    is_spaced = np.append(np.diff(is_gap.cumsum()[rows], prepend=0) > 0, False)
    is_spaced[offsets] = False
    cells = [
        only(" ", is_spaced[:-1]),
        spell(words, "lemma", on_one_line, rows),
        spell(words, "text", on_one_line, rows).where(words.column("lemma").ids[rows] == 0),
    ]
    return join(cells, len(rows)).merged(offsets)
