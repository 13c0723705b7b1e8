"""Keeps a command from writing over what it reads."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from stat import S_ISREG
from typing import IO

from ..corpora.files import STANDARD_STREAM
from ..errors import InputError


def check_not_an_input(output: str | Path | None, inputs: Iterable[Path]) -> None:
    """Refuse to write to a file that is being read, under whatever name."""
    path = Path(output or STANDARD_STREAM)
    if identity := file_identity(path, sys.stdout):
        for file in inputs:
            if file_identity(file, sys.stdin) == identity:
                raise overwrites_input(file if path == STANDARD_STREAM else path)


def file_identity(path: Path, standard: IO[str] | None = None) -> tuple[int, int | Path] | None:
    """What all the names of a regular file share. `standard` is the stream that "-" means."""
    try:
        found = os.fstat(standard.fileno()) if standard and path == STANDARD_STREAM else path.stat()
    except OSError:
        return None
    # Some network drives do not number their files.
    return (found.st_dev, found.st_ino or path.resolve()) if S_ISREG(found.st_mode) else None


def overwrites_input(output: str | Path) -> InputError:
    """The error for an output that is also an input."""
    return InputError(f"{output} is an input too, and would be lost. Give another output.")
