"""A sentence a line: `word/TAG`, `word TAG`, or words alone."""

from collections.abc import Iterator
from itertools import accumulate, chain, repeat

from ..files import Source, error_at
from ..labels import clean_tags, has_known_tags
from ..options import Options
from ..pieces import Gold, Piece, Record, cut_lines


def cut_tagged(source: Source, options: Options) -> Iterator[Record]:
    tags = {token.rpartition("/")[2] for token in "".join(source.head()).split()}
    return _cut(source, has_known_tags(tags))


def cut_pairs(source: Source, options: Options) -> Iterator[Record]:
    tags = {tag for line in source.head() for tag in line.split()[1::2]}
    return _cut(source, has_known_tags(tags))


def _cut(source: Source, capitals: bool) -> Iterator[Record]:
    return (record._replace(data=capitals) for record in cut_lines(source.lines()))


def _split(record: Record) -> tuple[list[str], list[int]]:
    """What stands between spaces, and the sentences' bounds in it."""
    sentences = [tokens for line in record.text.split("\n") if (tokens := line.split())]
    return list(chain.from_iterable(sentences)), [0, *accumulate(map(len, sentences))]


def _numbered_lines(record: Record) -> Iterator[tuple[int, list[str]]]:
    return enumerate(map(str.split, record.text.split("\n")), record.line)


def parse_tagged(record: Record, piece: Piece) -> Gold:
    tokens, offsets = _split(record)
    parts = list(chain.from_iterable(map(str.rpartition, tokens, repeat("/"))))
    if not all(parts):
        token = tokens[parts.index("") // 3]
        line = next(number for number, found in _numbered_lines(record) if token in found)
        message = f"{token[:60]!r} is not word/TAG. Give every word a tag, or _ for none."
        raise error_at(piece.file, line, message)
    return Gold(parts[::3], offsets, strings={"TAG": clean_tags(parts[2::3], record.data)})


def parse_pairs(record: Record, piece: Piece) -> Gold:
    tokens, offsets = _split(record)
    if any(offset % 2 for offset in offsets):
        line = next(number for number, found in _numbered_lines(record) if len(found) % 2)
        message = "words and tags do not pair up. Follow every word with a tag, or _ for none."
        raise error_at(piece.file, line, message)
    tags = clean_tags(tokens[1::2], record.data)
    return Gold(tokens[::2], [offset // 2 for offset in offsets], strings={"TAG": tags})


def parse_tokenized(record: Record, piece: Piece) -> Gold:
    words, offsets = _split(record)
    return Gold(words, offsets, spaces=[True] * (len(words) - 1) + [False])
