"""Which files a path stands for."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from .files import STANDARD_STREAM, PathLike, is_category_index
from .guessing import has_format_extension

_HIDDEN = re.compile(r"\.|~\$|(__MACOSX|__pycache__|(?i:thumbs\.db|desktop\.ini))$")
_ABOUT = re.compile(r"README([-_.].*)?|(LICEN[CS]E|COPYING)(\.\w+)?|CONTENTS")
_MAYBE_ABOUT = re.compile(r"(?i)(readme|licen[cs]e|copying)(\.\w+)*")
"""Names that describe an annotated corpus, but that one of a user's texts may have as well."""


def corpus_files(path: PathLike) -> list[Path]:
    """The files that a file, a folder or a glob stands for, sorted.

    Folders and globs leave out hidden files, READMEs, licences and an index of categories.
    """
    return find_files(path)[0]


def find_files(path: PathLike, prefer_text: bool = False) -> tuple[list[Path], list[Path]]:
    """The files of `corpus_files`, and what it leaves out.

    prefer_text: leave out a README or a licence only if its name is in capitals.
    """
    path = Path(path)
    if path == STANDARD_STREAM or (path.exists() and not path.is_dir()):
        return [path], []
    matches = [path] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
    if not matches:
        raise InputError(f"{path}: no such file or folder. Check the path.")
    found = {file for match in matches for file in _walk(Path(match), frozenset())}
    asked_for = {file for file in map(Path, matches) if file.name.startswith(".")}
    left_out = {
        file
        for file in found
        if (_HIDDEN.match(file.name) and file not in asked_for)
        or is_about(file, prefer_text)
        or is_category_index(file)
    }
    if found == left_out:
        raise InputError(f"{path} holds no corpus files. Check the path.")
    return sorted(found - left_out), sorted(left_out)


def is_about(file: Path, prefer_text: bool = False) -> bool:
    """Whether the name is that of a README or a licence, rather than of data."""
    is_named_so = _ABOUT.fullmatch(file.name) or (
        _MAYBE_ABOUT.fullmatch(file.name) and not prefer_text
    )
    return bool(is_named_so) and not has_format_extension(file)


def _walk(path: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    """The files below a path. A hidden folder stands for all that it holds."""
    if not path.is_dir() or (ancestors and _HIDDEN.match(path.name)):
        yield path
    elif (real := path.resolve()) not in ancestors:  # a link may lead back up
        try:
            children = list(path.iterdir())
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None
        for child in children:
            yield from _walk(child, ancestors | {real})
