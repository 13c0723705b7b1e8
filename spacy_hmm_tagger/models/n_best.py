"""The best paths through a lattice, in order.

Every path is the best path with some *detours*: walking back from the end, it leaves a node by an
edge other than the back-pointer, and pays the difference (Eppstein 1998). A path's children take
one more detour, before its last one. So the paths form a tree that is searched cheapest first.
"""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from .. import kernels

if TYPE_CHECKING:
    from .lattice import Lattice


def best_paths(lattice: "Lattice", n: int) -> list[tuple[np.ndarray, float]]:
    """Up to `n` labellings of all the words of a Viterbi pass, with their scores, best first."""
    graph = _Graph(lattice)
    n_words = len(lattice.node_offsets) - 1
    paths: list[tuple[np.ndarray, float]] = []
    serial = count()
    # Each entry: its cost, a tie-break, the parent path, the detour's word and node.
    queue = [(0.0, next(serial), [0] * n_words, n_words, 0)]
    while queue and len(paths) < n:
        cost, _, parent, word, node = heapq.heappop(queue)
        path = parent.copy()
        if word < n_words:
            path[word] = node
        for t in range(word - 1, -1, -1):
            path[t] = graph.choices(t, path)[0][1]
        paths.append((graph.labels(path), graph.best_score - cost))
        for extra, t, node in heapq.nsmallest(n - len(paths), graph.detours(path, word)):
            heapq.heappush(queue, (cost + extra, next(serial), path, t, node))
    return paths


class _Graph:
    """The edges of a lattice, worked out as they are needed."""

    def __init__(self, lattice: "Lattice") -> None:
        self._lattice = lattice
        self._states = lattice.nodes[:, kernels.lattice.STATE]
        self._rows = lattice.nodes[:, kernels.lattice.ROW]
        self._last_words = set((lattice.offsets[1:] - 1).tolist())
        self._choices: dict[tuple[int, int], list[tuple[float, int]]] = {}
        self.best_score = float(
            sum(lattice.alphas[self._nodes_of(t)].max() for t in sorted(self._last_words))
        )

    def _nodes_of(self, word: int) -> np.ndarray:
        return np.arange(*self._lattice.node_offsets[word : word + 2])

    def labels(self, path: list[int]) -> np.ndarray:
        return self._lattice.transitions.label_of[self._states[path]]

    def choices(self, word: int, path: list[int]) -> list[tuple[float, int]]:
        """The word's nodes that lead to the path's next node, with their costs, cheapest first."""
        following = 0 if word in self._last_words else path[word + 1]
        if (word, following) not in self._choices:
            nodes = self._nodes_of(word)
            scores = self._lattice.alphas[nodes]
            if following:
                log_scores, row_of, label_of = self._lattice.transitions
                state = self._states[following]
                linked = row_of[label_of[self._states[nodes]], state] == self._rows[following]
                nodes, scores = (
                    nodes[linked],
                    (scores + log_scores[self._rows[nodes], state])[linked],
                )
            costs = (scores.max() - scores).tolist()
            self._choices[word, following] = sorted(zip(costs, nodes.tolist()))
        return self._choices[word, following]

    def detours(self, path: list[int], stop: int) -> Iterator[tuple[float, int, int]]:
        """The cost, word and node of each way to leave the path before the word `stop`."""
        for word in range(stop):
            for cost, node in self.choices(word, path)[1:]:
                yield cost, word, node
