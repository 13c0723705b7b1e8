"""CoNLL-U, as specified at https://universaldependencies.org/format.html."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from ...errors import InputError
from ...text.tagsets import SPACY_POS, UPOS
from ..files import Source, error_at
from ..options import Options
from ..pieces import Gold, Piece, Record, cut_blocks
from .plus import in_ten_columns

ID, FORM, LEMMA, POS, TAG, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
N_COLUMNS = 10

_NEW_DOC = r"(?i:# *newdoc\b)"
_NOT_WORD_LINES = re.compile(r"(\n(?![0-9]+\t).*(?:\n(?![0-9]+\t).*)*)")
_IDS = [str(i) for i in range(1000)]

_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
are_features = lru_cache(4096)(re.compile(r"([^=|]+=[^=|]+(\|(?!$)|$))*").fullmatch)


class Multiword(NamedTuple):
    """A token that is written as one and annotated as words[start:stop]."""

    start: int
    stop: int
    form: str
    misc: str
    line: int


@dataclass
class Rows:
    """The lines of one Doc.

    cells: the words' cells, end to end.
    lines: each word's line number.
    offsets: the sentences' bounds, in words.
    others: the lines that are no words (comments, ranges, empty nodes, sentence ends), each with
        the number of words before it.
    """

    file: str
    cells: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    offsets: list[int] = field(default_factory=lambda: [0])
    multiwords: list[Multiword] = field(default_factory=list)
    others: list[tuple[int, str]] = field(default_factory=list)

    def column(self, index: int) -> list[str]:
        return self.cells[index::N_COLUMNS]

    def error(self, word: int, message: str) -> InputError:
        return error_at(self.file, self.lines[word], message)


def cut(source: Source, options: Options) -> Iterator[Record]:
    return cut_blocks(in_ten_columns(source.line_blocks(), source.name), _NEW_DOC)


def parse(record: Record, piece: Piece) -> Gold:
    """The syntactic words with their own attributes. `parse_treebank` adds the rest."""
    return words_of(split_rows(record.text, piece.file, record.line))


def split_rows(text: str, file: str, first_line: int) -> Rows:
    rows, number = Rows(file), first_line
    for i, run in enumerate(_NOT_WORD_LINES.split(f"\n{text}\n")):
        n_lines = run.count("\n")
        if i % 2 or not _add_words(rows, run, n_lines, number):
            for offset, line in enumerate(run.split("\n")[1:]):
                _add_line(rows, line, number + offset)
        number += n_lines
    return rows


def _add_words(rows: Rows, run: str, n_lines: int, number: int) -> bool:
    """Add lines at one go, if they are the next words and have ten columns each."""
    cells = run[1:].replace("\n", "\t").split("\t")
    next_id = len(rows.lines) - rows.offsets[-1] + 1
    ids = _IDS[next_id : next_id + n_lines]
    if len(cells) != N_COLUMNS * n_lines or cells[::N_COLUMNS] != ids:
        return False
    rows.cells += [cell.strip(" ") for cell in cells] if " " in run else cells
    rows.lines += range(number, number + n_lines)
    return True


def _add_line(rows: Rows, line: str, number: int) -> None:
    if not (stripped := line.strip()):
        _end_sentence(rows)
    elif stripped[0] == "#":
        rows.others.append((len(rows.lines), line.strip(" \t")))
    else:
        row = _tidy_row(line.split("\t"), rows.file, number)
        next_id = len(rows.lines) - rows.offsets[-1] + 1
        if row[ID].lstrip("0") == str(next_id):
            rows.cells += row
            rows.lines.append(number)
        else:
            _add_other(rows, row, number, next_id)


def _tidy_row(row: list[str], file: str, line: int) -> list[str]:
    """Take spaces for tabs where that gives ten columns, and drop empty cells past the tenth."""
    if len(row) < N_COLUMNS and len(spaced := " ".join(row).split()) == N_COLUMNS:
        return spaced
    row = [cell.strip(" ") for cell in row]
    if len(row) < N_COLUMNS or any(row[N_COLUMNS:]):
        message = f"expected 10 columns, found {len(row)}. Separate them by tabs, with _ for none."
        raise error_at(file, line, message)
    return row[:N_COLUMNS]


def _add_other(rows: Rows, row: list[str], line: int, next_id: int) -> None:
    n_words = len(rows.lines)
    if found := _RANGE.fullmatch(row[ID]):
        first, last = map(int, found.groups())
        overlaps = rows.multiwords and rows.multiwords[-1].stop > n_words
        if first != next_id or last <= first or overlaps or not row[FORM]:
            raise error_at(
                rows.file,
                line,
                f"the range {row[ID]} does not fit here. Give it a form, and put it just before "
                "the first of its words, which must be two or more and in no other range.",
            )
        stop = n_words + last - first + 1
        rows.multiwords.append(Multiword(n_words, stop, row[FORM], row[MISC], line))
    elif not _EMPTY_NODE.fullmatch(row[ID]):
        raise error_at(
            rows.file,
            line,
            f"expected word {next_id}, found {row[ID][:40]!r}. Number each sentence's words from "
            "1, and put a blank line between sentences.",
        )
    rows.others.append((n_words, "\t".join(cell or "_" for cell in row)))


def _end_sentence(rows: Rows) -> None:
    n_words = len(rows.lines)
    if rows.multiwords and rows.multiwords[-1].stop > n_words:
        message = "this range goes past the end of its sentence. Add its words, or shorten it."
        raise error_at(rows.file, rows.multiwords[-1].line, message)
    if n_words > rows.offsets[-1]:
        rows.offsets.append(n_words)
        rows.others.append((n_words, ""))


def words_of(rows: Rows) -> Gold:
    words = rows.column(FORM)
    if not all(words):
        raise rows.error(words.index(""), "the word is empty. Fill in the second column.")
    lemmas = _values(rows.column(LEMMA))
    if "_" in words and any(lemmas):
        lemmas = [lemma or word if word == "_" else lemma for word, lemma in zip(words, lemmas)]
    strings = {
        "TAG": _values(rows.column(TAG)),
        "POS": _parts_of_speech(rows),
        "LEMMA": lemmas,
        "MORPH": _features(rows),
    }
    return Gold(words, rows.offsets, strings={k: v for k, v in strings.items() if any(v)})


def _values(cells: list[str]) -> list[str]:
    return ["" if cell == "_" else cell for cell in cells] if "_" in cells else cells


def _parts_of_speech(rows: Rows) -> list[str]:
    pos = _values(rows.column(POS))
    if set(pos) <= UPOS:
        return pos
    for i, value in enumerate(pos):
        if value and value.upper() not in SPACY_POS:
            raise rows.error(
                i,
                f"{value[:40]!r} is not a universal part of speech. Use one of "
                f"{', '.join(sorted(UPOS))}, and put other tags in the fifth column.",
            )
    return [value.upper() for value in pos]


def _features(rows: Rows) -> list[str]:
    features = _values(rows.column(FEATS))
    if wrong := list(filterfalse(are_features, set(features))):
        i = min(map(features.index, wrong[:100]))
        message = f"cannot read the features {features[i][:60]!r}. Write Name=Value|Name=Value."
        raise rows.error(i, message)
    return features
