"""The readers' options."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import InputError, check_choice, check_flag

# The formats that each option is for; None stands for all.
_FORMATS_OF: dict[str, tuple[str, ...] | None] = {
    "categories": None,
    "columns": ("iob", "vertical"),
    "exact_words": None,
    "label_column": ("csv", "jsonl"),
    "labels": ("csv", "jsonl", "folders"),
    "lines": ("text",),
    "multiword": ("conllu", "conllup"),
    "prefer_text": None,
    "tag_names": ("csv", "jsonl"),
    "text_column": ("csv", "jsonl"),
    "tokenized": ("text",),
}
_TAG_NAME = re.compile(r" *(,|[^, ][^,]*)(?:,|\Z)")
_TAG_NAMES = re.compile(f"(?:{_TAG_NAME.pattern})+")


@dataclass(frozen=True)
class Options:
    """See docs/formats.md. An option that was not given is false."""

    categories: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    exact_words: bool = False
    label_column: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    lines: bool = False
    multiword: str = ""
    prefer_text: bool = False
    tag_names: tuple[tuple[str, tuple[str, ...]], ...] = ()
    text_column: str = ""
    tokenized: bool = False
    max_length: int = 1_000_000

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Options":
        """Check what a user gave. None stands for the default."""
        values: dict[str, Any] = {}
        for name, value in given.items():
            if name not in _FORMATS_OF:
                raise InputError(
                    f"The readers have no option `{name}`. They take {', '.join(_FORMATS_OF)}."
                )
            if value is None:
                continue
            if name in ("exact_words", "lines", "prefer_text", "tokenized"):
                check_flag(name, value)
            elif name == "multiword":
                check_choice(name, value, ("tokenizer", "words"))
            elif name == "tag_names":
                value = tuple(_tag_names(value))
            else:
                value = str(value) if name == "text_column" else _names(value)
            values[name] = value
        return cls(**values)

    def check_format(self, format: str, file: str) -> None:
        """Refuse an option that the format would ignore."""
        for name, formats in _FORMATS_OF.items():
            if getattr(self, name) and formats and format not in formats:
                raise InputError(
                    f"{file} is read as {format}, but `{name}` is only for {', '.join(formats)}. "
                    "Leave the option out, or give `format` (--format)."
                )


def _tag_names(value: Any) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each field's names, from "FIELD=A,B", from a list of such, or from a mapping."""
    if isinstance(value, Mapping):
        pairs = list(value.items())
    else:
        items = value if isinstance(value, list | tuple) else [value]
        pairs = [str(item).partition("=")[::2] for item in items]
    for field, names in pairs:
        if isinstance(names, str):  # a comma is a tag too, as in A,,,B
            names = _TAG_NAME.findall(names) if _TAG_NAMES.fullmatch(names) else []
        tags = tuple(str(x).strip() for x in names) if isinstance(names, Iterable) else ()
        if not (field and tags and all(tags)):
            raise InputError(
                f"`tag_names` (--tag-names) cannot read the names for {field!r}. Give a field and "
                "all its names in order, as in ner_tags=O,B-PER,I-PER."
            )
        yield str(field), tags


def _names(value: Any) -> tuple[str, ...]:
    """The names in "a,b", in a list, or in a list of either."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(name for item in value for name in _names(item))
    return tuple(name.strip() for name in str(value).split(",") if name.strip())
