"""From a table to bytes, which any process can do, and from bytes to a whole file."""

import gzip
import io
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from ..errors import InputError
from ..files import replacing
from ..text.table import Table, empty_table
from .files import COMPRESSIONS, STANDARD_STREAM, PathLike
from .formats import FORMATS
from .formats.spreadsheet import fit_columns, joint_header, widened
from .guessing import output_format
from .joining import Rendered

_SPOOL_IN_MEMORY = 1 << 22

NO_CHUNKS = (
    "`chunks` has a row for each chunk, and no chunker or parser has marked any here. "
    "Tag the text with a pipeline that has one, or write another format."
)


def render_table(table: Table, format: str, language: str) -> Rendered:
    """A table as bytes for `Output.write`, in any format but "spacy".

    language: its word order decides the heads of chunks.
    """
    row = FORMATS[format]
    assert row.write
    return row.write(table, language) if row.needs_language else row.write(table)


class Output:
    """Joins what `render` and `render_table` give."""

    def __init__(self, stream: IO[bytes], format: str) -> None:
        self._stream, self._format = stream, format
        self._header, self._is_empty = b"", True
        self._doc_bins: list[bytes] = []
        # Chunks wait until all their inputs' columns are known. `finish` closes the file.
        self._chunks = SpooledTemporaryFile(_SPOOL_IN_MEMORY)  # noqa: SIM115
        self._n_chunk_parts = 0

    def write(self, rendered: Rendered) -> None:
        (header, body), self._is_empty = rendered, False
        if self._format == "spacy":  # a DocBin is one compressed message
            self._doc_bins.append(body)
            return
        if self._format == "chunks":
            pickle.dump(rendered, self._chunks)
            self._header = joint_header([self._header, header])
            self._n_chunk_parts += 1
            return
        if header and not self._header:
            self._header = header
            self._stream.write(header)
        elif header and header != self._header:
            body = self._fit(header.decode(), body.decode())
        self._stream.write(body)

    def _fit(self, header: str, body: str) -> bytes:
        wanted = self._header.decode()
        fitted = fit_columns(header, body, wanted, FORMATS[self._format].delimiter)
        if fitted is None:
            raise InputError(
                f"The first rows have the columns {wanted.strip()}, but later ones have "
                f"{header.strip()}. Write `jsonl`, or a file for each input."
            )
        return fitted.encode()

    def finish(self) -> None:
        if self._format == "spacy":
            from .spacy_docs import merge_doc_bins  # only this format needs spaCy

            self._stream.write(merge_doc_bins(self._doc_bins))
        elif self._is_empty:
            self.write(render_table(empty_table(), self._format, ""))
        with self._chunks:
            if self._format == "chunks":
                self._write_chunks()
        self._stream.flush()

    def _write_chunks(self) -> None:
        if not self._header:
            raise InputError(NO_CHUNKS)
        self._stream.write(self._header)
        self._chunks.seek(0)
        for _ in range(self._n_chunk_parts):
            self._stream.write(widened(pickle.load(self._chunks), self._header))


@contextmanager
def open_output(path: PathLike | None = None, format: str | None = None) -> Iterator[Output]:
    """Write to a file, which appears only when complete; "-" or None is standard output."""
    format = output_format(path, format)
    with open_stream(Path(path or "-")) as stream:
        output = Output(stream, format)
        yield output
        output.finish()


@contextmanager
def open_stream(path: Path) -> Iterator[IO[bytes]]:
    """Bytes to standard output, or to a file that appears only when complete."""
    if path == STANDARD_STREAM:
        sys.stdout.flush()
        # Under `python -u` this is a raw stream, which may write a part and raise nothing.
        is_raw = isinstance(sys.stdout.buffer, io.RawIOBase)
        with _borrow(sys.stdout.fileno()) if is_raw else nullcontext(sys.stdout.buffer) as stream:
            yield stream
        return
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    opened: AbstractContextManager[IO[bytes]]
    if not path.exists():
        opened = replacing(path)
    elif (descriptor := _descriptor(path)) is not None:
        sys.stdout.flush()
        opened = _borrow(descriptor)
    else:  # a pipe or a device must not be replaced
        opened = replacing(path) if path.is_file() else path.open("wb")
    with opened as stream, _compressing(stream, path) as compressed:
        yield compressed


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as /dev/stdout stands for, to which the shell may append."""
    while path.parent.resolve() != Path("/dev/fd").resolve():
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    return int(path.name)


def _borrow(descriptor: int) -> IO[bytes]:
    return os.fdopen(descriptor, "wb", closefd=False)


def _compressing(stream: IO[bytes], path: Path) -> Any:
    module = COMPRESSIONS.get(path.suffix.lower())
    if module is gzip:  # without a name or a time, the same Docs give the same bytes
        return gzip.GzipFile("", "wb", 6, stream, mtime=0)
    return module.open(stream, "wb") if module else nullcontext(stream)
