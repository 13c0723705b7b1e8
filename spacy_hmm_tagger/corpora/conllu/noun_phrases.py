"""Base noun phrases from Universal Dependencies trees. docs/formats.md gives the rule in words."""

from functools import lru_cache
from itertools import repeat

import numpy as np

from ...text.spans import Phrase

_NOMINAL, _PRONOUN, _PUNCTUATION, _OTHER_POS = range(4)
_POS_KINDS = {"NOUN": _NOMINAL, "PROPN": _NOMINAL, "PRON": _PRONOUN, "PUNCT": _PUNCTUATION}

# What a relation does to a word: it is part of a name or compound; it modifies a noun; it is a
# possessor; it belongs to a modifier, if its head is one; it is a complement; it heads no phrase.
_PART, _MODIFIER, _POSSESSOR, _WITHIN, _COMPLEMENT, _FUNCTION, _OTHER = range(7)
_RELATIONS = {
    relation: kind
    for kind, relations in {
        _PART: "compound flat fixed goeswith clf name mwe nmod:desc",
        _MODIFIER: "det amod nummod",
        _POSSESSOR: "nmod:poss",
        _WITHIN: "advmod case cc conj nmod:npmod nmod:unmarked obl:npmod obl:unmarked",
        _COMPLEMENT: "obl nmod xcomp ccomp advcl",
        _FUNCTION: "expl mark aux cop discourse",
    }.items()
    for relation in relations.split()
}


@lru_cache(1024)
def _relation_kind(relation: str) -> int:
    return _RELATIONS.get(relation, _RELATIONS.get(relation.partition(":")[0], _OTHER))


def climb(parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The top of each word's chain of parents, and the steps to it. A top is its own parent."""
    depths = (parents != np.arange(len(parents))).astype(np.int64)
    for _ in range(len(parents).bit_length()):  # each round doubles the reach
        if not (above := depths[parents]).any():
            break
        depths += above
        parents = parents[parents]
    return parents, depths


def noun_phrases(pos: list[str], deps: list[str], head_list: list[int]) -> list[Phrase]:
    """The phrases in whole sentences, in order. `head_list` holds indices and has no cycle."""
    heads = np.array(head_list)
    kinds = np.fromiter(map(_POS_KINDS.get, pos, repeat(_OTHER_POS)), np.int8, len(pos))
    relations = np.fromiter(map(_relation_kind, deps), np.int8, len(deps))
    words = np.arange(len(heads))
    owners, _ = climb(np.where(_joins_head(kinds, relations, heads), heads, words))
    # A phrase is the run of words around a noun that it owns, whatever punctuation is between.
    words = words[kinds != _PUNCTUATION]
    owners = owners[words]
    bounds = np.flatnonzero(np.diff(np.concatenate([[-1], owners, [-1]])))
    firsts, lasts, owners = words[bounds[:-1]], words[bounds[1:] - 1], owners[bounds[:-1]]
    is_phrase = (firsts <= owners) & (owners <= lasts)
    is_phrase &= (kinds[owners] <= _PRONOUN) & (relations[owners] != _FUNCTION)
    starts, ends = firsts[is_phrase].tolist(), (lasts[is_phrase] + 1).tolist()
    return [(start, end, "NP") for start, end in zip(starts, ends)]


def _joins_head(kinds: np.ndarray, relations: np.ndarray, heads: np.ndarray) -> np.ndarray:
    """Whether each word belongs to the same phrase as its head."""
    follows = np.arange(len(heads)) > heads
    has_complement = np.zeros(len(heads), bool)
    has_complement[heads[(relations == _COMPLEMENT) & follows]] = True
    stands_apart = has_complement | (np.roll(kinds, 1) == _PUNCTUATION) | (kinds[heads] == _PRONOUN)
    is_modifier = (relations == _MODIFIER) & ~(follows & stands_apart)
    is_modifier |= (relations == _POSSESSOR) & ~(follows & (kinds == _NOMINAL))
    is_dependent = is_modifier | (relations == _PART)
    joins = is_dependent | ((relations == _WITHIN) & is_dependent[heads])
    joins |= (relations == _WITHIN) & joins[heads]
    return joins
