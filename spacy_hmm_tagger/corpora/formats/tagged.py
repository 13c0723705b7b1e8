"""A sentence a line: `word/TAG`, `word TAG`, or words alone."""

import re
from collections.abc import Iterator
from itertools import accumulate, chain, repeat

import numpy as np

from ...errors import InputError
from ...text.table import Table
from ..files import Source, error_at
from ..joining import Cells, Rendered, Spelling, join, marking, only, per_word, spell
from ..labels import TAG_CODE, clean_tags, has_known_tags
from ..options import Options
from ..origin import origin_of
from ..pieces import Gold, Piece, Record, cut_lines

WHITESPACE = re.compile(r"\s+")


def cut_tagged(source: Source, options: Options) -> Iterator[Record]:
    return _cut(source, {token.rpartition("/")[2] for token in "".join(source.head()).split()})


def cut_pairs(source: Source, options: Options) -> Iterator[Record]:
    rows = (row for row in map(str.split, source.head()) if is_paired(row))
    return _cut(source, {tag for row in rows for tag in row[1::2]})


def is_paired(row: list[str]) -> bool:
    """Whether a line among a file's first can be pairs. A long one may have been cut short."""
    return len(row) % 2 == 0 or len(row) > 300


def _cut(source: Source, first_tags: set[str]) -> Iterator[Record]:
    capitals = has_known_tags(first_tags)
    return (record._replace(data=capitals) for record in cut_lines(source.lines()))


def split_tokens(record: Record) -> tuple[list[str], list[int]]:
    """What stands between spaces, and the sentences' bounds in it."""
    sentences = [tokens for line in record.text.split("\n") if (tokens := line.split())]
    return list(chain.from_iterable(sentences)), [0, *accumulate(map(len, sentences))]


def _numbered_lines(record: Record) -> Iterator[tuple[int, list[str]]]:
    return enumerate(map(str.split, record.text.split("\n")), record.line)


def parse_tagged(record: Record, piece: Piece) -> Gold:
    return parse_tokens(*split_tokens(record), record, piece)


def parse_tokens(tokens: list[str], offsets: list[int], record: Record, piece: Piece) -> Gold:
    """Some or all of a record's `word/TAG`."""
    parts = list(chain.from_iterable(map(str.rpartition, tokens, repeat("/"))))
    if not all(parts):
        token = tokens[parts.index("") // 3]
        line = next(number for number, found in _numbered_lines(record) if token in found)
        message = f"{token[:60]!r} is not word/TAG. Give every word a tag, or _ for none."
        raise error_at(piece.file, line, message)
    return Gold(parts[::3], offsets, strings={"TAG": clean_tags(parts[2::3], record.data)})


def parse_pairs(record: Record, piece: Piece) -> Gold:
    tokens, offsets = split_tokens(record)
    if any(offset % 2 for offset in offsets):
        line = next(number for number, found in _numbered_lines(record) if len(found) % 2)
        message = "words and tags do not pair up. Follow every word with a tag, or _ for none."
        raise error_at(piece.file, line, message)
    _check_alternation(record, piece, tokens)
    if record.data:
        _check_for_prose(record, piece, set(tokens[1::2]))
    tags = clean_tags(tokens[1::2], record.data)
    return Gold(tokens[::2], [offset // 2 for offset in offsets], strings={"TAG": tags})


def _check_alternation(record: Record, piece: Piece, tokens: list[str]) -> None:
    """Refuse a run of tags in the words' places, which two left-out tags leave between them."""
    tags = {tag for tag in set(tokens[1::2]) & set(tokens[::2]) if tag.isupper()}
    for line, row in _numbered_lines(record) if tags else ():
        swapped = bytes(a in tags and not b.isupper() for a, b in zip(row[::2], row[1::2]))
        if (at := swapped.find(bytes([True] * 3))) >= 0:
            message = f"words and tags change places at {row[2 * at]!r}. Give every word one tag."
            raise error_at(piece.file, line, message)


def _check_for_prose(record: Record, piece: Piece, tags: set[str]) -> None:
    """Refuse an untagged line among known tags, which would lose every other word."""
    words = {tag for tag in tags if not TAG_CODE.fullmatch(tag) and not has_known_tags([tag])}
    for line, row in _numbered_lines(record) if words else ():
        found = [tag for tag in row[1::2] if tag in words]
        if found and 4 * len(found) >= len(row):
            message = f"{found[0][:40]!r} is no tag. Follow every word with a tag, or _ for none."
            raise error_at(piece.file, line, message)


def write(table: Table, format: str) -> Rendered:
    """The format "tagged" or "pairs"."""
    n_words, is_slashed = len(table.word_rows), format == "tagged"
    words = spell(table, "text", _item)
    tags = spell_tags(table, _tag_after_slash if is_slashed else _item)
    for what, cells in ("word", words), ("tag", tags):
        if not (lengths := cells.lengths()).all():
            raise _refusal(table, int(lengths.argmin()), what, format)
    is_last = marking(n_words, table.sentences.offsets[1:] - 1)
    ends = only(" ", ~is_last), only("\n", is_last)
    text = join([words, "/" if is_slashed else " ", tags, *ends], n_words)
    return Rendered(b"", text.data.tobytes())


def spell_tags(table: Table, spelling: Spelling) -> Cells:
    """Each word's tag or, in a document that has none, its part of speech."""
    is_tagged = table.spread(table.of_words("tag").ids, 0)
    tags, has_tags = spell(table, "tag", spelling), per_word(table, table.docs_with(is_tagged))
    if has_tags.all():
        return tags
    pos = spell(table, "pos", spelling)
    return join([tags.where(has_tags), pos.where(~has_tags)], len(has_tags))


def _item(value: str) -> str:
    """The value, or "" if a reader would take it for two."""
    return "" if WHITESPACE.search(value) else value or "_"


def _tag_after_slash(value: str) -> str:
    return "" if "/" in value else _item(value)


def _refusal(table: Table, i: int, what: str, format: str) -> InputError:
    origin = origin_of(table.notes[table.doc_of(table.word_rows)[i]])
    place = f"{origin.file}, from line {origin.line}: " if origin.file else ""
    cells = spell(table, "text", str) if what == "word" else spell_tags(table, str)
    (value,) = join([cells.take(np.array([i]))], 1).strings()
    problem = "has a space" if WHITESPACE.search(value) else "has a slash"
    return InputError(
        f"{place}the {what} {value[:60]!r} {problem}, which the format `{format}` cannot hold. "
        "Write `conllu` instead."
    )
