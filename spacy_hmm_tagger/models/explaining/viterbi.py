"""Reads the decoder's lattice into trellises, and lists those as a table."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ... import kernels
from ...grids import Figure, Grid
from ...text.sentences import Sentences
from ..lattice import Lattice
from ..tagging import Label
from .trellis import MAX_NODES, Node, Trellis, label_names

VITERBI_TABLE = "Viterbi table"

_COLUMNS = ["Word", "Node", "Tag", "UPOS", "From", "Transition", "Word score", "Total", "Best path"]
_NOTE = (
    "Log scores: a node's total is that of the node it comes from, plus the transition and the "
    "word's score. The last transition includes the sentence's end. Weaker nodes are left out."
)
_START = Node("start", ("", ""), "", 0.0, 0.0, 0, {})


def viterbi_trellises(
    lattice: Lattice,
    labels: list[Label],
    sentences: Sentences,
    note: str,
    opening: float = 0.0,
    *,
    reach: float = np.inf,
    rivals: np.ndarray | None = None,
) -> Iterator[Trellis]:
    """Each sentence's trellis. `opening` is added to every step from the start.

    reach: how far a node may be behind its word's best, and still be shown for its own sake.
    rivals: for each word, a label to show however far behind it is.
    """
    names = label_names(labels)
    for first, last in pairwise(sentences.offsets.tolist()):
        shown = _shown_nodes(lattice, first, last, reach, rivals)
        columns = list(_columns(lattice, shown, labels, names, opening))
        path = [0]
        for column in reversed(columns[1:]):
            path.append(column[path[-1]].back)
        words = [sentences.words[i] for i in sentences.ids[first:last].tolist()]
        yield Trellis(words, columns, path[::-1], note)


def _shown_nodes(
    lattice: Lattice, first: int, last: int, reach: float, rivals: np.ndarray | None
) -> list[list[int]]:
    """For each word, best first: the nodes that the next word's point back to, and the best."""
    shown: list[list[int]] = []
    needed: list[int] = []
    for word in reversed(range(first, last)):
        start, stop = lattice.node_offsets[word : word + 2]
        ranked = (start + np.argsort(-lattice.alphas[start:stop], kind="stable")).tolist()
        wanted = [
            node for node in ranked if lattice.alphas[ranked[0]] - lattice.alphas[node] <= reach
        ]
        if rivals is not None:
            labels = lattice.transitions.label_of[lattice.nodes[ranked, kernels.lattice.STATE]]
            wanted[1:1] = [node for node, label in zip(ranked, labels) if label == rivals[word]][:1]
        kept = list(dict.fromkeys([*needed, *wanted]))[:MAX_NODES]
        shown.append([node for node in ranked if node in kept])
        needed = lattice.nodes[kept, kernels.lattice.BACK].tolist()
    return shown[::-1]


def _columns(
    lattice: Lattice, shown: list[list[int]], labels: list[Label], names: list[str], opening: float
) -> Iterator[list[Node]]:
    """The decoder adds the sentence's end to the last word's nodes. Here it is a node apart."""
    log_scores, row_of, label_of = lattice.transitions
    fields, boundary = kernels.lattice, len(label_of) - 1
    states, rows = lattice.nodes[:, fields.STATE], lattice.nodes[:, fields.ROW]
    column = [_START]
    yield column
    for earlier, own in pairwise([[0], *shown]):
        before, column = column, []
        for node in own:
            state, label = states[node], label_of[states[node]]
            steps = {
                i: float(log_scores[rows[source], state]) + (0.0 if source else opening)
                for i, source in enumerate(earlier)
                if row_of[label_of[states[source]], state] == rows[node]
            }
            back = earlier.index(lattice.nodes[node, fields.BACK])
            score = float(lattice.candidates.scores[lattice.nodes[node, fields.CANDIDATE]])
            after = before[back].name if rows[node] > boundary else ""
            total = before[back].total + steps[back] + score
            column.append(Node(names[label], labels[label], after, score, total, back, steps))
        yield column
    exits = dict(enumerate(log_scores[rows[shown[-1]], boundary].tolist()))
    yield [_START._replace(name="end", total=column[0].total + exits[0], transitions=exits)]


def viterbi_grids(trellises: Iterable[Trellis]) -> list[Grid]:
    """One table for all the sentences, or none for a model without a search."""
    rows = [row for trellis in trellises for row in _rows(trellis)]
    return [Grid(VITERBI_TABLE, _COLUMNS, rows, _NOTE)] if rows else []


def _rows(trellis: Trellis) -> Iterator[list[str]]:
    words, columns, path, _ = trellis
    for t, word in enumerate(words, 1):
        for i, node in enumerate(columns[t]):
            closing = columns[-1][0].transitions[i] if t == len(words) else 0.0
            figures = (node.transitions[node.back] + closing, node.score, node.total + closing)
            source = f"{t - 1}.{node.back + 1} {columns[t - 1][node.back].label[0]}"
            yield [
                "" if i else word,
                f"{t}.{i + 1}",
                *node.label,
                source if t > 1 else "start",
                *(Figure(f"{figure:.2f}") for figure in figures),
                "*" if i == path[t] else "",
            ]
