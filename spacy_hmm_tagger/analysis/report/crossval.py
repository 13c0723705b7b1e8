"""The results of cross-validation, and their tables."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import Any

from ...grids import Figure, Grid, count, percent
from ...tasks import all_layers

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

    def to_dict(self) -> dict[str, Any]:
        scores = {"n_words": self.n_words, "folds": self.folds, "mean": self.mean, "std": self.std}
        curve = [point.to_dict() for point in self.curve]
        return {"name": self.name, "by": self.by, **scores, **({"curve": curve} if curve else {})}


def main_scores(keys: Iterable[str], *, details: bool = True) -> dict[str, str]:
    """The titles of those scores that are worth a column or a plot."""
    titles = dict(layer.headline for layer in all_layers()) | (_TAG_DETAILS if details else {})
    return {
        key: titles.get(key) or f"{key.removesuffix('_macro_f')}, macro F1"
        for key in keys
        if key in titles or key.endswith("_macro_f")
    }


def fold_table(result: CrossValidation) -> Grid:
    keys = main_scores(result.mean)
    named = [*enumerate(result.folds, 1), ("Mean", result.mean), ("Spread", result.std)]
    rows = [[str(name), *(percent(scores.get(key)) for key in keys)] for name, scores in named]
    note = (
        f"{len(result.folds)} folds by {result.by}, each trained on about {result.n_words:,} "
        "words. The spread is the standard deviation."
    )
    return Grid(f"Cross-validation of {result.name}", ["Fold", *keys.values()], rows, note)


def curve_table(result: CrossValidation) -> Grid:
    keys, means = main_scores(result.mean), [point.mean for point in result.curve]
    rows = [
        [count(point.n_words), *(percent(mean.get(key)) for key in keys)]
        for point, mean in zip(result.curve, means)
    ]
    if len(means) > 1:
        gains = (means[-1][key] - means[-2].get(key, 0) for key in keys)
        rows.append([Figure("Last doubling"), *(Figure(f"{100 * gain:+.2f}") for gain in gains)])
    note = "Twice as much labelled text usually gains somewhat less than the last doubling did."
    return Grid(f"Learning curve of {result.name}", ["Words", *keys.values()], rows, note)
