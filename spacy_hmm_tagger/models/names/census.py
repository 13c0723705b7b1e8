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
from ...errors import InputError

TABLE = Path(__file__).parents[2] / "bundled" / "names" / "census.msgpack"
_SAVED_AS = "spacy_hmm_tagger.Census.v1"
_FILES = {
    "female": "dist.female.first.txt",
    "male": "dist.male.first.txt",
    "surname": "dist.all.last.txt",
}
# Each list stops at nine tenths of the people. The given names in doubt are middle names, though,
# and those are far more conventional than first names.
_UNLISTED_SHARES = {"female": 0.005, "male": 0.005, "surname": 0.1}
_STEPS_PER_NAT = 8  # a share is saved as one byte, its negative logarithm
_GAP = "@"  # stands between names, and comes just before A in ASCII
_N_LETTERS = 27


class NameList:
    """One census list. It estimates the share of a name that it lacks from its spelling."""

    def __init__(self, names: str, shares: np.ndarray, unlisted_share: float) -> None:
        self._unlisted_share = unlisted_share
        self.shares = dict(zip(names.split(_GAP), shares.tolist()))
        self._rarest = float(shares.min())
        self._next_letter = _letter_model(names).tolist()

    def share(self, key: str) -> float:
        """The probability that a person has this name, given as its `census_key`."""
        if key in self.shares:
            return self.shares[key]
        letters = _letters(key).tolist()
        table = self._next_letter
        spelling = prod(table[a][b][c] for a, b, c in zip(letters, letters[1:], letters[2:]))
        return min(self._unlisted_share * spelling, self._rarest)


class Census(NamedTuple):
    female: NameList
    male: NameList
    surname: NameList


def census_key(word: str) -> str:
    """A word as the census spells it, in A to Z alone: O'Núñez is ONUNEZ."""
    return re.sub("[^A-Z]", "", unicodedata.normalize("NFKD", word.upper()))


def _letters(names: str) -> np.ndarray:
    text = _GAP * 2 + names.replace(_GAP, _GAP * 2) + _GAP
    return np.frombuffer(text.encode(), np.uint8).astype(np.int64) - ord(_GAP)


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
def load_census(table: Path = TABLE) -> Census:
    """Read a table, once."""
    saved = serialize.loads(table.read_bytes(), _SAVED_AS, str(table))
    lists = {}
    for kind in _FILES:
        part = saved.part(kind)
        names = zlib.decompress(part.value("names", bytes)).decode()
        steps = np.frombuffer(zlib.decompress(part.value("steps", bytes)), np.uint8)
        lists[kind] = NameList(names, np.exp(steps / -_STEPS_PER_NAT), _UNLISTED_SHARES[kind])
    return Census(**lists)


def write_census(folder: str | Path, table: Path = TABLE) -> None:
    """Rebuild the table from the Census Bureau's three name files of 1990."""
    fields = {}
    for kind, file in _FILES.items():
        names, shares = _read_list(Path(folder, file))
        steps = np.rint(np.log(shares) * -_STEPS_PER_NAT).astype(np.uint8)
        # Runs of equal shares, each in alphabetical order, compress best.
        rows = sorted(zip(steps.tolist(), names))
        fields[kind] = {
            "names": zlib.compress(_GAP.join(name for _, name in rows).encode(), 9),
            "steps": zlib.compress(bytes(step for step, _ in rows), 9),
        }
    table.write_bytes(serialize.dumps(_SAVED_AS, fields))


def _read_list(file: Path) -> tuple[list[str], np.ndarray]:
    rows = re.findall(r"^([A-Z]+) +([\d.]+) +([\d.]+) +\d+\s*$", file.read_text("latin-1"), re.M)
    if len(rows) < 2:
        raise InputError(f"{file} is no census list. Each line is: NAME percent cumulative rank.")
    percent, cumulative = np.array([row[1:] for row in rows], float).T
    # Three decimals round most names to 0.000, but the slope of the running total still tells.
    rank = np.arange(len(rows))
    low, high = rank - rank // 20, np.minimum(rank + rank // 20 + 1, len(rows) - 1)
    slope = (cumulative[high] - cumulative[low]) / (high - low)
    return [row[0] for row in rows], np.where(percent >= 0.01, percent, slope) / 100
