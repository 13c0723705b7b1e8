"""The command line. A command is the function `command` in the module of its name.

Only the module of the command that is asked for is imported, so each starts as fast as it can.
"""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from ..errors import InputError
from .signatures import Command

PROGRAM = "spacy-hmm-tagger"

COMMANDS = {
    "tag": "Annotate a file, a folder or standard input.",
    "download": "Fetch a language's treebank, and make a pipeline of it.",
    "train": "Train a pipeline on an annotated corpus.",
    "adapt": "Teach a pipeline some corrections, and keep what it knows.",
    "evaluate": "Score a pipeline on an annotated corpus.",
    "convert": "Write a corpus in another format.",
    "crossval": "Score components by cross-validation.",
    "explain": "Show what a model learnt, or why it chose its tags.",
    "stats": "Count a corpus's tags, words and suffixes.",
    "search": "Find phrases by their tags.",
    "phrases": "Count noun phrases, or find those that set each label apart.",
    "serve": "Try pipelines on a local web page.",
    "distill": "Train fast components on what a slower pipeline says.",
    "names": "Complete the first person's name in lines of 'A AND B'.",
}

_HELP = f"""Fast classical taggers, chunkers and classifiers for spaCy.

\b
Example:
  echo "The old ferry left a wake." | {PROGRAM} tag
"""


def main(args: Sequence[str] | None = None) -> None:
    """Run a command, and exit with its status."""
    args = sys.argv[1:] if args is None else args
    _prepare_standard_output()
    try:
        try:
            _app(args[0] if args else "")(list(args), prog_name=PROGRAM)
        finally:
            _flush()
    except BrokenPipeError:
        sys.exit(1)
    except (InputError, OSError, UnicodeError, MemoryError) as error:
        print(f"Error: {_message(error)}", file=sys.stderr)
        sys.exit(1)


def _prepare_standard_output() -> None:
    """Make it take any character, and write everything or raise."""
    if not isinstance(stream := sys.stdout, io.TextIOWrapper):
        return
    encoding = stream.encoding if stream.isatty() else "utf-8"  # as in the files that we write
    if isinstance(stream.buffer, io.RawIOBase):  # under `python -u`, a short write goes unnoticed
        sys.stdout = stream = os.fdopen(stream.fileno(), "w", buffering=1, closefd=False)
    stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _app(chosen: str) -> click.Group:
    app = click.Group(
        help=_HELP,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name, summary in COMMANDS.items():
        function = import_module(f"{__name__}.{name}").command if name == chosen else lambda: None
        app.add_command(Command(name, function, summary))
    return app


def _message(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory for this job. Try a smaller input."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)
