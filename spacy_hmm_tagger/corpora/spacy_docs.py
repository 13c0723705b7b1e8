"""From the pieces of a corpus to Docs."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..bridge.reading import DocReader, from_docs, in_batches
from ..bridge.tokenizing import TableTokenizer
from ..bridge.writing import to_docs
from ..errors import InputError
from ..text.reshaping import join_tables
from ..text.table import Table
from .files import PathLike
from .origin import Origin, source_notes
from .pieces import ORIGIN, Piece
from .reading import read_pieces
from .tables import TableReader
from .tokenizing import tokenize


def read_docs(
    path: PathLike,
    nlp: Language,
    *,
    format: str | None = None,
    encoding: str = "utf-8-sig",
    **options: Any,
) -> Iterator[Doc]:
    """Stream Docs from a file, a folder, a glob, or "-" for standard input.

    Gold tokens are kept, raw text is tokenized, and no component runs. docs/formats.md lists the
    formats and their options.
    """
    options = {"max_length": nlp.max_length, **options}
    pieces = read_pieces(path, format=format, encoding=encoding, **options)
    reader = TableReader(TableTokenizer(nlp.tokenizer))
    return chain.from_iterable(_docs(piece, nlp, reader) for piece in pieces)


def piece_docs(piece: Piece, nlp: Language) -> Iterator[Doc]:
    """The Docs of one piece."""
    return _docs(piece, nlp, TableReader(TableTokenizer(nlp.tokenizer)))


def _docs(piece: Piece, nlp: Language, reader: TableReader) -> Iterator[Doc]:
    if piece.format == "spacy":
        yield from _unpack(piece, nlp.vocab)
        return
    for run in reader.runs(piece):
        if run[0].gold:
            yield from to_docs(reader.table(run), nlp.vocab)
            continue
        for text, _, cats, notes in run:  # a tokenizer may give its Docs more than a table holds
            doc = tokenize(nlp, text)
            doc.cats.update(cats)
            doc.user_data.update(notes)
            yield doc


def _unpack(piece: Piece, vocab: Vocab) -> Iterator[Doc]:
    try:
        for row, doc in enumerate(DocBin().from_bytes(piece.records[0].data).get_docs(vocab), 1):
            doc.user_data[ORIGIN] = tuple(Origin(piece.file, 1, row=row, prefix=piece.id_prefix))
            yield doc
    except Exception as error:  # a damaged file fails anywhere in zlib, msgpack, NumPy or spaCy
        raise InputError(
            f"{piece.file} is not a whole DocBin. Save it again, or give `format` (--format)."
        ) from error


def docbin_table(piece: Piece) -> Table:
    """The table of a piece in the format "spacy"."""
    reader, docs = DocReader(), _unpack(piece, Vocab())
    return join_tables(from_docs(batch, reader) for batch in in_batches(docs))


def unannotated(doc: Doc, *, sentences: bool = True) -> Doc:
    """A copy with the tokens, perhaps the sentence starts, and the readers' notes for writers."""
    (copy,) = to_docs(
        DocReader().read([doc], ["space"]).unannotated(sentences=sentences), doc.vocab
    )
    copy.user_data.update(source_notes(doc.user_data))
    return copy
