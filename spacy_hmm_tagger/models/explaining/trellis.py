"""The part of a Viterbi lattice that is shown to people."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

MAX_NODES = 5
"""The most that are shown for a word."""


class Node(NamedTuple):
    """The best path to a label at a word: total = that of node `back` + its transition + score.

    name: the label's, from `label_names`.
    after: the name of the label before, if the node stands for that pair.
    transitions: the log score of the step from each node of the column before that leads here.
    """

    name: str
    label: tuple[str, str]
    after: str
    score: float
    total: float
    back: int
    transitions: dict[int, float]


class Trellis(NamedTuple):
    """One sentence's search. All scores are natural logarithms.

    columns: the start, each word's nodes, and the end.
    path: the index of the best path's node in each column.
    note: what the scores are in this model.
    """

    words: list[str]
    columns: list[list[Node]]
    path: list[int]
    note: str


def label_names(labels: Sequence[tuple[str, str]]) -> list[str]:
    """Each label's tag; as "IN/ADP" where the tag alone would not tell it from another."""
    n_labels = Counter(tag for tag, _ in labels)
    return [f"{tag}/{pos}" if tag and n_labels[tag] > 1 else tag or pos for tag, pos in labels]
