"""The life cycle that all components share: batching, errors, training, saving, `pretrained`."""

# No `from __future__ import annotations`: spaCy reads the annotations of `initialize`.
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import chain, islice
from math import isclose
from pathlib import Path
from threading import RLock
from typing import Any, Generic, TypeVar

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import raise_error
from spacy.vocab import Vocab

from .. import serialize
from ..bridge.reading import in_batches, read_corpus, shared_reader
from ..bridge.writing import DocWriter
from ..errors import InputError
from ..files import replacing
from ..grids import Grid
from ..models.base import Learnt, Trainer
from ..models.explaining.doubts import Doubt
from ..models.pretrained import MODEL_FILE, Bundled
from ..models.tagging import Detail, Label
from ..text.reshaping import compact
from ..text.strings import Column, overlaid
from ..text.table import Annotation, Table

ScoreExamples = Callable[..., dict[str, Any]]
Self = TypeVar("Self", bound="Learner")
_SUPPLIERS = {"tag": "tagger", "pos": "tagger", "lemma": "lemmatizer"}


class _Lock:
    """A lock that can be pickled: the copy is a new one."""

    def __init__(self) -> None:
        self.mutex = RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Lock, ()


class _Locked:
    """Lets threads share an object and its caches."""

    _lock: _Lock

    @property
    def lock(self) -> RLock:
        """To be held by any method that uses the caches."""
        return self._lock.mutex


class Component(_Locked, Pipe):
    """A component that annotates Docs in batches. Subclasses write `annotate_docs`."""

    def __init__(self, vocab: Vocab, name: str, *, scorer: ScoreExamples | None = None) -> None:
        self.vocab = vocab
        self.name = name
        self.scorer = scorer
        self._lock = _Lock()

    def annotate_docs(self, docs: list[Doc]) -> None:
        """Annotate one or more Docs that share a Vocab. Doing so twice must do no harm."""
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        with self._lock.mutex:
            self.annotate_docs([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in in_batches(stream, batch_size):
            if self._try_batch(docs):
                yield from docs
            else:  # one at a time, so that the error handler gets only the Docs that fail
                yield from super().pipe(docs)

    def _try_batch(self, docs: list[Doc]) -> bool:
        try:
            with self._lock.mutex:
                self.annotate_docs(docs)
        except Exception:
            if self.get_error_handler() is raise_error:
                raise
            return False
        return True


class TableComponent(Component):
    """A component that reads columns and gives columns, and so also works without Docs.

    Subclasses write `annotate`, and name the columns and span groups that it may look at.
    For `explain` they write `explain_model`, `explain_table` and, if `has_probabilities`, `doubts`;
    the caller holds `lock`, and puts the component's name before each grid's title.
    """

    reads: Sequence[str] = ()
    reads_spans: Sequence[str] = ()
    has_probabilities = False

    def __init__(self, vocab: Vocab, name: str, *, scorer: ScoreExamples | None = None) -> None:
        super().__init__(vocab, name, scorer=scorer)
        self._reader, self._writer = shared_reader(vocab), DocWriter()

    def annotate(self, table: Table) -> Annotation:
        """What this component adds to a table. Threads that share it must hold `lock`."""
        raise NotImplementedError

    def read(self, docs: Sequence[Doc]) -> Table:
        """All that `annotate` needs of one or more Docs that share a Vocab."""
        return self._reader.read(docs, self.reads, self.reads_spans)

    def annotate_docs(self, docs: list[Doc]) -> None:
        table = self.read(docs)
        self._writer.write(docs, table.doc_offsets, self.annotate(table))

    def as_seen(self, table: Table) -> Table:
        """The rows that its model works on, which is what `explain_table` and `doubts` take."""
        return table

    def explain_model(self, detail: Detail) -> Iterable[Grid]:
        """What this component has learnt or been given."""
        return ()

    def explain_table(self, table: Table, n_rows: int) -> Iterable[Grid]:
        """Why it annotates a table of one document as it does. `n_rows` bounds any ranking."""
        return ()

    def doubts(self, table: Table, limit: float) -> Iterable[Doubt]:
        """How sure it is of each sentence or document. Those surer than `limit` may be left out."""
        return ()

    @property
    def tags_given(self) -> Sequence[Label]:
        """A tagger's labels, which the explanation of a later model needs to name its features."""
        return ()

    def _require(self, table: Table, columns: Iterable[str], other_remedy: str = "") -> None:
        for name in filter(table.lacks, columns):
            raise InputError(
                f"'{self.name}' reads token.{name}_, which this Doc lacks. Put a trained "
                f"{_SUPPLIERS[name]} ahead of it: nlp.add_pipe(..., before='{self.name}')"
                f"{other_remedy}."
            )


def keeping_existing(table: Table, columns: dict[str, Column]) -> dict[str, Column]:
    """New columns, with the table's own values wherever it has any."""
    return {
        name: overlaid(new, old, old.ids != 0) if (old := table.column(name)).ids.any() else new
        for name, new in columns.items()
    }


class Learner(_Locked, Generic[Learnt]):
    """Learns a model from gold annotation, saves it and loads it.

    Subclasses write `_learn`, and name the columns, span groups and notes that it looks at.
    """

    learns_from: Sequence[str] = ()
    learns_from_spans: Sequence[str] = ()
    learns_from_notes: Sequence[str] = ()

    def __init__(self, name: str, trainer: Trainer[Learnt], pretrained: str | None = None) -> None:
        self.name = name
        self._lock = _Lock()
        self.trainer = trainer
        self._model: Learnt | None = None
        self._bundled = None if pretrained is None else Bundled(pretrained, trainer.name)
        if self._bundled:
            defaults = type(trainer)()
            for setting in fields(trainer):
                if _differ(getattr(trainer, setting.name), getattr(defaults, setting.name)):
                    self._refuse_with_pretrained(f"model.{setting.name}")

    def _refuse_with_pretrained(self, setting: str) -> None:
        raise InputError(
            f"'{self.name}' cannot change `{setting}` of a pretrained model. "
            "Leave the setting out, or leave `pretrained` out and train a model with it."
        )

    def _learn(self, table: Table) -> Learnt:
        """Make a model. Raises if the table lacks the annotation."""
        raise NotImplementedError

    def _adapt(self, model: Learnt, table: Table) -> Learnt:
        """Make a model that adds a table's annotation to `model`, which stays as it is."""
        raise InputError(f"'{self.name}' cannot adapt. Train it again, with the corrections.")

    def _read_gold(self, docs: Iterable[Any]) -> Table:
        return read_corpus(docs, self.learns_from, self.learns_from_spans, self.learns_from_notes)

    def _as_taught(self, table: Table) -> Table:
        return table

    def _labels_of(self, model: Learnt) -> tuple[str, ...]:
        return ()

    def _use(self, model: Learnt) -> None:
        """Take a fitted or loaded model into use. Subclasses add what they derive from it."""
        self._model = model

    @property
    def learnt(self) -> Learnt:
        """The fitted or loaded model, else the pretrained one.

        It is not named `model`, since spaCy probes that attribute whenever a pipeline changes.
        """
        self.load()
        assert self._model is not None
        return self._model

    def load(self) -> None:
        """Make sure of a model, by reading the pretrained one if there is no other yet."""
        if self._model is None:
            if self._bundled is None:
                raise InputError(
                    f"'{self.name}' has no model yet. Train it with `fit(docs)` or `spacy train`, "
                    'or add it with config={"pretrained": "en"} if it has a bundled model.'
                )
            self._read(self._bundled.path)

    @property
    def labels(self) -> tuple[str, ...]:
        if self._model is not None:
            return self._labels_of(self._model)
        # `spacy.load` asks for these before it loads our own copy of the model.
        return self._bundled.labels() if self._bundled else ()

    def fit(self: Self, docs: Iterable[Any] | Table) -> Self:
        """Learn from annotated Docs, read once, or from a table.

        Replaces the model, and returns the component.
        """
        model = self._learn(self._lesson(docs))
        with self.lock:
            self._use(model)
        return self

    def adapt(self: Self, docs: Iterable[Any] | Table) -> Self:
        """As `fit`, but keep what the model knows. The annotation may cover only some words."""
        table = self._lesson(docs)
        with self.lock:
            self._use(self._adapt(self.learnt, table))
        return self

    def _lesson(self, docs: Iterable[Any] | Table) -> Table:
        table = docs if isinstance(docs, Table) else self._read_gold(docs)
        return compact(self._as_taught(table), self.learns_from)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Fit on the examples' gold Docs. A bare `nlp.initialize()` keeps the current model."""
        docs = (example.reference for example in get_examples())
        first = list(islice(docs, 101))
        if len(first) == 1 and _is_placeholder(first[0]):
            return
        if len(first) == 100 and nlp and nlp.config.interpolate()["training"]["max_epochs"] == -1:
            raise InputError(
                f"With training.max_epochs = -1, spaCy shows '{self.name}' only the first 100 "
                "examples. Set max_epochs to 0 or more."
            )
        self.fit(chain(first, docs))

    def _fields(self) -> dict[str, Any]:
        trained = self._model is not None or self._bundled is not None
        return {"trained": trained, "model": self.learnt.fields() if trained else {}}

    def _use_saved(self, saved: serialize.Saved) -> None:
        self._use(self.trainer.restore(saved.part("model")))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with self.lock:
            saved = self._fields()
        return serialize.dumps(self.trainer.name, saved)

    def from_bytes(self: Self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._restore(data, f"The saved model of '{self.name}'")
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        with replacing(Path(path, MODEL_FILE)) as stream:
            stream.write(data)

    def from_disk(self: Self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._read(Path(path, MODEL_FILE))
        return self

    def _read(self, file: Path) -> None:
        if not file.is_file():
            raise InputError(f"{file} is missing. Restore it from a copy, or train again.")
        self._restore(file.read_bytes(), str(file))

    def _restore(self, data: bytes, source: str) -> None:
        saved = serialize.loads(data, self.trainer.name, source)
        with self.lock:
            if saved.value("trained", bool):
                self._use_saved(saved)
            else:
                self._model = None


class LearningComponent(Learner[Learnt], TableComponent):
    """A component with a model."""

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        trainer: Trainer[Learnt],
        *,
        pretrained: str | None = None,
        scorer: ScoreExamples | None = None,
    ) -> None:
        TableComponent.__init__(self, vocab, name, scorer=scorer)
        Learner.__init__(self, name, trainer, pretrained)


def _differ(given: Any, default: Any) -> bool:
    """Older versions of srsly may read a config's float back with another last digit."""
    are_floats = isinstance(given, float) and isinstance(default, float)
    return not isclose(given, default) if are_floats else given != default


def _is_placeholder(doc: Doc) -> bool:
    """Whether this is the example that `nlp.initialize()` makes up when it is given none."""
    return (
        len(doc) == 3
        and [token.text for token in doc] == ["x", "y", "z"]
        and not (doc.cats or doc.spans or any(map(doc.has_annotation, ("TAG", "POS", "LEMMA"))))
    )
