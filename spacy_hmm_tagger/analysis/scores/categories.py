"""Pairs the categories of a corpus's texts with a pipeline's, without keeping the texts."""

from array import array
from collections.abc import Iterator
from itertools import chain
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language

from ...models.classifiers.gold import true_labels
from ...tasks import CATEGORIES, Layer
from ...text.strings import Column
from ...text.table import Cats, Table
from .outcomes import Outcomes, label_pairs, prefixed, prf

_OPENING_WORDS = 25
(_POOLED,) = CATEGORIES.writes


class Classifier(NamedTuple):
    """A component that sets `doc.cats`.

    chosen: whether its labels are one question of several that a corpus may answer.
    """

    name: str
    labels: list[str]
    exclusive: bool
    chosen: bool


def classifiers(nlp: Language) -> list[Classifier]:
    """The pipeline's classifiers, ours or spaCy's."""
    return [
        Classifier(
            name,
            list(component.labels),
            getattr(component, "exclusive", nlp.get_pipe_meta(name).factory == "textcat"),
            bool(nlp.get_pipe_config(name).get("labels")),
        )
        for name, component in nlp.pipeline
        if "doc.cats" in nlp.get_pipe_meta(name).assigns and hasattr(component, "labels")
    ]


class _Verdict(NamedTuple):
    """A text's gold labels, those that the pipeline holds true, and each classifier's best."""

    wanted: tuple[str, ...]
    said: tuple[str, ...]
    best: tuple[str, ...]


class Verdicts:
    """What a pipeline said of each labelled text. Texts with equal verdicts share one example."""

    def __init__(self, declared: list[Classifier]) -> None:
        self._classifiers = declared
        self._labels_given: set[str] = set()
        self._numbers: dict[_Verdict, int] = {}
        self._of_text = array("i")
        self._openings: dict[int, str] = {}

    def add(self, gold: Table, doc: int, cats: Cats) -> None:
        """Take down the categories that the pipeline gave one of the gold documents."""
        if not gold.cats[doc]:
            return
        self._labels_given.update(cats)
        choices = [classifier.labels for classifier in self._classifiers] or [sorted(cats)]
        verdict = _Verdict(
            tuple(true_labels(gold.cats[doc], None)),
            tuple(true_labels(cats, None)),
            tuple(max(c, key=lambda label: cats.get(label, 0.0), default="") for c in choices),
        )
        if verdict not in self._numbers:
            self._openings[len(self._of_text)] = _opening(gold, doc)
        self._of_text.append(self._numbers.setdefault(verdict, len(self._numbers)))

    def outcomes(self) -> Iterator[Outcomes]:
        """The outcomes of each classifier whose question the corpus answers."""
        found = self._classifiers or self._undeclared()
        for i, classifier in enumerate(found):
            # A gold label that training never showed is an error, unless it is another's.
            is_choosy = classifier.chosen or len(found) > 1
            pairs = [_pairs(verdict, i, classifier, is_choosy) for verdict in self._numbers]
            if any(pairs):
                own = Layer(classifier.name, f"Categories of {classifier.name}", "texts")
                yield self._expand(own if len(found) > 1 else _POOLED, classifier.labels, pairs)

    def _undeclared(self) -> list[Classifier]:
        """For a component that sets categories without declaring them."""
        labels = sorted(self._labels_given)
        exclusive = all(len(verdict.wanted) == 1 for verdict in self._numbers)
        return [Classifier("cats", labels, exclusive, False)] if labels else []

    def _expand(
        self, layer: Layer, labels: list[str], pairs: list[list[tuple[str, str]]]
    ) -> Outcomes:
        """A row for each text and each of the `pairs` of its verdict."""
        index, ids = Column.of(chain([""], labels, (s for own in pairs for p in own for s in p)))
        lengths, verdicts = np.array(list(map(len, pairs))), np.array(self._of_text)
        n_rows = lengths[verdicts]
        texts = np.repeat(np.arange(len(verdicts)), n_rows)
        rows = np.arange(len(texts)) + (np.cumsum(lengths)[verdicts] - np.cumsum(n_rows))[texts]
        gold, given = ids[1 + len(labels) :].reshape(-1, 2)[rows].T
        places = texts, texts + 1, texts, len(verdicts)
        return Outcomes(layer, list(index), gold, given, *places, self._openings)


def _pairs(
    verdict: _Verdict, place: int, classifier: Classifier, is_choosy: bool
) -> list[tuple[str, str]]:
    wanted = set(verdict.wanted)
    if is_choosy:
        wanted.intersection_update(classifier.labels)
    if classifier.exclusive:
        return list(label_pairs(wanted, {verdict.best[place]})) if wanted else []
    return list(label_pairs(wanted, set(verdict.said).intersection(classifier.labels)))


def _opening(gold: Table, doc: int) -> str:
    first, stop = gold.word_rows.searchsorted(gold.doc_offsets[doc : doc + 2])
    rows = gold.word_rows[first:stop][:_OPENING_WORDS]
    shown = gold.spell(rows[0], rows[-1] + 1) if len(rows) else ""
    return " ".join(shown.split()) + " …" * int(stop - first > _OPENING_WORDS)


def category_scores(tasks: list[Outcomes]) -> dict[str, Any]:
    """Each classifier's figures under its own key, and those of all their labels under "cats"."""
    # As in spaCy, a label that neither the corpus nor the pipeline gives has an F of 0.
    by_key = {task.key: list(task.counts().items()) for task in tasks}
    for task in tasks:
        counted = dict(by_key[task.key])
        by_key[task.key] += [(name, (0, 0, 0)) for name in task.labels[1:] if name not in counted]
    if tasks:
        by_key[_POOLED.key] = list(chain.from_iterable(by_key.values()))
    scores: dict[str, Any] = {}
    for key, counts in by_key.items():
        per_label = [(label, prf(*numbers)) for label, numbers in counts]
        macro = {name: fmean(figures[name] for _, figures in per_label) for name in "prf"}
        micro = prf(*np.sum([numbers for _, numbers in counts], axis=0))
        scores |= prefixed(f"{key}_macro", macro) | prefixed(f"{key}_micro", micro)
        scores[f"{key}_f_per_type"] = dict(per_label)
    return scores
