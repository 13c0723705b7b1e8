"""The results of cross-validation, and their tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import inf, pi, sqrt, tan
from statistics import fmean, stdev
from typing import Any

import numpy as np

from ...grids import Figure, Grid, RowName, count, percent
from ...tasks import all_layers
from .findings import signed_lead

_TAG_DETAILS = {"tag_unknown_acc": "Unknown words", "sent_acc": "Whole sentences"}


@dataclass
class CrossValidation:
    """The scores of one pipeline on each fold, under spaCy's keys.

    by: what the folds were dealt in, "sentence" or "document".
    n_words: the mean number of words trained on.
    curve: the same with less training data, from least to most.
    """

    name: str
    by: str
    n_words: int
    folds: list[dict[str, float]]
    curve: list["CrossValidation"] = field(default_factory=list)

    def _values(self) -> dict[str, list[float]]:
        """A small fold may lack a score, such as that of entities."""
        keys = dict.fromkeys(key for fold in self.folds for key in fold)
        return {key: [fold[key] for fold in self.folds if key in fold] for key in keys}

    @property
    def mean(self) -> dict[str, float]:
        return {key: fmean(values) for key, values in self._values().items()}

    @property
    def std(self) -> dict[str, float]:
        """The sample standard deviation over the folds."""
        return {key: stdev(v) if len(v) > 1 else 0.0 for key, v in self._values().items()}

    def lead_over(self, other: "CrossValidation", key: str) -> tuple[float, float]:
        """The mean difference in a score on the same folds, and its 95% margin, paired by fold."""
        pairs = zip(self.folds, other.folds, strict=True)
        leads = [own[key] - rival[key] for own, rival in pairs if key in own and key in rival]
        if len(leads) < 2:
            return fmean(leads or [0]), inf
        return fmean(leads), _students_t(len(leads) - 1) * stdev(leads) / sqrt(len(leads))

    def __repr__(self) -> str:
        means = self.mean
        shown = ", ".join(f"{key} {means[key]:.2%}" for key in main_scores(means, details=False))
        return f"<CrossValidation of {self.name}, {len(self.folds)} folds: {shown}>"

    def _repr_html_(self) -> str:
        return CrossValidations([self])._repr_html_()

    def to_dict(self) -> dict[str, Any]:
        scores = {"n_words": self.n_words, "folds": self.folds, "mean": self.mean, "std": self.std}
        curve = [point.to_dict() for point in self.curve]
        return {"name": self.name, "by": self.by, **scores, **({"curve": curve} if curve else {})}


class CrossValidations(list[CrossValidation]):
    """Those of rivals on the same folds."""

    def _repr_html_(self) -> str:
        from .html import crossval_cell

        return crossval_cell(self)


def _students_t(degrees: int) -> float:
    """The bound that 95% of Student's t lies within.

    With t = sqrt(degrees) tan(angle), the angle has the density cos(angle) ** (degrees - 1).
    """
    edges = np.linspace(0, pi / 2, 10_001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (degrees - 1))
    return sqrt(degrees) * tan(np.interp(0.95 * mass[-1], mass, edges[1:]))


def main_scores(keys: Iterable[str], *, details: bool = True) -> dict[str, str]:
    """The titles of those scores that are worth a column or a plot."""
    titles = dict(layer.headline for layer in all_layers()) | (_TAG_DETAILS if details else {})
    return {
        key: titles.get(key) or f"{key.removesuffix('_macro_f')}, macro F1"
        for key in keys
        if key in titles or key.endswith("_macro_f")
    }


def crossval_tables(results: Sequence[CrossValidation], n_folds: int | None = None) -> list[Grid]:
    """All the tables, with the scores of up to `n_folds` single folds."""
    tables = [_lead_table(results)] if len(results) > 1 else []
    tables += [_fold_table(result, n_folds) for result in results]
    return tables + [_curve_table(result) for result in results if result.curve]


def _lead_table(results: Sequence[CrossValidation]) -> Grid:
    rows = []
    for key, title in main_scores(key for result in results for key in result.mean).items():
        first, *others = (result for result in results if key in result.mean)
        rows.append([title, first.name, percent(first.mean[key]), Figure()])
        for result in others:
            lead = signed_lead(*result.lead_over(first, key))
            rows.append(["", result.name, percent(result.mean[key]), lead])
    note = "A lead over the first model that is within its margin, paired by fold, may be chance."
    return Grid("Comparison", ["Measure", "Model", "Score", "Lead"], rows, note)


def _fold_table(result: CrossValidation, n_folds: int | None) -> Grid:
    keys = main_scores(result.mean)
    named = [(str(i), scores) for i, scores in enumerate(result.folds[:n_folds], 1)]
    named += [(RowName("Mean"), result.mean), (RowName("Spread"), result.std)]
    rows = [[name, *(percent(scores.get(key)) for key in keys)] for name, scores in named]
    note = (
        f"{len(result.folds)} folds by {result.by}, each trained on about {result.n_words:,} "
        "words. The spread is the standard deviation."
    )
    return Grid(f"Cross-validation of {result.name}", ["Fold", *keys.values()], rows, note)


def _curve_table(result: CrossValidation) -> Grid:
    keys, means = main_scores(result.mean), [point.mean for point in result.curve]
    rows: list[list[str]] = [
        [count(point.n_words), *(percent(mean.get(key)) for key in keys)]
        for point, mean in zip(result.curve, means)
    ]
    note = ""
    if len(means) > 1:
        gains = (means[-1][key] - means[-2].get(key, 0) for key in keys)
        rows.append([RowName("Last step"), *(Figure(f"{100 * gain:+.2f}") for gain in gains)])
        note = (
            f"The last step took {result.n_words / result.curve[-2].n_words:.1f} times the words. "
            "Another such step usually gains somewhat less."
        )
    return Grid(f"Learning curve of {result.name}", ["Words", *keys.values()], rows, note)
