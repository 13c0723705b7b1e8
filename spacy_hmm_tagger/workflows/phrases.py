"""Finds the phrases of a corpus of any size, as the `phrases` command does."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

from ..analysis.phrases.finding import matches, noun_phrases
from ..analysis.phrases.labels import merge_labels, no_labels, text_labels
from ..analysis.phrases.ranking import Findings, rank
from ..analysis.phrases.showing import is_spreadsheet, write_phrases
from ..analysis.phrases.tally import Counted, Tally, count_piece
from ..corpora import Piece, read_files
from ..corpora.formats.rows import Row
from ..errors import InputError, check_range
from ..grammar.engine import Grammar
from ..progress import track
from ..text.multiword import split_words
from .outputs import check_not_an_input
from .ready_made import open_pipeline, pipeline_package
from .snapshot import Renewable
from .tag.run import MAX_NEW_STRINGS
from .tag.workers import run_in_order
from .tagged_corpus import check_tagged, empty_corpus, note_supplied_tags, tagged_piece

_SPOOL_IN_MEMORY = 1 << 22


def find_phrases(
    path: str | Path,
    output: str | Path | None = None,
    *,
    by: str | None = None,
    pattern: str | None = None,
    attr: str | None = None,
    top: int | None = 20,
    model: str | Path | None = None,
    jobs: int = 1,
    **reading: Any,
) -> Findings:
    """The commonest noun phrases of a corpus, or those that set each label apart.

    output: a .csv, .tsv or .html file to write them to.
    by: a column, "label" for the corpus's own labels, or "file".
    pattern, attr: what to count in place of noun phrases, as for `search`.
    top: how many to keep, for each label; None keeps all.
    model: retags an annotated corpus. Raw text gets the bundled English pipeline by default.
    """
    if top is not None:
        check_range("top", top, 1)
    if by is not None and not by.strip():
        raise InputError("--by is empty. Give a column's name, or leave the option out.")
    grammar = None if pattern is None else Grammar.of_pattern(pattern, attr)
    nlp = open_pipeline(model)
    inputs = read_files(path, max_length=nlp.max_length, **reading)
    if output:
        is_spreadsheet(output)  # a wrong name shows before the corpus is read
        check_not_an_input(output, inputs)
    pipeline = Renewable(nlp, MAX_NEW_STRINGS, pipeline_package(model), makes_docs=False)
    del nlp  # it is replaced when its Vocab has grown
    pieces = chain.from_iterable(inputs.values())
    if (first := next(pieces, None)) is None:
        raise empty_corpus(path)
    row = first.records[0].data
    columns = list(row.fields) if isinstance(row, Row) and first.format != "folders" else []
    counter = _PieceCounter(pipeline, model, grammar, by)
    with SpooledTemporaryFile(_SPOOL_IN_MEMORY) as spool:
        tally = Tally(spool)
        results = run_in_order(counter, chain([first], pieces), jobs=jobs)
        untagged: list[str] = []
        for counted, files in filter(None, track(results, "Counting", unit="batches")):
            tally.add(counted)
            untagged += files
        note_supplied_tags(untagged)
        if not tally.n_texts:
            raise empty_corpus(path)
        if by:
            _check_labels(merge_labels(tally.n_texts)[0], str(path), by, columns)
        findings = rank(tally, by, top)
    if output:
        write_phrases(findings, output, corpus=Path(path).name)
    return findings


def _check_labels(labels: list[str], path: str, by: str, columns: list[str]) -> None:
    if not labels:
        raise no_labels(path, by, columns)
    if len(labels) == 1:
        raise InputError(
            f"The only label in {path} is {labels[0][:200]!r}, so there is none to compare it "
            "with. Give --by another column, or leave it out for the commonest phrases."
        )


@dataclass(frozen=True)
class _PieceCounter:
    """What a worker does with each piece."""

    pipeline: Renewable
    model: str | Path | None
    pattern: Grammar | None
    by: str | None

    def __call__(self, piece: Piece) -> tuple[Counted, list[str]] | None:
        """The piece's counts, and its file if that is annotated but lacks tags."""
        with self.pipeline.running(piece.size) as runner:
            table, lacks_tags = tagged_piece(piece, runner, retag=self.model is not None)
            language = None if self.model is None else runner.nlp.lang
        if not len(table.word_rows):
            return None
        check_tagged(table, piece.file, self.model)
        labels = text_labels(table, piece, self.by) if self.by else [("all",)] * table.n_docs
        words = split_words(table)
        found = matches(words, self.pattern) if self.pattern else noun_phrases(words, language)
        return count_piece(table, words, found, labels), [piece.file] if lacks_tags else []
