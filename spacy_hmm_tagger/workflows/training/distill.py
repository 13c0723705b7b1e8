"""Trains fast components on what a slower pipeline says about raw text."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import inf
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ...analysis.scores import score
from ...bridge.reading import DocReader, in_batches
from ...bridge.spans import read_noun_chunks
from ...bridge.tokenizing import TableTokenizer
from ...corpora import read_tables
from ...errors import InputError, check_range
from ...progress import track
from ...registry.rows import FACTORIES
from ...registry.tokenizers import ONE_PASS
from ...tasks import SENTENCES
from ...text.layers import layer_columns
from ...text.reshaping import first_documents, join_tables
from ...text.table import Table, sentence_starts
from ..ready_made import open_pipeline, pipeline_folder, with_fast_tokenizer
from .components import Note, check_factories, default_factories, fit_components, taught_tasks
from .saving import check_destination, save_pipeline
from .splitting import count_sentences, hold_out

DEFAULT_MAX_WORDS = 2_000_000

_HELD_OUT = 0.05
# A neural teacher needs memory in proportion to its batch: these keep it near a gigabyte.
_MAX_DOC_LENGTH = 10_000
_TEACHER_BATCH = 32
_TIMED_TEACHER_WORDS = 20_000


class Distillation(NamedTuple):
    """The student, its agreement with the teacher on held-out text, and its speed over theirs."""

    nlp: Language
    n_words: int
    scores: dict[str, Any]
    speed_up: float


def distill(
    teacher: str | Path,
    text: str | Path,
    output: str | Path,
    *,
    components: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    max_words: int = DEFAULT_MAX_WORDS,
    note: Note = lambda _: None,
    **reading: Any,
) -> Distillation:
    """Train a pipeline to imitate `teacher` on `text`, and save it to the folder `output`."""
    check_range("max_words", max_words, 1, whole=True)
    check_factories(components)
    check_destination(Path(output))
    if Path(output).resolve() == pipeline_folder(teacher).resolve():
        raise InputError(f"{output} is the teacher, and would be lost. Give another output.")
    slow = open_pipeline(teacher)
    reading = {"prefer_text": True, "max_length": _MAX_DOC_LENGTH, **reading}
    parts = read_tables(text, TableTokenizer(slow.tokenizer), **reading)
    said = slow.pipe(chain.from_iterable(map(Table.texts, parts)), batch_size=_TEACHER_BATCH)
    docs = _first_words(track(said, "Teaching", unit="Docs"), max_words, note)
    table = join_tables(_lessons(docs, SENTENCES.factory in (components or FACTORIES)))
    if count_sentences(table) < 2:
        raise InputError(f"{text} has too little text to learn from. Give thousands of sentences.")
    table, held = hold_out(table, _HELD_OUT)
    if not components and not taught_tasks(table):
        raise InputError(
            f"{teacher} gives no tags, lemmas, noun chunks or entities. Choose another teacher."
        )
    student = _with_tokenizer_of(slow)
    factories = components or default_factories(table, accurate=True, rules=False)
    fit_components(student, table, factories=factories, settings=settings, note=note)
    save_pipeline(student, Path(output))
    # The teacher's caches are warm from the training text, so the student reads it too.
    _words_per_second(student, table)
    speed = _words_per_second(student, held)
    speed_up = speed / _words_per_second(slow, first_documents(held, _TIMED_TEACHER_WORDS))
    return Distillation(student, len(table), score(student, held, raw=True), speed_up)


def _lessons(said: Iterable[Doc], learns_sentences: bool) -> Iterator[Table]:
    """What the teacher says of the words, in the sentences that the student will see."""
    reader, sentencizer = DocReader(inf), Sentencizer()
    for docs in in_batches(said):
        own = reader.read(docs, ["space", *layer_columns()])
        columns = dict(own.columns)
        if not (learns_sentences and all(doc.has_annotation("SENT_START") for doc in docs)):
            is_first = np.fromiter(chain.from_iterable(sentencizer.predict(docs)), bool)
            columns["sent_start"] = sentence_starts(len(own), is_first)
        chunks = read_noun_chunks(docs, own.doc_offsets)
        yield Table(own.text, own.doc_offsets, columns, spans=chunks)


def _first_words(docs: Iterable[Doc], max_words: float, note: Note) -> Iterator[Doc]:
    n_words = 0
    for doc in docs:
        if n_words >= max_words:
            note(f"Stopped after {n_words:,} words; --max-words takes more.")
            break
        yield doc
        n_words += len(doc)


def _with_tokenizer_of(teacher: Language) -> Language:
    tokenizer = teacher.config.interpolate()["nlp"]["tokenizer"]
    student = type(teacher).from_config(
        {"nlp": {"tokenizer": tokenizer, "after_creation": ONE_PASS}}
    )
    if hasattr(teacher.tokenizer, "to_bytes") and hasattr(student.tokenizer, "from_bytes"):
        student.tokenizer.from_bytes(teacher.tokenizer.to_bytes(exclude=["vocab"]))
    return with_fast_tokenizer(student)


def _words_per_second(nlp: Language, table: Table) -> float:
    texts = table.texts()
    gc.collect()  # or a search of the whole corpus may fall into one short timing
    start = perf_counter()
    for _ in nlp.pipe(texts):
        pass
    return len(table) / (perf_counter() - start)
