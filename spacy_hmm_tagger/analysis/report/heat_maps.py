"""Lays out matrices for the template `heat_map`: confusions, and an HMM's transitions."""

from math import sqrt
from typing import Any, NamedTuple

from ...models.hmm.explaining import HMMProbabilities
from ..scores.outcomes import Outcomes
from .findings import confusion
from .mistakes import NOTHING


class Cell(NamedTuple):
    """kind: its class, which gives it a colour. heat: the colour's strength, from 0 to 1."""

    text: str
    kind: str
    heat: float
    tip: str = ""


def confusion_map(task: Outcomes, n: int) -> dict[str, Any]:
    """Right answers are shaded by their share of the row, and errors against the commonest."""
    labels, counts = confusion(task, n)
    matrix = list(enumerate(counts))
    worst = max([1, *(number for i, row in matrix for j, number in enumerate(row) if i != j)])
    n_labels = min(len(task.counts()), n)

    def cell(i: int, j: int, number: int) -> Cell | None:
        if not number:
            return None
        if i != j:
            return Cell(str(number), "wrong", sqrt(number / worst), _error(labels[i], labels[j]))
        if i < n_labels:
            return Cell(str(number), "right", number / sum(counts[i]), f"{labels[i]}, right")
        return Cell(str(number), "mixed", 0, "Other labels, right or wrong")

    return {
        "title": f"{task.title}: confusion matrix",
        "columns": labels,
        "rows": [(labels[i], [cell(i, *item) for item in enumerate(row)]) for i, row in matrix],
        "note": (
            "A row is a label in the corpus, and a column what the model gave. Blue is right, "
            "and stronger for higher recall; orange is wrong, and stronger for more errors."
        ),
    }


def _error(gold: str, given: str) -> str:
    if gold == NOTHING:
        return f"{given} given where the corpus has none"
    return f"{gold} missed" if given == NOTHING else f"{gold} taken for {given}"


def transition_map(hmm: HMMProbabilities, n: int) -> dict[str, Any]:
    """P(next tag | tag) among the `n` commonest tags, the start and the end."""
    tags = hmm.tags[:n]
    rows = [[*hmm.start[:n], 0], *([*row[: len(tags)], row[-1]] for row in hmm.transitions[:n])]
    cells = [[Cell(f"{p:.4f}", "right", sqrt(p)) if p else None for p in row] for row in rows]
    note = "A row is a tag, and a column the tag after it."
    if len(tags) < len(hmm.tags):
        note += f" The commonest {n} of {len(hmm.tags):,} tags."
    return {
        "title": "Transition probabilities",
        "columns": [*tags, "(end)"],
        "rows": list(zip(["(start)", *tags], cells)),
        "note": note,
    }
