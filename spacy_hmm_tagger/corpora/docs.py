"""From pieces to Docs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import chain, count
from typing import Any

import numpy as np
import spacy
from spacy.attrs import (
    ENT_IOB,
    ENT_TYPE,
    HEAD,
    IDS,
    ORTH,
    SENT_START,
    SPACY,
)
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..errors import InputError
from ..features.table import StringTable
from ..pipeline.batch import Batcher, write_columns
from ..pipeline.chunks import set_rows, set_spans
from ..pipeline.relations import RELATIONS_KEY
from .files import PathLike, error_at
from .noun_phrases import climb
from .origin import Origin, id_prefixes
from .pieces import CATS_IN_FIELDS, CONLLU, DIALECT, FIELDS, ORIGIN, Gold, Phrase, Piece, Record
from .readers.rows import Row
from .reading import parse_record, read_files
from .tokenizing import tokenize
from .treebank import parse_treebank

# spaCy's values of ENT_IOB.
UNKNOWN, INSIDE, OUTSIDE, BEGIN = range(4)
_NO = 2**64 - 1  # -1, as SENT_START has it

# Thai, Lao, Tibetan, Myanmar, Khmer, kana, Han, and their punctuation.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f"
    "\U00020000-\U0003ffff]"
)


def read_docs(
    path: PathLike,
    nlp: Language,
    *,
    format: str | None = None,
    encoding: str = "utf-8-sig",
    **options: Any,
) -> Iterator[Doc]:
    """Stream Docs from a file, a folder, a glob, or "-" for standard input.

    Gold tokens are kept, raw text is tokenized, and no component runs. docs/formats.md lists the
    formats and their options.
    """
    options = {"max_length": nlp.max_length, **options}
    files = read_files(path, format=format, encoding=encoding, **options)
    split, prefixes = _splitter(nlp), id_prefixes(files, path)
    return chain.from_iterable(
        _docs(piece, nlp, split, prefixes[file]) for file in files for piece in files[file]
    )


def piece_docs(piece: Piece, nlp: Language, id_prefix: str = "") -> Iterator[Doc]:
    """The Docs of one piece. `id_prefix` keeps their CoNLL-U ids apart from another file's."""
    return _docs(piece, nlp, _splitter(nlp), id_prefix)


def _docs(
    piece: Piece, nlp: Language, split: Callable[[str], list[str]], prefix: str
) -> Iterator[Doc]:
    if piece.format == "spacy":
        yield from _unpack(piece, nlp.vocab, prefix)
        return
    for record in piece.records:
        if piece.format == "conllu":
            gold: Gold | None = parse_treebank(record, piece, split)
        else:
            gold = parse_record(record, piece)
        if gold is None:
            doc = tokenize(nlp, record.text)
        elif gold.words or isinstance(record.data, Row):
            if piece.format == "jsonl":
                _check_heads(gold, record, piece)
            doc = _make_doc(gold, nlp.vocab)
        else:
            continue
        _note_origin(doc, record, piece, prefix)
        yield doc


def _splitter(nlp: Language) -> Callable[[str], list[str]]:
    """The tokenizer's words for a multiword token. The same few come again and again."""
    return lru_cache(4096)(lambda text: [token.text for token in tokenize(nlp, text)])


def _check_heads(gold: Gold, record: Record, piece: Piece) -> None:
    if gold.heads:
        heads = np.array(gold.heads)
        tops, _ = climb(heads)
        if (heads[tops] != tops).any():
            raise error_at(piece.file, record.line, "the heads go round in a circle. Mend them.")


def _note_origin(doc: Doc, record: Record, piece: Piece, prefix: str) -> None:
    number = record.data.number if isinstance(record.data, Row) else None
    origin = Origin(piece.file, record.line, record.offset, record.marked, number, prefix)
    doc.user_data[ORIGIN] = tuple(origin)
    doc.cats.update(piece.cats)
    if isinstance(row := record.data, Row):
        doc.cats.update(row.cats)
        doc.user_data[FIELDS] = row.fields
        if row.dialect:
            doc.user_data[DIALECT] = row.dialect
        if row.cats and not row.tokens:
            doc.user_data[CATS_IN_FIELDS] = row.cats


def _unpack(piece: Piece, vocab: Vocab, prefix: str) -> Iterator[Doc]:
    try:
        for row, doc in enumerate(DocBin().from_bytes(piece.records[0].data).get_docs(vocab), 1):
            doc.user_data[ORIGIN] = tuple(Origin(piece.file, 1, row=row, prefix=prefix))
            yield doc
    except Exception as error:  # a damaged file fails anywhere in zlib, msgpack, NumPy or spaCy
        raise InputError(
            f"{piece.file} is not a whole DocBin. Save it again, or give `format` (--format)."
        ) from error


def _make_doc(gold: Gold, vocab: Vocab) -> Doc:
    spaces = _guess_spaces(gold.words) if gold.spaces is None else gold.spaces
    doc = Doc(vocab, gold.words, spaces)
    doc.user_data.update(gold.user_data)
    columns = {
        IDS[attr]: _ids(values, vocab.morphology.add if attr == "MORPH" else vocab.strings.add)
        for attr, values in gold.strings.items()
    }
    if gold.heads:
        columns[HEAD] = (np.array(gold.heads, np.int64) - np.arange(len(doc))).view(np.uint64)
    if gold.ents is not None:
        columns[ENT_IOB], columns[ENT_TYPE] = _entity_columns(gold, vocab)
    if columns:
        _write(doc, columns)
    # Apart from the heads, from which spaCy would make a sentence of each root.
    starts = np.full(len(doc), _NO, np.uint64)
    starts[gold.offsets[:-1]] = 1
    _write(doc, {SENT_START: starts})
    for key, spans in gold.spans.items():
        _set_phrases(doc, key, spans)
    if gold.relations:
        ends = [Span(doc, *end, span_id=label) for label, *pair in gold.relations for end in pair]
        set_spans(doc, RELATIONS_KEY, ends, None)
    return doc


def _set_phrases(doc: Doc, key: str, phrases: list[Phrase]) -> None:
    starts, ends, labels = zip(*phrases) if phrases else ((), (), ())
    for label in set(labels):
        doc.vocab.strings.add(label)
    set_rows(doc, key, np.array([starts, ends, range(len(labels))], np.int64).T, labels, None)


def _write(doc: Doc, columns: dict[int, np.ndarray]) -> None:
    write_columns([doc], [0, len(doc)], list(columns), np.array(list(columns.values())).T)


def _guess_spaces(words: list[str]) -> list[bool]:
    """A space between words, unless they are in a script that is written without."""
    text = "".join(words)
    is_spaced = text.isascii() or 4 * len(_UNSPACED.findall(text)) < len(text)
    return [is_spaced] * (len(words) - 1) + [False] * bool(words)


def _ids(values: list[str], add: Callable[[str], int]) -> np.ndarray:
    """Add each string to the Vocab once. Nothing is kept, for the Doc may be in a memory zone."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    indices = np.fromiter(map(numbers.__getitem__, values), np.intp, len(values))
    return np.array(list(map(add, numbers)), np.uint64)[indices]


def _entity_columns(gold: Gold, vocab: Vocab) -> tuple[np.ndarray, np.ndarray]:
    iob = np.full(len(gold.words), OUTSIDE, np.uint64)
    types = np.zeros_like(iob)
    iob[gold.unknown_ents] = UNKNOWN
    for start, end, label in gold.ents or ():
        iob[start], iob[start + 1 : end] = BEGIN, INSIDE
        types[start:end] = vocab.strings.add(label)
    return iob, types


def unannotated(doc: Doc, *, sentences: bool = True) -> Doc:
    """A copy with the tokens, perhaps the sentence starts, and the readers' notes for writers."""
    orths, spaces, starts = doc.to_array([ORTH, SPACY, SENT_START]).reshape(-1, 3).T
    strings = doc.vocab.strings
    words = [strings[orth] for orth in orths.tolist()]
    copy = Doc(doc.vocab, words, spaces.astype(bool).tolist())
    if sentences:
        _write(copy, {SENT_START: starts})
    notes = doc.user_data
    copy.user_data.update({key: notes[key] for key in (ORIGIN, FIELDS, DIALECT) if key in notes})
    if CONLLU in notes:
        copy.user_data[CONLLU] = {**notes[CONLLU], "is_gold": False}
    return copy


@cache
def _blank() -> Language:
    return spacy.blank("xx")


def plain_words(piece: Piece) -> Iterator[Gold]:
    """The words and sentences of a piece that has to be read through Docs."""
    attrs = {name: IDS[name] for name in ("ORTH", "TAG", "POS", "LEMMA")}
    batcher, tables = Batcher(list(attrs.values())), {name: StringTable() for name in attrs}
    for doc in piece_docs(piece, _blank()):
        batch = batcher([doc])
        ids = {name: batch.index(attr, tables[name]).tolist() for name, attr in attrs.items()}
        strings = {name: [tables[name].strings[i] for i in ids[name]] for name in attrs}
        yield Gold(strings.pop("ORTH"), batch.sentences.offsets.tolist(), strings=strings)
