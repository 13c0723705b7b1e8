"""Where in its input a Doc came from, and the ids that follow from that."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

# The keys of `doc.user_data` under which readers leave notes for writers.
ORIGIN = "spacy_hmm_tagger.origin"
CONLLU = "spacy_hmm_tagger.conllu"
FIELDS = "fields"
DIALECT = "spacy_hmm_tagger.dialect"
CATS_IN_FIELDS = "spacy_hmm_tagger.cats"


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


def origin_of(notes: Mapping[Any, Any]) -> Origin:
    """The origin in a document's notes."""
    return Origin(*notes.get(ORIGIN, ()))


def source_notes(notes: Mapping[Any, Any]) -> dict[str, Any]:
    """Of a document's notes, those that describe its input, for when it is annotated afresh."""
    kept = {key: notes[key] for key in (ORIGIN, FIELDS, DIALECT) if key in notes}
    if CONLLU in notes:
        kept[CONLLU] = {**notes[CONLLU], "is_gold": False}
    return kept


def id_prefixes(files: Collection[Path], root: Path) -> dict[Path, str]:
    """Each file's path below `root`, if there are several. An id holds no space or slash."""
    if len(files) == 1:
        return dict.fromkeys(files, "")
    return {
        file: "".join(f"{_escape(part)}:" for part in file.relative_to(root).parts)
        for file in files
    }


def _escape(name: str) -> str:
    return re.sub(r"[^\w.-]", lambda found: quote(found[0], errors="surrogateescape"), name)
