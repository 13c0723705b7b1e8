"""From a path to pieces, without importing spaCy."""

import io
import logging
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import InputError, check_choice, check_range
from . import categories
from .files import CATEGORY_INDEX, PathLike, Source, corpus_root, is_category_index
from .finding import find_files, is_about
from .formats import FORMATS, READ_FORMATS
from .formats.rows import listed
from .guessing import has_format_extension, input_format
from .options import Options
from .origin import id_prefixes
from .pieces import Gold, Piece, Record

# About 25,000 words of raw text: enough to hide the cost of a call. More would only cost memory.
PIECE_SIZE = 1 << 17
_PIECE_RECORDS = 2048


class _Corpus:
    """The files at a path, with their categories. Making one checks the path and the options."""

    def __init__(
        self,
        path: PathLike,
        format: str | None,
        encoding: str,
        given: Any,
        guess_folders: bool = True,
    ) -> None:
        format = "csv" if format == "tsv" else format
        if format is not None:
            check_choice("format", format, READ_FORMATS)
        try:
            io.TextIOWrapper(io.BytesIO(), encoding)
        except LookupError:
            raise InputError(f"There is no encoding {encoding!r}. Try utf-8 or cp1252.") from None
        self.encoding, self.options = encoding, Options.of(given)
        files, self.left_out = find_files(path, self.options.prefer_text)
        self.root = corpus_root(path)
        has_index = is_category_index(self.root / CATEGORY_INDEX)
        may_be_folders = (guess_folders or self.options.labels) and not has_index
        if format is None and may_be_folders and self._is_folders(files):
            format = "folders"
        self.format = format
        chosen, labels = self.options.categories, self.options.labels
        if format == "folders":
            files = list(categories.from_index(files, self.root, chosen, ()))
            self.cats = categories.from_folders(files, self.root, labels)
        else:
            self.cats = categories.from_index(files, self.root, chosen, labels)
            if has_index:  # it has taken care of the labels
                self.options = Options.of({**given, "labels": None})

    def _is_folders(self, files: list[Path]) -> bool:
        """Whether these are raw texts that all lie in folders, or for which labels are given."""
        if self.options.lines or self.options.tokenized:
            return False
        files = [file for file in files if not is_about(file)] or files
        if not self.options.labels:
            places = [file.relative_to(self.root).parts for file in files]
            if min(map(len, places)) < 2 or len({parts[0] for parts in places}) < 2:
                return False
            if any(map(has_format_extension, files)):  # its markup would be read as prose
                return False
        if not files[0].is_file():  # a pipe cannot be read twice
            return False
        return input_format(Source(files[0], self.encoding), self.options) == "text"

    def format_of(self, source: Source) -> str:
        format = self.format or input_format(source, self.options)
        self.options.check_format(format, source.name)
        return format

    def pieces(self, file: Path, max_length: int, id_prefix: str) -> Iterator[Piece]:
        source = Source(file, self.encoding, self.root)
        format = self.format_of(source)
        cut = FORMATS[format].cut
        assert cut
        records, size = [], 0
        for record in cut(source, replace(self.options, max_length=max_length)):
            records.append(record)
            size += len(record.text) + 1
            if size >= PIECE_SIZE or len(records) >= _PIECE_RECORDS:
                yield Piece(source.name, format, self.options, records, self.cats[file], id_prefix)
                records, size = [], 0
        if records:
            yield Piece(source.name, format, self.options, records, self.cats[file], id_prefix)


def corpus_format(
    path: PathLike, *, format: str | None = None, encoding: str = "utf-8-sig", **options: Any
) -> str:
    """The format in which a corpus's first file is read. Not for a pipe, whose start it takes."""
    corpus = _Corpus(path, format, encoding, options)
    return corpus.format_of(Source(next(iter(corpus.cats), Path(path)), encoding))


def read_files(
    path: PathLike,
    *,
    format: str | None = None,
    encoding: str = "utf-8-sig",
    max_length: int = 1_000_000,
    guess_folders: bool = True,
    **options: Any,
) -> dict[Path, Iterator[Piece]]:
    """Each file's pieces, for `piece_docs` to read in any process. A file is opened when needed.

    max_length: raw text is split into Docs of at most this many characters.
    guess_folders: take raw texts that all lie in subfolders for a folder per label.
    """
    check_range("max_length", max_length, 1)
    corpus = _Corpus(path, format, encoding, options, guess_folders)
    if corpus.left_out:
        names = [str(file.relative_to(corpus.root)) for file in corpus.left_out]
        logging.getLogger(__name__).warning(
            f"{path}: left out {listed(names)}, as hidden or about the corpus. "
            "To read such a file, give its own path."
        )
    limit, prefixes = int(min(max_length, sys.maxsize)), id_prefixes(corpus.cats, corpus.root)
    return {file: corpus.pieces(file, limit, prefix) for file, prefix in prefixes.items()}


def read_pieces(path: PathLike, **options: Any) -> Iterator[Piece]:
    """The pieces of `read_files`, end to end."""
    return chain.from_iterable(read_files(path, **options).values())


def parse_record(record: Record, piece: Piece) -> Gold | None:
    """A record's gold words and their annotation, or None if it is raw text."""
    return FORMATS[piece.format].parse(record, piece)
