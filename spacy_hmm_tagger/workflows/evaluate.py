"""Scores saved pipelines on a corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..analysis.scores import Evaluation, assess_all
from ..analysis.scores.categories import classifiers
from ..analysis.scores.label_sets import label_mismatch, lacking_types
from ..corpora import corpus_format
from ..errors import InputError
from .gold import not_annotated, read_gold, stream_gold
from .ready_made import open_pipeline

Model = str | Path | Language


def evaluate(
    model: Model,
    corpus: str | Path,
    *,
    raw: bool = False,
    train: str | Path | None = None,
    **reading: Any,
) -> Evaluation:
    """Score a pipeline, or the one in a folder or a package, as the `evaluate` command does.

    raw: start from the text, not from the gold tokens and sentences.
    train: the corpus whose words count as known; our taggers remember their own.
    """
    return compare([model], corpus, raw=raw, train=train, **reading)[0]


def compare(
    models: Sequence[Model],
    corpus: str | Path,
    *,
    raw: bool = False,
    train: str | Path | None = None,
    **reading: Any,
) -> list[Evaluation]:
    """As `evaluate`, for several pipelines on the same gold words."""
    pipelines = [m if isinstance(m, Language) else open_pipeline(m) for m in models]
    if not pipelines:
        raise InputError("There is no model to score. Name at least one.")
    first, reading = pipelines[0], {"exact_words": raw, **reading}
    words = None
    if train is not None:
        words = set(read_gold(train, first, reading).text.values())
    tables = stream_gold(corpus, first, _with_labels(pipelines, corpus, reading))
    named = dict(zip(_names(models), pipelines))
    evaluations = assess_all(named, tables, raw=raw, training_words=words)
    if not evaluations[0].n_texts:
        raise not_annotated(corpus, "score against")
    for evaluation, nlp in zip(evaluations, pipelines, strict=True):
        _keep_comparable(evaluation, nlp, corpus)
    return evaluations


def _names(models: Sequence[Model]) -> list[str]:
    names = [f"{m.lang}_{m.meta['name']}" if isinstance(m, Language) else str(m) for m in models]
    return [name if names.count(name) == 1 else f"{name} ({i})" for i, name in enumerate(names, 1)]


def _with_labels(
    pipelines: list[Language], corpus: str | Path, reading: dict[str, Any]
) -> dict[str, Any]:
    """Look for the labels that the classifiers were trained on, as `train --labels` did."""
    chosen = [c for nlp in pipelines for c in classifiers(nlp) if c.chosen]
    if not chosen or "labels" in reading or not Path(corpus).is_dir():
        return reading
    labelled = {**reading, "labels": list(dict.fromkeys(name for c in chosen for name in c.labels))}
    return labelled if corpus_format(corpus, **reading) in ("folders", "text") else reading


def _keep_comparable(evaluation: Evaluation, nlp: Language, corpus: str | Path) -> None:
    for task in list(evaluation.tasks.values()):
        if message := label_mismatch(task, nlp):
            del evaluation.tasks[task.key]
            evaluation.notes.append(f"{message} {task.title} are not scored.")
        elif message := lacking_types(task, nlp):
            evaluation.notes.append(message)
    if not evaluation.tasks:
        cause = " ".join(evaluation.notes) or "The model predicts nothing that the corpus has."
        raise InputError(
            f"Cannot score {evaluation.name} on {corpus}. {cause} "
            "Train a model on a corpus like this one, or give another corpus."
        )
