"""Which format a file has, by its name or its first lines."""

import json
import logging
import re
from itertools import filterfalse
from pathlib import Path

from ..errors import InputError, check_choice
from .conllu.plus import HEADER as PLUS_HEADER
from .files import PathLike, Source, extension
from .foreign import check_writable
from .formats import FORMATS, WRITE_FORMATS
from .formats.iob import find_header, sample_rows
from .formats.named_columns import is_word_header
from .formats.rows import TEXT_NAMES, fold
from .formats.tagged import is_paired
from .formats.vertical import MARKUP
from .formats.word_columns import is_span_column
from .labels import TAG_CODE, has_known_tags
from .options import Options

_BY_EXTENSION = {
    suffix: name
    for name in FORMATS
    if name not in ("folders", "text")
    for suffix in (f".{name}", *FORMATS[name].other_extensions)
}

_CSV_HEADER = re.compile(
    r'(?i)("?\w*"?[,;\t])*"?(text"?[,;\t]"?label|label"?[,;\t]"?text)"?([,;\t]|$)'
)
_CONLLU_ROW = re.compile(r"\s*[0-9][-.0-9]*( *(\t[^\t]*){7,}|( +\S+){5} +([0-9]+|_)( +\S+){3}\s*$)")
_CONLLU_COMMENT = re.compile(r"# *(sent_id *=|text *=|newdoc\b)")
# Neither a web address nor a date.
_TAGGED_WORD = re.compile(r"(?!\w+://[^/]*(/[^A-Z]*)?$).+/(?![0-9]+$)[^/]{1,40}")
_FULL_STOP = re.compile(r"[.!?。！？।]/")
_SPAN_START = re.compile(r"[BI]-[A-Z]{2}")  # unlike E-Mail and U-TURN
# Tags of the known sets that prose has too.
_ALSO_WORD = re.compile(r"(?i)\W+|_|add|at|be[dgn]?|cc|cd|do|ex|in|md|nil|part|pos|to|uh|x")
_JSON_ARRAY = re.compile(r'\s*\[\s*\{\s*"')
# A sentence's end that the readers of columns would miss.
_VERTICAL_BOUND = re.compile(r"(?m)^<s( .*)?>[ \t]*$|\t(SENT|\$\.)(\t.*)?\n\S")
_TABBED_WORD = re.compile(r"\S+(\t\S+)+")
_TREE = re.compile(r"(?m)^\s*\([A-Z]*\s*\([A-Z][-\w=]*\s*\(")
_UNDERSCORED_WORD = re.compile(r".+_([^_]+)")
_MANY = 20


def output_format(path: PathLike | None, format: str | None = None, default: str = "conllu") -> str:
    """The format to write: the one given, else that of the extension, else `default`."""
    suffix = extension(Path(path or "-"))
    check_writable(str(path), suffix)
    by_extension = _BY_EXTENSION.get(suffix)
    if format is None and by_extension and by_extension not in WRITE_FORMATS:
        raise InputError(
            f"{path} names the format `{by_extension}`, which is only read. End the name with "
            "one that is written, such as .conllu."
        )
    if format is None or (format, by_extension) == ("csv", "tsv"):
        return by_extension or default
    check_choice("format", format, WRITE_FORMATS)
    return format


def has_format_extension(path: Path) -> bool:
    return extension(path) in _BY_EXTENSION


def input_format(source: Source, options: Options) -> str:
    """The format that the extension, the options or the first lines show."""
    named = _BY_EXTENSION.get(extension(source.path))
    has_columns = options.text_column or options.label_column
    if named and named != "tsv":
        return "csv" if named == "chunks" else named
    if not named and (options.lines or options.tokenized):
        return "text"
    lines = [line for line in source.head() if line.strip()]
    if lines and PLUS_HEADER.match(lines[0]):
        return "conllup"
    if options.columns:
        return _unless_other_layout("iob", source, options)
    if any(is_word_header(re.split(r'"?[,;\t|]"?', x.strip().strip('"'))) for x in lines[:3]):
        return "csv"
    if named:  # .tsv is used for a word a line as much as for a text a row
        is_iob = not has_columns and _has_word_a_line(lines, options)
        return _unless_other_layout("iob", source, options) if is_iob else "csv"
    if lines and (_is_json_object(lines[0]) or _JSON_ARRAY.match("".join(lines[:3]))):
        return "jsonl"
    if has_columns or (lines and _CSV_HEADER.match(lines[0])):
        return "csv"
    format, is_sure = _annotated_format(lines, known_only=options.prefer_text)
    if is_sure or format == "text":
        return _unless_other_layout(format, source, options)
    _unless_other_layout("text", source, options)
    remedy = "Say which with `format` (--format)."
    if not options.prefer_text:
        raise InputError(f"{source.name}: the first lines could be `{format}` or `text`. {remedy}")
    if _annotated_format(lines, known_only=False)[1]:
        logging.getLogger(__name__).warning(
            f"{source.name} is read as `text`, but could be `{format}`. {remedy}"
        )
    return "text"


def _unless_other_layout(format: str, source: Source, options: Options) -> str:
    """The format, unless the lines look like one that is only ever read when it is named."""
    other = _other_layout(source.head(), format)
    if other and not options.prefer_text:
        raise InputError(
            f"{source.name}: the first lines look like `{other}`. Give `format`: "
            f"--format {other}, or --format {format} if they are that."
        )
    if other:
        format = format if format == "iob" else "text"
        logging.getLogger(__name__).warning(
            f"{source.name} is read as `{format}`, but looks like `{other}`. "
            f"If it is, give `format` (--format {other})."
        )
    return format


def _other_layout(lines: list[str], format: str) -> str | None:
    text = "".join(lines)
    rows = [row for line in lines if (row := line.strip()) and not MARKUP.fullmatch(row)]
    if format == "conllu" or not rows:
        return None
    if format == "iob":
        return "vertical" if _VERTICAL_BOUND.search(text) else None
    widths = [row.count("\t") for row in rows if _TABBED_WORD.fullmatch(row)]
    is_wide = len(widths) > 2 and len(set(widths)) == 1 and widths[0] > 1
    if 2 * len(widths) > len(rows) and (is_wide or _VERTICAL_BOUND.search(text)):
        return "vertical"
    if _TREE.search(text) and 4 * text.count("(") > len(text.split()):
        return "trees"
    tokens = text.split()
    tags = [found[1] for token in tokens if (found := _UNDERSCORED_WORD.fullmatch(token))]
    has_signs = has_known_tags(set(tags)) or any(token[:2] == "._" for token in tokens)
    return "underscores" if len(tags) > 0.7 * len(tokens) and has_signs else None


def _is_json_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return line.startswith('{"')  # cut short, or with a mistake that the reader will name


def _has_word_a_line(lines: list[str], options: Options) -> bool:
    format, is_sure = _annotated_format(lines, known_only=options.prefer_text)
    if format not in ("iob", "pairs") or not is_sure:
        return False
    # Texts of one word, with labels in capitals, look the same but for their header.
    return bool(find_header(lines)) or set(TEXT_NAMES).isdisjoint(map(fold, lines[0].split("\t")))


def _annotated_format(lines: list[str], known_only: bool) -> tuple[str, bool]:
    """The format whose shape these lines have, and whether its tags rule out raw text.

    Raw text that is taken for annotation loses words, so with `known_only` nothing counts but a
    known tag set.
    """
    data = [line for line in lines if line[0] != "#"]
    n_conllu = sum(1 for line in data if _CONLLU_ROW.match(line))
    if 2 * n_conllu > len(data) or (not data and any(map(_CONLLU_COMMENT.match, lines))):
        return "conllu", True
    if find_header(lines) or (lines and lines[0].split()[0] == "-DOCSTART-"):
        return "iob", True
    rows = [line.split() for line in data]
    is_column = len(rows) > 2 and 10 * sum(len(row) == 2 for row in rows) > 6 * len(rows)
    is_column = is_column and not any(len(row) > 3 and is_paired(row) for row in rows)
    found = [
        ("tagged", _has_slashed_tags(lines, known_only)),
        ("iob", _has_span_labels(lines, known_only)),
        ("iob" if is_column else "pairs", _has_paired_tags(rows, known_only)),
    ]
    shapes = [(format, is_sure) for format, is_sure in found if is_sure is not None]
    return max(shapes, key=lambda shape: shape[1], default=("text", False))


def _has_slashed_tags(lines: list[str], known_only: bool) -> bool | None:
    """Whether the lines surely are `word/TAG`; None if they have another shape."""
    tokens = " ".join(lines).split()[:200]
    parts = [token.rpartition("/") for token in tokens if _TAGGED_WORD.fullmatch(token)]
    words, tags = [part[0] for part in parts], [part[2] for part in parts]
    if len(tags) > 0.7 * len(tokens):
        # Lists of paths, ports and currency pairs have recurring ends too, but are no sentences.
        rows = [row for line in lines if len(row := line.split()) > 1]
        has_stops = any(_FULL_STOP.match(row[-1]) for row in rows)
        has_signs = has_stops or _stand_out(words, tags) or _recur(words, tags)
        are_sentences = 2 * len(rows) >= len(lines) and has_signs
        if _are_known(tags, known_only) or (are_sentences and not known_only):
            return True
    return False if len(tags) > max(0.4 * len(tokens), 1) else None


def _has_paired_tags(rows: list[list[str]], known_only: bool) -> bool | None:
    """Whether every other item surely is a tag; None if the rows have another shape."""
    even = list(filter(is_paired, rows))
    # A line with a mistake must not turn the file into raw text: the reader will name it.
    paired = [row for row in even if _may_be_tags(row[1::2])]
    words = [word for row in paired for word in row[::2]]
    tags = [tag for row in paired for tag in row[1::2]]
    if 2 * len(paired) < len(rows) or not any(tag[0].isalpha() for tag in tags):
        return None
    if known_only:
        return paired == even and _are_known(tags, known_only)
    stand_out, recur = _stand_out(words, tags), _recur(words, tags)
    if _are_known(tags, known_only) or (stand_out and recur):
        return True
    is_possible = (recur and len(paired) == len(rows) > 5) or (stand_out and len(tags) > 2)
    return False if is_possible else None


def _has_span_labels(lines: list[str], known_only: bool) -> bool | None:
    """Whether a column surely holds span labels; None if none may."""
    rows = sample_rows(lines)
    if 2 * len(rows) <= sum(1 for line in lines if line[0] not in "#-"):
        return None
    columns = list(zip(*rows))[1:]
    if len(rows) < 3:  # too few for their equal widths to mean anything
        columns = columns[-1:] if len(columns) < 5 else []
    labels = {cell for cells in filter(is_span_column, columns) for cell in cells}
    has_outside = len(labels) > 1 and not labels.isdisjoint("Oo")
    has_spans = any(label[:2] in ("B-", "I-") for label in labels)
    if any(map(_SPAN_START.match, labels)) or (has_outside and (has_spans or not known_only)):
        return True
    return False if has_outside else None


def _are_known(tags: list[str], known_only: bool) -> bool:
    """Whether these are of a known tag set. With `known_only`, one tag alone does not show it."""
    telling = set(filterfalse(_ALSO_WORD.fullmatch, tags))
    return len(telling) >= (2 if known_only else 1) and has_known_tags(tags)


def _may_be_tags(items: list[str]) -> bool:
    return not any(item[0].islower() for item in items) or has_known_tags(items)


def _stand_out(words: list[str], tags: list[str]) -> bool:
    """Whether the tags look like codes, and the words like more than a list of names."""
    has_common_word = any(word[0].isalpha() and not word[0].isupper() for word in words)
    return has_common_word and all(map(TAG_CODE.fullmatch, tags))


def _recur(words: list[str], tags: list[str]) -> bool:
    return len(tags) >= _MANY and 2 * len(set(tags)) < len(set(words))
