"""Gives the components that can use them word classes from raw text."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language

from ...bridge.tokenizing import TableTokenizer
from ...corpora import read_tables
from ...errors import InputError
from ...features.clustering import learn_word_classes
from ...features.neighbours import NeighbourCounts
from ...models.linear.trainer import LinearTrainer
from ...pipeline.tagger import Tagger
from ...progress import track

_FEW_WORDS = 100_000


def add_word_classes(
    nlp: Language, trained: list[Any], text: str | Path, note: Callable[[str], None]
) -> None:
    """Learn classes from the file or folder `text`, for the components that are to be `trained`."""
    users = [
        component
        for component in trained
        if isinstance(component.trainer, LinearTrainer) and component.trainer.class_features
    ]
    if not users:
        raise InputError(
            "--unlabelled helps a CRF to learn tags or entities, and no such component is to be "
            "trained. Add --full for a corpus with tags, or leave --unlabelled out."
        )
    for component in users:
        if component.trainer.word_classes is not None:
            raise InputError(f"Give '{component.name}' `word_classes` or --unlabelled, not both.")
    for component in trained:
        if isinstance(component, Tagger) and component not in users:
            note(f"{component.name} cannot use --unlabelled. With --full, the tags gain from it.")

    counts, tokenize = NeighbourCounts(), TableTokenizer(nlp.tokenizer)
    tables = read_tables(text, tokenize, prefer_text=True, max_length=nlp.max_length)
    for table in track(tables, "Reading the unlabelled text", unit="batches"):
        counts.add(table.sentences)
    if not counts.n_read:
        raise InputError(f"{text} is empty. Give --unlabelled some raw text.")
    classes = learn_word_classes(counts)
    for component in users:
        component.trainer = component.trainer.with_word_classes(classes)
    names = " and ".join(component.name for component in users)
    note(f"Learnt word classes for {names} from {counts.n_read:,} unlabelled words.")
    if counts.n_read < _FEW_WORDS:
        note("That is too few to help much. Give --unlabelled a million words or more.")
