"""A word a line among lines of markup, as TreeTagger, CWB and Sketch Engine have it."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from ...errors import InputError
from ..files import Source, error_at
from ..options import Options
from ..pieces import Record
from .iob import find_header
from .word_columns import Bound, Word, cut_words, given_roles

MARKUP = re.compile(r"<(/?)([^\W\d][\w:.-]*)(?: [^\t]*|/)?>|<[!?][^\t]*>")
"""A line that is no word. With a tag after it, even `<b>` is a word."""

_SENTENCES = ("s", "sentence")
_BOUNDS = dict.fromkeys((*_SENTENCES, "p", "paragraph", "head"), Bound.SENTENCE)
_BOUNDS |= dict.fromkeys(("doc", "text"), Bound.DOCUMENT)
# What TreeTagger's tag sets call a sentence's last mark, and what may still follow it.
_STOPS = frozenset({"SENT", "$.", "FS"})
_CLOSERS = _STOPS | {"''", ")"}
_ENTITY = re.compile(r"&(lt|gt|amp|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")
_NO_LEMMAS = frozenset({"<unknown>", "@card@", "@ord@", "[number]", "[url]"})
_LEMPOS_ENDING = re.compile(r"(?<=.)-[a-z]\Z")
_AS_CSV = re.compile(r'[^\t]+[,;][^\t]+|".+"\t".*"')
_SAMPLE_SIZE = 1 << 16


def cut(source: Source, options: Options) -> Iterator[Record]:
    lines = [x for line in source.head(_SAMPLE_SIZE) if (x := _trim(line)) and not _markup(x)]
    _check_not_csv(lines, source.name)
    # A word may hold a space, so spaces part columns only where all lines agree.
    is_spaced = len({len(line.split()) for line in lines}) == 1 and "\t" not in "".join(lines)
    separator = None if is_spaced else "\t"
    rows = [line.split(separator) for line in lines[bool(find_header(lines)) :]]
    roles = given_roles(options.columns or ("word", "tag", "lemma"))
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else len(roles)
    if len(options.columns) > width:
        raise InputError(f"`columns` names {len(roles)} columns, but {source.name} has {width}.")
    roles, rows = [*roles, *"_" * width][:width], [row for row in rows if len(row) == width]
    if not options.columns:
        _check_order(rows, source.name)
    lemmas = {row[roles.index("lemma")].strip() for row in rows} if "lemma" in roles else set()
    has_lempos = all(map(_LEMPOS_ENDING.search, lemmas - _NO_LEMMAS))
    words = _words(source, separator, roles, has_lempos)
    return cut_words(words, [*roles, "space"], source.name)


def _trim(line: str) -> str:
    return line.rstrip(" \t\n").lstrip(" ")


def _markup(line: str) -> re.Match[str] | None:
    return MARKUP.fullmatch(line.lstrip("\t"))


def _check_not_csv(lines: list[str], file: str) -> None:
    if 2 * sum(bool(_AS_CSV.fullmatch(line)) for line in lines) > len(lines):
        raise InputError(
            f"{file} has commas, semicolons or quotation marks around its cells, as a spreadsheet "
            "writes them. Save it with tabs between the columns, and no quotation marks."
        )


def _check_order(rows: list[list[str]], file: str) -> None:
    """Refuse numbers in the words' place, or lemmas, which repeat the words, in that of tags."""
    pairs = [row[:2] for row in rows if row[1:] and row[0].isalpha()]
    n_same = sum(word.lower() == _LEMPOS_ENDING.sub("", x).lower() for word, x in pairs)
    is_numbered = len(rows) > 2 and all(row[0].isdecimal() for row in rows)
    if is_numbered or 3 * n_same > len(pairs) > 2:
        raise InputError(
            f"{file} does not have the columns word, tag and lemma, in that order. Say what each "
            "holds with `columns` (--columns), as in word,lemma,tag; _ skips a column."
        )


def _words(
    source: Source, separator: str | None, roles: list[str], has_lempos: bool
) -> Iterator[Word | Bound]:
    cells: list[str] = []
    in_sentence = has_stopped = False
    for number, line in enumerate(map(_trim, source.lines()), 1):
        if markup := _markup(line):
            name = (markup[2] or "").lower()
            if name == "g" and cells:  # glue: no space after the word above
                cells[-1] = ""
            elif name in _BOUNDS:
                in_sentence = name in _SENTENCES and not markup[1]
                yield Bound.SENTENCE if markup[1] else _BOUNDS[name]
        elif number == 1 and find_header([line]):
            continue
        elif line:
            cells = [cell.strip(" ") for cell in line.split(separator)]
            if len(cells) != len(roles):
                message = f"expected {len(roles)} columns, as in the other lines, but found "
                remedy = "Separate them by tabs, and write _ in an empty cell."
                raise error_at(source.name, number, f"{message}{len(cells)}. {remedy}")
            if "&" in line:
                cells = [_ENTITY.sub(lambda x: html.unescape(x[0]), cell) for cell in cells]
            if "lemma" in roles:
                i = roles.index("lemma")
                cells[i] = _lemma(cells[i], cells[roles.index("word")], has_lempos)
            tag = cells[roles.index("tag")] if "tag" in roles else ""
            if has_stopped and tag not in _CLOSERS:
                yield Bound.SENTENCE
            has_stopped = not in_sentence and tag in (_CLOSERS if has_stopped else _STOPS)
            cells.append(" ")
            yield number, cells
        elif not in_sentence:
            yield Bound.SENTENCE


def _lemma(cell: str, word: str, has_lempos: bool) -> str:
    """The lemma, or "" where the tagger had none or could not choose among `a|b`."""
    lemma = _LEMPOS_ENDING.sub("", cell) if has_lempos else cell
    return "" if lemma in _NO_LEMMAS or ("|" in lemma and "|" not in word) else lemma
