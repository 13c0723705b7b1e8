"""How words are spelt, worked out for many words at once.

Keys are 64-bit hashes that saved models hold, so the way they are made must never change.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .. import kernels
from ..text.case import fold

# Kinds of character, as bits. Japanese scripts say as much about a word as capitals do elsewhere.
UPPER, LOWER, DIGIT, HYPHEN, DOT, WEB, SYMBOL, UNCASED, HAN, HIRAGANA, KATAKANA, SPACE = (
    1 << bit for bit in range(12)
)
CASED = UPPER | LOWER
EMOJI = re.compile("[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]|.[\ufe0f\u20e3]")
"""Matches the start of an emoji."""

_PUNCTUATION = {"-": HYPHEN, "‐": HYPHEN, ".": DOT, "@": WEB, "/": WEB}
_SCRIPTS = {"CJK": HAN, "HIRAGANA": HIRAGANA, "KATAKANA": KATAKANA}
_kind_of_code = np.zeros(0x110000, np.uint16)  # filled as characters turn up


def character_kind(character: str) -> int:
    if character.isupper():
        return UPPER
    if character.islower() or "\u0300" <= character <= "\u036f":  # or an accent on a letter
        return LOWER
    if character.isdecimal():
        return DIGIT
    if character.isspace():
        return SPACE
    if unicodedata.category(character)[0] in "LM":
        name = unicodedata.name(character, "")
        return next((kind for script, kind in _SCRIPTS.items() if script in name), UNCASED)
    return _PUNCTUATION.get(character, SYMBOL)


class Spelling:
    """The characters of some words, end to end. Only `keys` takes an empty word."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        text = "".join(words).encode("utf-32-le", "surrogatepass")
        self.codes = np.frombuffer(bytearray(text), np.uint32)
        self.offsets = np.zeros(len(words) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, words), np.int64, len(words)), out=self.offsets[1:])

    @cached_property
    def folded(self) -> "Spelling":
        return Spelling(list(map(fold, self.words)))

    @cached_property
    def kinds(self) -> np.ndarray:
        """The kind of each character, uint16."""
        kinds = _kind_of_code[self.codes]
        if kinds.all():
            return kinds
        for code in np.unique(self.codes[kinds == 0]).tolist():
            _kind_of_code[code] = character_kind(chr(code))
        return _kind_of_code[self.codes]

    @property
    def first_kinds(self) -> np.ndarray:
        """The kind of each word's first character."""
        return self.kinds[self.offsets[:-1]]

    @cached_property
    def all_kinds(self) -> np.ndarray:
        """The kinds that occur in each word."""
        return np.bitwise_or.reduceat(self.kinds, self.offsets[:-1])

    def keys(self, lengths: Sequence[int]) -> np.ndarray:
        """The keys of prefixes (positive lengths), suffixes (negative) and whole words (0).

        Returns uint64 (n_words, n_lengths), with 0 where a word is shorter than the affix.
        """
        return kernels.spelling.affix_keys(self.codes, self.offsets, np.array(lengths, np.int64))
