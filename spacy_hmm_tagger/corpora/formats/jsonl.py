"""Reads JSON Lines: texts with other fields, and the annotated Docs that we write."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise
from typing import Any

from ...text.multiword import LATER
from ...text.spans import Phrase
from ...text.table import Cats
from ...text.tagsets import SPACY_POS
from ..conllu.reader import are_features
from ..files import Source, error_at
from ..options import Options
from ..pieces import Gold, Piece, Record
from .rows import (
    LABEL_NAMES,
    TEXT_NAMES,
    Labelled,
    Row,
    cats_of,
    find_name,
    listed,
    read_number,
    usual_name,
    with_cats,
)

_ANNOTATION = ("tokens", "sents", "spans", "ents", "relations")
_TOKEN_KEYS = frozenset("id start end tag pos morph lemma dep head".split())
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class _RepeatedKey(Exception):
    """A dict would keep only the last of its values."""


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise _RepeatedKey(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return members


_decoder = partial(json.JSONDecoder, parse_float=read_number, object_pairs_hook=_members)
_decode = _decoder().decode
# Slower, so only for lines that may hold the one whole number that `int` spells otherwise.
_decode_minus_zero = _decoder(parse_int=lambda x: read_number(x) if x == "-0" else int(x)).decode


def cut(source: Source, options: Options) -> Iterator[Record]:
    records = (
        _record(line, source.name, number, options)
        for number, line in enumerate(source.lines(), 1)
        if line.strip()
    )
    return with_cats(records, options, source.name)


def _load(line: str, file: str, number: int) -> dict[str, Any]:
    if line.lstrip().startswith("["):
        raise error_at(file, number, "this is a JSON array. Write one whole object on each line.")
    try:
        fields = _decode_minus_zero(line) if "-0" in line else _decode(line)
        if _SURROGATE.search(line):  # half a pair is no character, and spaCy cannot store it
            json.dumps(fields, ensure_ascii=False).encode()
    except _RepeatedKey as error:
        message = f"the key {str(error)[:60]!r} stands twice in one object. Rename or remove one."
        raise error_at(file, number, message) from None
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", None) or getattr(error, "reason", error)
        message = f"this is not valid JSON ({cause}). Write one whole object on each line."
        raise error_at(file, number, message) from None
    if not isinstance(fields, dict):
        raise error_at(file, number, 'expected one object a line, such as {"text": "..."}.')
    return fields


def _record(line: str, file: str, number: int, options: Options) -> Labelled:
    fields = _load(line, file, number)
    names = list(fields)
    given = options.text_column
    text_column = find_name(names, given) if given else usual_name(names, TEXT_NAMES)
    if text_column is None:
        naming = "name the text's field with `text_column` (--text-column)"
        raise error_at(
            file,
            number,
            f"this line has no field {given or 'text'!r}; it has {listed(names) or 'none'}. Add "
            f"it, as null if there is no text, or {'check its spelling' if given else naming}.",
        )
    if not isinstance(text := fields[text_column], str | None):
        kind = {"list": "a list", "dict": "an object"}.get(type(text).__name__) or str(text)[:60]
        message = f"the field {text_column!r} holds {kind}. A text must be a string, in quotes."
        raise error_at(file, number, message)
    cells: dict[str, Cats] = {}
    for column, name in _label_fields(fields, options).items():
        if (found := _cats(fields[name]) if name else {}) is None:
            message = f"{name!r} must be a label, a list of labels, or an object of numbers."
            raise error_at(file, number, message)
        cells[column] = found
    tokens = None
    if _is_doc(fields):
        tokens = {key: fields.pop(key, None) for key in _ANNOTATION}
        fields.pop("cats", None)
    return Record(text or "", number, data=Row(fields, {}, tokens)), cells


def _is_doc(fields: dict[str, Any]) -> bool:
    """Whether we or `Doc.to_json` wrote this. Other tools' `tokens` are a field like any other."""
    tokens = fields.get("tokens")
    if not isinstance(tokens, list) or "spans" in fields:
        return isinstance(tokens, list) and isinstance(fields["spans"], dict)
    return bool(tokens) and all(
        isinstance(token, dict) and {"id", "start", "end"} <= token.keys() <= _TOKEN_KEYS
        for token in tokens
    )


def _label_fields(fields: dict[str, Any], options: Options) -> dict[str, str | None]:
    """By label column, this row's field for it."""
    if options.label_column:
        return {column: find_name(fields, column) for column in options.label_column}
    others = [name for name in fields if name != "cats"]  # in our own files it may be empty
    usual = "cats" if fields.get("cats") else usual_name(others, LABEL_NAMES)
    return {"label": usual} if usual else {}


def _cats(value: Any) -> Cats | None:
    if isinstance(value, dict):
        is_valid = all(isinstance(x, int | float) and abs(x) < 1e300 for x in value.values())
        return {label: float(score) for label, score in value.items()} if is_valid else None
    labels = value if isinstance(value, list) else [value]
    if any(isinstance(label, list | dict) for label in labels):
        return None
    return cats_of(x if isinstance(x, str) else json.dumps(x) for x in labels if x is not None)


def parse(record: Record, piece: Piece) -> Gold | None:
    """The words of a row, if it has tokens."""
    if not record.data.tokens:
        return None
    try:
        return _gold(record.text, **record.data.tokens)
    except (LookupError, TypeError, ValueError, AttributeError):
        raise error_at(
            piece.file,
            record.line,
            "the tokens, sentences or spans do not fit the text. Correct their offsets and "
            "values, or remove `tokens` to read the text alone.",
        ) from None


def _gold(
    text: str,
    tokens: list,
    sents: list | None,
    spans: dict | None,
    ents: list | None,
    relations: list | None,
) -> Gold:
    starts = {token["start"]: i for i, token in enumerate(tokens)}
    ends = {token["end"]: i + 1 for i, token in enumerate(tokens)}
    words = [text[token["start"] : token["end"]] for token in tokens]
    spaces = [end < start for end, start in zip(ends, [*list(starts)[1:], len(text)])]
    _require(all(words) and len(spaces) == len(words))
    _require("".join(word + " " * space for word, space in zip(words, spaces)) == text)

    def phrases(items: list[dict[str, Any]]) -> list[Phrase]:
        found = [(starts[item["start"]], ends[item["end"]], item["label"]) for item in items]
        _require(all(start < end and isinstance(label, str) for start, end, label in found))
        return found

    offsets = sorted({0, len(words), *(starts[sent["start"]] for sent in (sents or [])[1:])})
    gold = Gold(words, offsets, spaces)
    gold.spans = {key: phrases(items) for key, items in (spans or {}).items()}
    _read_attributes(gold, tokens)
    for i, token in enumerate(tokens):
        if len(token.get("words") or ()) > 1:
            _read_words(gold, i, token["words"])
    for relation in relations or ():
        subject, obj = phrases([relation["subject"], relation["object"]])
        gold.relations.append((str(relation["label"]), subject, obj))
    # `Doc.to_json` has `ents` only if they are annotated. We always have it, and tokens with text.
    is_annotated = ents is not None and not any("text" in token for token in tokens)
    if ents or is_annotated or any(token.get("iob") for token in tokens):
        gold.ents = sorted(phrases(ents or []))
        gold.unknown_ents = [i for i, token in enumerate(tokens) if token.get("iob") == ""]
        _require(all(left[1] <= right[0] for left, right in pairwise(gold.ents)))
    return gold


def _read_attributes(gold: Gold, tokens: list[dict[str, Any]]) -> None:
    for key in ("tag", "pos", "lemma", "morph", "dep"):
        if any(values := [token.get(key) or "" for token in tokens]):
            _require(all(isinstance(value, str) for value in values))
            gold.strings[key.upper()] = values
    _require(set(gold.strings.get("POS", [])) <= SPACY_POS | {""})
    _require(all(map(are_features, set(gold.strings.get("MORPH", [])))))
    if "DEP" in gold.strings:
        gold.heads = [range(len(tokens)).index(token["head"]) for token in tokens]


def _read_words(gold: Gold, i: int, words: list[dict[str, Any]]) -> None:
    texts = [word["text"] for word in words]
    later = {name: [word.get(name) or "" for word in words[1:]] for name in LATER}
    _require(all(map(str.strip, texts)) and "\t" not in "".join(chain(texts, *later.values())))
    _require(set(later["pos"]) <= SPACY_POS | {""} and all(map(are_features, later["morph"])))
    if "MORPH" in gold.strings:
        later["morph"] = [features or "_" for features in later["morph"]]
    gold.add_multiword(i, texts, {name: own for name, own in later.items() if any(own)})


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
