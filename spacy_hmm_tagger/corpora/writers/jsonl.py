"""JSON Lines: an object per Doc."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from spacy.attrs import DEP, ENT_IOB, HEAD, LEMMA, MORPH, ORTH, POS, SPACY, TAG
from spacy.tokens import Doc, Span

from ...pipeline.chunks import get_chunks
from ...pipeline.relations import RELATIONS_KEY, get_relations
from ..pieces import FIELDS, Phrase
from .words import Words


def doc_to_dict(doc: Doc) -> dict[str, Any]:
    """A Doc's text, tokens, sentences, spans, entities and categories, with character offsets."""
    return next(_dicts([doc]))


def render(docs: Sequence[Doc]) -> str:
    rows = (_with_fields(found, doc) for found, doc in zip(_dicts(docs), docs))
    text = "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)
    for separator in "\x85\u2028\u2029":  # some readers break lines at these
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text


def _with_fields(found: dict[str, Any], doc: Doc) -> dict[str, Any]:
    """Add the fields of the row that the Doc came from, renaming any that has a name of ours."""
    fields = doc.user_data.get(FIELDS, {})
    kept = {}
    for name, value in fields.items():
        if name in found and found[name] == value:
            continue
        while name in found or name in kept:
            name = f"input_{name}"
        kept[name] = value
    return kept | found


def _dicts(docs: Sequence[Doc]) -> Iterator[dict[str, Any]]:
    words = Words(docs)
    batch, spellings = words.batch, docs[0].vocab.strings
    columns = dict(zip(batch.attrs, batch.columns.T))
    spelt = {}
    for attr in (ORTH, TAG, POS, LEMMA, MORPH, DEP):
        keys, ids = np.unique(columns[attr], return_inverse=True)
        spelt[attr] = np.array([spellings[key] for key in keys.tolist()], object)[ids]
    firsts, lasts = batch.positions[words.offsets[:-1]], batch.positions[words.offsets[1:] - 1]
    sentence_bounds = np.searchsorted(firsts, batch.doc_offsets)
    for doc, (start, stop), (first, last) in zip(
        docs, pairwise(batch.doc_offsets), pairwise(sentence_bounds)
    ):
        own = {attr: values[start:stop].tolist() for attr, values in spelt.items()}
        found = _text_and_tokens(own, columns[SPACY][start:stop].tolist())
        tokens = found["tokens"]
        _add_syntax(tokens, own, columns[HEAD][start:stop])
        found["sents"] = [
            {"start": tokens[i - start]["start"], "end": tokens[j - start]["end"]}
            for i, j in zip(firsts[first:last].tolist(), lasts[first:last].tolist())
        ]
        iob = columns[ENT_IOB][start:stop].tolist()
        if any(iob):  # tells a word outside entities from one that nobody has looked at
            for token, value in zip(tokens, iob):
                token["iob"] = ("", "I", "O", "B")[value]
        yield _add_spans(found, doc, has_ents=any(iob))


def _text_and_tokens(own: dict[int, list[str]], spaces: list[int]) -> dict[str, Any]:
    parts = [word + " " if space else word for word, space in zip(own[ORTH], spaces)]
    rows = zip(own[ORTH], accumulate(map(len, parts), initial=0), own[TAG], own[POS], own[LEMMA])
    tokens = [
        {
            "id": i,
            "text": word,
            "start": at,
            "end": at + len(word),
            "tag": tag,
            "pos": pos,
            "lemma": lemma,
        }
        for i, (word, at, tag, pos, lemma) in enumerate(rows)
    ]
    return {"text": "".join(parts), "tokens": tokens}


def _add_syntax(tokens: list[dict], own: dict[int, list[str]], heads: np.ndarray) -> None:
    if set(own[MORPH]) - {"", "_"}:
        for token, morph in zip(tokens, own[MORPH]):
            token["morph"] = "" if morph == "_" else morph
    if any(own[DEP]):
        for token, dep, head in zip(tokens, own[DEP], heads.astype(np.int64).tolist()):
            token.update(dep=dep, head=token["id"] + head)


def _add_spans(found: dict[str, Any], doc: Doc, has_ents: bool) -> dict[str, Any]:
    text, tokens = found["text"], found["tokens"]

    def describe(phrases: Iterable[Phrase]) -> list[dict[str, Any]]:
        bounds = [(tokens[i]["start"], tokens[j - 1]["end"], x) for i, j, x in phrases if i < j]
        return [{"start": i, "end": j, "label": x, "text": text[i:j]} for i, j, x in bounds]

    keys = [key for key in doc.spans if key != RELATIONS_KEY]
    found["spans"] = {key: describe(get_chunks(doc, key)) for key in keys}
    found["ents"] = describe(map(_phrase, doc.ents)) if has_ents else []
    found["cats"] = {label: float(score) for label, score in doc.cats.items()}
    for label, *ends in get_relations(doc):
        subject, obj = describe(map(_phrase, ends))
        found.setdefault("relations", []).append(
            {"label": label, "subject": subject, "object": obj}
        )
    return found


def _phrase(span: Span) -> Phrase:
    return span.start, span.end, span.label_
