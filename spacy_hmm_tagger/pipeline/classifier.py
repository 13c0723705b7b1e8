"""The text classifier component, which holds the model of any of the three trainers."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..errors import InputError, check_choice, check_range
from ..features.bags import Texts
from ..grids import Figure, Grid, percent
from ..models.classifiers.gold import gold_cats
from ..models.classifiers.model import Evidence, TextModel
from ..models.classifiers.trainer import TextTrainer
from ..models.explaining.doubts import Doubt
from ..models.tagging import Detail
from ..text.table import Annotation, Cats, Table
from .base import LearningComponent, ScoreExamples


class TextClassifier(LearningComponent[TextModel]):
    """Sets its labels in `doc.cats`, and leaves other components' labels there.

    labels: the only categories of the gold Docs to learn; by default, all.
    """

    trainer: TextTrainer
    has_probabilities = True

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        trainer: TextTrainer,
        *,
        labels: Sequence[str] | None = None,
        scorer: ScoreExamples | None = None,
    ) -> None:
        super().__init__(vocab, name, trainer, scorer=scorer)
        if isinstance(labels, str) or not all(isinstance(label, str) for label in labels or ()):
            raise InputError(f'`labels` must be a list such as ["spam", "ham"], not {labels!r}.')
        self._chosen_labels = tuple(sorted(set(labels))) if labels else None

    def _read_gold(self, docs: Iterable[Any]) -> Table:
        return super()._read_gold(doc for doc in map(self._gold_doc, docs) if doc.cats)

    def _learn(self, table: Table) -> TextModel:
        return self.trainer.fit(gold_cats(table, self._chosen_labels, self.name))

    def _gold_doc(self, doc: Any) -> Doc:
        if not isinstance(doc, Doc):
            raise InputError(
                f"'{self.name}' learns from Docs, not from a {type(doc).__name__}. Pass a list of "
                "Docs, each made as in: doc = nlp.make_doc(text); doc.cats = {label: 1.0}"
            )
        return doc

    @property
    def labels(self) -> tuple[str, ...]:
        """The sorted labels of the model or, before there is one, of the config."""
        return tuple(self._model.labels) if self._model else self._chosen_labels or ()

    @property
    def exclusive(self) -> bool:
        """Whether each text has one label, so that `doc.cats` sums to 1 over `labels`."""
        return self.learnt.exclusive

    def _cats(self, table: Table) -> list[Cats]:
        model = self.learnt
        probabilities = model.probabilities(Texts(*table.text, table.doc_offsets))
        return [dict(zip(model.labels, row)) for row in probabilities.tolist()]

    def annotate(self, table: Table) -> Annotation:
        return Annotation(cats=self._cats(table))

    def most_informative(self, n: int = 10, label: str | None = None) -> list[Evidence]:
        """The `n` features with the most weight, of those that favour `label` if it is given."""
        check_range("n", n, 0, whole=True)
        model = self.learnt
        if label is not None:
            check_choice("label", label, model.labels)
        return model.most_informative(n, label)

    def explain(self, doc: Doc) -> list[Evidence]:
        """The features of a Doc that the model knows, heaviest first."""
        if not isinstance(doc, Doc):
            raise InputError(
                f"`explain` takes a Doc, not a {type(doc).__name__}. Pass nlp.make_doc(text)."
            )
        with self.lock:
            table = self.read([doc])
            return self.learnt.explain(Texts(*table.text, table.doc_offsets))

    def explain_model(self, detail: Detail) -> list[Grid]:
        return [_evidence_grid("most informative features", self.most_informative(detail.n_rows))]

    def explain_table(self, table: Table, n_rows: int) -> Iterator[Grid]:
        rows = [[label, percent(p)] for label, p in self._cats(table)[0].items()]
        yield Grid("categories", ["Label", "Probability"], rows)
        evidence = self.learnt.explain(Texts(*table.text, table.doc_offsets))
        yield _evidence_grid("evidence", evidence[:n_rows])

    def doubts(self, table: Table, limit: float) -> Iterator[Doubt]:
        for text, cats in zip(table.texts(), self._cats(table)):
            if not self.exclusive:
                label, p = min(cats.items(), key=lambda item: abs(item[1] - 0.5))
                cats = {label: p, f"not {label}": 1 - p}
            best = sorted(cats, key=cats.__getitem__, reverse=True)[:2]
            if text.strip():
                yield Doubt(cats[best[0]], text, 0, 0, best)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        own = {
            "multi_label": not self.exclusive,
            "has_chosen_labels": self._chosen_labels is not None,
            "name": self.name,
        }
        return super().score(examples, **{**own, **kwargs})


def _evidence_grid(title: str, evidence: Sequence[Evidence]) -> Grid:
    rows = [
        [feature, label, against, Figure(f"{ratio:.1f} : 1"), Figure(f"{weight:+.2f}")]
        for feature, label, against, ratio, weight in evidence
    ]
    return Grid(title, ["Feature", "For", "Against", "Likelihood ratio", "Weight"], rows)
