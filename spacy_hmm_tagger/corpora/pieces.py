"""What readers hand on: pieces of a file, and the plain lists that a gold Doc is made from."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .options import Options

SENTENCES_PER_DOC = 10
# Keeps memory flat for a file that marks only its first document.
MAX_SENTENCES_PER_DOC = 20_000
CHUNKS_KEY = "chunks"
# The keys of `doc.user_data` under which readers leave notes for writers.
ORIGIN = "spacy_hmm_tagger.origin"
CONLLU = "spacy_hmm_tagger.conllu"
FIELDS = "fields"
ROW = "spacy_hmm_tagger.row"

Phrase = tuple[int, int, str]
"""A span: its first token, the token after its last, and its label."""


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
    """

    file: str
    format: str
    options: Options
    records: list[Record]
    cats: dict[str, float]

    @property
    def size(self) -> int:
        """The number of characters."""
        return sum(len(record.text) for record in self.records)


@dataclass
class Gold:
    """One annotated Doc as plain lists.

    offsets: the sentences' bounds, in words.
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
    user_data: dict[str, Any] = field(default_factory=dict)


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


def cut_blocks(lines: Iterable[str], doc_mark: re.Pattern[str]) -> Iterator[Record]:
    """Group a file with a word a line into Docs. A line that matches `doc_mark` starts one."""
    held: list[str] = []
    first, marked = 1, False
    n_sentences, limit = 0, SENTENCES_PER_DOC
    n_done = 0  # the held lines that belong to finished sentences
    has_words = False
    for line in lines:
        if line.isspace():
            if has_words:
                n_sentences, n_done, has_words = n_sentences + 1, len(held) + 1, False
        else:
            is_mark = line[:1] in "#-" and bool(doc_mark.match(line))
            if is_mark or not has_words:
                if is_mark and has_words:
                    n_sentences, n_done = n_sentences + 1, len(held)
                is_word = not is_mark and not _COMMENT.match(line)
                if n_sentences and (is_mark or (is_word and n_sentences >= limit)):
                    yield Record("".join(held[:n_done]), first, marked=marked)
                    held, first, marked, n_sentences = held[n_done:], first + n_done, False, 0
                if is_mark:
                    marked, limit = True, MAX_SENTENCES_PER_DOC
                has_words = is_word
        held.append(line)
    if held:
        yield Record("".join(held), first, marked=marked)


# In a file of columns, "#" is also a word.
_COMMENT = re.compile(r"#(?!\s+(#|\S+\s+(O|_|[BI]-\S+))(\s|$)|\t)")
