"""Reading and writing for those who want spaCy's Docs, in place of tables."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby, repeat
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..bridge.chunks import BY_CHUNKER, HEAD
from ..bridge.reading import DocReader, from_docs, in_batches
from ..bridge.tokenizing import TableTokenizer
from ..bridge.writing import to_docs
from ..errors import InputError, check_choice
from ..text.reshaping import join_tables
from ..text.spans import CHUNKS_KEY, Spans
from ..text.table import Table
from .files import PathLike
from .formats import WRITE_FORMATS
from .formats.jsonl_writer import documents
from .formats.spreadsheet import joint_header, widened
from .guessing import output_format
from .joining import Rendered
from .origin import ORIGIN, Origin, source_notes
from .output import open_output, render_table
from .pieces import Piece
from .reading import read_pieces
from .tables import TableReader

# Bounded, and never shows in the output. Rare words are cheap to number and spell again.
_reader = DocReader(30_000)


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
            # A row is one Doc however long it is; the limit is there for the parser's sake.
            doc = nlp.make_doc(text) if len(text) <= nlp.max_length else nlp.tokenizer(text)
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


def write_docs(
    docs: Iterable[Doc], path: PathLike | None = None, *, format: str | None = None
) -> None:
    """Write Docs in `format`, else in that of the extension, else as CoNLL-U.

    The file appears only when complete. "-" or None is standard output.
    """
    format = output_format(path, format)
    with open_output(path, format) as output:
        for batch in in_batches(docs, max_docs=4096):
            output.write(render(batch, format))


def render(docs: Iterable[Doc], format: str) -> Rendered:
    """Docs as bytes for `Output.write`. The result depends on these Docs alone."""
    check_choice("format", format, WRITE_FORMATS)
    if format == "spacy":
        return Rendered(b"", _pack(docs))
    runs = [list(run) for _, run in groupby(docs, _shape)]
    tables = [(with_noun_chunks if format == "chunks" else _table)(run) for run in runs]
    languages = [run[0].lang_ for run in runs]
    if not runs or format in ("csv", "tsv"):  # the columns are those of all the rows
        tables, languages = [join_tables(tables)], [""]
    parts = list(map(render_table, tables, repeat(format), languages))
    headers, bodies = zip(*parts)
    if format == "chunks":
        header = joint_header(headers)
        return Rendered(header, b"".join(widened(part, header) for part in parts))
    return Rendered(max(headers), b"".join(bodies))


def _shape(doc: Doc) -> tuple[Any, ...]:
    """What a table holds once for all its documents."""
    groups = [(key, x.attrs.get(HEAD), x.attrs.get(BY_CHUNKER)) for key, x in doc.spans.items()]
    return doc.vocab, groups


def _table(docs: list[Doc]) -> Table:
    return from_docs(docs, _reader)


def with_noun_chunks(docs: list[Doc]) -> Table:
    """Their table, with the noun chunks of a parse if no chunker has run."""
    table = _table(docs)
    if table.chunks is None and table.has("dep"):
        with suppress(NotImplementedError):  # spaCy has no rules for this language
            found = [doc.noun_chunks if doc.has_annotation("DEP") else () for doc in docs]
            phrases = [[(span.start, span.end, span.label_) for span in own] for own in found]
            table.spans[CHUNKS_KEY] = Spans.of(phrases, table.doc_offsets)
    return table


def doc_to_dict(doc: Doc) -> dict[str, Any]:
    """A Doc's text, tokens, sentences, spans, entities and categories, with character offsets."""
    return documents(_table([doc]))[0]


def _pack(docs: Iterable[Doc]) -> bytes:
    packed = DocBin()
    for doc in docs:
        packed.add(doc)
        # The path of the input is not the Doc's to pass on.
        notes = {key: value for key, value in doc.user_data.items() if key != ORIGIN}
        try:
            packed.user_data.append(srsly.msgpack_dumps(notes))
        except (TypeError, OverflowError) as error:
            raise InputError(f"A DocBin cannot hold this Doc's user_data: {error}.") from None
    packed.store_user_data = True
    return packed.to_bytes()


def merge_doc_bins(parts: Iterable[bytes]) -> bytes:
    """One DocBin, from several that `render` gave."""
    packed = DocBin(store_user_data=True)
    for part in parts:
        packed.merge(DocBin(store_user_data=True).from_bytes(part))
    return packed.to_bytes()
