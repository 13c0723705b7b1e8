"""What commands say beside their results."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from typer import echo

_SHOWN = ("tag_acc", "pos_acc", "lemma_acc", "spans_chunks_f", "ents_f", "cats_macro_f")


def tell(message: str) -> None:
    """Print to standard error, which keeps standard output for results."""
    echo(message, err=True)


def print_saved(components: list[str], n_words: int, folder: Path) -> None:
    """Say what a training made."""
    print(f"Saved {', '.join(components)} to {folder}, trained on {n_words:,} words.")


def print_scores(title: str, scores: Mapping[str, Any]) -> None:
    """Print the main scores as percentages."""
    from ..analysis.report.crossval import score_name

    print(title)
    names = {key: score_name(key) for key in _SHOWN if scores.get(key) is not None}
    classifiers = [key for key in scores if key.endswith("_macro_f") and key not in names]
    if len(classifiers) > 1:
        names |= {key: f"  {key.removesuffix('_macro_f')}" for key in classifiers}
    for key, name in names.items():
        print(f"  {name:<24} {scores[key]:>7.2%}")
