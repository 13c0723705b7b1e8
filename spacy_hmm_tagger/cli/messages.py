"""What commands say beside their results."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from typer import echo

_SCORE_NAMES = {
    "tag_acc": "Tags",
    "pos_acc": "UPOS",
    "lemma_acc": "Lemmas",
    "spans_chunks_f": "Chunks, F",
    "ents_f": "Entities, F",
    "cats_macro_f": "Categories, macro F",
}


def tell(message: str) -> None:
    """Print to standard error, which keeps standard output for results."""
    echo(message, err=True)


def print_saved(components: list[str], n_words: int, folder: Path) -> None:
    """Say what a training made."""
    print(f"Saved {', '.join(components)} to {folder}, trained on {n_words:,} words.")


def print_scores(title: str, scores: Mapping[str, Any]) -> None:
    """Print the main scores as percentages."""
    print(title)
    names = {key: name for key, name in _SCORE_NAMES.items() if scores.get(key) is not None}
    classifiers = [key for key in scores if key.endswith("_macro_f") and key not in names]
    if len(classifiers) > 1:
        names |= {key: f"  {key.removesuffix('_macro_f')}" for key in classifiers}
    for key, name in names.items():
        print(f"  {name:<24} {scores[key]:>7.2%}")
