"""Reads the annotated corpus that a command learns from or scores against."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..corpora import read_docs
from ..errors import InputError
from ..progress import track


def read_gold(
    path: str | Path,
    nlp: Language,
    reading: Mapping[str, Any],
    label_groups: Sequence[Sequence[str]] = (),
) -> list[Doc]:
    """All the corpus's Docs. `label_groups` replace the reader's `labels`."""
    if label_groups:
        reading = {**reading, "labels": [label for group in label_groups for label in group]}
    return list(track(stream_gold(path, nlp, reading), "Reading", unit="Docs"))


def stream_gold(path: str | Path, nlp: Language, reading: Mapping[str, Any]) -> Iterator[Doc]:
    """The corpus's Docs, one at a time. A corpus without a word ends in an error."""
    is_empty = True
    for doc in read_docs(path, nlp, **reading):
        is_empty = is_empty and all(token.is_space for token in doc)
        yield doc
    if is_empty:
        raise InputError(f"{path} is empty. Give an annotated corpus.")


def not_annotated(corpus: str | Path, purpose: str) -> InputError:
    """The error for a corpus that has only text."""
    return InputError(
        f"{corpus} has no tags, lemmas, chunks, entities or labels to {purpose}. "
        "If it was read as raw text, give its --format (conllu, tagged, pairs or iob) or its "
        "--label-column."
    )
