"""Puts back together the words of a glossary that a tokenizer has split."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from operator import add
from typing import Any
from unicodedata import category, normalize

from .case import fold_case
from .glossary import Glossary
from .token_rules import Token, TokenRules

MAX_WORD = 300
"""The most characters in a word of a glossary. It bounds the search from each place in a text."""

Bounds = tuple[list[int], list[int]]


class WholeWords:
    """Mends a tokenizer's output, since spaCy would take minutes to load so many special cases."""

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary

    @cached_property
    def _pairs(self) -> set[str]:
        letters = _plain(" ".join(self.glossary.entries))
        return set(map(add, letters, letters[1:]))

    @cached_property
    def _longest(self) -> int:
        return min(max(map(len, map(_plain, self.glossary.entries)), default=0), 3 * MAX_WORD)

    def may_join(self, pair: str) -> bool:
        """Whether any word has these two characters side by side. Few cuts pass this test."""
        return _plain_pair(pair) in self._pairs

    def mend(self, text: str, starts: list[int], ends: list[int]) -> Bounds:
        """The bounds of a text's tokens, with each listed word that they cut as one token."""
        cuts = [
            end
            for end, start in zip(ends, starts[1:])
            if end == start and self.may_join(text[end - 1 : end + 1])
        ]
        if not (words := list(self._split_words(text, starts, ends, cuts)) if cuts else []):
            return starts, ends
        firsts, lasts = set(starts), set(ends)
        for start, end in words:
            if start not in firsts:  # it takes part of a token, and the rest stays one
                lasts.add(start)
            if end not in lasts:
                firsts.add(end)
            firsts.difference_update(range(start, end))
            lasts.difference_update(range(start + 1, end))
            firsts.add(start)
            lasts.add(end)
        return sorted(firsts), sorted(lasts)

    def _split_words(
        self, text: str, starts: list[int], ends: list[int], cuts: list[int]
    ) -> Iterator[tuple[int, int]]:
        """The listed words that span any of the cuts, leftmost first and then longest first.

        A word starts and ends where a token does, or beside punctuation: spaCy makes one token of
        the "A." in "anti-A."
        """
        done = 0  # no word is left to find that starts before this
        for cut in cuts:
            if cut <= done:
                continue
            first = cut - 1
            while first > max(done, cut - self._longest) and self._goes_on(text, first):
                first -= 1
            last = cut + 1
            while last < min(len(text), cut + self._longest) and self._goes_on(text, last):
                last += 1
            marks = [i for i in range(max(first - 1, 0), last + 1) if _is_mark(text, i)]
            lefts = {*_between(starts, first, cut - 1), *(i + 1 for i in marks if i + 1 < cut)}
            rights = {*_between(ends, cut + 1, last), *(i for i in marks if i > cut)}
            spans = ((a, b) for a in sorted(lefts) for b in sorted(rights, reverse=True))
            word = next((x for x in spans if self.glossary.find(text[slice(*x)]) is not None), None)
            done = word[1] if word else cut
            if word:
                yield word

    def _goes_on(self, text: str, place: int) -> bool:
        pair = text[place - 1 : place + 1]
        return " " not in pair and self.may_join(pair)


class WholeWordRules(TokenRules):
    """A tokenizer's rules, after which the listed words are mended."""

    def __init__(self, source: Any, whole: WholeWords) -> None:
        super().__init__(source)
        self._whole = whole

    def apply(self, pieces: list[str]) -> list[Sequence[Token]]:
        found = super().apply(pieces)
        return [own if len(own) == 1 else self._mended(x, own) for x, own in zip(pieces, found)]

    def _mended(self, piece: str, tokens: Sequence[Token]) -> Sequence[Token]:
        texts = [token if isinstance(token, str) else token[0] for token in tokens]
        for before, after in pairwise(texts):
            if self._whole.may_join(before[-1] + after[0]):
                break
        else:
            return tokens
        starts, ends, spaced, at = [], [], set(), 0
        for text, token in zip(texts, tokens):
            starts.append(at)
            ends.append(at := at + len(text))
            if not isinstance(token, str) and token[2]:
                spaced.add(at)
                at += 1
        kept = dict(zip(zip(starts, ends), tokens))
        return [
            kept.get((a, b)) or ((piece[a:b], 0, True) if b in spaced else piece[a:b])
            for a, b in zip(*self._whole.mend(piece, starts, ends))
        ]


def _plain(text: str) -> str:
    """A spelling that is made letter by letter, and on which all that a glossary matches agree."""
    return normalize("NFD", fold_case(text).casefold())


@lru_cache(1 << 16)
def _plain_pair(pair: str) -> str:
    return _plain(pair[0])[-1] + _plain(pair[1])[0]


def _between(places: list[int], low: int, high: int) -> list[int]:
    return places[bisect_left(places, low) : bisect_right(places, high)]


def _is_mark(text: str, i: int) -> bool:
    """Whether a character is punctuation or a symbol, other than the point in a number."""
    if i >= len(text) or category(text[i])[0] not in "PS":
        return False
    return not (text[i] in ".," and text[i - 1 : i].isdigit() and text[i + 1 : i + 2].isdigit())
