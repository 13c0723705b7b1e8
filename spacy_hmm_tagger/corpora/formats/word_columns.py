"""What layouts with a column for each kind of annotation share: from their cells to a Gold."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum

from ...errors import InputError, check_choice
from ...text.spans import CHUNKS_KEY
from ...text.tagsets import SPACY_POS
from ..files import error_at
from ..labels import SPAN_LABEL, UNSET, clean_tags, decode_spans, has_known_tags
from ..pieces import MAX_SENTENCES_PER_DOC, SENTENCES_PER_DOC, Gold, Record

ROLES = ("word", "tag", "pos", "lemma", "chunks", "ents", "_")
PHRASE_TYPES = frozenset("NP VP PP ADJP ADVP SBAR PRT CONJP INTJ LST UCP".split())


class Bound(Enum):
    """What stands between the words that `cut_words` takes."""

    SENTENCE = 1
    DOCUMENT = 2


Word = tuple[int, list[str]]
"""A word's line, and its cells."""


def is_span_column(cells: Sequence[str]) -> bool:
    """Whether most cells are span labels; a wrong one gets its own error later."""
    counts = Counter(cell for cell in cells if cell not in UNSET)
    n_labels = sum(count for cell, count in counts.items() if SPAN_LABEL.fullmatch(cell))
    return 2 * n_labels > counts.total()


def given_roles(columns: Sequence[str]) -> list[str]:
    """The option `columns`, checked."""
    roles = [name.lower() for name in columns]
    for role in roles:
        check_choice("columns", role, ROLES)
    named = [role for role in roles if role != "_"]
    if "word" not in named or len(set(named)) < len(named):
        raise InputError("`columns` must name `word`, and no column twice, as in word,tag,_,ents.")
    return roles


def cut_words(items: Iterable[Word | Bound], roles: Sequence[str], file: str) -> Iterator[Record]:
    """Group words into Docs, whose `data` is their Gold.

    roles: what each cell holds. "space" is a cell that is empty if no space follows the word.
    """
    capitals = None
    for words, offsets, marked in _documents(items):
        lines, rows = zip(*words)
        columns = dict(zip(roles, map(list, zip(*rows))))
        if capitals is None:
            capitals = has_known_tags(set(columns.get("tag", ())))
        gold = gold_of(columns, offsets, capitals, file, lines)
        if not all(spaces := columns.get("space", [])):
            gold.spaces = [*map(bool, spaces[:-1]), False]
        yield Record(" ".join(gold.words), lines[0], marked=marked, data=gold)


def _documents(items: Iterable[Word | Bound]) -> Iterator[tuple[list[Word], list[int], bool]]:
    words: list[Word] = []
    offsets, marked = [0], False
    for item in items:
        if not isinstance(item, Bound):
            words.append(item)
            continue
        if len(words) > offsets[-1]:
            offsets.append(len(words))
        is_mark = item is Bound.DOCUMENT
        if is_mark or len(offsets) > (MAX_SENTENCES_PER_DOC if marked else SENTENCES_PER_DOC):
            if words:
                yield words, offsets, marked
            words, offsets, marked = [], [0], is_mark
    if words:
        yield words, sorted({*offsets, len(words)}), marked


def gold_of(
    columns: Mapping[str, list[str]],
    offsets: list[int],
    capitals: bool,
    file: str,
    lines: Sequence[int],
) -> Gold:
    """A Doc from its cells by role. With `capitals`, tags in lower case are put into capitals."""
    _check_cells(columns, lines, file)
    gold = Gold(columns["word"], offsets)
    for role in ("tag", "pos", "lemma"):
        if role in columns:
            values = [cell.upper() for cell in columns[role]] if role == "pos" else columns[role]
            gold.strings[role.upper()] = clean_tags(values, capitals and role == "tag")
    if set(labels := columns.get("chunks", [])) - UNSET:
        spans = decode_spans(labels, set(offsets))
        gold.spans[CHUNKS_KEY] = [
            (start, end, kind.upper() if kind.upper() in PHRASE_TYPES else kind)
            for start, end, kind in spans
        ]
    if set(labels := columns.get("ents", [])) - UNSET:
        gold.ents = decode_spans(labels, set(offsets))
        gold.unknown_ents = [i for i, label in enumerate(labels) if label in UNSET]
    return gold


def _check_cells(columns: Mapping[str, list[str]], lines: Sequence[int], file: str) -> None:
    for role, cells in columns.items():
        if role in ("chunks", "ents"):
            wrong = {cell for cell in set(cells) - UNSET if not SPAN_LABEL.fullmatch(cell)}
            remedy = "Write O, a label such as B-NP or I-PER, or _ if it is unknown."
        elif role == "pos":
            wrong = {cell for cell in cells if cell.upper() not in SPACY_POS} - {"_", ""}
            remedy = "Use a universal part of speech, or name this column `tag`."
        else:
            wrong = {""} if role == "word" and not all(cells) else set()
            remedy = "Fill it in."
        if wrong:
            i = next(i for i, cell in enumerate(cells) if cell in wrong)
            message = f"{cells[i][:40]!r} cannot stand in the column of {role}. {remedy}"
            raise error_at(file, lines[i], message)
