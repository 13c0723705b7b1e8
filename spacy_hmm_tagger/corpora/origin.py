"""Where in its input a Doc came from, and the ids that follow from that."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from spacy.tokens import Doc

from .files import PathLike, corpus_root
from .pieces import ORIGIN


class Origin(NamedTuple):
    """A Doc's place. It is kept as a plain tuple, which spaCy can serialize.

    offset: for raw text, the character at which the Doc starts.
    marked: whether the file marks it as a document.
    row: its place among the rows of a table, JSON Lines or a DocBin, from 1.
    prefix: what tells its file's ids from those of the other files that are read with it.
    """

    file: str = ""
    line: int | None = None
    offset: int = 0
    marked: bool = False
    row: int | None = None
    prefix: str = ""

    @property
    def id(self) -> str:
        """A name that no other Doc of the input has; "" for a Doc that was not read from a file."""
        if self.row:
            return f"{self.prefix}row{self.row}"
        if self.offset:  # a very long line makes several Docs
            return f"{self.prefix}line{self.line}.{self.offset}"
        return f"{self.prefix}line{self.line}" if self.line else ""


def origin_of(doc: Doc) -> Origin:
    return Origin(*doc.user_data.get(ORIGIN, ()))


def id_prefixes(files: Collection[Path], source: PathLike) -> dict[Path, str]:
    """Each file's path below `source`, if there are several. An id holds no space or slash."""
    if len(files) == 1:
        return dict.fromkeys(files, "")
    root = corpus_root(source)
    return {
        file: "".join(f"{_escape(part)}:" for part in file.relative_to(root).parts)
        for file in files
    }


def _escape(name: str) -> str:
    return re.sub(r"[^\w.-]", lambda found: quote(found[0], errors="surrogateescape"), name)
