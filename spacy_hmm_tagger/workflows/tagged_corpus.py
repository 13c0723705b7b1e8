"""Reads a corpus for `stats` and `search`. spaCy loads only if there is raw text to tag."""

from collections.abc import Callable
from functools import cache
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..corpora import Piece, TableReader, read_pieces
from ..corpora.formats.tagged_table import TaggedTableReader
from ..corpora.origin import ORIGIN
from ..errors import InputError
from ..text.reshaping import join_tables
from ..text.table import Table

if TYPE_CHECKING:
    from .running import Runner

_KEPT = ("sent_start", "tag", "pos", "lemma")


def read_tagged(path: str | Path, *, model: str | Path | None = None, **reading: Any) -> Table:
    """A corpus with its own tags, or with those of `model`.

    Raw text is tagged with the bundled English pipeline unless `model` names another.
    """

    @cache
    def runner() -> "Runner":
        from .ready_made import open_pipeline
        from .running import Runner

        return Runner(open_pipeline(model))

    without_spacy: dict[str, Callable[[Piece], Table]] = {"tagged": TaggedTableReader()}
    without_spacy |= dict.fromkeys(("conllu", "pairs", "iob"), TableReader(None, inf))

    def read(piece: Piece) -> Table:
        if model is None and piece.format in without_spacy:
            own = tagged = without_spacy[piece.format](piece)
        elif piece.format == "text":
            own, tagged = None, runner().table(piece)
        else:
            own = TableReader(runner().tokenize)(piece)
            tagged = own if model is None and _has_tags(own) else runner().table(piece)
        return Table(
            tagged.text,
            tagged.doc_offsets,
            {name: column for name, column in tagged.columns.items() if name in _KEPT},
            cats=[piece.cats] * tagged.n_docs if own is None else own.cats,
            notes=[{ORIGIN: (piece.file,)}] * tagged.n_docs,
        )

    corpus = join_tables(map(read, read_pieces(path, **reading)))
    if not len(corpus.word_rows):
        raise InputError(f"{path} is empty. Give a tagged corpus or some text.")
    if not _has_tags(corpus):
        lacking = f"{path} has no tags" if model is None else f"{model} gives no tags"
        raise InputError(f"{lacking}. Name a pipeline with a tagger: --model en.")
    return corpus


def _has_tags(table: Table) -> bool:
    return table.has("tag") or table.has("pos")
