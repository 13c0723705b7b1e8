"""Words and their annotation under names: a CSV with a word a row, and JSON with lists."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, compress, islice
from typing import Any

from ...text.tagsets import SPACY_POS
from ..files import error_at
from ..labels import UNSET, as_iob, has_known_tags
from ..options import Options
from ..pieces import Gold, Record
from .rows import TEXT_NAMES, fold
from .word_columns import Bound, Word, cut_words, gold_of, is_span_column

# The role of a column called "tag" or "label" follows from what it holds.
_ROLE_BY_NAME = {
    "word": re.compile(r"words?|tokens?|form"),
    "lemma": re.compile(r"lemmas?"),
    "pos": re.compile(r"upos([ _-]?tags?)?"),
    "tag": re.compile(r"x?pos([ _-]?tags?)?"),
    "chunks": re.compile(r"chunks?([ _-]?tags?)?"),
    "ents": re.compile(r"(ner?|ents?|entity|iob2?|bio)([ _-]?(tags?|labels?))?"),
    "either": re.compile(r"tags?|labels?"),
}
_SENTENCE_NAME = re.compile(r"sent(ence)?[ _-]?(#|id|idx|index|no\.?|nr|num|number)?")
_DOCUMENT_NAME = re.compile(r"doc(ument)?[ _-]?(#|id)")
_SENTENCE_NUMBER = re.compile(r"(?i)\s*(sentence:? *)?[0-9]+(\.0)?\s*")
_NUMBER = re.compile(r"(-?[0-9]{1,9})(\.0)?")
_SAMPLE_ROWS = 5000


@lru_cache(4096)
def _role(name: str) -> str:
    name = fold(name)
    return next((role for role, names in _ROLE_BY_NAME.items() if names.fullmatch(name)), "")


def _are_numbers(cells: list[str]) -> bool:
    return 2 * sum(1 for cell in cells if _NUMBER.fullmatch(cell)) > sum(map(bool, cells))


class _Columns:
    """Which column fills which role, and the names of numbered tags.

    sample: the first cells of each column, by its name.
    """

    def __init__(self, sample: Mapping[str, list[str]], options: Options, file: str) -> None:
        given = {fold(name): tags for name, tags in options.tag_names}
        self._file, self._needs_names = file, not (options.prefer_text or given)
        self._tags = {name: given[fold(name)] for name in sample if fold(name) in given}
        self.by_role: dict[str, str] = {}
        self._numbered = set()
        for name in sorted(sample, key=lambda x: (x not in self._tags, _role(x) == "either")):
            cells = self._tags.get(name) or list(filter(None, sample[name]))
            role = _role(name) or ("either" if name in self._tags else "")
            if role == "either":
                role = "ents" if "O" in cells or is_span_column(cells) else "tag"
            other = self.by_role.get("tag") if role == "tag" else None
            if other and set(self._tags.get(other) or sample[other]) <= SPACY_POS | {""}:
                self.by_role.setdefault("pos", self.by_role.pop("tag"))  # spaCy's pos and tag
            if role and role not in self.by_role:
                self.by_role[role] = name
                if role not in ("word", "lemma") and _are_numbers(sample[name]):
                    self._numbered.add(name)
        if given and not options.prefer_text:
            for name in sorted(self._numbered - set(self._tags)):
                logging.getLogger(__name__).warning(
                    f"{file}: left out {name!r}, whose numbers have no names. To read it, add "
                    f"--tag-names {name}=A,B,..."
                )
        tags = self.by_role.get("tag", "")
        self.capitals = has_known_tags(set(self._tags.get(tags) or sample.get(tags, ())))

    def cell(self, role: str, value: str, line: int) -> str:
        """A value as `gold_of` takes it."""
        name = self.by_role[role]
        if role == "word":
            return value.strip() or value
        value = value.strip()
        if name in self._numbered and value not in UNSET:
            value = self._tag(name, value, line)
        return as_iob(value) if role in ("chunks", "ents") else value

    def _tag(self, name: str, value: str, line: int) -> str:
        tags = self._tags.get(name, ())
        if not (tags or self._needs_names):
            return ""
        if not (found := _NUMBER.fullmatch(value)):
            message = f"{name!r} holds {value[:40]!r} among its numbers. Write -1 for no tag."
            raise error_at(self._file, line, message)
        if (number := int(found[1])) < 0:  # -1 and -100 stand for no tag
            return ""
        if number < len(tags):
            return tags[number]
        problem = f"holds {number}, and has only {len(tags)} names" if tags else "holds numbers"
        message = f"{name!r} {problem}. Name them in order, from 0, with `tag_names` "
        raise error_at(self._file, line, f"{message}(--tag-names {name}=A,B,...).")


def is_word_header(names: Sequence[str]) -> bool:
    """Whether a table's header names a sentence, a word and its annotation, and no text."""
    folded = set(map(fold, names))
    roles = set(map(_role, folded)) - {""}
    has_text = not folded.isdisjoint(set(TEXT_NAMES) - {"sentence"})
    n_sentence_columns = sum(1 for name in folded if _SENTENCE_NAME.fullmatch(name))
    return "word" in roles and len(roles) > 1 and n_sentence_columns == 1 and not has_text


def has_word_a_row(names: Sequence[str], first_row: Sequence[str]) -> bool:
    """As `is_word_header`. A column called just "sentence" must hold a number, not a text."""
    cells = (cell for name, cell in zip(names, first_row) if fold(name) == "sentence")
    return is_word_header(names) and all(map(_SENTENCE_NUMBER.fullmatch, cells))


def cut_word_rows(
    rows: Iterator[Word], names: list[str], options: Options, file: str
) -> Iterator[Record]:
    """The Docs of a table with a word a row. Each row has a cell for each of `names`."""
    first = list(islice(rows, _SAMPLE_ROWS))
    sample = {name: [row[i].strip() for _, row in first] for i, name in enumerate(names)}
    columns = _Columns(sample, options, file)
    places = {role: names.index(name) for role, name in columns.by_role.items()}
    sentence, document = (
        [i for i, name in enumerate(names) if pattern.fullmatch(fold(name))]
        for pattern in (_SENTENCE_NAME, _DOCUMENT_NAME)
    )

    if first and not first[0][1][sentence[0]].strip():
        raise error_at(file, first[0][0], f"{names[sentence[0]]!r} is empty. Number each sentence.")

    def words() -> Iterator[Word | Bound]:
        above = dict.fromkeys(document + sentence, "")
        for line, row in chain(first, rows):
            for i, previous in above.items():
                # An empty cell means "as above", but a number after one starts a sentence.
                if (number := row[i].strip()) and number != previous:
                    yield Bound.DOCUMENT if i in document else Bound.SENTENCE
                above[i] = number or (previous if i in document else "")
            yield line, [columns.cell(role, row[i], line) for role, i in places.items()]

    return cut_words(words(), list(places), file)


class TokenLists:
    """Reads the rows of one JSON file that hold a list of words, and lists of their annotation.

    sample: the file's first rows.
    """

    def __init__(self, sample: list[dict[str, Any]], options: Options, file: str) -> None:
        self._sample, self._options, self._file = sample, options, file
        self._columns: dict[tuple[str, ...], _Columns] = {}

    def gold(self, fields: dict[str, Any], line: int, has_text: bool) -> Gold | None:
        """The row's words, unless it lacks them, or has a text and no annotation of them."""
        lists = {name: value for name, value in fields.items() if _is_flat_list(value)}
        if not any(_role(name) == "word" for name in lists):
            return None
        columns = self._columns_of(lists)
        words = lists[columns.by_role["word"]]
        # Of another length, "tags" and "labels" are those of the whole text.
        found = {
            role: lists[name]
            for role, name in columns.by_role.items()
            if len(lists[name]) == len(words) or not has_text or _role(name) != "either"
        }
        if has_text and len(found) < 2:
            return None
        for role, values in found.items():
            if len(values) != len(words):
                message = f"{len(words)} words, and {len(values)} in {columns.by_role[role]!r}."
                raise error_at(self._file, line, f"there are {message} Give each word one value.")
        # Universal Dependencies lists a multiword token, without a head, ahead of its words.
        heads = lists.get("head", ())
        is_word = [x != "None" for x in heads] if set(heads) - {"None"} else []
        if len(is_word) == len(words):
            found = {role: list(compress(values, is_word)) for role, values in found.items()}
        cells = {
            role: [columns.cell(role, cell, line) for cell in _cells(values)]
            for role, values in found.items()
        }
        n_words = len(cells["word"])
        return gold_of(cells, sorted({0, n_words}), columns.capitals, self._file, [line] * n_words)

    def annotation_fields(self, fields: dict[str, Any]) -> Iterable[str]:
        """The fields that `gold` has read from this row."""
        lists = {name: value for name, value in fields.items() if _is_flat_list(value)}
        return self._columns_of(lists).by_role.values()

    def _columns_of(self, lists: dict[str, list[Any]]) -> _Columns:
        if (names := tuple(lists)) not in self._columns:
            rows = [*self._sample, lists]
            sample = {
                name: [x for row in rows if _is_flat_list(row.get(name)) for x in _cells(row[name])]
                for name in names
            }
            self._columns[names] = _Columns(sample, self._options, self._file)
        return self._columns[names]


def _is_flat_list(value: Any) -> bool:
    return isinstance(value, list) and {list, dict}.isdisjoint(map(type, value))


def _cells(values: list[Any]) -> list[str]:
    return ["" if value is None else str(value) for value in values]
