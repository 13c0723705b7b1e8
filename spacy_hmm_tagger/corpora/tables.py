"""From the pieces of a corpus to tables."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, groupby, repeat
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..text.multiword import LATER
from ..text.reshaping import join_tables
from ..text.spans import RELATIONS_KEY, UNKNOWN, Spans, entity_columns
from ..text.strings import MAX_STRINGS, Column, Strings, annotation_strings
from ..text.table import SPACES, Cats, Table, sentence_starts
from .conllu.noun_phrases import climb
from .conllu.treebank import parse_treebank
from .files import PathLike, error_at
from .formats import offsets
from .formats.rows import Row
from .origin import CATS_IN_FIELDS, DIALECT, FIELDS, ORIGIN, Origin
from .pieces import Gold, Piece, Record
from .reading import parse_record, read_pieces

Tokenize = Callable[[Sequence[str]], Table]
"""Makes a table of raw texts, as `bridge.tokenizing.TableTokenizer` does."""

# Thai, Lao, Tibetan, Myanmar, Khmer, kana, Han, and their punctuation.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f"
    "\U00020000-\U0003ffff]"
)


class Document(NamedTuple):
    """A parsed record: its gold words, or None if `text` is raw, and what goes with it."""

    text: str
    gold: Gold | None
    cats: Cats
    notes: dict[str, Any]


class TableReader:
    """Makes a table of each piece, and keeps the numbers of their strings from one to the next.

    tokenize: for raw text, and to tell which multiword tokens of CoNLL-U stay whole. Without it,
        raw text is an error, and CoNLL-U gives its syntactic words with no more than their tags,
        lemmas and features.
    """

    def __init__(self, tokenize: Tokenize | None, max_strings: float = MAX_STRINGS) -> None:
        self._tokenize, self._max_strings = tokenize, max_strings
        # The same few multiword tokens come again and again.
        self._split = tokenize and lru_cache(4096)(lambda token: tokenize([token]).text.values())
        self._strings: dict[str, Strings] = {}

    def __call__(self, piece: Piece) -> Table:
        if piece.format == "spacy":
            from .spacy_docs import docbin_table  # only this format needs spaCy

            return docbin_table(piece)
        return join_tables(map(self.table, self.runs(piece)))

    def runs(self, piece: Piece) -> Iterator[list[Document]]:
        """The piece's documents, in runs of which each is all raw or all annotated."""
        documents = self._documents(piece)
        return (list(run) for _, run in groupby(documents, lambda document: document.gold is None))

    def table(self, run: list[Document]) -> Table:
        """The table of one of the `runs`."""
        golds = [document.gold for document in run if document.gold]
        if golds or not self._tokenize:
            table = self._of_golds(golds)
        else:
            table = self._tokenize([document.text for document in run])
        table.cats, table.notes = [d.cats for d in run], [d.notes for d in run]
        return table

    def _documents(self, piece: Piece) -> Iterator[Document]:
        faults: list[str] = []
        for record in piece.records:
            if piece.format in ("conllu", "conllup") and self._split:
                gold: Gold | None = parse_treebank(record, piece, self._split)
            elif self._tokenize and isinstance(getattr(record.data, "tokens", None), offsets.Marks):
                gold = offsets.parse(record, piece, self._tokenize, faults)
            else:
                gold = parse_record(record, piece)
            if gold is None and not self._tokenize:
                raise InputError(
                    f"{piece.file} is read as {piece.format}, which has no tagged words. "
                    "Tag it first, or give `format` (--format)."
                )
            if gold and piece.format == "jsonl":
                _check_heads(gold, record, piece)
            if gold is None or gold.words or isinstance(record.data, Row):
                cats, notes = _from_record(record, piece)
                yield Document(record.text, gold, cats, (gold.user_data if gold else {}) | notes)
        if faults and not piece.is_reported:
            piece.is_reported = True
            offsets.report(faults, piece.file)

    def _column(self, name: str, lists: Iterable[Iterable[str]]) -> Column:
        if name not in self._strings or len(self._strings[name]) > self._max_strings:
            self._strings[name] = Strings() if name == "text" else annotation_strings()
        return Column.of(chain.from_iterable(lists), self._strings[name])

    def _of_golds(self, golds: list[Gold]) -> Table:
        shifts = [0, *accumulate(len(gold.words) for gold in golds)]
        doc_offsets, n_tokens = np.array(shifts, np.int64), shifts[-1]
        firsts = [shift + start for g, shift in zip(golds, shifts) for start in g.offsets[:-1]]
        spaces = (_guess_spaces(g.words) if g.spaces is None else g.spaces for g in golds)
        columns = {
            "space": Column(SPACES, np.fromiter(chain.from_iterable(spaces), np.int32)),
            "sent_start": sentence_starts(n_tokens, firsts),
        }
        for gold, shift in zip(golds, shifts):
            if not gold.offsets:
                columns["sent_start"].ids[shift : shift + len(gold.words)] = 0
        for attr in dict.fromkeys(chain.from_iterable(gold.strings for gold in golds)):
            columns[attr.lower()] = self._column(attr.lower(), (_values(g, attr) for g in golds))
        if any(gold.ents is not None for gold in golds):
            columns |= _entities(golds, doc_offsets)
        keys = dict.fromkeys(chain.from_iterable(gold.spans for gold in golds))
        spans = {key: Spans.of([g.spans.get(key) for g in golds], doc_offsets) for key in keys}
        if any(gold.relations for gold in golds):
            spans[RELATIONS_KEY] = _relations(golds, doc_offsets)
        text = self._column("text", (gold.words for gold in golds))
        return Table(text, doc_offsets, columns, heads=_heads(golds), spans=spans)


def read_tables(
    path: PathLike, tokenize: Tokenize, *, max_strings: float = MAX_STRINGS, **options: Any
) -> Iterator[Table]:
    """Stream a corpus, a table for each piece of a file. Options as for `read_docs`."""
    return map(TableReader(tokenize, max_strings), read_pieces(path, **options))


def read_table(path: PathLike, tokenize: Tokenize, **options: Any) -> Table:
    """A whole corpus as one table."""
    return join_tables(read_tables(path, tokenize, max_strings=inf, **options))


def _from_record(record: Record, piece: Piece) -> tuple[Cats, dict[str, Any]]:
    """A document's categories, and the notes that writers read."""
    row = record.data if isinstance(record.data, Row) else None
    number = row.number if row else None
    origin = Origin(piece.file, record.line, record.offset, record.marked, number, piece.id_prefix)
    notes: dict[str, Any] = {ORIGIN: tuple(origin)}
    if not row:
        return piece.cats, notes
    notes[FIELDS] = row.fields
    if row.dialect:
        notes[DIALECT] = row.dialect
    if row.cats and not isinstance(row.tokens, dict):
        notes[CATS_IN_FIELDS] = row.cats
    return piece.cats | row.cats, notes


def _check_heads(gold: Gold, record: Record, piece: Piece) -> None:
    if gold.heads:
        heads = np.array(gold.heads)
        tops, _ = climb(heads)
        if (heads[tops] != tops).any():
            raise error_at(piece.file, record.line, "the heads go round in a circle. Mend them.")


def _guess_spaces(words: list[str]) -> list[bool]:
    """A space between words, unless they are in a script that is written without."""
    text = "".join(words)
    is_spaced = text.isascii() or 4 * len(_UNSPACED.findall(text)) < len(text)
    return [is_spaced] * (len(words) - 1) + [False] * bool(words)


def _values(gold: Gold, attr: str) -> Iterable[str]:
    if attr not in gold.strings:
        return repeat("", len(gold.words))
    if attr == "MORPH":  # where any word has features, the others are known to have none
        return map(_sorted_features, gold.strings[attr])
    if attr == LATER["morph"].upper():
        return (x and "\t".join(map(_sorted_features, x.split("\t"))) for x in gold.strings[attr])
    return gold.strings[attr]


@lru_cache(4096)
def _sorted_features(cell: str) -> str:
    """Features as a Doc spells them."""
    features = dict(item.partition("=")[::2] for item in cell.split("|") if "=" in item)
    items = (f"{name}={','.join(sorted(values.split(',')))}" for name, values in features.items())
    return "|".join(sorted(items)) or "_"


def _heads(golds: list[Gold]) -> np.ndarray | None:
    if not any(gold.heads for gold in golds):
        return None
    rows = [np.arange(len(gold.words)) for gold in golds]
    return np.concatenate([(gold.heads or own) - own for gold, own in zip(golds, rows)])


def _entities(golds: list[Gold], doc_offsets: np.ndarray) -> dict[str, Column]:
    columns = entity_columns(Spans.of([gold.ents for gold in golds], doc_offsets), doc_offsets[-1])
    for gold, places in zip(golds, np.split(columns["ent_iob"].ids, doc_offsets[1:-1])):
        places[slice(None) if gold.ents is None else gold.unknown_ents] = UNKNOWN
    return columns


def _relations(golds: list[Gold], doc_offsets: np.ndarray) -> Spans:
    ends = [[end for _, *pair in gold.relations for end in pair] or None for gold in golds]
    spans = Spans.of(ends, doc_offsets)
    spans.names = Column.of(label for g in golds for label, *pair in g.relations for _ in pair)
    return spans
