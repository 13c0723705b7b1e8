"""The formats' names, and which of them a file has."""

import json
import re
from pathlib import Path

from ..errors import InputError, check_choice
from .evidence import Evidence, annotated_format
from .files import PathLike, Source, extension
from .options import Options
from .readers.iob import find_header
from .readers.rows import TEXT_NAMES, fold

READ_FORMATS = ("conllu", "tagged", "pairs", "iob", "csv", "jsonl", "folders", "text", "spacy")
WRITE_FORMATS = ("conllu", "tagged", "pairs", "iob", "jsonl", "csv", "tsv", "chunks", "spacy")

_ALIASES = {".iob2": "iob", ".bio": "iob", ".ndjson": "jsonl", ".json": "jsonl"}
_BY_EXTENSION = {f".{name}": name for name in WRITE_FORMATS} | _ALIASES

_CSV_HEADER = re.compile(
    r'(?i)("?\w*"?[,;\t])*"?(text"?[,;\t]"?label|label"?[,;\t]"?text)"?([,;\t]|$)'
)


def output_format(path: PathLike | None, format: str | None = None, default: str = "conllu") -> str:
    """The format to write: the one given, else that of the extension, else `default`."""
    by_extension = _BY_EXTENSION.get(extension(Path(path or "-")))
    if format is None or (format, by_extension) == ("csv", "tsv"):
        return by_extension or default
    check_choice("format", format, WRITE_FORMATS)
    return format


def input_format(source: Source, options: Options) -> str:
    """The format that the extension, the options or the first lines show."""
    named = _BY_EXTENSION.get(extension(source.path))
    has_columns = options.text_column or options.label_column
    if named == "tsv":  # used for a word a line as much as for a text a row
        is_words = options.columns or (not has_columns and _has_word_a_line(_first_lines(source)))
        return "iob" if is_words else "csv"
    if named:
        return "csv" if named == "chunks" else named
    if options.lines or options.tokenized:
        return "text"
    if options.columns:
        return "iob"
    lines = _first_lines(source)
    if lines and _is_json_object(lines[0]):
        return "jsonl"
    if has_columns or (lines and _CSV_HEADER.match(lines[0])):
        return "csv"
    return _guess(source, lines, options.prefer_text)


def _first_lines(source: Source) -> list[str]:
    return [line for line in source.head() if line.strip()]


def _is_json_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return line.startswith('{"')  # cut short, or with a mistake that the reader will name


def _guess(source: Source, lines: list[str], prefer_text: bool) -> str:
    format, evidence = annotated_format(lines)
    if evidence >= (Evidence.SURE if prefer_text else Evidence.LIKELY):
        return format
    if evidence and not prefer_text:
        raise InputError(
            f"{source.name}: the first lines could be `{format}` or `text`. "
            "Say which with `format` (--format)."
        )
    return "text"


def _has_word_a_line(lines: list[str]) -> bool:
    format, evidence = annotated_format(lines)
    if format not in ("iob", "pairs") or evidence < Evidence.LIKELY:
        return False
    # Texts of one word, with labels in capitals, look the same but for their header.
    return bool(find_header(lines)) or set(TEXT_NAMES).isdisjoint(map(fold, lines[0].split("\t")))
