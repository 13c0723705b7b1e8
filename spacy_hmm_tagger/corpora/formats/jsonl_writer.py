"""JSON Lines: an object per Doc."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from json.encoder import encode_basestring as quoted
from typing import Any

import numpy as np
from spacy.attrs import DEP, ENT_IOB, HEAD, LEMMA, MORPH, ORTH, POS, SPACY, TAG
from spacy.tokens import Doc, Span

from ...bridge.chunks import get_chunks
from ...features.table import StringTable
from ...pipeline.batch import Batch
from ...pipeline.relations import get_relations
from ...text.spans import RELATIONS_KEY
from ..joining import Numerals, Words, join, strings
from ..pieces import FIELDS, Phrase
from .rows import to_json
from .spreadsheet_writer import written_cats

_Members = dict[str, str]
"""An object whose values are JSON already. Joining text is far quicker than encoding dicts."""

_KEYS = {ORTH: "text", TAG: "tag", POS: "pos", LEMMA: "lemma", MORPH: "morph", DEP: "dep"}
_IOB = strings([f', "iob": "{value}"' for value in ("", "I", "O", "B")])
_ID = Numerals('}, {"id": ')
_START, _END, _HEAD = (Numerals(f', "{key}": ') for key in ("start", "end", "head"))
_ROLES = ("subject", "object")
_dumps = json.JSONEncoder(ensure_ascii=False).encode


def doc_to_dict(doc: Doc) -> dict[str, Any]:
    """A Doc's text, tokens, sentences, spans, entities and categories, with character offsets."""
    return json.loads(_object(next(_members([doc]))))


def render(docs: Sequence[Doc]) -> str:
    rows = (_with_fields(found, doc) for found, doc in zip(_members(docs), docs))
    text = "".join(f"{_object(row)}\n" for row in rows)
    for separator in "\x85\u2028\u2029":  # some readers break lines at these
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text


def _object(members: _Members) -> str:
    return (
        "{" + ", ".join([f"{quoted(str(name))}: {value}" for name, value in members.items()]) + "}"
    )


def _array(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _with_fields(found: _Members, doc: Doc) -> _Members:
    """Add the fields of the row that the Doc came from, renaming any that has a name of ours."""
    fields = doc.user_data.get(FIELDS, {})
    kept = {}
    for name, value in fields.items():
        if name in found and json.loads(found[name]) == value:
            continue
        while name in found or name in kept:
            name = f"input_{name}"
        kept[name] = to_json(value)
    return kept | found


class _Tokens:
    """All the tokens of a batch, whitespace too, as parts of their JSON."""

    def __init__(self, batch: Batch) -> None:
        self.columns = dict(zip(batch.attrs, batch.columns.T))
        self._cells, self._is_set = {}, {}
        for attr, key in _KEYS.items():
            table = StringTable()
            ids = table.index(batch.columns, batch.attrs.index(attr), batch.docs[0].vocab.strings)
            values = ["" if attr == MORPH and x == "_" else x for x in table.strings]
            self._cells[attr] = strings([f', "{key}": {quoted(x)}' for x in values])[ids]
            self._is_set[attr] = strings(values).astype(bool)[ids]
            if attr == ORTH:
                self._texts = strings(values)[ids]
                self._lengths = np.array(list(map(len, values)), np.int64)[ids]
        self._gaps = strings(["", " "])[self.columns[SPACY].astype(np.intp)]
        widths = self._lengths + self.columns[SPACY].astype(np.int64)
        bounds, sizes = batch.doc_offsets[:-1], np.diff(batch.doc_offsets)
        places = np.concatenate([[0], np.cumsum(widths)])
        self.starts = places[:-1] - np.repeat(places[bounds], sizes)
        self.ends = self.starts + self._lengths
        self._ids = np.arange(len(widths)) - np.repeat(bounds, sizes)
        self._parts = [
            *(_ID(self._ids), self._cells[ORTH], _START(self.starts), _END(self.ends)),
            *(self._cells[attr] for attr in (TAG, POS, LEMMA)),
        ]

    def text(self, part: slice) -> str:
        return join([self._texts[part], self._gaps[part]], part.stop - part.start)

    def json(self, part: slice) -> str:
        cells: list = [column[part] for column in self._parts]
        if self._is_set[MORPH][part].any():
            cells.append(self._cells[MORPH][part])
        if self._is_set[DEP][part].any():
            heads = self._ids[part] + self.columns[HEAD][part].astype(np.int64)
            cells += [self._cells[DEP][part], _HEAD(heads)]
        # This tells a word outside entities from one that nobody has looked at.
        if (iob := self.columns[ENT_IOB][part]).any():
            cells.append(_IOB[iob.astype(np.intp)])
        # Each token's first part closes the one before.
        text = join(cells, part.stop - part.start).removeprefix("}, ")
        return f"[{text}}}]" if text else "[]"


def _members(docs: Sequence[Doc]) -> Iterator[_Members]:
    words = Words(docs)
    batch, tokens = words.batch, _Tokens(words.batch)
    firsts, lasts = batch.positions[words.offsets[:-1]], batch.positions[words.offsets[1:] - 1]
    bounds = zip(tokens.starts[firsts].tolist(), tokens.ends[lasts].tolist())
    sentences = [f'{{"start": {start}, "end": {end}}}' for start, end in bounds]
    sentence_bounds = np.searchsorted(firsts, batch.doc_offsets).tolist()
    for doc, (start, stop), (first, last) in zip(
        docs, pairwise(batch.doc_offsets), pairwise(sentence_bounds)
    ):
        part = slice(start, stop)
        text = tokens.text(part)
        yield {
            "text": quoted(text),
            "tokens": tokens.json(part),
            "sents": _array(sentences[first:last]),
            **_spans(doc, text, tokens, part),
        }


def _spans(doc: Doc, text: str, tokens: _Tokens, part: slice) -> _Members:
    starts, ends = tokens.starts[part].tolist(), tokens.ends[part].tolist()

    def describe(phrases: Iterable[Phrase]) -> list[str]:
        return [
            f'{{"start": {i}, "end": {j}, "label": {quoted(label)}, "text": {quoted(text[i:j])}}}'
            for i, j, label in [(starts[i], ends[j - 1], x) for i, j, x in phrases if i < j]
        ]

    keys = [key for key in doc.spans if key != RELATIONS_KEY]
    ents = doc.ents if tokens.columns[ENT_IOB][part].any() else ()
    cats = doc.cats and written_cats(doc)
    found = {
        "spans": _object({key: _array(describe(get_chunks(doc, key))) for key in keys}),
        "ents": _array(describe(map(_phrase, ents))),
        "cats": _dumps({label: float(x) for label, x in cats.items()}) if cats else "{}",
    }
    if relations := get_relations(doc):
        found["relations"] = _array(
            _object({"label": quoted(label), **dict(zip(_ROLES, describe(map(_phrase, pair))))})
            for label, *pair in relations
        )
    return found


def _phrase(span: Span) -> Phrase:
    return span.start, span.end, span.label_
