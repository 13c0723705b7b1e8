"""Finding a corpus's files, and opening them."""

import bz2
import codecs
import glob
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

PathLike = str | os.PathLike[str]

STANDARD_STREAM = Path("-")
CATEGORY_INDEX = "cats.txt"
MAX_LINE = 100_000_000
COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}

_BLOCK = 1 << 16
_HIDDEN = re.compile(r"\.|~\$|__MACOSX$|__pycache__$")
_NOT_DATA = re.compile(
    r"(?i:readme([-_.].*)?|(licen[cs]e|copying)(\.\w+)?|thumbs\.db|desktop\.ini)|CONTENTS"
)


def error_at(file: str, line: int, message: str) -> InputError:
    """The error for a fault at a line of a file."""
    return InputError(f"{file}, line {line}: {message}")


def extension(path: Path) -> str:
    """The extension in lower case, looking past that of a compression."""
    if path.suffix.lower() in COMPRESSIONS:
        path = path.with_suffix("")
    return path.suffix.lower()


def corpus_files(path: PathLike) -> list[Path]:
    """The files that a file, a folder or a glob stands for, sorted.

    Folders and globs leave out hidden files, READMEs, licences and an index of categories.
    """
    path = Path(path)
    if path == STANDARD_STREAM or (path.exists() and not path.is_dir()):
        return [path]
    matches = [path] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
    if not matches:
        raise InputError(f"{path}: no such file or folder. Check the path.")
    found = {file for match in matches for file in _walk(Path(match), frozenset())}
    files = sorted(
        file for file in found if not _NOT_DATA.fullmatch(file.name) and not is_category_index(file)
    )
    if not files:
        raise InputError(f"{path} holds no corpus files. Check the path.")
    return files


def _walk(path: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif (real := path.resolve()) not in ancestors:  # a link may lead back up
        try:
            children = [child for child in path.iterdir() if not _HIDDEN.match(child.name)]
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None
        for child in children:
            yield from _walk(child, ancestors | {real})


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
    """The text of one file, read once. Its start can be looked at first."""

    def __init__(self, path: Path, encoding: str) -> None:
        self.path = path
        self.name = display_name(path)
        self._encoding = encoding
        # Without a byte order mark; known once the start has been read.
        self.is_plain_utf8 = codecs.lookup(encoding).name.startswith("utf-8")
        self._seen: list[str] = []
        self._rest = self._read()

    def _read(self) -> Iterator[str]:
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(self._encoding)(), True)
        n_lines, is_last = 0, False
        with open_bytes(self.path) as stream:
            while not is_last:
                data = stream.read(_BLOCK)
                is_last = len(data) < _BLOCK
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
        text = "".join(self._seen)
        return split_lines(text[: text.rfind("\n", 0, size) + 1 or size] if text[size:] else text)

    def blocks(self) -> Iterator[str]:
        """The text, in parts of a bounded size."""
        return chain(self._seen, self._rest)

    def line_blocks(self) -> Iterator[str]:
        """The text, in parts that hold whole lines."""
        held: list[str] = []
        n_lines = 0
        for block in self.blocks():
            if stop := block.rfind("\n") + 1:
                yield "".join([*held, block[:stop]])
                held, n_lines = [], n_lines + block.count("\n")
            elif len(held) * _BLOCK > MAX_LINE:
                message = f"a line may hold {MAX_LINE:,} bytes. Is this the right format?"
                raise error_at(self.name, n_lines + 1, message)
            held.append(block[stop:])
        yield "".join(held)

    def lines(self) -> Iterator[str]:
        """The lines, with their line ends."""
        return chain.from_iterable(map(split_lines, self.line_blocks()))


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this splits at line feeds alone, and keeps them."""
    return io.StringIO(text).readlines()
