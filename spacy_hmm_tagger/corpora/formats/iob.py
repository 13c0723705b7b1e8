"""A word a line, in columns: CoNLL-2000, CoNLL-2003 and Universal NER."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from ...errors import InputError
from ...text.table import Table
from ..files import Source, error_at
from ..joining import Cells, Rendered, doc_bounds, join, marking, only, spell
from ..labels import (
    NO_SPAN,
    SPAN_LABEL,
    TAG_CODE,
    UNSET,
    chunk_labels,
    entity_labels,
    has_known_tags,
)
from ..options import Options
from ..origin import origin_of
from ..pieces import Gold, Piece, Record, cut_blocks
from .tagged import WHITESPACE, spell_tags
from .word_columns import PHRASE_TYPES, given_roles, gold_of, is_span_column

# We write the fourth column only for those documents whose chunks would pass for entities.
_OWN_ROLES = (["word", "tag", "chunks"], ["word", "tag", "chunks", "_"])
# With a tag, -DOCSTART- is a word, unless it stands alone and in no span.
_DOC_MARK = re.compile(
    r"(?i:-DOCSTART-(?=[ \t]*(?:\n|\Z)|[ \t]+(?:-X-|-DOCSTART-|O)(?!\S))|# *newdoc\b)"
)
_LONE_MARK = re.compile(r"(?i)-DOCSTART-(?:[ \t]+(?![BI]-)\S+)*\s*")
_KEYED_COMMENT = re.compile(r"# *(new(doc|par)\b|([\w.]+) *= ?(.*))")
_WORD_NAMES = frozenset("word words token tokens form".split())
_COLUMN_NAMES = _WORD_NAMES | frozenset(
    "id tag tags pos upos xpos postag pos_tag pos_tags lemma label labels chunk chunks chunk_tag "
    "chunk_tags ne ner ner_tag ner_tags ent ents entity iob bio".split()
)
_SAMPLE_SIZE = 1 << 18
_MAX_TAGS_OF_NUMBERS = 5


def cut(source: Source, options: Options) -> Iterator[Record]:
    lines = source.head(_SAMPLE_SIZE)
    header = find_header(lines)
    rows = sample_rows("".join(lines).lstrip().split("\n")[1:] if header else lines)
    roles = (
        given_roles(options.columns) if options.columns else _find_roles(rows, header, source.name)
    )
    width = len(rows[0]) if rows else len(roles)
    if len(roles) > width:
        raise InputError(f"`columns` names {len(roles)} columns, but {source.name} has {width}.")
    roles += ["_"] * (width - len(roles))
    capitals = "tag" in roles and has_known_tags({row[roles.index("tag")] for row in rows})
    blocks = source.line_blocks()
    if header:  # its line stays, empty, so that errors name the right lines
        blocks = chain([re.sub(r"\S.*", "", next(blocks), count=1)], blocks)
    for record in cut_blocks(blocks, _DOC_MARK.pattern, _LONE_MARK):
        yield record._replace(data=(roles, capitals))


def find_header(lines: Sequence[str]) -> list[str]:
    """The columns' names, if the first line is a header such as `word tag`."""
    names = _cells(next(filter(str.strip, lines), "").lower())
    is_distinct = len(set(names)) == len(names) > 1
    is_header = is_distinct and set(names) <= _COLUMN_NAMES and len(_WORD_NAMES & set(names)) == 1
    return names if is_header else []


def _cells(line: str) -> list[str]:
    line = line.strip()
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def sample_rows(lines: Sequence[str]) -> list[list[str]]:
    """The rows that surely are words and have the commonest number of columns."""
    rows = [_cells(line) for line in lines if line[:1] != "#" and not _LONE_MARK.fullmatch(line)]
    widths = Counter(len(row) for row in rows if row)
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    return [row for row in rows if row and len(row) == width]


def _find_roles(rows: list[list[str]], header: list[str], file: str) -> list[str]:
    columns = list(zip(*rows))
    names = [*header, *[""] * len(columns)]
    if header:
        n_before = next(i for i, name in enumerate(header) if name in _WORD_NAMES)
    else:
        n_before = int(_is_numbered(columns))
    roles = ["_"] * n_before + ["word"]
    for i, cells in list(enumerate(columns))[len(roles) :]:
        if names[i] == "lemma":
            role = "lemma"
        elif is_span_column(cells):
            is_chunks = names[i].startswith("chunk") or _holds_chunks(columns, roles)
            role = "chunks" if is_chunks else "ents"
            # Universal NER's fourth column of five holds the labels that its own were made from.
            if role in roles and _kinds(cells) and (n_before, i, len(columns)) != (1, 3, 5):
                raise InputError(
                    f"{file} has two columns of {role}. Say what each column holds with "
                    "`columns` (--columns), as in word,tag,chunks,ents; _ skips a column."
                )
        else:
            role = "tag" if roles[-1] in ("word", "lemma") else "_"
        roles.append("_" if role in roles else role)
    return roles


def _kinds(cells: Sequence[str]) -> set[str]:
    return {cell[2:].upper() for cell in set(cells) if SPAN_LABEL.fullmatch(cell)} - {""}


def _are_phrases(kinds: set[str]) -> bool:
    return "NP" in kinds or (bool(kinds) and kinds <= PHRASE_TYPES)


def _holds_chunks(columns: list[tuple[str, ...]], roles: list[str]) -> bool:
    """Whether the column after those with `roles` has chunks rather than entities."""
    kinds, *later = map(_kinds, columns[len(roles) :])
    if _are_phrases(kinds):
        return True
    if roles != ["word", "tag"]:
        return False
    # This is their place in CoNLL-2000, in CoNLL-2003 and in what we write.
    has_ents = len(later) == 1 and (is_span_column(columns[3]) or set(columns[3]) <= UNSET)
    return not kinds or (has_ents and "NP" not in later[0])


def _is_numbered(columns: list[tuple[str, ...]]) -> bool:
    """Whether the first column counts the words, rather than holding words that are numbers."""
    if len(columns) < 2 or not all(cell.isdecimal() and len(cell) < 9 for cell in columns[0]):
        return False
    numbers, second = list(map(int, columns[0])), set(columns[1])
    is_one_tag = len(numbers) > 1 and len(second) == 1
    are_tags = is_one_tag or all(map(TAG_CODE.fullmatch, second)) or has_known_tags(second)
    # Words in capitals look like tags, but so many words that count up are no text.
    n_steps = sum(after == before + 1 for before, after in pairwise(numbers))
    is_long = len(second) > _MAX_TAGS_OF_NUMBERS and 2 * n_steps > len(numbers)
    return numbers[0] < 2 and not is_span_column(columns[1]) and (is_long or not are_tags)


def parse(record: Record, piece: Piece) -> Gold:
    roles, capitals = record.data
    cells, lines, offsets, texts = _split_rows(record, piece.file, roles)
    columns = {role: cells[i :: len(roles)] for i, role in enumerate(roles) if role != "_"}
    gold = gold_of(columns, offsets, capitals, piece.file, lines)
    if texts and gold.words:
        gold.spaces = _spaces(gold, texts)
    return gold


def _split_rows(
    record: Record, file: str, roles: list[str]
) -> tuple[list[str], list[int], list[int], dict[int, str]]:
    """The cells end to end, each word's line, the sentences' bounds, and `# text` by first word."""
    cells: list[str] = []
    lines: list[int] = []
    offsets, texts = [0], {}
    pairs = pairwise([*record.text.split("\n"), "", ""])
    for number, (line, following) in enumerate(pairs, record.line):
        row = _cells(line)
        if not row or (line[0] in "#-" and _DOC_MARK.match(line)):
            if len(lines) > offsets[-1]:
                offsets.append(len(lines))
        elif len(lines) == offsets[-1] and not following.strip() and _LONE_MARK.fullmatch(line):
            continue
        elif line[0] == "#" and _is_comment(line, row, roles, len(lines) == offsets[-1]):
            if (found := _KEYED_COMMENT.match(line)) and found[3] == "text":
                texts[len(lines)] = found[4]
        elif len(row) == len(roles) or len(row := line.split()) == len(roles):
            cells += row
            lines.append(number)
        elif roles in _OWN_ROLES and len(row := _cells(line)) > 2 and row[3:] in ([], ["_"]):
            cells += [*row, "_"][: len(roles)]
            lines.append(number)
        else:
            raise error_at(
                file,
                number,
                f"expected {len(roles)} columns, as in the other lines, but found {len(row)}. "
                "Write _ in an empty cell, and separate by tabs if a word holds a space.",
            )
    return cells, lines, offsets, texts


def _is_comment(line: str, row: list[str], roles: list[str], is_first: bool) -> bool:
    """A line that starts with # is a word if it has the columns of one."""
    labels = [cell for cell, role in zip(row, roles) if role in ("chunks", "ents")]
    fits = len(row) == len(roles) and roles[0] == "word"
    if fits and labels and all(cell in UNSET or SPAN_LABEL.fullmatch(cell) for cell in labels):
        return False
    return bool(_KEYED_COMMENT.match(line)) or (is_first and not (fits and not labels))


def _spaces(gold: Gold, texts: dict[int, str]) -> list[bool]:
    """The spacing that each sentence's `# text` shows, as far as the words follow it."""
    spaces = [True] * (len(gold.words) - 1) + [False]
    for start, stop in pairwise(gold.offsets):
        text, position = " ".join(texts.get(start, "").split()), 0
        for i in range(start, stop - 1):
            if not text.startswith(gold.words[i].replace("\xa0", " "), position):
                break
            position += len(gold.words[i])
            spaces[i] = text[position : position + 1] == " "
            position += spaces[i]
    return spaces


def write(table: Table) -> Rendered:
    """Word, tag, outermost chunk and, if there are any, entities."""
    n_words, bounds, chunks = len(table.word_rows), doc_bounds(table), chunk_labels(table)[0]
    gap = "\t" if spell(table, "text", _space_in).lengths().any() else " "
    columns: list[Cells | str] = [spell(table, "text", _cell), gap, spell_tags(table, _unspaced)]
    columns += [gap, chunks.spelt(_unspaced)]
    used = np.unique(chunks.codes[chunks.codes > NO_SPAN]) // 2 - 1
    kinds = {chunks.kinds[i].upper() for i in used.tolist()}
    if table.has("ent_iob"):
        columns += [gap, entity_labels(table).spelt(_unspaced)]
    elif kinds and not _are_phrases(kinds):  # as the last column, they would pass for entities
        columns += [gap, "_"]
    mark = gap.join(["-DOCSTART-", "-X-", *["O"] * (len(columns) // 2 - 1)]) + "\n\n"
    is_marked = np.array([origin_of(notes).marked for notes in table.notes], bool)
    marks = only(mark, marking(n_words, bounds[:-1][is_marked & (np.diff(bounds) > 0)]))
    blanks = only("\n", marking(n_words, table.sentences.offsets[1:] - 1))
    return Rendered(b"", join([marks, *columns, "\n", blanks], n_words).data.tobytes())


def _cell(value: str) -> str:
    return WHITESPACE.sub(" ", value).strip() or "_"


def _unspaced(value: str) -> str:
    return _cell(value).replace(" ", "_")


def _space_in(value: str) -> str:
    return " " * (" " in _cell(value))
