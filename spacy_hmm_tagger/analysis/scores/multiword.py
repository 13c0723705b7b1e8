"""Pairs words as the scorer of Universal Dependencies does, also inside multiword tokens.

Their words have no characters of their own, so they are paired by their spelling and order.
"""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple


class Placed(NamedTuple):
    """A word in lower case, the characters of its token, and whether that has other words."""

    form: str
    start: float
    end: float
    is_part: bool


_PAST_THE_END = Placed("", inf, inf, False)


def pair_words(gold: list[Placed], given: list[Placed]) -> Iterator[tuple[int, int]]:
    """The indices of each gold word and given word that count as the same."""
    gold, given, i, j = [*gold, _PAST_THE_END], [*given, _PAST_THE_END], 0, 0
    while i < len(gold) - 1 and j < len(given) - 1:
        wanted, said = gold[i], given[j]
        if wanted.is_part or said.is_part:
            # An ordinary word that began earlier is not among those that the token may match.
            i += not wanted.is_part and wanted.start < said.start
            j += not said.is_part and said.start < wanted.start
            stop, own_stop = _overlap(gold, given, i, j, (wanted if wanted.is_part else said).end)
            for a, b in _common_subsequence(gold[i:stop], given[j:own_stop]):
                yield i + a, j + b
            i, j = stop, own_stop
        elif (wanted.start, wanted.end) == (said.start, said.end):
            yield i, j
            i, j = i + 1, j + 1
        elif wanted.start <= said.start:
            i += 1
        else:
            j += 1


def _overlap(
    gold: list[Placed], given: list[Placed], i: int, j: int, end: float
) -> tuple[int, int]:
    """Where both sides leave the stretch that overlapping multiword tokens carry past `end`."""
    while any(x.start < end if x.is_part else x.end <= end for x in (gold[i], given[j])):
        if gold[i].start <= given[j].start:
            word, i = gold[i], i + 1
        else:
            word, j = given[j], j + 1
        end = max(end, word.end) if word.is_part else end
    return i, j


def _common_subsequence(gold: list[Placed], given: list[Placed]) -> Iterator[tuple[int, int]]:
    longest = [[0] * (len(given) + 1) for _ in range(len(gold) + 1)]
    for i in reversed(range(len(gold))):
        for j in reversed(range(len(given))):
            both = longest[i + 1][j + 1] + (gold[i].form == given[j].form)
            longest[i][j] = max(both, longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(gold) and j < len(given):
        if gold[i].form == given[j].form:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1
