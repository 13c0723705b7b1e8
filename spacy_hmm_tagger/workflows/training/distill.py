"""Trains fast components on what a slower pipeline says about raw text."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ...analysis.scores import score
from ...bridge.chunks import set_chunks
from ...corpora import read_docs, unannotated
from ...errors import InputError, check_range
from ...progress import track
from ..ready_made import open_pipeline, pipeline_folder, widen_tokenizer_cache
from .components import DEFAULT_TAGGER, Note, check_factories, fit_components, teachable
from .saving import check_destination, save_pipeline
from .splitting import count_sentences, hold_out

DEFAULT_MAX_WORDS = 2_000_000

_HELD_OUT = 0.05
# A neural teacher needs memory in proportion to its batch: these keep it near a gigabyte.
_MAX_DOC_LENGTH = 10_000
_TEACHER_BATCH = 32
_TIMED_TEACHER_WORDS = 20_000
_COPIED: list[Any] = ["TAG", "POS", "LEMMA", "ENT_IOB", "ENT_TYPE"]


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
    reading = {"prefer_text": True, **reading}
    texts = (doc.text for doc in read_docs(text, slow, max_length=_MAX_DOC_LENGTH, **reading))
    docs = _first_words(track(_lessons(slow, texts), "Teaching", unit="Docs"), max_words, note)
    if count_sentences(docs) < 2:
        raise InputError(f"{text} has too little text to learn from. Give thousands of sentences.")
    docs, held = hold_out(docs, _HELD_OUT)
    student = _with_tokenizer_of(slow)
    factories = components or _student_factories(docs, teacher)
    fit_components(student, docs, factories=factories, settings=settings, note=note)
    save_pipeline(student, Path(output))
    # The teacher's caches are warm from the training text, so the student reads it too.
    _words_per_second(student, docs)
    speed = _words_per_second(student, held)
    speed_up = speed / _words_per_second(slow, _first_words(held, _TIMED_TEACHER_WORDS))
    return Distillation(student, sum(map(len, docs)), score(student, held, raw=True), speed_up)


def _lessons(teacher: Language, texts: Iterable[str]) -> Iterator[Doc]:
    """What the teacher says, without its tensors, in the sentences that the student will see."""
    sentencizer = Sentencizer()
    for said in teacher.pipe(texts, batch_size=_TEACHER_BATCH):
        doc = sentencizer(unannotated(said, sentences=False))
        doc.from_array(_COPIED, said.to_array(_COPIED))
        try:
            chunks = [(chunk.start, chunk.end, "NP") for chunk in said.noun_chunks]
        except (ValueError, NotImplementedError):  # it has no parse, or its language no rules
            pass
        else:
            set_chunks(doc, "chunks", *(zip(*chunks) if chunks else ((), (), ())))
        yield doc


def _first_words(docs: Iterable[Doc], max_words: float, note: Note = lambda _: None) -> list[Doc]:
    first, n_words = [], 0
    for doc in docs:
        if n_words >= max_words:
            note(f"Stopped after {n_words:,} words; --max-words takes more.")
            break
        first.append(doc)
        n_words += len(doc)
    return first


def _student_factories(docs: Sequence[Doc], teacher: str | Path) -> list[str]:
    """Only what the teacher does, with the CRF, which follows a teacher best, as the tagger."""
    factories = [factory for factory in teachable(docs) if factory != "regex_chunker"]
    if not factories:
        raise InputError(
            f"{teacher} gives no tags, lemmas, noun chunks or entities. Choose another teacher."
        )
    return ["crf_tagger" if factory == DEFAULT_TAGGER else factory for factory in factories]


def _with_tokenizer_of(teacher: Language) -> Language:
    config = {"nlp": {"tokenizer": teacher.config.interpolate()["nlp"]["tokenizer"]}}
    student = type(teacher).from_config(config)
    if hasattr(teacher.tokenizer, "to_bytes") and hasattr(student.tokenizer, "from_bytes"):
        student.tokenizer.from_bytes(teacher.tokenizer.to_bytes(exclude=["vocab"]))
    return widen_tokenizer_cache(student)


def _words_per_second(nlp: Language, docs: Sequence[Doc]) -> float:
    texts = [doc.text for doc in docs]
    gc.collect()  # or a search of the whole corpus may fall into one short timing
    start = perf_counter()
    for _ in nlp.pipe(texts):
        pass
    return sum(map(len, docs)) / (perf_counter() - start)
