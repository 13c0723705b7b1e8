"""Finding a corpus's files, and opening them."""

import bz2
import glob
import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, takewhile
from pathlib import Path
from typing import IO, Any

from ..errors import InputError

PathLike = str | os.PathLike[str]

STANDARD_STREAM = Path("-")
CATEGORY_INDEX = "cats.txt"
MAX_LINE = 100_000_000
COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}

_FRAGMENT = 1 << 16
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
        lines = stream.read(_FRAGMENT).decode("utf-8-sig", "replace").splitlines()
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
        self._seen: list[str] = []
        self._rest = self._read()

    def _read(self) -> Iterator[str]:
        n_lines = 0
        with open_bytes(self.path) as stream, ExitStack() as stack:
            text = io.TextIOWrapper(stream, self._encoding)
            stack.callback(lambda: stream.closed or text.detach())  # standard input stays open
            try:
                while fragment := text.readline(_FRAGMENT):
                    n_lines += fragment[-1] == "\n"
                    yield fragment.lstrip("\ufeff")  # joined files have a mark at each seam
            except UnicodeError as error:
                if isinstance(error, UnicodeDecodeError):
                    n_lines += error.object[: error.start].count(b"\n")
                raise self._wrong_encoding(n_lines + 1) from None

    def _wrong_encoding(self, line: int) -> InputError:
        return error_at(
            self.name,
            line,
            f"this is not {self._encoding.removesuffix('-sig')} text. Save it as UTF-8, or name "
            "its encoding with `encoding` (--encoding), such as cp1252 or utf-16.",
        )

    def head(self, size: int = 4096) -> list[str]:
        """The first lines: enough for `size` characters, or all."""
        n_seen = sum(map(len, self._seen))
        while n_seen < size and (fragment := next(self._rest, None)) is not None:
            self._seen.append(fragment)
            n_seen += len(fragment)
        if 10 * "".join(self._seen).count("\0") > n_seen:  # UTF-16 passes for UTF-8
            raise self._wrong_encoding(1)
        return self._seen

    def fragments(self) -> Iterator[str]:
        """The lines with their line ends; a long one comes in parts."""
        return chain(self.head(), self._rest)

    def lines(self) -> Iterator[str]:
        """The whole lines, with their line ends."""
        parts: list[str] = []
        n_lines = 0
        for fragment in self.fragments():
            if fragment.endswith("\n"):
                n_lines += 1
                if parts:
                    fragment, parts = "".join(parts) + fragment, []
                yield fragment
            elif len(parts) * _FRAGMENT < MAX_LINE:
                parts.append(fragment)
            else:
                message = f"a line may hold {MAX_LINE:,} characters. Is this the right format?"
                raise error_at(self.name, n_lines + 1, message)
        if parts:
            yield "".join(parts)
