"""What commands say beside their results."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from typer import echo


def tell(message: str) -> None:
    """Print to standard error, which keeps standard output for results."""
    echo(message, err=True)


def print_saved(components: list[str], n_words: int, folder: Path) -> None:
    """Say what a training made."""
    print(f"Saved {', '.join(components)} to {folder}, trained on {n_words:,} words.")


def print_scores(title: str, scores: Mapping[str, Any]) -> None:
    """Print the main scores as percentages."""
    from ..analysis.report.crossval import main_scores

    print(title)
    for key, name in main_scores(scores, details=False).items():
        print(f"  {name:<24} {scores[key]:>7.2%}")
