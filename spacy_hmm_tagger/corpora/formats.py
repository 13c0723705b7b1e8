"""The formats' names, and which of them a file has."""

import json
import re
from pathlib import Path

from ..errors import InputError, check_choice
from .files import PathLike, Source, extension
from .labels import has_known_tags
from .options import Options
from .readers.iob import is_span_column, sample_rows
from .readers.tagged import is_paired

READ_FORMATS = ("conllu", "tagged", "pairs", "iob", "csv", "jsonl", "folders", "text", "spacy")
WRITE_FORMATS = ("conllu", "tagged", "pairs", "iob", "jsonl", "csv", "tsv", "chunks", "spacy")

_ALIASES = {".iob2": "iob", ".bio": "iob", ".ndjson": "jsonl", ".json": "jsonl"}
_BY_EXTENSION = {f".{name}": name for name in WRITE_FORMATS} | _ALIASES

_CONLLU_ROW = re.compile(r"\s*[0-9][-.0-9]*( *(\t[^\t]*){7,}|( +\S+){5} +([0-9]+|_)( +\S+){3}\s*$)")
_CONLLU_COMMENT = re.compile(r"# *(sent_id *=|text *=|newdoc\b)")
_CSV_HEADER = re.compile(
    r'(?i)("?\w*"?[,;\t])*"?(text"?[,;\t]"?label|label"?[,;\t]"?text)"?([,;\t]|$)'
)
# Neither a web address nor a date.
_TAGGED_WORD = re.compile(r"(?!\w+://[^/]*(/[^A-Z]*)?$).+/(?![0-9]+$)[^/]{1,40}")
_SURE_LABEL = re.compile(r"O|[BILUES]-[A-Z]\S+")
_TAG = re.compile(r"[!-`{-~]+")  # ASCII without small letters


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
        is_words = options.columns or (not has_columns and _has_span_column(source.head()))
        return "iob" if is_words else "csv"
    if named:
        return "csv" if named == "chunks" else named
    if options.lines or options.tokenized:
        return "text"
    if options.columns:
        return "iob"
    lines = [line for line in source.head() if line.strip()]
    if lines and _is_json_object(lines[0]):
        return "jsonl"
    if has_columns or (lines and _CSV_HEADER.match(lines[0])):
        return "csv"
    return _annotated_format(source, lines) or "text"


def _is_json_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return line.startswith('{"')  # cut short, or with a mistake that the reader will name


def _has_span_column(lines: list[str]) -> bool:
    rows = sample_rows(lines)
    n_lines = sum(1 for line in lines if line.strip() and line[0] not in "#-")
    if 2 * len(rows) <= n_lines:
        return False
    if len(rows) < 3:  # "e-mail" and "o" are also words
        return len(rows[0]) in range(2, 6) and all(_SURE_LABEL.fullmatch(row[-1]) for row in rows)
    columns = list(zip(*rows))[1:]
    return any(is_span_column(cells) and _are_labels(set(cells)) for cells in columns)


def _are_labels(cells: set[str]) -> bool:
    return any(map(_SURE_LABEL.fullmatch, cells)) or ("o" in cells and len(cells) > 1)


def _annotated_format(source: Source, lines: list[str]) -> str | None:
    data = [line for line in lines if line[0] != "#"]
    if 2 * sum(1 for line in data if _CONLLU_ROW.match(line)) > len(data):
        return "conllu"
    tokens = "".join(lines).split()[:200]
    tags = [token.rpartition("/")[2] for token in tokens if _TAGGED_WORD.fullmatch(token)]
    if len(tags) > 0.7 * len(tokens) and (len(tokens) > len(lines) or _TAG.fullmatch(tags[0])):
        return "tagged"
    if _has_span_column(lines) or (lines and lines[0].startswith("-DOCSTART-")):
        return "iob"
    if not data and any(map(_CONLLU_COMMENT.match, lines)):
        return "conllu"
    if found := _paired_format(source, [line.split() for line in data]):
        return found
    if len(tags) > max(0.4 * len(tokens), 1):
        raise _ambiguous(source, "tagged")
    return None


def _paired_format(source: Source, rows: list[list[str]]) -> str | None:
    """The format in which every other item is a tag, if most lines have it."""
    # A line with a mistake must not turn the file into raw text: the reader will name it.
    paired = [row for row in rows if is_paired(row) and _may_be_tags(row[1::2])]
    if 2 * len(paired) < len(rows):
        return None
    words = [word for row in paired for word in row[::2]]
    tags = [tag for row in paired for tag in row[1::2]]
    if not any(tag[0].isalpha() for tag in tags):
        return None
    found = "iob" if len(paired) > 2 and all(len(row) == 2 for row in paired) else "pairs"
    stand_out = all(map(_TAG.fullmatch, tags)) and not all(map(_TAG.fullmatch, words))
    if has_known_tags(tags) and (len(set(tags)) > 2 or stand_out):
        return found
    repeat = len(tags) >= 20 and 2 * len(set(tags)) < len(set(words))
    if repeat and stand_out:
        return found
    if (repeat and len(paired) == len(rows) > 5) or (stand_out and len(tags) > 2):
        raise _ambiguous(source, found)
    return None


def _may_be_tags(items: list[str]) -> bool:
    return not any(item[0].islower() for item in items) or has_known_tags(items)


def _ambiguous(source: Source, candidate: str) -> InputError:
    return InputError(
        f"{source.name}: the first lines could be `{candidate}` or `text`. "
        "Say which with `format` (--format)."
    )
