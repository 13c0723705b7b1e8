"""Annotates a corpus of any size, from files to files."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

from spacy.language import Language

from ...corpora import (
    Piece,
    Rendered,
    corpus_root,
    open_output,
    output_format,
    read_files,
    render,
    render_table,
)
from ...corpora.files import STANDARD_STREAM
from ...corpora.output import NO_CHUNKS, Output
from ...errors import InputError
from ...progress import track
from ..outputs import check_not_an_input
from ..ready_made import open_pipeline, pipeline_folder, pipeline_package
from ..snapshot import Renewable
from .folder import KeptFile, OutputFolder, is_folder_output
from .workers import run_in_order

MAX_NEW_STRINGS = 100_000
_SPOOL_IN_MEMORY = 1 << 22

_Inputs = Mapping[Path, Iterator[Piece]]
# Each input's name, with its output in parts. Reading on raises InputError if the input is bad.
_Results = Iterator[tuple[Path, Iterator[Rendered]]]


@dataclass
class Outcome:
    """What became of the input files."""

    done: list[Path] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    failed: dict[Path, str] = field(default_factory=dict)


def annotate(
    source: str | Path,
    output: str | Path | None = None,
    *,
    model: str | Path | None = None,
    to: str | None = None,
    overwrite: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    on_failure: Callable[[str], None] = lambda _: None,
    note: Callable[[str], None] = lambda _: None,
    **reading: Any,
) -> Outcome:
    """Run a pipeline over a file, a folder, a glob or "-", as the `tag` command does.

    output: a file, a folder for a file per input, or None for standard output.
    overwrite: in a folder, also replace files that `tag` did not write or that were edited since.
    on_failure: is told of each bad file among several. A single bad input raises instead.
    note: is told why the run waits, and of outputs that are left under an earlier name.
    """
    nlp = open_pipeline(model)
    classifies = _only_classifies(nlp)
    reading = {"prefer_text": True, **reading}
    inputs = read_files(source, max_length=nlp.max_length, guess_folders=classifies, **reading)
    per_input = is_folder_output(output, source)
    format = output_format(None if per_input else output, to, "csv" if classifies else "conllu")
    if format in ("csv", "tsv") and "doc.cats" not in _assigned(nlp):
        raise InputError(
            f"`{format}` holds a text's labels, and this pipeline has no classifier. Give one with "
            "--model, or write --to chunks (a row per phrase) or --to jsonl (rows with their tags)."
        )
    pipeline = Renewable(nlp, MAX_NEW_STRINGS, pipeline_package(model), format == "spacy")
    if format == "chunks" and not (pipeline.runner.needs_docs or "doc.spans" in _assigned(nlp)):
        raise InputError(NO_CHUNKS)  # of other components, only the output will tell
    run = _Run(_Annotator(pipeline, format), jobs, scheduler, on_failure, note, len(inputs))
    # The bundled pipelines share a folder, and differ in their names.
    settings = repr((nlp.meta["name"], format, sorted(x for x in reading.items() if x[1])))
    del nlp  # it is replaced when its Vocab has grown
    if output and per_input:
        folder = OutputFolder(Path(output), pipeline_folder(model), settings, overwrite)
        run.to_folder(inputs, folder, source)
    else:
        check_not_an_input(output, inputs)
        run.to_stream(inputs, output)
    return run.outcome


def _assigned(nlp: Language) -> set[str]:
    return {attr for name in nlp.pipe_names for attr in nlp.get_pipe_meta(name).assigns}


def _only_classifies(nlp: Language) -> bool:
    return _assigned(nlp) - {"doc.sents", "token.is_sent_start"} == {"doc.cats"}


class _Message(NamedTuple):
    """A piece on its way to a worker, or the result. None opens a file, which may be empty."""

    file: Path
    content: Piece | Rendered | InputError | None


@dataclass(frozen=True)
class _Annotator:
    """What a worker does with each piece."""

    pipeline: Renewable
    format: str

    def __call__(self, message: _Message) -> _Message:
        if not isinstance(piece := message.content, Piece):
            return message
        try:
            return _Message(message.file, self._render(piece))
        except InputError as error:
            return _Message(message.file, error)

    def _render(self, piece: Piece) -> Rendered:
        with self.pipeline.running(piece.size) as runner:
            if runner.needs_docs or self.format == "spacy":
                return render(runner.docs(piece), self.format)
            return render_table(runner.table(piece), self.format, runner.nlp.vocab.lang)


@dataclass
class _Run:
    annotator: _Annotator
    jobs: int
    scheduler: str | None
    on_failure: Callable[[str], None]
    note: Callable[[str], None]
    n_inputs: int
    outcome: Outcome = field(default_factory=Outcome)

    def to_stream(self, inputs: _Inputs, path: str | Path | None) -> None:
        with ExitStack() as stack:
            output = None
            for file, parts in self._results(inputs):
                with SpooledTemporaryFile(_SPOOL_IN_MEMORY) as spool:
                    try:
                        if self.n_inputs > 1:
                            parts = _read_to_end(parts, spool)
                    except _BadInput as error:
                        self._fail(file, error)
                        continue
                    output = output or stack.enter_context(open_output(path, self.annotator.format))
                    for part in parts:
                        output.write(part)
                self.outcome.done.append(file)

    def to_folder(self, inputs: _Inputs, folder: OutputFolder, source: str | Path) -> None:
        format = self.annotator.format
        targets = folder.targets(inputs, corpus_root(source), format)
        for old, new in folder.left_behind(targets).items():
            self.note(
                f"{old} is kept from an earlier run, and may hold the same text as "
                f"{' or '.join(map(str, new))}. Move any corrections over, and delete it."
            )
        wanted: dict[Path, Iterator[Piece]] = {}
        for file, target in targets.items():
            try:
                if folder.is_current(file, target):
                    self.outcome.skipped.append(file)
                else:
                    # Its output holds no other file, so its ids need not tell it from any.
                    wanted[file] = (replace(piece, id_prefix="") for piece in inputs[file])
            except KeptFile as error:
                self._fail(file, error)
        for file, parts in self._results(wanted):
            try:
                with folder.writing(file, targets[file]) as draft:
                    output = Output(draft, format)
                    for part in parts:
                        output.write(part)
                    output.finish()
                self.outcome.done.append(file)
            except (_BadInput, KeptFile) as error:
                self._fail(file, error)

    def _fail(self, file: Path, error: InputError) -> None:
        if self.n_inputs == 1:
            raise error
        self.outcome.failed[file] = str(error)
        self.on_failure(str(error))

    def _results(self, inputs: _Inputs) -> _Results:
        # One stream for all files, so that workers stay busy across their ends.
        tasks = self._tasks(inputs)
        results = run_in_order(
            self.annotator, tasks, jobs=self.jobs, scheduler=self.scheduler, note=self.note
        )
        for file, messages in groupby(track(results, "Tagging", unit="batches"), lambda m: m.file):
            yield file, _parts(messages)

    def _tasks(self, inputs: _Inputs) -> Iterator[_Message]:
        for file, pieces in inputs.items():
            yield _Message(file, None)
            try:
                for piece in pieces:
                    if file in self.outcome.failed:
                        break
                    yield _Message(file, piece)
            except InputError as error:
                yield _Message(file, error)


class _BadInput(InputError):
    """A fault in one input, as opposed to one that ends the run, such as a lost cluster."""


def _parts(messages: Iterable[_Message]) -> Iterator[Rendered]:
    for file, content in messages:
        if isinstance(content, InputError):
            names_file = str(file) in str(content) or file == STANDARD_STREAM
            raise _BadInput(str(content) if names_file else f"{file}: {content}")
        if isinstance(content, Rendered):
            yield content


def _read_to_end(parts: Iterator[Rendered], spool: IO[bytes]) -> Iterator[Rendered]:
    """Hold an input's parts on disk until it is known to be whole, so that none is half-written."""
    n_parts = 0
    for part in parts:
        pickle.dump(part, spool)
        n_parts += 1
    spool.seek(0)
    return (pickle.load(spool) for _ in range(n_parts))
