"""The weights of a linear model: a row for each feature, a column for each output."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ... import kernels
from .training_set import count_cells

_MAX_DENSE_CELLS = 30_000_000


@dataclass
class Weights:
    """Row r is `columns` and `values` at row_offsets[r]:row_offsets[r + 1]; the rest is zero.

    A row that holds every output has them in order.
    """

    n_outputs: int
    row_offsets: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of_rows(
        cls,
        n_outputs: int,
        lengths: np.ndarray,
        columns: np.ndarray,
        values: np.ndarray,
        dense: np.ndarray,
    ) -> "Weights":
        """From rows end to end. Those in the mask `dense` are filled up with zeros."""
        row_offsets = np.zeros(len(lengths) + 1, np.int64)
        np.where(dense, n_outputs, lengths).cumsum(dtype=np.int64, out=row_offsets[1:])
        size = row_offsets[-1]
        weights = cls(
            n_outputs, row_offsets, np.zeros(size, np.uint16), np.zeros(size, values.dtype)
        )
        kernels.linear.spread_rows(
            lengths, columns, values, dense, row_offsets, weights.columns, weights.values
        )
        return weights

    @classmethod
    def of_cells(
        cls, n_rows: int, n_outputs: int, cells: np.ndarray, values: np.ndarray, dense: Any = False
    ) -> "Weights":
        """From the sorted cells, row * n_outputs + output."""
        rows, columns = np.divmod(cells, n_outputs)
        lengths = np.bincount(rows, minlength=n_rows)
        return cls.of_rows(n_outputs, lengths, columns, values, np.full(n_rows, dense))

    def scores(self, rows: np.ndarray, unit: float = 1.0) -> np.ndarray:
        """The sum of each item's rows, times `unit`: float32 (n_items, n_outputs).

        rows: int32 (n_items, any), with -1 for none.
        """
        scores = np.zeros((len(rows), self.n_outputs), np.float32)
        arrays = self.row_offsets, self.columns, self.values
        kernels.linear.add_rows(rows, *arrays, np.float32(unit), scores)
        return scores

    def larger_than(self, floors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows, columns and values of the weights above a floor for each of the first rows."""
        lengths = np.diff(self.row_offsets[: len(floors) + 1])
        floors = floors.astype(np.float32).repeat(lengths)
        (kept,) = (np.abs(self.values[: len(floors)]) > floors).nonzero()
        rows = np.searchsorted(self.row_offsets, kept, side="right") - 1
        is_dense = lengths[rows] == self.n_outputs
        columns = np.where(is_dense, kept - self.row_offsets[rows], self.columns[kept])
        return rows, columns, self.values[kept]


def zero_weights(
    rows: np.ndarray, gold: np.ndarray, counts: np.ndarray, outputs_of: np.ndarray, least_count: int
) -> Weights:
    """The weights to train on some `Examples`, whose features have these counts.

    The commonest features get a weight for every output, if they have `least_count` and there is
    room. The others get one for each output that they were seen with.
    """
    n_outputs = int(outputs_of.max()) + 1
    dense = np.zeros(len(counts), bool)
    dense[np.argsort(-counts, kind="stable")[: _MAX_DENSE_CELLS // n_outputs]] = True
    dense &= counts >= least_count
    sparse_rows = np.where(np.append(dense, True)[rows], -1, rows)
    cells = np.concatenate(
        [count_cells(sparse_rows, part[gold], n_outputs)[0] for part in outputs_of]
    )
    cells.sort()
    return Weights.of_cells(len(counts), n_outputs, cells, np.zeros(len(cells), np.float32), dense)
