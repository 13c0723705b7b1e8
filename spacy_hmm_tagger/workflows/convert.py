"""Writes a corpus in another format."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..corpora import (
    Piece,
    TableReader,
    corpus_files,
    open_output,
    output_format,
    piece_docs,
    read_pieces,
    render,
    render_table,
)
from ..corpora.reading import PIECE_SIZE
from ..progress import track
from ..text.reshaping import join_tables
from .outputs import check_not_an_input
from .running import Runner
from .training.tokenizers import blank_pipeline


def convert(
    source: str | Path,
    output: str | Path,
    *,
    to: str | None = None,
    lang: str = "en",
    **reading: Any,
) -> None:
    """Read `source` and write it to `output`, which may be "-" for standard output.

    lang: its tokenizer splits raw text, and decides which multiword tokens stay whole.
    """
    format = output_format(output, to)
    check_not_an_input(output, corpus_files(source))
    runner = Runner(blank_pipeline(lang))
    nlp, read = runner.nlp, TableReader(runner.tokenize)
    pieces = track(
        read_pieces(source, max_length=nlp.max_length, **reading), "Converting", unit="batches"
    )
    # Only spaCy can pack a DocBin, or find the noun chunks of a parse by its rules.
    needs_docs = runner.needs_docs or format in ("spacy", "chunks")
    with open_output(output, format) as written:
        for batch in _batches(pieces):
            if needs_docs or any(piece.format == "spacy" for piece in batch):
                written.write(render((doc for x in batch for doc in piece_docs(x, nlp)), format))
            else:
                written.write(render_table(join_tables(map(read, batch)), format, lang))


def _batches(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Small files go together, so that a spreadsheet's header has the columns of them all."""
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece)
        size += PIECE_SIZE if piece.format == "spacy" else piece.size
        if size >= PIECE_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
