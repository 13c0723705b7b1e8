"""Rebuilds the bundled census of names: python -m tools.census FOLDER"""

import re
import sys
import zlib
from pathlib import Path

import numpy as np

from spacy_hmm_tagger import InputError, serialize
from spacy_hmm_tagger.models.names.census import BUNDLED, GAP, SAVED_AS, STEPS_PER_NAT

_FILES = {
    "female": "dist.female.first.txt",
    "male": "dist.male.first.txt",
    "surname": "dist.all.last.txt",
}


def write_census(folder: str | Path, output: Path = BUNDLED) -> None:
    """Save the shares in the Census Bureau's three name files of 1990."""
    fields = {}
    for kind, file in _FILES.items():
        names, shares = _read_list(Path(folder, file))
        steps = np.rint(np.log(shares) * -STEPS_PER_NAT).astype(np.uint8)
        # Runs of equal shares, each in alphabetical order, compress best.
        rows = sorted(zip(steps.tolist(), names))
        fields[kind] = {
            "names": zlib.compress(GAP.join(name for _, name in rows).encode(), 9),
            "steps": zlib.compress(bytes(step for step, _ in rows), 9),
        }
    output.write_bytes(serialize.dumps(SAVED_AS, fields))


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


if __name__ == "__main__":
    write_census(sys.argv[1])
