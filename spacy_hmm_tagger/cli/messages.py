"""What commands say beside their results."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer import echo

if TYPE_CHECKING:
    from spacy.language import Language


def tell(message: str) -> None:
    """Print to standard error, which keeps standard output for results."""
    echo(message, err=True)


def print_saved(nlp: "Language", n_words: int, folder: Path) -> None:
    """Say what a training made, and which components it did not train."""
    from ..workflows.training.components import untrained_components

    untrained = untrained_components(nlp)
    if trained := [name for name in nlp.pipe_names if name not in untrained]:
        print(f"Saved {', '.join(trained)} to {folder}, trained on {n_words:,} words.")
    if untrained:
        listed = ", ".join(f"{name} ({instead})" for name, instead in untrained.items())
        print(f"Saved to {folder} without training: {listed}.")


def print_scores(title: str, *columns: Mapping[str, Any]) -> None:
    """Print the main scores as percentages, in a column for each set of scores."""
    from ..analysis.report.crossval import main_scores

    print(title)
    for key, name in main_scores(columns[-1], details=False).items():
        figures = (f"{scores[key]:.2%}" if key in scores else "-" for scores in columns)
        print(f"  {name:<24}", *(f"{figure:>7}" for figure in figures))
