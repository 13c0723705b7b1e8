"""Reads a corpus with its own tags or a pipeline's. `read_tagged` loads spaCy only if need be."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import groupby
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..corpora import Piece, TableReader, read_pieces
from ..corpora.formats.offsets import Marks
from ..corpora.formats.rows import Row
from ..corpora.formats.tagged_table import TaggedTableReader
from ..corpora.origin import ORIGIN
from ..corpora.pieces import Record
from ..corpora.reading import parse_record
from ..errors import InputError
from ..text.reshaping import join_tables
from ..text.table import Annotation, Table

if TYPE_CHECKING:
    from .running import Runner

_ENTITIES = ("ent_iob", "ent_type")
_KEPT = ("sent_start", "tag", "pos", "lemma", *_ENTITIES)
_TAGGED_FORMATS = "conllu conllup tagged pairs underscores iob vertical trees".split()


def read_tagged(path: str | Path, *, model: str | Path | None = None, **reading: Any) -> Table:
    """A corpus with its own tags, or with those of `model`.

    Raw text is tagged with the bundled English pipeline unless `model` names another.
    """

    @cache
    def runner() -> "Runner":
        from .ready_made import open_pipeline
        from .running import Runner

        return Runner(open_pipeline(model))

    without_spacy: dict[str, Callable[[Piece], Table]]
    without_spacy = dict.fromkeys(_TAGGED_FORMATS, TableReader(None, inf))
    without_spacy["tagged"] = TaggedTableReader()

    untagged: list[str] = []

    def read(piece: Piece) -> Table:
        if model is None and piece.format in without_spacy:
            tagged = without_spacy[piece.format](piece)
        else:
            tagged, lacks_tags = tagged_piece(piece, runner(), retag=model is not None)
            if lacks_tags:
                untagged.append(piece.file)
        return Table(
            tagged.text,
            tagged.doc_offsets,
            {name: column for name, column in tagged.columns.items() if name in _KEPT},
            cats=tagged.cats,
            notes=[{ORIGIN: (piece.file,)}] * tagged.n_docs,
        )

    corpus = join_tables(map(read, read_pieces(path, **reading)))
    if not len(corpus.word_rows):
        raise empty_corpus(path)
    check_tagged(corpus, path, model)
    note_supplied_tags(untagged)
    return corpus


def tagged_piece(piece: Piece, runner: "Runner", *, retag: bool) -> tuple[Table, bool]:
    """A piece with its own annotation or, if it is raw or to be retagged, with the pipeline's.

    Its categories are its own either way. Also returns whether the pipeline stood in, unasked, for
    tags that an annotated piece lacks.
    """
    records = piece.records
    runs = [
        (is_raw, list(run))
        for is_raw, run in groupby(records, lambda record: _is_raw(record, piece))
    ]
    if len(runs) > 1:  # JSON Lines may have both kinds of row
        parts = (replace(piece, records=run) for _, run in runs)
        tables, lacking = zip(*(tagged_piece(part, runner, retag=retag) for part in parts))
        return join_tables(tables), any(lacking)
    own = None
    if all(is_raw for is_raw, _ in runs):
        cats = [
            piece.cats | x.data.cats if isinstance(x.data, Row) else piece.cats for x in records
        ]
    else:
        own = TableReader(runner.tokenize)(piece)
        if not retag and (piece.format in _TAGGED_FORMATS or _has_tags(own)):
            return own, False
        cats = list(own.cats)
    if runner.needs_docs:
        from ..bridge.reading import in_batches
        from ..corpora.spacy_docs import with_noun_chunks

        tagged = join_tables(map(with_noun_chunks, in_batches(runner.docs(piece))))
    else:
        tagged = runner.table(piece)
    tagged.cats = cats
    if own is None or retag:
        return tagged, False
    entities = {name: own.columns[name] for name in _ENTITIES if name in own.columns}
    return tagged.annotated(Annotation(entities)), bool(len(own))


def note_supplied_tags(files: list[str]) -> None:
    """Say that the tags of these annotated files are not their own."""
    if files:
        others = " and others have" if len(set(files)) > 1 else " has"
        logging.getLogger(__name__).warning(
            f"{files[0]}{others} words without tags, so the model en tagged them. "
            "--model names another."
        )


def _is_raw(record: Record, piece: Piece) -> bool:
    if isinstance(record.data, Row) and isinstance(record.data.tokens, Marks):
        return False
    may_be_raw = piece.format not in ("spacy", *_TAGGED_FORMATS)
    return may_be_raw and parse_record(record, piece) is None


def empty_corpus(path: str | Path) -> InputError:
    """The error for a corpus without a word."""
    return InputError(f"{path} is empty. Give a tagged corpus or some text.")


def check_tagged(table: Table, path: str | Path, model: str | Path | None) -> None:
    """Refuse words that have no tags, from the corpus or from `model`."""
    if not _has_tags(table):
        lacking = f"{path} has no tags" if model is None else f"{model} gives no tags"
        raise InputError(f"{lacking}. Name a pipeline with a tagger: --model en.")


def _has_tags(table: Table) -> bool:
    return table.has("tag") or table.has("pos")
