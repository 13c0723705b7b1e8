"""The weights of a linear model: a row for each feature, a column for each output."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ... import kernels
from ...serialize import Saved

# A row this full runs faster dense, while all dense rows together fit in this many cells.
_DENSE_SHARE = 0.1
_MAX_DENSE_CELLS = 8_000_000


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
    def of_cells(
        cls, n_rows: int, n_outputs: int, cells: np.ndarray, values: np.ndarray, dense: Any = None
    ) -> "Weights":
        """From the sorted cells, row * n_outputs + output. Rows in the mask `dense` hold all."""
        rows, columns = np.divmod(cells, n_outputs)
        lengths = np.bincount(rows, minlength=n_rows)
        places = np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[rows]
        if dense is not None:
            lengths[dense] = n_outputs
            places = np.where(dense[rows], columns, places)
        row_offsets = np.concatenate([[0], np.cumsum(lengths)])
        size = row_offsets[-1]
        weights = cls(
            n_outputs, row_offsets, np.zeros(size, np.int32), np.zeros(size, values.dtype)
        )
        weights.columns[row_offsets[rows] + places] = columns
        weights.values[row_offsets[rows] + places] = values
        return weights

    def cells(self, least: Any = 0.0) -> tuple[np.ndarray, np.ndarray]:
        """The cells whose weights are larger than `least`, as `of_cells` takes them."""
        (kept,) = ((self.values > least) | (self.values < -least)).nonzero()
        rows = np.searchsorted(self.row_offsets, kept, side="right") - 1
        is_dense = (np.diff(self.row_offsets) == self.n_outputs)[rows]
        columns = np.where(is_dense, kept - self.row_offsets[rows], self.columns[kept])
        return rows * self.n_outputs + columns, self.values[kept]

    def add(self, rows: np.ndarray, scores: np.ndarray) -> None:
        """Add each item's rows, int32 (n_items, any) with -1 for none, to its scores."""
        kernels.linear.add_rows(rows, self.row_offsets, self.columns, self.values, scores)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """The sum of each item's rows, (n_items, n_outputs)."""
        scores = np.zeros((len(rows), self.n_outputs), self.values.dtype)
        self.add(rows, scores)
        return scores

    def first_rows(self, n: int) -> "Weights":
        size = self.row_offsets[n]
        return Weights(
            self.n_outputs, self.row_offsets[: n + 1], self.columns[:size], self.values[:size]
        )

    def pruned(self, least: np.ndarray, scale: float = 1.0) -> tuple["Weights", np.ndarray]:
        """Scale and round the weights; drop those under their row's `least`, and empty rows.

        Also returns the numbers that the remaining rows had.
        """
        floors = (np.maximum(least, kernels.linear.STEP) / scale).astype(np.float32)
        cells, values = self.cells(np.repeat(floors, np.diff(self.row_offsets)))
        rows, columns = np.divmod(cells, self.n_outputs)
        kept, rows = np.unique(rows, return_inverse=True)
        steps = np.rint(values * (scale / kernels.linear.STEP)).clip(-32767, 32767)
        return _for_speed(len(kept), self.n_outputs, rows, columns, steps), kept

    def fields(self) -> dict[str, Any]:
        """The saved form of pruned weights."""
        cells, values = self.cells()
        rows, columns = np.divmod(cells, self.n_outputs)
        return {
            "lengths": np.bincount(rows, minlength=len(self.row_offsets) - 1).astype(np.uint16),
            "columns": columns.astype(np.uint16),
            "steps": (values / kernels.linear.STEP).astype(np.int16),
        }

    @classmethod
    def restore(cls, saved: Saved, n_rows: int, n_outputs: int) -> "Weights":
        lengths = saved.array("lengths", np.uint16, n_rows, within=(0, n_outputs + 1))
        columns = saved.array("columns", np.uint16, int(lengths.sum()), within=(0, n_outputs))
        rows = np.repeat(np.arange(n_rows), lengths)
        return _for_speed(
            n_rows, n_outputs, rows, columns, saved.array("steps", np.int16, len(rows))
        )


def _for_speed(
    n_rows: int, n_outputs: int, rows: np.ndarray, columns: np.ndarray, steps: np.ndarray
) -> Weights:
    lengths = np.bincount(rows, minlength=n_rows)
    fullest = np.argsort(-lengths, kind="stable")[: _MAX_DENSE_CELLS // n_outputs]
    dense = np.zeros(n_rows, bool)
    dense[fullest] = lengths[fullest] >= _DENSE_SHARE * n_outputs
    values = (steps * kernels.linear.STEP).astype(np.float32)
    return Weights.of_cells(n_rows, n_outputs, rows * n_outputs + columns, values, dense)
