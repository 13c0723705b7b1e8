"""A sentence a line: `word/TAG`, `word TAG`, or words alone."""

from collections.abc import Iterator
from itertools import accumulate, chain, repeat

from ..files import Source, error_at
from ..labels import TAG_CODE, clean_tags, has_known_tags
from ..options import Options
from ..pieces import Gold, Piece, Record, cut_lines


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


def parse_tokenized(record: Record, piece: Piece) -> Gold:
    words, offsets = split_tokens(record)
    return Gold(words, offsets, spaces=[True] * (len(words) - 1) + [False])
