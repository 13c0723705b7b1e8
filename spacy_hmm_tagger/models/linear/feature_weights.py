"""A trained linear model's weights, found by the keys of their features."""

from typing import Any

import numpy as np

from ... import kernels
from ...features.packing import pack, unpack
from ...features.short_keys import ShortKeys, shorten
from ...serialize import Saved
from .weights import Weights

# A row this full runs faster dense, while all dense rows together fit in this many cells.
_DENSE_SHARE = 0.1
_MAX_DENSE_CELLS = 8_000_000
_ENOUGH_CELLS = 2**16  # more than any row has
_MAX_STEPS = 2**15 - 1


def _run_starts(items: np.ndarray) -> np.ndarray:
    return np.append(True, items[1:] != items[:-1])[: len(items)].nonzero()[0]


class FeatureWeights:
    """A label has two *outputs*, such as its `tag_` and its `pos_`, and scores the sum of both.

    So labels with something in common learn from each other.

    outputs_of: int32 (2, n_labels).
    keys: those of the features. lengths: the number of weights that each has.
    columns, steps: uint16 and int16; each weight's output, and its size in `kernels.linear.STEP`.
    """

    def __init__(
        self,
        outputs_of: np.ndarray,
        keys: ShortKeys,
        lengths: np.ndarray,
        columns: np.ndarray,
        steps: np.ndarray,
    ) -> None:
        self.outputs_of, self.n_outputs = outputs_of, int(outputs_of.max()) + 1
        self._keys, self._cells = keys, (lengths, columns, steps)
        n_at_least = np.bincount(lengths, minlength=self.n_outputs + 2)[::-1].cumsum()[::-1]
        fitting = (n_at_least * self.n_outputs <= _MAX_DENSE_CELLS).argmax()
        dense = lengths >= max(_DENSE_SHARE * self.n_outputs, fitting)
        self._weights = Weights.of_rows(self.n_outputs, lengths, columns, steps, dense)

    @classmethod
    def of_cells(
        cls, outputs_of: np.ndarray, keys: np.ndarray, columns: np.ndarray, steps: np.ndarray
    ) -> "FeatureWeights":
        """From each weight's whole key, output and size. Weights in the same cell add up."""
        cells = shorten(keys) * np.uint64(_ENOUGH_CELLS) + columns.astype(np.uint64)
        order = np.argsort(cells, kind="stable")  # quick where most are in order
        cells = cells[order]
        starts = _run_starts(cells)
        steps = np.add.reduceat(steps[order], starts, dtype=np.int64).clip(-_MAX_STEPS, _MAX_STEPS)
        keys, columns = np.divmod(cells[starts], np.uint64(_ENOUGH_CELLS))
        starts = _run_starts(keys)
        lengths = np.diff(starts, append=len(keys)).astype(np.uint16)
        columns, steps = columns.astype(np.uint16), steps.astype(np.int16)
        return cls(outputs_of, ShortKeys(keys[starts]), lengths, columns, steps)

    def plus(
        self, outputs_of: np.ndarray, keys: np.ndarray, columns: np.ndarray, steps: np.ndarray
    ) -> "FeatureWeights":
        """New weights: these, with cells as in `of_cells` added. There may be more outputs."""
        return self.of_cells(
            outputs_of, *map(np.concatenate, zip(self.cells(), (keys, columns, steps)))
        )

    def cells(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each weight's key, output and size, as `of_cells` takes them."""
        lengths, columns, steps = self._cells
        return self._keys.whole().repeat(lengths), columns, steps

    def rows(self, keys: np.ndarray) -> np.ndarray:
        """The int32 row of each feature key, or -1."""
        return self._keys.find(keys)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """The sum of each item's rows, float32 (n_items, n_outputs)."""
        return self._weights.scores(rows, kernels.linear.STEP)

    def fields(self) -> dict[str, Any]:
        lengths, columns, steps = self._cells
        unit = int(np.gcd.reduce(steps, initial=0)) or 1
        sizes = steps.astype(np.int32) // unit
        return {
            "keys": self._keys.packed(),
            "lengths": pack(lengths),
            "columns": pack(columns),
            "unit": unit,
            "sizes": pack(2 * np.abs(sizes) + (sizes < 0)),
        }

    @classmethod
    def restore(cls, model: Saved, outputs_of: np.ndarray) -> "FeatureWeights":
        """Read the field "weights" of a saved model."""
        saved, n_outputs = model.part("weights"), int(outputs_of.max()) + 1
        if "keys" not in saved:  # format 1 has whole keys, beside plain arrays
            whole = model.array("keys", np.uint64, None)
            lengths = saved.array("lengths", np.uint16, len(whole), within=(0, n_outputs + 1))
            columns = saved.array("columns", np.uint16, int(lengths.sum()), within=(0, n_outputs))
            steps = saved.array("steps", np.int16, len(columns))
            return cls.of_cells(outputs_of, whole.repeat(lengths), columns, steps)
        keys = ShortKeys.restore(saved, "keys")
        lengths = unpack(saved, "lengths", np.uint16, len(keys), n_outputs + 1)
        columns = unpack(saved, "columns", np.uint16, int(lengths.sum()), n_outputs)
        unit = int(saved.number("unit", 1, 2**15 - 1))
        sizes = unpack(saved, "sizes", np.uint16, len(columns), 2 * ((2**15 - 1) // unit + 1))
        steps = (sizes >> 1).view(np.int16) * (unit * (1 - 2 * (sizes & 1).view(np.int16)))
        return cls(outputs_of, keys, lengths, columns, steps)
