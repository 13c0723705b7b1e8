"""The file formats. Each is a module with its reader and its writer, and a row of FORMATS."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ..conllu import reader as conllu
from ..conllu import writer as conllu_writer
from ..files import Source
from ..joining import Rendered
from ..options import Options
from ..pieces import Gold, Piece, Record
from . import (
    chunk_list,
    docbin,
    iob,
    jsonl,
    jsonl_writer,
    penn,
    spreadsheet,
    tagged,
    text,
    vertical,
)


def _parsed_already(record: Record, piece: Piece) -> Gold | None:
    return record.data if isinstance(record.data, Gold) else None


class Format(NamedTuple):
    """How a format is read and written. The name of most is also their extension.

    cut: divides a file into records, one for each document.
    parse: gives a record's words and their annotation, or None if it is raw text. By default,
        those that `cut` has left in its `data`.
    write: gives the bytes of a table, and also takes the language if it `needs_language`.
    delimiter: of a spreadsheet, whose header is written once.
    """

    cut: Callable[[Source, Options], Iterator[Record]] | None = None
    parse: Callable[[Record, Piece], Gold | None] = _parsed_already
    write: Callable[..., Rendered] | None = None
    other_extensions: tuple[str, ...] = ()
    delimiter: str = ""
    needs_language: bool = False


FORMATS = {
    "conllu": Format(conllu.cut, conllu.parse, conllu_writer.write),
    "conllup": Format(conllu.cut, conllu.parse, other_extensions=(".cupt",)),
    "tagged": Format(
        tagged.cut_tagged, tagged.parse_tagged, partial(tagged.write, format="tagged")
    ),
    "pairs": Format(tagged.cut_pairs, tagged.parse_pairs, partial(tagged.write, format="pairs")),
    "iob": Format(iob.cut, iob.parse, iob.write, (".iob2", ".bio")),
    "vertical": Format(vertical.cut, other_extensions=(".vrt", ".vert")),
    "underscores": Format(penn.cut_underscores),
    "trees": Format(penn.cut_trees, other_extensions=(".mrg", ".ptb")),
    "jsonl": Format(jsonl.cut, jsonl.parse, jsonl_writer.write, (".ndjson", ".json")),
    "csv": Format(spreadsheet.cut, write=partial(spreadsheet.write, delimiter=","), delimiter=","),
    "tsv": Format(write=partial(spreadsheet.write, delimiter="\t"), delimiter="\t"),
    "chunks": Format(write=chunk_list.write, delimiter=",", needs_language=True),
    "folders": Format(text.cut_whole),
    "text": Format(text.cut, text.parse),
    "spacy": Format(docbin.cut),
}
READ_FORMATS = tuple(name for name, format in FORMATS.items() if format.cut)
# A DocBin is written from Docs, which hold more than a table does.
WRITE_FORMATS = (*(name for name, format in FORMATS.items() if format.write), "spacy")
