"""How common a word is as a woman's name, a man's name and a surname in the US census."""

import re
import unicodedata
import zlib
from functools import cache
from math import prod
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ... import serialize

BUNDLED = Path(__file__).parents[2] / "bundled" / "names" / "census.msgpack"
SAVED_AS = "spacy_hmm_tagger.Census.v1"
# Each list stops at nine tenths of the people. The given names in doubt are middle names, though,
# and those are far more conventional than first names.
_UNLISTED_SHARES = {"female": 0.005, "male": 0.005, "surname": 0.1}
STEPS_PER_NAT = 8  # a share is saved as one byte, its negative logarithm
GAP = "@"  # stands between names, and comes just before A in ASCII
_N_LETTERS = 27


class NameList:
    """One census list. It estimates the share of a name that it lacks from its spelling."""

    def __init__(self, names: str, shares: np.ndarray, unlisted_share: float) -> None:
        self._unlisted_share = unlisted_share
        self.shares = dict(zip(names.split(GAP), shares.tolist()))
        self._rarest = float(shares.min())
        self._next_letter = _letter_model(names).tolist()

    def share(self, key: str) -> float:
        """The probability that a person has this name, given as its `census_key`."""
        if key in self.shares:
            return self.shares[key]
        letters = _letters(key).tolist()
        triples = zip(letters, letters[1:], letters[2:])
        spelling = prod(self._next_letter[a][b][c] for a, b, c in triples)
        return min(self._unlisted_share * spelling, self._rarest)


class Census(NamedTuple):
    female: NameList
    male: NameList
    surname: NameList


def census_key(word: str) -> str:
    """A word as the census spells it, in A to Z alone: O'Núñez is ONUNEZ."""
    return re.sub("[^A-Z]", "", unicodedata.normalize("NFKD", word.upper()))


def _letters(names: str) -> np.ndarray:
    text = GAP * 2 + names.replace(GAP, GAP * 2) + GAP
    return np.frombuffer(text.encode(), np.uint8).astype(np.int64) - ord(GAP)


def _letter_model(names: str) -> np.ndarray:
    """P(letter | the two before it), each order smoothed towards the one below."""
    letters, n = _letters(names), _N_LETTERS
    triples = (letters[:-2] * n + letters[1:-1]) * n + letters[2:]
    counts = np.bincount(triples, minlength=n**3).reshape(n, n, n)
    counts[:, 0, 0] = 0  # the second gap is padding
    estimate = np.full(n, 1 / n)
    for seen in (counts.sum(axis=(0, 1)), counts.sum(axis=0), counts):
        estimate = (seen + 10 * estimate) / (seen.sum(axis=-1, keepdims=True) + 10)
    return estimate


@cache
def load_census(file: Path = BUNDLED) -> Census:
    """Read the lists that tools/census.py wrote, once."""
    saved = serialize.loads(file.read_bytes(), SAVED_AS, str(file))
    lists = {}
    for kind in Census._fields:
        part = saved.part(kind)
        names = zlib.decompress(part.value("names", bytes)).decode()
        steps = np.frombuffer(zlib.decompress(part.value("steps", bytes)), np.uint8)
        lists[kind] = NameList(names, np.exp(steps / -STEPS_PER_NAT), _UNLISTED_SHARES[kind])
    return Census(**lists)
