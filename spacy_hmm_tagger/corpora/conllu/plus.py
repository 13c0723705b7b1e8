"""CoNLL-U Plus, whose `# global.columns` line names its columns, as the usual ten columns."""

import re
from collections.abc import Iterable, Iterator

from ..files import error_at, split_lines
from ..labels import SPAN_LABEL, as_iob
from .misc_column import CHUNK, ENTITY, escape_label

HEADER = re.compile(r"(?im)^[^\S\n]*#[^\S\n]*global\.columns[^\S\n]*=(.*)")

_USUAL = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_ALIASES = {"WORD": "FORM", "TOKEN": "FORM", "UPOSTAG": "UPOS", "XPOSTAG": "XPOS", "POS": "XPOS"}
# A project's own columns have its name in front, as in CONLL:NER.
_SPAN_COLUMNS = {
    ENTITY: re.compile(r"(.*:)?(NER?|NAMED_?ENTITY|ENTITY)(_?TAGS?)?"),
    CHUNK: re.compile(r"(.*:)?CHUNKS?(_?TAGS?)?"),
}
_NUMBERED_SPAN = re.compile(r"([0-9]+)(?::([^;]+))?(;.*)?")


def in_ten_columns(blocks: Iterable[str], file: str) -> Iterator[str]:
    """Blocks of whole lines, line for line. Joined files may each have their own header."""
    columns, number = None, 1
    for block in blocks:
        if columns is None and "global.columns" not in block:
            number += block.count("\n")
            yield block
            continue
        lines = []
        for line in split_lines(block):
            if found := HEADER.match(line):
                names = found[1].upper().split()
                columns = None if names == _USUAL else _Columns(names, file, number)
                line = "\n" if columns else line  # it would be untrue of what is written back
            elif columns:
                line = columns.rewrite(line, number)
            lines.append(line)
            number += 1
        yield "".join(lines)


class _Columns:
    """Rewrites the lines under one header. Columns other than the ten become items of MISC."""

    def __init__(self, names: list[str], file: str, line: int) -> None:
        self._names = [x if _ALIASES.get(x) in names else _ALIASES.get(x, x) for x in names]
        if "FORM" not in self._names or len(set(self._names)) < len(names):
            raise error_at(file, line, "global.columns must name FORM, and no column twice.")
        self._file, self._n_words = file, 0
        self._keys = {name: name for name in self._names if name not in _USUAL}
        for key, pattern in _SPAN_COLUMNS.items():
            if name := next(filter(pattern.fullmatch, self._names), None):
                self._keys[name] = key
        self._span_columns = {x for x in self._keys if _SPAN_COLUMNS.get(self._keys[x])}
        self._kinds: dict[tuple[str, str], str] = {}

    def rewrite(self, line: str, number: int) -> str:
        if not line.strip():
            self._n_words = 0
            return line
        width, cells = len(self._names), line.rstrip(" \t\n").split("\t")
        may_be_word = self._names[0] != "ID" and len(cells) == width
        if line.lstrip()[0] == "#" and not (may_be_word and not cells[0].startswith("# ")):
            return line
        if len(cells) != width and len(cells := line.split()) != width:
            message = f"expected the {width} columns of global.columns, found {len(cells)}."
            raise error_at(self._file, number, f"{message} Separate them by tabs, with _ for none.")
        self._n_words += 1
        row = {"ID": str(self._n_words)} | dict(zip(self._names, map(str.strip, cells)))
        items = [row.get("MISC", "_")]
        for name, key in self._keys.items():
            value = self._label(key, row[name], number) if name in self._span_columns else row[name]
            if value not in ("", "_", "*"):
                items.append(f"{key}={escape_label(value)}")
        row["MISC"] = "|".join(item for item in items if item not in ("", "_")) or "_"
        return "\t".join(row.get(name, "_") for name in _USUAL) + "\n"

    def _label(self, key: str, cell: str, line: int) -> str:
        """An IOB label, also from PARSEME's notation: 1:PER starts a span, 1 goes on, * is none."""
        if found := _NUMBERED_SPAN.fullmatch(cell):
            if found[2]:
                self._kinds[key, found[1]] = found[2]
            if kind := self._kinds.get((key, found[1])):
                return f"{'B' if found[2] else 'I'}-{kind}"
        label = "O" if cell == "*" else as_iob(cell)
        if label in ("", "_") or SPAN_LABEL.fullmatch(label):
            return label
        message = f"{cell[:40]!r} is no span label. Write O, a label such as B-PER, or _."
        raise error_at(self._file, line, message)
