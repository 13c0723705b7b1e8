"""Reads the annotated corpus that a command learns from or scores against."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..bridge.tokenizing import TableTokenizer
from ..corpora import read_tables
from ..errors import InputError
from ..progress import track
from ..text.reshaping import join_tables
from ..text.table import Table


def read_gold(
    path: str | Path,
    nlp: Language,
    reading: Mapping[str, Any],
    label_groups: Sequence[Sequence[str]] = (),
) -> Table:
    """The whole corpus. `label_groups` replace the reader's `labels`."""
    if label_groups:
        reading = {**reading, "labels": [label for group in label_groups for label in group]}
    tables = stream_gold(path, nlp, {**reading, "max_strings": inf})
    return join_tables(track(tables, "Reading", unit="batches"))


def stream_gold(path: str | Path, nlp: Language, reading: Mapping[str, Any]) -> Iterator[Table]:
    """The corpus, a table at a time. A corpus without a word ends in an error."""
    is_empty, options = True, {"max_length": nlp.max_length, **reading}
    for table in read_tables(path, TableTokenizer(nlp.tokenizer), **options):
        is_empty = is_empty and not len(table.word_rows)
        yield table
    if is_empty:
        raise InputError(f"{path} is empty. Give an annotated corpus.")


def not_annotated(corpus: str | Path, purpose: str) -> InputError:
    """The error for a corpus that has only text."""
    return InputError(
        f"{corpus} has no tags, lemmas, chunks, entities or labels to {purpose}. "
        "If it was read as raw text, give its --format, such as tagged, iob or vertical, or its "
        "--label-column."
    )
