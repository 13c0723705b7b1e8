"""Reads JSON: texts with other fields, other tools' annotation, and the Docs that we write."""

import json
from collections.abc import Iterator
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
from .json_objects import JsonObject, read_objects
from .named_columns import TokenLists
from .offsets import flatten_task, is_refused, marks_of, span_fields
from .rows import (
    LABEL_NAMES,
    TEXT_NAMES,
    Labelled,
    Row,
    cats_of,
    find_name,
    listed,
    usual_name,
    with_cats,
)

_ANNOTATION = ("tokens", "sents", "spans", "ents", "relations")
_TOKEN_KEYS = frozenset("id start end tag pos morph lemma dep head".split())
# What a file's fields hold is decided on this many characters of its start.
_SAMPLE_SIZE = 1 << 19


def cut(source: Source, options: Options) -> Iterator[Record]:
    return with_cats(_records(read_objects(source), options, source.name), options, source.name)


def _records(objects: Iterator[JsonObject], options: Options, file: str) -> Iterator[Labelled]:
    first, size = [], 0
    while size < _SAMPLE_SIZE and (found := next(objects, None)):
        first.append(found)
        size += found.size
    rows = _Rows([found.fields for found in first], options, file)
    for fields, line, _ in chain(first, objects):
        yield rows.read(fields, line)


class _Rows:
    """Reads the objects of one file. sample: the first of them."""

    def __init__(self, sample: list[dict[str, Any]], options: Options, file: str) -> None:
        self._options, self._file = options, file
        self._lists = TokenLists(sample, options, file)
        # Only among rows with spans does an empty list say that a text has no entities.
        rows = () if options.prefer_text else map(flatten_task, sample)
        self._span_names = {name for fields in rows for name in span_fields(fields)}

    def read(self, fields: dict[str, Any], line: int) -> Labelled:
        read = self._own if _is_doc(fields) else self._foreign
        text, row, cells = read(fields, line)
        return Record(text, line, data=row), cells

    def _own(self, fields: dict[str, Any], line: int) -> tuple[str, Row, dict[str, Cats]]:
        """A Doc. It may still have the fields of a row that another tool had annotated."""
        text = self._text(fields, self._text_column(fields), line)
        tokens = {key: fields.pop(key, None) for key in _ANNOTATION}
        of_words = list(span_fields(fields))
        if isinstance(words := fields.get("input_tokens", fields.get("words")), list):
            of_words += (
                k for k, x in fields.items() if isinstance(x, list) and len(x) == len(words)
            )
        cells = self._labels(fields, of_words, line)
        fields.pop("cats", None)
        return text, Row(fields, {}, tokens), cells

    def _foreign(self, fields: dict[str, Any], line: int) -> tuple[str, Row, dict[str, Cats]]:
        options, text_column = self._options, self._text_column(fields)
        if not text_column and (task := flatten_task(fields)) is not fields:
            text_column = self._text_column(fields["data"], or_only=True)
            fields = task
        spans = span_fields(fields)
        if not text_column and not options.text_column and isinstance(fields.get("data"), str):
            text_column = "data" if spans or fields.get("label") == [] else None  # older doccano
        keeps_text = text_column and (options.prefer_text or options.text_column)
        if not keeps_text and (gold := self._lists.gold(fields, line, bool(text_column))):
            cells = self._labels(fields, list(self._lists.annotation_fields(fields)), line)
            return " ".join(gold.words), Row(fields, {}, gold), cells
        text, cells = (
            self._text(fields, text_column, line),
            self._labels(fields, [*spans, *self._span_names], line),
        )
        if is_refused(fields):
            return text, Row(fields, {}), {column: {} for column in cells}
        if options.prefer_text or not (text and (spans or self._span_names)):
            return text, Row(fields, {}), cells
        self._span_names.update(spans)
        if wrong := [name for name in self._span_names.difference(spans) if fields.get(name)]:
            message = f"each span in {min(wrong)!r} needs a label, and whole numbers as offsets."
            raise error_at(self._file, line, message)
        return text, Row(fields, {}, marks_of(fields, spans, self._span_names)), cells

    def _text_column(self, fields: dict[str, Any], or_only: bool = False) -> str | None:
        """The field that holds the text. or_only: failing a usual name, the only string."""
        if given := self._options.text_column:
            return find_name(fields, given)
        strings = [name for name in fields if isinstance(fields[name], str)] if or_only else []
        return usual_name(list(fields), TEXT_NAMES) or (strings[0] if len(strings) == 1 else None)

    def _text(self, fields: dict[str, Any], text_column: str | None, line: int) -> str:
        if text_column is None:
            given = self._options.text_column
            naming = "name the text's field with `text_column` (--text-column)"
            raise error_at(
                self._file,
                line,
                f"this line has no field {given or 'text'!r}; it has "
                f"{listed(list(fields)) or 'none'}. Add it, as null if there is no text, or "
                f"{'check its spelling' if given else naming}.",
            )
        if not isinstance(text := fields.get(text_column), str | None):
            kind = {"list": "a list", "dict": "an object"}.get(type(text).__name__) or str(text)[
                :60
            ]
            message = f"the field {text_column!r} holds {kind}. A text must be a string, in quotes."
            raise error_at(self._file, line, message)
        return text or ""

    def _labels(self, fields: dict[str, Any], of_words: list[str], line: int) -> dict[str, Cats]:
        """What each label column says. The fields in `of_words` annotate words, not the text."""
        if of_words and not self._options.label_column:
            fields = {name: value for name, value in fields.items() if name not in of_words}
        cells = {}
        for column, name in _label_fields(fields, self._options).items():
            if (found := _cats(fields[name]) if name else {}) is None:
                message = f"{name!r} must be a label, a list of labels, or an object of numbers."
                raise error_at(self._file, line, message)
            cells[column] = found
        return cells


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
    if not isinstance(tokens := record.data.tokens, dict):
        return tokens if isinstance(tokens, Gold) else None
    try:
        return _gold(record.text, **tokens)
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
