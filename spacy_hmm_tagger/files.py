"""Writes a file so that it appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A draft that takes the place of `path`, or of what it links to, if the block succeeds.

    The draft's hidden name is fixed, so that a rerun clears what a killed run left.
    """
    path = path.resolve()
    if path.exists() and not os.access(path, os.W_OK):  # a rename would not ask
        raise InputError(f"{path} is write-protected. Give another output.")
    partial = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        stream = partial.open("xb")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    draft = os.fstat(stream.fileno())

    def is_ours() -> bool:
        return partial.exists() and os.path.samestat(draft, partial.stat())

    try:
        with stream:
            if path.exists():
                shutil.copymode(path, partial)
            yield stream
        if not is_ours():
            raise InputError(f"Another run is writing {path}. Give each its own output.")
        partial.replace(path)
    finally:
        if is_ours():
            partial.unlink()
