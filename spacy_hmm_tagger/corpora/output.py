"""From Docs to bytes, which any process can do, and from bytes to a whole file."""

import gzip
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, NamedTuple

import srsly
from spacy.tokens import Doc, DocBin

from ..errors import InputError, check_choice
from ..files import replacing
from ..pipeline.batch import in_batches
from .conllu import writer as conllu
from .files import COMPRESSIONS, STANDARD_STREAM, PathLike
from .formats import jsonl_writer as jsonl
from .formats import spreadsheet_writer as table
from .formats import tagged_writer as tagged
from .guessing import WRITE_FORMATS, output_format
from .pieces import ORIGIN

_DELIMITERS = {"csv": ",", "tsv": "\t", "chunks": ","}
_PLAIN: dict[str, Callable[[Sequence[Doc]], str]] = {
    "conllu": conllu.render,
    "tagged": tagged.render_tagged,
    "pairs": tagged.render_pairs,
    "iob": tagged.render_iob,
    "jsonl": jsonl.render,
}


class Rendered(NamedTuple):
    """Some Docs in an output format. Only tables have a header, which is written once."""

    header: bytes
    body: bytes


def render(docs: Iterable[Doc], format: str) -> Rendered:
    """Docs as bytes for `Output.write`. The result depends on these Docs alone."""
    check_choice("format", format, WRITE_FORMATS)
    docs = list(docs)
    if format == "spacy":
        return Rendered(b"", _pack(docs))
    if format == "chunks":
        header, body = table.render_chunks(docs)
    elif format in _DELIMITERS and docs:
        header, body = table.render_texts(docs, _DELIMITERS[format])
    else:
        header, body = "", "".join(_PLAIN[format](batch) for batch in in_batches(docs))
    # A file's name may hold bytes that are no text.
    return Rendered(header.encode(), body.encode(errors="backslashreplace"))


def _pack(docs: list[Doc]) -> bytes:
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


class Output:
    """Joins what `render` gives."""

    def __init__(self, stream: IO[bytes], format: str) -> None:
        self._stream, self._format = stream, format
        self._header = b""
        self._packed = DocBin(store_user_data=True) if format == "spacy" else None

    def write(self, rendered: Rendered) -> None:
        header, body = rendered
        if self._packed is not None:  # a DocBin is one compressed message
            self._packed.merge(DocBin(store_user_data=True).from_bytes(body))
            return
        if header and not self._header:
            self._header = header
            self._stream.write(header)
        elif header and header != self._header:
            body = self._fit(header.decode(), body.decode())
        self._stream.write(body)

    def _fit(self, header: str, body: str) -> bytes:
        wanted = self._header.decode()
        fitted = table.fit_columns(header, body, wanted, _DELIMITERS[self._format])
        if fitted is None:
            raise InputError(
                f"The first rows have the columns {wanted.strip()}, but later ones have "
                f"{header.strip()}. Write `jsonl`, or a file for each input."
            )
        return fitted.encode()

    def finish(self) -> None:
        if self._packed is not None:
            self._stream.write(self._packed.to_bytes())
        elif self._format == "chunks" and not self._header:
            self.write(render([], self._format))
        self._stream.flush()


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
