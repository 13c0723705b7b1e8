"""Grows a decision tree by information gain, a whole level at a time.

A node asks for the value of one template. A value gets a branch if the information that it gives
about its words' labels outweighs the branch's cost; the other values share one branch. The node
takes the template with the greatest information gain, net of those costs.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...text.ragged import list_items
from ..ranked import Rankings

_PARENT_WEIGHT = 1.0  # in words; a leaf's counts are smoothed towards its parent's
_MIN_SHARE = 1e-4  # of a label that a node lists
_MIN_GAIN = 1e-6  # above rounding error


class Grown(NamedTuple):
    """The nodes, level by level; see `kernels.lookup.descend_tree`.

    features: the feature number that leads to each node, or -1 for the other values.
    examples: a word that reaches each node that has a feature.
    """

    questions: np.ndarray
    child_offsets: np.ndarray
    features: np.ndarray
    examples: np.ndarray
    rankings: Rankings


def grow(rows: np.ndarray, gold: np.ndarray, n_labels: int, max_depth: int, cost: float) -> Grown:
    """rows: (n_words, n_templates), feature numbers or -1; siblings come in their order.

    cost: in nats, for each label that a branch holds.
    """
    n_values = int(rows.max()) + 2
    words, nodes = np.arange(len(gold)), np.zeros(len(gold), np.int64)
    features, examples = [np.array([-1])], [np.array([0])]
    questions: list[np.ndarray] = []
    n_children, rankings = [], []
    parents, above = np.zeros(1, np.int64), None
    while len(parents):
        level = _Level(nodes, gold[words], len(parents), n_labels)
        above = level.rank(parents, above)
        rankings.append(above)
        columns = range(rows.shape[1]) if len(questions) < max_depth else ()
        asked, branches = level.split((rows[words, i] for i in columns), n_values, cost)
        questions.append(asked)

        moving = asked[nodes] >= 0
        words, paths = words[moving], nodes[moving] * n_values + branches[moving] + 1
        # Each node that asks has a child for the other values, even if no word takes it.
        children = np.union1d(paths, np.flatnonzero(asked >= 0) * n_values)
        nodes, parents = np.searchsorted(children, paths), children // n_values
        n_children.append(np.bincount(parents, minlength=len(asked)))
        features.append(children % n_values - 1)
        examples.append(np.zeros(len(children), np.int64))
        examples[-1][nodes] = words
    return Grown(
        np.concatenate(questions).astype(np.int32),
        np.cumsum(np.concatenate([[1], *n_children])),
        np.concatenate(features),
        np.concatenate(examples),
        Rankings(
            np.cumsum(np.concatenate([[0], *(np.diff(part.offsets) for part in rankings)])),
            np.concatenate([part.labels for part in rankings]),
            np.concatenate([part.log_weights for part in rankings]),
        ),
    )


def _log_likelihoods(groups: np.ndarray, counts: np.ndarray, n_groups: int) -> np.ndarray:
    """Minus each group's size times the entropy of its label counts."""
    sizes = np.bincount(groups, counts, n_groups)
    summed = np.bincount(groups, counts * np.log(np.maximum(counts, 1)), n_groups)
    return summed - sizes * np.log(np.maximum(sizes, 1))


class _Level:
    """The words at the nodes of one level. A *cell* is a label at a node."""

    def __init__(self, nodes: np.ndarray, gold: np.ndarray, n_nodes: int, n_labels: int) -> None:
        self._nodes, self._n_nodes, self._n_labels = nodes, n_nodes, n_labels
        self._cells, self._cell_of, self._counts = np.unique(
            nodes * n_labels + gold, return_inverse=True, return_counts=True
        )
        self._cell_nodes = self._cells // n_labels
        self._sizes = np.bincount(nodes, minlength=n_nodes)

    def rank(self, parents: np.ndarray, above: Rankings | None) -> Rankings:
        """Each node's distribution of labels."""
        cells, weights = self._cells, self._counts.astype(np.float64)
        if above is not None:
            nodes, items = list_items(parents, above.offsets)
            cells = np.append(cells, nodes * self._n_labels + above.labels[items])
            weights = np.append(weights, _PARENT_WEIGHT * np.exp(above.log_weights[items]))
        cells, index = np.unique(cells, return_inverse=True)
        nodes, labels = np.divmod(cells, self._n_labels)
        totals = np.bincount(index, weights)
        shares = totals / np.bincount(nodes, totals)[nodes]
        kept = shares >= _MIN_SHARE
        return Rankings.of(nodes[kept], labels[kept], shares[kept])

    def split(
        self, columns: Iterable[np.ndarray], n_values: int, cost: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each node's best template or -1, and each word's feature there if it has a branch."""
        asked, best = np.full(self._n_nodes, -1), np.full(self._n_nodes, _MIN_GAIN)
        branches = np.full(len(self._nodes), -1)
        mixed = np.flatnonzero((self._counts < self._sizes[self._cell_nodes])[self._cell_of])
        for template, column in enumerate(columns):
            words = mixed[column[mixed] >= 0]
            gains, has_branch = self._gains(words, column[words], n_values, cost)
            better = gains > best + _MIN_GAIN
            asked[better], best[better] = template, gains[better]
            branches[better[self._nodes]] = -1
            words = words[has_branch & better[self._nodes[words]]]
            branches[words] = column[words]
        return asked, branches

    def _gains(
        self, words: np.ndarray, values: np.ndarray, n_values: int, cost: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each node's net gain from one template, and whether each word's value has a branch."""
        pairs, pair_of, counts = np.unique(
            self._cell_of[words] * n_values + values, return_inverse=True, return_counts=True
        )
        cells, values = np.divmod(pairs, n_values)
        nodes = self._cell_nodes[cells]
        groups, group_of = np.unique(nodes * n_values + values, return_inverse=True)
        own = _log_likelihoods(group_of, counts, len(groups)) - cost * np.bincount(group_of)
        in_node = np.bincount(group_of, counts * np.log(self._counts[cells] / self._sizes[nodes]))
        worthy = own > in_node + _MIN_GAIN
        rest = self._counts - np.bincount(cells, counts * worthy[group_of], len(self._cells))
        gains = (
            np.bincount(groups // n_values, own * worthy, self._n_nodes)
            + _log_likelihoods(self._cell_nodes, rest, self._n_nodes)
            - _log_likelihoods(self._cell_nodes, self._counts, self._n_nodes)
        )
        return gains, worthy[group_of][pair_of]
