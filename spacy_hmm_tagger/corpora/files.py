"""Opening a corpus's files."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, takewhile
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .foreign import check_readable

PathLike = str | os.PathLike[str]

STANDARD_STREAM = Path("-")
CATEGORY_INDEX = "cats.txt"
MAX_LINE = 100_000_000
COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}

_BLOCK = 1 << 16


def error_at(file: str, line: int, message: str) -> InputError:
    """The error for a fault at a line of a file."""
    return InputError(f"{file}, line {line}: {message}")


def extension(path: Path) -> str:
    """The extension in lower case, looking past that of a compression."""
    if path.suffix.lower() in COMPRESSIONS:
        path = path.with_suffix("")
    return path.suffix.lower()


def corpus_root(path: PathLike) -> Path:
    """The folder itself, a file's folder, or the part of a glob before its first wildcard."""
    path = Path(path)
    if path.exists() or path == STANDARD_STREAM:
        return path if path.is_dir() else path.parent
    return Path(*takewhile(lambda part: not re.search(r"[*?[]", part), path.parts))


def is_category_index(file: Path) -> bool:
    """Whether this is a cats.txt that lists files beside it, rather than a text about cats."""
    if file.name != CATEGORY_INDEX or not file.is_file():
        return False
    with open_bytes(file) as stream:
        lines = stream.read(_BLOCK).decode("utf-8-sig", "replace").splitlines()
    names = {line.split()[0] for line in lines if line.strip()}
    # Unlike Path.is_file, this does not raise for a name that no file could have.
    return any(os.path.isfile(file.parent / name) for name in names)  # noqa: PTH113


def display_name(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, compressed or not, or standard input. A failure to read names the file."""
    try:
        if path == STANDARD_STREAM:
            yield sys.stdin.buffer
        else:
            with COMPRESSIONS.get(path.suffix.lower(), io).open(path, "rb") as stream:
                yield stream
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"{display_name(path)} cannot be read: {cause}. Check that it is whole and readable."
        ) from None


class Source:
    """The text of one file, read once. Its start can be looked at first.

    root: the folder of the corpus that it is part of.
    """

    def __init__(self, path: Path, encoding: str, root: Path = Path()) -> None:
        self.path, self.root = path, root
        self.name = display_name(path)
        self._encoding = encoding
        # Without a byte order mark; known once the start has been read.
        self.is_plain_utf8 = codecs.lookup(encoding).name.startswith("utf-8")
        self._seen: list[str] = []
        self._rest = self._read()

    def reopened(self) -> "Source":
        """The same file, to be read from its start."""
        return Source(self.path, self._encoding, self.root)

    def _read(self) -> Iterator[str]:
        """The text with its line ends as written. No block ends within a CRLF."""
        decode = codecs.getincrementaldecoder(self._encoding)()
        decoder = io.IncrementalNewlineDecoder(decode, translate=False)
        n_lines, is_first, is_last = 0, True, False
        with open_bytes(self.path) as stream:
            while not is_last:
                data = stream.read(_BLOCK)
                if is_first:
                    check_readable(self.name, extension(self.path), data)
                is_first, is_last = False, len(data) < _BLOCK
                self.is_plain_utf8 &= not data.startswith(codecs.BOM_UTF8)
                try:
                    block = decoder.decode(data, is_last)
                except UnicodeError as error:
                    if isinstance(error, UnicodeDecodeError):
                        n_lines += error.object[: error.start].count(b"\n")
                    raise self._wrong_encoding(n_lines + 1) from None
                if not n_lines and 10 * block.count("\0") > len(block):  # UTF-16 passes for UTF-8
                    raise self._wrong_encoding(1)
                n_lines += block.count("\n")
                # Joined files have a byte order mark at each seam.
                yield block.removeprefix("\ufeff").replace("\n\ufeff", "\n")

    def _wrong_encoding(self, line: int) -> InputError:
        return error_at(
            self.name,
            line,
            f"this is not {self._encoding.removesuffix('-sig')} text. Save it as UTF-8, or name "
            "its encoding with `encoding` (--encoding), such as cp1252 or utf-16.",
        )

    def head(self, size: int = 4096) -> list[str]:
        """The lines in the first `size` characters. Only a first line is ever cut short."""
        while sum(map(len, self._seen)) <= size and (block := next(self._rest, None)) is not None:
            self._seen.append(block)
        text = _with_line_feeds("".join(self._seen))
        return split_lines(text[: text.rfind("\n", 0, size) + 1 or size] if text[size:] else text)

    def is_blank(self) -> bool:
        """Whether the file holds nothing but whitespace."""
        while not (self._seen and self._seen[-1].strip()):
            if (block := next(self._rest, None)) is None:
                return not any(map(str.strip, self._seen))
            self._seen.append(block)
        return False

    def blocks(self, as_written: bool = False) -> Iterator[str]:
        """The text, in parts of a bounded size. Lines end in a line feed, unless `as_written`."""
        blocks = chain(self._seen, self._rest)
        return blocks if as_written else map(_with_line_feeds, blocks)

    def line_blocks(self, as_written: bool = False) -> Iterator[str]:
        """The text, in parts that hold whole lines."""
        held: list[str] = []
        n_lines = 0
        for block in self.blocks(as_written):
            if stop := max(block.rfind("\n"), block.rfind("\r")) + 1:
                yield "".join([*held, block[:stop]])
                held, n_lines = [], n_lines + block.count("\n")
            elif len(held) * _BLOCK > MAX_LINE:
                message = f"a line may hold {MAX_LINE:,} bytes. Is this the right format?"
                raise error_at(self.name, n_lines + 1, message)
            held.append(block[stop:])
        yield "".join(held)

    def lines(self, as_written: bool = False) -> Iterator[str]:
        """The lines, with their line ends."""
        return chain.from_iterable(map(split_lines, self.line_blocks(as_written)))


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this splits at LF, CRLF and CR alone, and keeps them."""
    return io.StringIO(text, newline="").readlines()
