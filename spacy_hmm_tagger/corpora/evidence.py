"""How surely a file's first lines show annotation. Raw text that is taken for it loses words."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import filterfalse

from .labels import has_known_tags
from .readers.iob import find_header, is_span_column, sample_rows
from .readers.tagged import is_paired

_CONLLU_ROW = re.compile(r"\s*[0-9][-.0-9]*( *(\t[^\t]*){7,}|( +\S+){5} +([0-9]+|_)( +\S+){3}\s*$)")
_CONLLU_COMMENT = re.compile(r"# *(sent_id *=|text *=|newdoc\b)")
# Neither a web address nor a date.
_TAGGED_WORD = re.compile(r"(?!\w+://[^/]*(/[^A-Z]*)?$).+/(?![0-9]+$)[^/]{1,40}")
_SENTENCE_END = re.compile(r"[.!?。！？।]/")
_SPAN_LABEL = re.compile(r"O|[BILUES]-[A-Z]\S+")
_SURE_SPAN_LABEL = re.compile(r"[BI]-[A-Z]{2}")  # unlike E-Mail and U-TURN
_TAG = re.compile(r"[!-`{-~]+|[a-z]+[0-9][a-z0-9]*")  # ASCII without small letters, or a code
# Tags of the known sets that prose has too.
_ALSO_WORD = re.compile(r"(?i)\W+|_|add|at|be[dgn]?|cc|cd|do|ex|in|md|nil|part|pos|to|uh|x")
_MANY = 20


class Evidence(IntEnum):
    """POSSIBLE: the user has to say. LIKELY: enough where annotation is expected."""

    NONE = 0
    POSSIBLE = 1
    LIKELY = 2
    SURE = 3


def annotated_format(lines: list[str]) -> tuple[str, Evidence]:
    """The format with tags that these lines, none of them blank, fit best."""
    data = [line for line in lines if line[0] != "#"]
    n_conllu = sum(1 for line in data if _CONLLU_ROW.match(line))
    if 2 * n_conllu > len(data) or (not data and any(map(_CONLLU_COMMENT.match, lines))):
        return "conllu", Evidence.SURE
    rows = [line.split() for line in data]
    is_column = len(rows) > 2 and 10 * sum(len(row) == 2 for row in rows) > 6 * len(rows)
    is_column = is_column and not any(len(row) > 3 and is_paired(row) for row in rows)
    found = {
        "tagged": _of_slashes(lines),
        "iob": max(_of_columns(lines), _of_pairs(rows) if is_column else Evidence.NONE),
        "pairs": _of_pairs(rows),
    }
    return max(found.items(), key=lambda item: item[1])


def _of_slashes(lines: list[str]) -> Evidence:
    tokens = " ".join(lines).split()[:200]
    parts = [token.rpartition("/") for token in tokens if _TAGGED_WORD.fullmatch(token)]
    words, tags = [part[0] for part in parts], [part[2] for part in parts]
    if len(tags) <= 0.7 * len(tokens):
        return Evidence.POSSIBLE if len(tags) > max(0.4 * len(tokens), 1) else Evidence.NONE
    known = _of_known_tags(tags)
    # Lists of paths, ports and currency pairs have recurring ends too, but are no sentences.
    rows = [row for line in lines if len(row := line.split()) > 1]
    if 2 * len(rows) < len(lines):
        return max(known, Evidence.POSSIBLE if len(tags) > 1 else Evidence.NONE)
    has_stops = any(_SENTENCE_END.match(row[-1]) for row in rows)
    n_signs = has_stops + _stand_out(words, tags) + _recur(words, tags)
    return max(known, Evidence(min(1 + n_signs, Evidence.SURE)))


def _of_pairs(rows: list[list[str]]) -> Evidence:
    """That every other item is a tag."""
    # A line with a mistake must not turn the file into raw text: the reader will name it.
    paired = [row for row in rows if is_paired(row) and _may_be_tags(row[1::2])]
    words = [word for row in paired for word in row[::2]]
    tags = [tag for row in paired for tag in row[1::2]]
    if 2 * len(paired) < len(rows) or not any(tag[0].isalpha() for tag in tags):
        return Evidence.NONE
    stand_out, recur = _stand_out(words, tags), _recur(words, tags)
    if stand_out and recur:
        return Evidence.SURE
    is_possible = (recur and len(paired) == len(rows) > 5) or (stand_out and len(tags) > 2)
    return max(_of_known_tags(tags), Evidence.POSSIBLE if is_possible else Evidence.NONE)


def _of_columns(lines: list[str]) -> Evidence:
    """That there is a word a line, under a header or beside span labels."""
    if find_header(lines) or (lines and lines[0].startswith("-DOCSTART-")):
        return Evidence.SURE
    rows = sample_rows(lines)
    if 2 * len(rows) <= sum(1 for line in lines if line[0] not in "#-"):
        return Evidence.NONE
    columns = list(zip(*rows))[1:]
    if len(rows) < 3:
        is_labelled = len(columns) < 5 and all(_SPAN_LABEL.fullmatch(row[-1]) for row in rows)
        columns = columns[-1:] if is_labelled else []
    return max(map(_of_span_labels, filter(is_span_column, columns)), default=Evidence.NONE)


def _of_span_labels(cells: Sequence[str]) -> Evidence:
    kinds = set(cells)
    has_outside = len(kinds) > 1 and not kinds.isdisjoint("Oo")
    if not has_outside and not any(map(_SPAN_LABEL.fullmatch, kinds)):
        return Evidence.NONE
    if len(cells) >= _MANY or any(map(_SURE_SPAN_LABEL.match, kinds)):
        return Evidence.SURE
    if has_outside:
        return Evidence.LIKELY
    return Evidence.POSSIBLE if len(cells) > 1 else Evidence.NONE


def _of_known_tags(tags: list[str]) -> Evidence:
    telling = set(filterfalse(_ALSO_WORD.fullmatch, tags))
    if not telling or not has_known_tags(tags):
        return Evidence.NONE
    return Evidence.SURE if len(telling) > 1 else Evidence.LIKELY


def _may_be_tags(items: list[str]) -> bool:
    return not any(item[0].islower() for item in items) or has_known_tags(items)


def _stand_out(words: list[str], tags: list[str]) -> bool:
    """Whether the tags look like codes, and the words like more than a list of names."""
    has_common_word = any(word[0].isalpha() and not word[0].isupper() for word in words)
    return has_common_word and all(map(_TAG.fullmatch, tags))


def _recur(words: list[str], tags: list[str]) -> bool:
    return len(tags) >= _MANY and 2 * len(set(tags)) < len(set(words))
