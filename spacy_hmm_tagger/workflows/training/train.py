"""Trains a pipeline on an annotated corpus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from ...errors import InputError
from ...models.classifiers.gold import true_labels
from ...pipeline.classifier import TextClassifier
from ...text.layers import annotated_docs
from ...text.table import Table
from ..gold import read_gold
from .components import Note, check_factories, fit_components, held_out_scores
from .saving import check_destination, save_pipeline
from .splitting import hold_out
from .tokenizers import blank_pipeline, choose_tokenizer, token_agreement


class Training(NamedTuple):
    """A trained pipeline, and how well it does.

    token_f: the tokenizer's agreement with the corpus's words; None if the corpus is raw texts.
    scores: on the held-out gold tokens, under spaCy's keys; empty if none were held out.
    labels: for each classifier, the number of training texts that have each of its labels.
    n_unlabelled: the training texts that no classifier could use.
    """

    nlp: Language
    n_words: int
    token_f: float | None
    scores: dict[str, Any]
    labels: dict[str, Counter[str]]
    n_unlabelled: int


def train(
    corpus: str | Path,
    output: str | Path,
    lang: str,
    *,
    components: Sequence[str] = (),
    full: bool = False,
    unlabelled: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    label_groups: Sequence[Sequence[str]] = (),
    dev: str | Path | None = None,
    holdout: float | None = None,
    note: Note = lambda _: None,
    **reading: Any,
) -> Training:
    """Train a pipeline and save it to the folder `output`, as the `train` command does."""
    if dev is not None and holdout is not None:
        raise InputError("Give --dev or --holdout, not both.")
    check_factories(components)
    check_destination(Path(output))
    nlp, reading = blank_pipeline(lang), {"exact_words": True, **reading}
    held = None if dev is None else read_gold(dev, nlp, reading, label_groups)
    table = read_gold(corpus, nlp, reading, label_groups)
    if holdout is not None:
        table, held = hold_out(table, holdout)
    token_f = choose_tokenizer(nlp, table, note) if annotated_docs(table).any() else None
    fit_components(
        nlp,
        table,
        factories=components,
        settings=settings,
        label_groups=label_groups,
        full=full,
        unlabelled=unlabelled,
        note=note,
    )
    # Before scoring, so that a bad dev corpus cannot cost the user a long training.
    save_pipeline(nlp, Path(output))
    if held is not None and token_f is not None:
        token_f = token_agreement(nlp.tokenizer, held)
    scores, labels = {} if held is None else held_out_scores(nlp, held), _count_labels(nlp, table)
    n_unlabelled = sum(not cats for cats in table.cats) if labels else 0
    return Training(nlp, len(table), token_f, scores, labels, n_unlabelled)


def _count_labels(nlp: Language, table: Table) -> dict[str, Counter[str]]:
    counts = Counter(label for cats in table.cats for label in true_labels(cats, None))
    return {
        name: Counter({label: counts[label] for label in component.labels})
        for name, component in nlp.pipeline
        if isinstance(component, TextClassifier)
    }
