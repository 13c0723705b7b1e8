"""Training steps of the linear model.

The posteriors of a batch are ragged: word t has the labels and probabilities at
list_offsets[t]:list_offsets[t + 1]. A weight's gradient is its expected count under the
posteriors, less its count in the gold labels.

`memory` is shaped as the weights. With a `clock` of 0 a step is AdaGrad's, and the memory sums
squared gradients. Otherwise it is the perceptron's, and the memory sums clock * step, from which
the average of the weights follows (Daumé 2006).
"""

import numpy as np
from numpy import uint64 as index

from .jit import kernel

_NEGLIGIBLE = 0.002
_DAMPING = np.float32(0.01)  # or a tiny first gradient would take a full step


@kernel
def _step(
    weights: np.ndarray, memory: np.ndarray, i: int, gradient: float, rate: float, clock: float
) -> None:
    if clock:
        weights[i] -= rate * gradient
        memory[i] -= clock * rate * gradient
    else:
        memory[i] += gradient * gradient
        weights[i] -= rate * gradient / np.sqrt(memory[i] + _DAMPING)


@kernel
def update_rows(
    rows: np.ndarray,
    list_offsets: np.ndarray,
    labels: np.ndarray,
    probabilities: np.ndarray,
    gold: np.ndarray,
    outputs_of: np.ndarray,
    n_outputs: int,
    row_offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    memory: np.ndarray,
    rate: float,
    clock: float,
) -> None:
    """Move the weights of each word's features; `kernels.linear` describes them and `rows`.

    If `gold` is empty, `probabilities` are the labels' gradients themselves.
    """
    gradients = np.zeros(n_outputs, np.float32)
    moving, steps = np.empty(n_outputs, np.uint32), np.empty(n_outputs, np.float32)
    for t in range(len(rows)):
        for part in range(2):
            if len(gold):
                gradients[outputs_of[part, gold[t]]] -= 1.0
            for j in range(list_offsets[t], list_offsets[t + 1]):
                gradients[outputs_of[part, labels[j]]] += probabilities[j]
        n_moving = 0
        for output in range(index(n_outputs)):
            moving[n_moving], steps[n_moving] = output, gradients[output]
            n_moving += abs(gradients[output]) > _NEGLIGIBLE
        for i in range(rows.shape[1] if n_moving else 0):
            if rows[t, i] >= 0:
                start, stop = index(row_offsets[rows[t, i]]), index(row_offsets[rows[t, i] + 1])
                if stop - start == index(n_outputs):
                    for j in range(index(n_moving)):
                        _step(values, memory, start + index(moving[j]), steps[j], rate, clock)
                else:
                    for j in range(start, stop):
                        if abs(gradients[columns[j]]) > _NEGLIGIBLE:
                            _step(values, memory, j, gradients[columns[j]], rate, clock)
        for output in range(index(n_outputs)):
            gradients[output] = 0.0


@kernel
def update_transitions(
    offsets: np.ndarray,
    list_offsets: np.ndarray,
    labels: np.ndarray,
    gold: np.ndarray,
    size: int,
    expected: np.ndarray,
    transitions: np.ndarray,
    memory: np.ndarray,
    rate: float,
    clock: float,
) -> None:
    """Move the transition weights, visiting only those that the batch touches.

    expected, transitions, memory: float32 (size * size,), the boundary last. `expected` holds
        the counts under the posteriors, and is left at zero.
    """
    boundary = size - 1
    for s in range(len(offsets) - 1):
        previous = boundary
        for t in range(offsets[s], offsets[s + 1] + 1):
            label = gold[t] if t < offsets[s + 1] else boundary
            expected[previous * size + label] -= 1.0
            previous = label
    for s in range(len(offsets) - 1):
        for t in range(offsets[s], offsets[s + 1] + 1):
            is_first, is_end = t == offsets[s], t == offsets[s + 1]
            # Position -1 of a word's list stands for its gold label, or for the boundary.
            for i in range(-1, 0 if is_first else list_offsets[t] - list_offsets[t - 1]):
                previous = boundary
                if not is_first:
                    previous = gold[t - 1] if i < 0 else labels[list_offsets[t - 1] + i]
                for j in range(-1, 0 if is_end else list_offsets[t + 1] - list_offsets[t]):
                    label = boundary
                    if not is_end:
                        label = gold[t] if j < 0 else labels[list_offsets[t] + j]
                    cell = index(previous * size + label)
                    if abs(expected[cell]) > _NEGLIGIBLE:
                        _step(transitions, memory, cell, expected[cell], rate, clock)
                    expected[cell] = 0.0
