"""Writes the format `chunks`: a spreadsheet with a row for each chunk."""

from ...grammar.heads import chunk_heads
from ...text.table import Table
from ..joining import Rendered
from ..origin import origin_of
from .spreadsheet import write_rows

_COLUMNS = ("file", "line", "start", "end", "label", "text", "head", "row")


def write(table: Table, language: str) -> Rendered:
    """Words that nothing has chunked give no header, which tells them from words without chunks."""
    if (chunks := table.chunks) is None:
        return Rendered(b"", b"") if len(table.word_rows) else write_rows(_COLUMNS, [], ",")
    (char_starts, char_ends), text = table.char_bounds, table.spell()
    origins, shifts = list(map(origin_of, table.notes)), char_starts[table.doc_offsets].tolist()
    rows = []
    for doc, start, end, label, head in zip(
        table.doc_of(chunks.starts).tolist(),
        char_starts[chunks.starts].tolist(),
        char_ends[chunks.ends - 1].tolist(),
        chunks.labels.values(),
        table.text.values(chunk_heads(table, chunks, language)),
    ):
        origin = origins[doc]
        shift = origin.offset - shifts[doc]
        place = origin.file, origin.line, start + shift, end + shift
        rows.append((*place, label, text[start:end], head, origin.row))
    return write_rows(_COLUMNS, rows, ",")
