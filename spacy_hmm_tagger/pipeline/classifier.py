"""The text classifier component, which holds the model of any of the three trainers."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..errors import InputError, check_choice, check_range
from ..features.table import StringTable
from ..models.classifiers.model import Evidence, TextModel
from ..models.classifiers.trainer import TextTrainer
from .base import LearningComponent, Scorer
from .gold_cats import read_gold_cats, read_texts


class TextClassifier(LearningComponent[TextModel]):
    """Sets its labels in `doc.cats`, and leaves other components' labels there.

    labels: the only categories of the gold Docs to learn; by default, all.
    """

    trainer: TextTrainer

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        trainer: TextTrainer,
        *,
        labels: Sequence[str] | None = None,
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(vocab, name, trainer, scorer=scorer)
        if isinstance(labels, str) or not all(isinstance(label, str) for label in labels or ()):
            raise InputError(f'`labels` must be a list such as ["spam", "ham"], not {labels!r}.')
        self._chosen_labels = tuple(sorted(set(labels))) if labels else None
        self._table = StringTable()

    def _learn(self, docs: Iterable[Doc]) -> TextModel:
        docs = map(self._gold_doc, docs)
        return self.trainer.fit(read_gold_cats(docs, self._chosen_labels, self.name))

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

    def annotate(self, docs: list[Doc]) -> None:
        model = self.learnt
        probabilities = model.probabilities(read_texts(docs, self._table))
        for doc, row in zip(docs, probabilities.tolist()):
            # A new dict, since Docs may share one with each other or with their gold copies.
            doc.cats = cats = dict(doc.cats)
            cats.update(zip(model.labels, row))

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
            return self.learnt.explain(read_texts([doc], self._table))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        own = {
            "multi_label": not self.exclusive,
            "has_chosen_labels": self._chosen_labels is not None,
            "name": self.name,
        }
        return super().score(examples, **{**own, **kwargs})
