"""An annotated corpus as plain lists, a sentence at a time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from .files import PathLike
from .pieces import Piece
from .reading import read_pieces
from .tables import TableReader


class Sentence(NamedTuple):
    """A sentence as plain lists of one length, with "" for what the corpus does not give."""

    words: list[str]
    tags: list[str]
    pos: list[str]
    lemmas: list[str]
    file: str
    category: str | None


def read_sentences(
    path: PathLike, *, format: str | None = None, encoding: str = "utf-8-sig", **options: Any
) -> Iterator[Sentence]:
    """Stream an annotated corpus's sentences without making Docs.

    The words of CoNLL-U are its syntactic words, as with `multiword="words"`.
    """
    return _sentences(read_pieces(path, format=format, encoding=encoding, **options))


def _sentences(pieces: Iterator[Piece]) -> Iterator[Sentence]:
    read = TableReader(None)
    for piece in pieces:
        category = max(piece.cats, key=piece.cats.__getitem__, default=None)
        table = read(piece)
        words = table.text.values(table.word_rows)
        tags, pos, lemmas = (table.of_words(name).values() for name in ("tag", "pos", "lemma"))
        for start, stop in pairwise(table.sentences.offsets.tolist()):
            part = slice(start, stop)
            yield Sentence(words[part], tags[part], pos[part], lemmas[part], piece.file, category)
