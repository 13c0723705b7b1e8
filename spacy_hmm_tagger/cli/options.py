"""The options that several commands share."""

import json
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Option

from ..errors import InputError

Reading = dict[str, Any]
"""The reader options that the user gave, as keywords for `read_docs`."""


_PYTHON_SPELLINGS = {"True": "true", "False": "false", "None": "null"}

CORPUS_HELP = "A file, a folder, a glob, or - for standard input."

OutputFormat = Annotated[
    str | None,
    Option(
        metavar="FORMAT",
        help="conllu, tagged, pairs, iob, jsonl, csv, tsv, chunks or spacy; "
        "by default, what the output's extension says.",
    ),
]
Jobs = Annotated[int, Option("--jobs", "-j", metavar="N", help="The number of processes.")]
Components = Annotated[
    list[str] | None,
    Option(
        "--component",
        "-c",
        metavar="NAME",
        help="A factory, such as crf_tagger, in place of the default components. Repeatable.",
    ),
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="NAME.KEY=VALUE",
        help="A component's setting, such as hmm_tagger.model.ngram=2. Repeatable.",
    ),
]
LabelGroups = Annotated[
    list[str] | None, Option(metavar="A,B", help="Adds a classifier for these. Repeatable.")
]


def parse_settings(assignments: list[str] | None) -> dict[str, Any]:
    """The values of `--set` by key: JSON where they are that, else text."""
    settings = {}
    for assignment in assignments or ():
        key, equals, text = assignment.partition("=")
        if not equals:
            raise InputError(f"--set {assignment} has no value. Write --set NAME.KEY=VALUE.")
        try:
            settings[key.strip()] = json.loads(_PYTHON_SPELLINGS.get(text, text))
        except ValueError:
            settings[key.strip()] = text
    return settings


def comma_list(text: str) -> list[str]:
    """The items of "a, b,c"."""
    return [item.strip() for item in text.split(",") if item.strip()]


def _option(name: str, kind: Any, metavar: str | None, help: str) -> Parameter:
    if kind == list[str]:
        help += " Repeatable."
    option = Option(f"--{name.replace('_', '-')}", metavar=metavar, help=help, show_default=False)
    annotation = Annotated[kind | None, option]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


_OPTIONS = [
    _option(
        "format",
        str,
        "FORMAT",
        "The input's format, where its name and first lines do not tell: "
        "conllu, conllup, tagged, pairs, underscores, iob, vertical, trees, csv, jsonl, folders, "
        "text or spacy.",
    ),
    _option("encoding", str, "NAME", "The input's encoding, if not UTF-8."),
    _option("multiword", str, "MODE", "conllu: 'words' splits every multiword token."),
    _option(
        "columns",
        list[str],
        "A,B",
        "iob, vertical: what each column holds, such as word,tag,chunks.",
    ),
    _option(
        "categories", list[str], "A,B", "tagged: the genres to read, from the folder's cats.txt."
    ),
    _option("labels", list[str], "A,B", "The labels of the texts; in folders, at any depth."),
    _option("text_column", str, "NAME", "csv, jsonl: the field that holds the text."),
    _option("label_column", list[str], "A,B", "csv, jsonl: the fields that hold the labels."),
    _option(
        "tag_names",
        list[str],
        "FIELD=A,B",
        "csv, jsonl: the tags that a field's numbers stand for, from 0.",
    ),
    _option("lines", bool, None, "text: each line is a Doc."),
]


def reads_corpus(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reader options, which it receives together in `reading`.

    An option that the command declares itself is left to it.
    """
    own = {name: p for name, p in signature(command).parameters.items() if name != "reading"}
    shared = [option for option in _OPTIONS if option.name not in own]

    @wraps(command)
    def with_reading(**arguments: Any) -> None:
        given = {option.name: arguments.pop(option.name) for option in shared}
        reading = {name: value for name, value in given.items() if value}
        for name, value in reading.items():
            if isinstance(value, list) and name != "tag_names":  # whose commas are within an item
                reading[name] = comma_list(",".join(value))
        command(**arguments, reading=reading)

    parameters = [*own.values(), *shared]
    with_reading.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    with_reading.__annotations__ = {p.name: p.annotation for p in parameters}
    return with_reading
