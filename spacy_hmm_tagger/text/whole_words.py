"""Puts back together the words of a glossary that a tokenizer has split."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from operator import add
from typing import Any
from unicodedata import category, normalize

from .case import fold_case
from .glossary import Glossary
from .token_rules import Token, TokenRules

MAX_WORD = 300
"""The most characters in a word of a glossary. It bounds the search from each place in a text."""
_MOST_PARTS = 3  # of a character in a text, whose accents may be written apart
_MARK = re.compile(r"[^\w\s.,]|[.,](?!(?<=\d.)\d)")  # but not the point in a number

Bounds = tuple[list[int], list[int]]


class WholeWords:
    """Mends a tokenizer's output, since spaCy would take minutes to load so many special cases."""

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary

    @cached_property
    def _longest(self) -> int:
        return _MOST_PARTS * max(map(len, self.glossary.entries), default=0)

    @cached_property
    def may_join(self) -> Callable[[str], bool]:
        """Whether any word has these two characters side by side. Few cuts pass this test."""
        letters = _plain(" ".join(self.glossary.entries))
        pairs = set(map(add, letters, letters[1:]))
        return lru_cache(1 << 16)(lambda pair: _plain(pair[0])[-1] + _plain(pair[1])[0] in pairs)

    def __reduce__(self) -> tuple[Any, ...]:
        return WholeWords, (self.glossary,)

    def mend(self, text: str, starts: list[int], ends: list[int]) -> Bounds:
        """The bounds of a text's tokens, with each listed word that they cut as one token."""
        runs: list[list[int]] = []  # the bounds of tokens that may all be part of one word
        may_join = self.may_join
        for first, cut, start, last in zip(starts, ends, starts[1:], ends[1:]):
            if cut == start and may_join(text[cut - 1 : cut + 1]):
                if not runs or runs[-1][-1] != cut:
                    runs.append([first, cut])
                runs[-1].append(last)
        if not (words := [word for run in runs for word in self._split_words(text, run)]):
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

    def _split_words(self, text: str, bounds: list[int]) -> Iterator[tuple[int, int]]:
        """The listed words that span several of some tokens, leftmost and then longest first.

        A word starts and ends where a token does, or beside punctuation: spaCy makes one token of
        the "A." in "anti-A."
        """
        lefts, rights = bounds[:-2], bounds[2:]
        for match in _MARK.finditer(text, bounds[0], bounds[-1]):
            if category(match[0])[0] in "PS":  # and not an accent
                lefts.append(match.end())
                rights.append(match.start())
        rights.sort()
        done = 0
        for start in sorted(set(lefts)):
            if done <= start < bounds[-2]:
                cut, reach = bounds[bisect_right(bounds, start)], start + self._longest
                for end in rights[bisect_right(rights, cut) : bisect_right(rights, reach)][::-1]:
                    if self.glossary.find(text[start:end]) is not None:
                        yield start, (done := end)
                        break


class WholeWordRules(TokenRules):
    """A tokenizer's rules, after which the listed words are mended."""

    def __init__(self, source: Any, whole: WholeWords) -> None:
        super().__init__(source)
        self._whole = whole

    def apply(self, pieces: list[str]) -> list[Sequence[Token]]:
        found, may_join = super().apply(pieces), self._whole.may_join
        for i, tokens in enumerate(found):
            if len(tokens) > 1:
                before = ""
                for token in tokens:
                    text = token if isinstance(token, str) else token[0]
                    if before and may_join(before + text[0]):
                        found[i] = self._mended(pieces[i], tokens)
                        break
                    before = text[-1]
        return found

    def _mended(self, piece: str, tokens: Sequence[Token]) -> Sequence[Token]:
        starts, ends, spaced, at = [], [], set(), 0
        for token in tokens:
            starts.append(at)
            ends.append(at := at + len(token if isinstance(token, str) else token[0]))
            if not isinstance(token, str) and token[2]:
                spaced.add(at)
                at += 1
        if (bounds := self._whole.mend(piece, starts, ends)) == (starts, ends):
            return tokens
        kept = dict(zip(zip(starts, ends), tokens))
        return [
            kept.get((a, b)) or ((piece[a:b], 0, True) if b in spaced else piece[a:b])
            for a, b in zip(*bounds)
        ]


def _plain(text: str) -> str:
    """A spelling that is made letter by letter, and on which all that a glossary matches agree."""
    return normalize("NFD", fold_case(text).casefold())
