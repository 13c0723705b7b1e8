"""The Viterbi table, with its back-pointers."""

from itertools import pairwise

import numpy as np

from ... import kernels
from ...grids import Figure, Grid
from ..lattice import Lattice, LatticeModel
from ..tagging import Choice

_NODES_PER_WORD = 3
_COLUMNS = ["Word", "Node", "Tag", "UPOS", "From", "Transition", "Word score", "Total", "Best path"]
_NOTE = (
    "Log scores: a node's total is that of the node it comes from, plus the transition and the "
    "word's score. The last transition includes the sentence's end. Weaker nodes are left out."
)


def viterbi_grid(model: LatticeModel, choice: Choice) -> Grid:
    sentences = choice.sentences
    lattice, columns = model.viterbi(sentences, choice.pins), kernels.lattice
    nodes, alphas = lattice.nodes, lattice.alphas
    rows: list[list[str]] = []
    for first, last in pairwise(sentences.offsets.tolist()):
        shown, path = _shown_nodes(lattice, first, last)
        names = {0: "start"}
        for word, own in enumerate(shown, first):
            for rank, node in enumerate(own, 1):
                label = model.transitions.label_of[nodes[node, columns.STATE]]
                (tag, pos), back = model.labels[label], nodes[node, columns.BACK]
                number = f"{word - first + 1}.{rank}"
                names[node] = f"{number} {tag}"
                score = lattice.candidates.scores[nodes[node, columns.CANDIDATE]]
                figures = (alphas[node] - alphas[back] - score, score, alphas[node])
                rows.append(
                    [
                        sentences.words[sentences.ids[word]] if rank == 1 else "",
                        number,
                        tag,
                        pos,
                        names[back],
                        *(Figure(f"{figure:.2f}") for figure in figures),
                        "*" if node in path else "",
                    ]
                )
    return Grid("Viterbi table", _COLUMNS, rows, _NOTE)


def _shown_nodes(lattice: Lattice, first: int, last: int) -> tuple[list[list[int]], set[int]]:
    """Each word's best nodes and those that later ones point back to; and the best path."""
    backs = lattice.nodes[:, kernels.lattice.BACK]
    shown: list[list[int]] = []
    path: list[int] = []
    for word in reversed(range(first, last)):
        start, stop = lattice.node_offsets[word : word + 2]
        ranked = (start + np.argsort(-lattice.alphas[start:stop], kind="stable")).tolist()
        needed = {*ranked[:_NODES_PER_WORD], *(backs[shown[-1]].tolist() if shown else ())}
        shown.append([node for node in ranked if node in needed])
        path.append(int(backs[path[-1]]) if path else ranked[0])
    return shown[::-1], set(path)
