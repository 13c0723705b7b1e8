"""What readers hand on: pieces of a file, and the plain lists that a gold Doc is made from."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..text.multiword import LATER, WORDS
from ..text.spans import Phrase
from .options import Options

SENTENCES_PER_DOC = 10
# Keeps memory flat for a file that marks only its first document.
MAX_SENTENCES_PER_DOC = 20_000

# In a file of columns, "#" is also a word.
_COMMENT = r"#(?!\t| +(#|\S+ +(O|_|[BI]-\S+))\s)"


class Record(NamedTuple):
    """The part of a file that becomes one Doc.

    line: the line at which it starts.
    offset: for raw text, the character at which it starts.
    marked: whether the file marks it as a document.
    data: whatever else the format's reader needs.
    """

    text: str
    line: int
    offset: int = 0
    marked: bool = False
    data: Any = None


@dataclass
class Piece:
    """Consecutive records of one file: cheap to cut and to pickle, and parsed on their own.

    cats: the categories that the file has as a whole.
    id_prefix: keeps its documents' CoNLL-U ids apart from those of the other files read with it.
    is_reported: whether its faults have been told, so that a second reading does not repeat them.
    """

    file: str
    format: str
    options: Options
    records: list[Record]
    cats: dict[str, float]
    id_prefix: str = ""
    is_reported: bool = False

    @property
    def size(self) -> int:
        """The number of characters, with one more for each record."""
        return sum(len(record.text) + 1 for record in self.records)


@dataclass
class Gold:
    """One annotated Doc as plain lists.

    offsets: the sentences' bounds, in words; empty where the file does not say.
    spaces: whether a space follows each word; None where the file does not say.
    strings: a list per attribute, such as "TAG", with "" where it is unset.
    heads: each word's head, as an index; a root is its own head.
    ents: None if not annotated. The words listed in `unknown_ents` are not annotated either.
    """

    words: list[str]
    offsets: list[int]
    spaces: list[bool] | None = None
    strings: dict[str, list[str]] = field(default_factory=dict)
    heads: list[int] | None = None
    spans: dict[str, list[Phrase]] = field(default_factory=dict)
    ents: list[Phrase] | None = None
    unknown_ents: list[int] = field(default_factory=list)
    relations: list[tuple[str, Phrase, Phrase]] = field(default_factory=list)
    user_data: dict[str, Any] = field(default_factory=dict)

    def add_multiword(self, i: int, words: list[str], later: Mapping[str, list[str]]) -> None:
        """Give token i its words. later: by column, such as "tag", the values from the second."""
        values = {WORDS: words} | {LATER[name]: own for name, own in later.items()}
        for name, own in values.items():
            if name.upper() not in self.strings:
                self.strings[name.upper()] = [""] * len(self.words)
            self.strings[name.upper()][i] = "\t".join(own)


def cut_lines(lines: Iterable[str], per_doc: int = SENTENCES_PER_DOC) -> Iterator[Record]:
    """Group a file with a sentence a line into Docs."""
    held: list[str] = []
    first, n_sentences = 1, 0
    for line in lines:
        held.append(line)
        n_sentences += bool(line.strip())
        if n_sentences == per_doc:
            yield Record("".join(held), first)
            held, first, n_sentences = [], first + len(held), 0
        elif not n_sentences:
            held, first = [], first + 1
    if held:
        yield Record("".join(held), first)


def cut_blocks(
    blocks: Iterable[str], doc_mark: str, lone_mark: re.Pattern[str] | None = None
) -> Iterator[Record]:
    """Group a file with a word a line into Docs. A line that matches `doc_mark` starts one.

    lone_mark: a line that starts one only between empty lines.
    """
    mark = re.compile(doc_mark)
    word_line = re.compile(rf"\n(?!{doc_mark}|{_COMMENT})[^\S\n]*\S")
    held: list[str] = []
    line, marked = 1, False
    n_sentences, limit = 0, SENTENCES_PER_DOC
    n_done = 0  # what is held after this is comments, which go with the next sentence
    for part in _paragraphs(blocks, re.compile(rf"\n(?:[^\S\n]*\n|(?={doc_mark}))")):
        is_lone_mark = lone_mark and lone_mark.fullmatch(part)
        is_mark = is_lone_mark or mark.match(part)
        has_words = not is_lone_mark and word_line.search(f"\n{part}")
        if n_sentences and (is_mark or (has_words and n_sentences >= limit)):
            text = "".join(held[:n_done])
            yield Record(text, line, marked=marked)
            held, line, marked, n_sentences = held[n_done:], line + text.count("\n"), False, 0
        if is_mark:
            marked, limit = True, MAX_SENTENCES_PER_DOC
        held.append(part)
        if has_words:
            n_sentences, n_done = n_sentences + 1, len(held)
    if text := "".join(held):
        yield Record(text, line, marked=marked)


def _paragraphs(blocks: Iterable[str], boundary: re.Pattern[str]) -> Iterator[str]:
    """Cut blocks of whole lines anew, at the end of each match. A match starts with a line feed."""
    held: list[str] = []
    for block in blocks:
        start = 0
        for found in boundary.finditer(f"\n{block}"):
            stop = found.end() - 1
            yield "".join([*held, block[start:stop]])
            held, start = [], stop
        held.append(block[start:])
    yield "".join(held)
