"""Entities as character offsets, as doccano, Prodigy and Label Studio export them."""

import logging
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from ...text.table import Table
from ..files import error_at
from ..pieces import Gold, Piece, Record

_SPAN_FIELDS = ("label", "labels", "entities", "spans", "annotations")
_MAX_REPORTED = 10


class Mark(NamedTuple):
    """A span in characters. quote: its text, if the tool repeats it."""

    start: int
    end: int
    label: str
    quote: str | None = None


class Marks(NamedTuple):
    """What was marked in a text.

    tokens: the tool's own, if it has any.
    is_complete: whether the words in no span are known to be no entities.
    prefers_utf16: whether the tool counts a character such as an emoji twice, as JavaScript does.
    """

    spans: list[Mark]
    tokens: Any
    is_complete: bool
    prefers_utf16: bool


def flatten_task(fields: dict[str, Any]) -> dict[str, Any]:
    """Give a Label Studio task the fields that it has in that tool's JSON-MIN, beside its own."""
    data, answers = fields.get("data"), fields.get("annotations", fields.get("completions"))
    if not isinstance(data, dict) or not isinstance(answers, list):
        return fields
    done = [x for x in _objects(answers) if not (x.get("was_cancelled") or x.get("skipped"))]
    answer: Any = max(reversed(done), key=lambda x: bool(x.get("ground_truth")), default={})
    results: dict[str, list[Any]] = {}
    for result in _objects(answer.get("result")):
        if isinstance(value := result.get("value"), dict):
            found = [value] if "labels" in value else value.get("choices")
            if isinstance(found, list):
                results.setdefault(str(result.get("from_name", "label")), []).extend(found)
    # Spans among the data were there before anyone looked.
    data = {name: value for name, value in data.items() if value != [] and not _marks(name, value)}
    return data | fields | results | ({"annotation_id": answer.get("id", 0)} if done else {})


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def span_fields(fields: dict[str, Any]) -> dict[str, list[Mark]]:
    """The fields of a row that hold spans."""
    lists = (item for item in fields.items() if isinstance(item[1], list))
    return {name: marks for name, value in lists if (marks := _marks(name, value))}


def _marks(name: str, items: Any) -> list[Mark]:
    """The spans in a field; none if it holds anything else."""
    marks = []
    for item in items if isinstance(items, list) else ():
        match item:
            case {"start": int(start), "end": int(end), "labels": list(labels)}:
                quote = item.get("text")  # Label Studio's field has the name that a user gave it
                marks += [Mark(start, end, str(label), quote) for label in labels]
            case (
                [int(start), int(end), str(label)]
                | {"start": int(start), "end": int(end), "label": str(label)}
                | {"start_offset": int(start), "end_offset": int(end), "label": label}
            ) if name in _SPAN_FIELDS:
                quote = item.get("text") if isinstance(item, dict) else None
                marks.append(Mark(start, end, str(label), quote))
            case _:
                return []
    return marks


def is_refused(fields: dict[str, Any]) -> bool:
    """Whether this is a task that was rejected or skipped in Prodigy."""
    is_task = "spans" in fields or "_task_hash" in fields or "tokens" in fields
    return is_task and fields.get("answer") in ("reject", "ignore")


def marks_of(
    fields: dict[str, Any], spans: dict[str, list[Mark]], names: Collection[str]
) -> Marks | None:
    """What a row says; None if nobody has annotated it. names: the file's fields of spans."""
    # Prodigy and Label Studio leave the field out where nothing was marked.
    is_answered = fields.get("answer") == "accept" or fields.get("annotation_id") not in (None, "")
    if not (spans or is_answered or any(fields.get(name) == [] for name in names)):
        return None
    is_doccano = any(
        "start_offset" in item or (isinstance(item, list) and name != "entities")
        for name in spans
        for item in fields[name][:1]
    )
    marks = [mark for own in spans.values() for mark in own]
    # Prodigy's view "ner" asks about one span, and says nothing of the other words.
    return Marks(marks, fields.get("tokens"), fields.get("_view_id") != "ner", is_doccano)


def parse(
    record: Record, piece: Piece, tokenize: Callable[[Sequence[str]], Table], faults: list[str]
) -> Gold:
    """A row's words with their entities. Each span that cannot be one is added to `faults`."""
    text, marks = record.text, record.data.tokens
    words, spaces = _own_tokens(text, marks.tokens) or _tokens(tokenize([text]))
    starts = [0, *accumulate(len(word) + space for word, space in zip(words, spaces))][:-1]
    ends = [start + len(word) for start, word in zip(starts, words)]
    edges = set(starts), set(ends)

    def fits(mark: Mark) -> bool:
        return mark.start in edges[0] and mark.end in edges[1] and _is_quoted(mark, text)

    readings = [found for found in _readings(text, marks) if found is not None]
    if not readings:
        message = f"a span of row {record.data.number} is not within its text of {len(text)} "
        raise error_at(piece.file, record.line, f"{message}characters. Correct its offsets.")
    spans = max(readings, key=lambda reading: sum(map(fits, reading)))
    gold = Gold(words, [], spaces)
    gold.ents, is_taken, doubtful = [], bytearray(len(words)), bytearray(len(words))
    for mark in sorted(dict.fromkeys(spans), key=lambda x: (x.start - x.end, x.start)):
        first, stop = bisect_right(ends, mark.start), bisect_left(starts, mark.end)
        if not fits(mark):
            fault = "cuts a token" if _is_quoted(mark, text) else f"is not {mark.quote!r:.60}"
            doubtful[first:stop] = b"\1" * (stop - first)
        elif is_taken.find(1, first, stop) >= 0:
            fault = "overlaps another span"
        else:
            gold.ents.append((first, stop, mark.label))
            is_taken[first:stop] = b"\1" * (stop - first)
            continue
        row = record.data.number  # an array may be all on one line
        place = f"line {record.line}" + (f", row {row}" if row > record.line else "")
        shown = text[mark.start : min(mark.end, mark.start + 60)]
        faults.append(f"{place}: {shown!r} ({mark.label}, {mark.start}-{mark.end}) {fault}")
    gold.ents.sort()
    gold.unknown_ents = [
        i for i in range(len(words)) if not is_taken[i] and (doubtful[i] or not marks.is_complete)
    ]
    return gold


def report(faults: list[str], file: str) -> None:
    """Say which spans were left out."""
    lines = [f"{file}, {fault}, and is left out." for fault in faults[:_MAX_REPORTED]]
    if more := faults[_MAX_REPORTED:]:
        lines.append(f"{file}: {len(more):,} more such spans are left out.")
    logging.getLogger(__name__).warning("\n".join(lines))


def _tokens(table: Table) -> tuple[list[str], list[bool]]:
    return table.text.values(), table.column("space").ids.astype(bool).tolist()


def _own_tokens(text: str, tokens: Any) -> tuple[list[str], list[bool]] | None:
    """Prodigy's words and whether a space follows each, if they spell the text."""
    words: list[str] = []
    spaces, at = [], 0
    for token in _objects(tokens):
        start, end = token.get("start"), token.get("end")
        if not (isinstance(start, int) and isinstance(end, int) and at <= start < end):
            return None
        if gap := text[at:start]:
            words.append(gap)
            spaces.append(False)
        words.append(text[start:end])
        spaces.append(text[end : end + 1] == " ")
        at = end + spaces[-1]
        if gap.strip() or words[-1] != token.get("text", words[-1]) or end > len(text):
            return None
    if not words or text[at:].strip():
        return None
    return ([*words, text[at:]], [*spaces, False]) if text[at:] else (words, spaces)


def _readings(text: str, marks: Marks) -> list[list[Mark] | None]:
    """The spans if offsets count characters, and if they count in UTF-16; the tool's way first."""
    readings = [_trimmed(text, marks.spans)]
    if max(text) > "\uffff":
        units = [0, *accumulate(1 + (character > "\uffff") for character in text)]
        spans = [
            x._replace(start=bisect_left(units, x.start), end=bisect_left(units, x.end))
            for x in marks.spans
            if x.start >= 0
        ]
        if len(spans) == len(marks.spans):
            readings.insert(not marks.prefers_utf16, _trimmed(text, spans))
    return readings


def _trimmed(text: str, spans: list[Mark]) -> list[Mark] | None:
    """The spans without the whitespace that a mouse took along; None if one is not in the text."""
    trimmed = []
    for start, end, label, quote in spans:
        if not 0 <= start < end <= len(text):
            return None
        if words := (inside := text[start:end]).strip():
            start += len(inside) - len(inside.lstrip())
            end = start + len(words)
        trimmed.append(Mark(start, end, label, quote if isinstance(quote, str) else None))
    return trimmed


def _is_quoted(mark: Mark, text: str) -> bool:
    """Whether the offsets give the text that the tool saw. Label Studio spells out line breaks."""
    if mark.quote is None:
        return True
    found, quote = (
        x.replace("\\n", " ").split() for x in (text[mark.start : mark.end], mark.quote)
    )
    return found == quote
