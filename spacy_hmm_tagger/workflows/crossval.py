"""Scores components by cross-validation, and measures their learning curves."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from random import Random
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..analysis.report.crossval import CrossValidation
from ..analysis.scores import score
from ..errors import InputError, check_choice, check_range
from ..progress import track
from .folds import deal_documents, deal_sentences, shuffled
from .gold import read_gold
from .training.components import Note, check_factories, default_factories, fit_components, kind_of
from .training.tokenizers import blank_pipeline

MAX_FOLDS = 1000

# With fewer documents to a fold, the folds would differ too much in size.
_MIN_DOCS_PER_FOLD = 5
_CURVE_SHARES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2)


def crossval(
    corpus: str | Path,
    *,
    components: Sequence[str] = (),
    folds: int = 10,
    by: str | None = None,
    seed: int = 0,
    curve: bool = False,
    lang: str = "en",
    settings: Mapping[str, Any] | None = None,
    label_groups: Sequence[Sequence[str]] = (),
    note: Note = lambda _: None,
    **reading: Any,
) -> list[CrossValidation]:
    """Train on all folds but one and score on that one, in turn, as the `crossval` command does.

    components: by default, what the corpus can teach. They make one pipeline and one result, but
        rivals, such as two taggers, get one each, on the same folds.
    by: "document" or "sentence"; by default documents, unless there are only a few.
    curve: also train on a half, a quarter and so on.
    """
    check_range("folds", folds, 2, MAX_FOLDS, whole=True)
    check_choice("by", by, (None, "document", "sentence"))
    check_factories(components)
    nlp = blank_pipeline(lang)
    docs = read_gold(corpus, nlp, reading, label_groups)
    factories = list(dict.fromkeys(components)) or _scorable(docs, corpus)
    classifies = bool(label_groups) or any(kind_of(name) == "textcat" for name in factories)
    if classifies and by == "sentence":
        raise InputError("A classifier's labels belong to whole texts. Leave out --by sentence.")
    by = by or ("document" if classifies or len(docs) >= _MIN_DOCS_PER_FOLD * folds else "sentence")
    dealt = (deal_documents if by == "document" else deal_sentences)(docs, folds, seed)
    del docs
    rivals, told = _rivals(factories), set()

    def note_once(message: str) -> None:
        if message not in told:
            told.add(message)
            note(message)

    results = []
    for chosen in rivals:
        others = set(factories) - set(chosen)
        own = {k: v for k, v in (settings or {}).items() if k.partition(".")[0] not in others}
        trial = _Trial(nlp, chosen, own, label_groups, note_once, dealt, by, seed)
        results.append(trial.with_curve() if curve else trial.run())
    return results


def _scorable(docs: Sequence[Doc], corpus: str | Path) -> list[str]:
    """What `train` would pick, less the grammar, which stands in for gold chunks."""
    return [name for name in default_factories(docs, corpus) if name != "regex_chunker"]


def _rivals(factories: list[str]) -> list[list[str]]:
    """The pipelines to try. Two components of one kind would overwrite each other."""
    kinds = {name: kind_of(name) for name in factories}
    repeated = [kind for kind, n in Counter(kinds.values()).items() if n > 1]
    if len(repeated) > 1:
        raise InputError(
            f"Compare one kind of component at a time: {repeated[0]}s or {repeated[1]}s."
        )
    rivals = [name for name in factories if kinds[name] in repeated]
    pipelines = [[n for n in factories if n == rival or n not in rivals] for rival in rivals]
    return pipelines or [factories]


@dataclass
class _Trial:
    """One pipeline, and the folds to try it on."""

    blank: Language
    factories: list[str]
    settings: Mapping[str, Any]
    label_groups: Sequence[Sequence[str]]
    note: Note
    folds: list[list[Doc]]
    by: str
    seed: int

    def run(self, share: float = 1.0) -> CrossValidation:
        """Train on a share of the other folds' Docs. A smaller share is part of a larger one."""
        name, scores, n_words = " + ".join(self.factories), [], 0
        for held in track(self.folds, f"{name} on {share:.0%}", unit="folds"):
            docs = [doc for fold in self.folds if fold is not held for doc in fold]
            if share < 1:
                strata = shuffled(docs, Random(self.seed))
                docs = [doc for part in strata for doc in part[: ceil(share * len(part))]]
            n_words += sum(map(len, docs))
            scores.append(self._score(docs, held))
        if not any(scores):
            raise InputError(
                f"The corpus has no gold annotation for what {name} predicts. "
                "Name other components, or leave --component out."
            )
        return CrossValidation(name, self.by, n_words // len(self.folds), scores)

    def _score(self, docs: list[Doc], held: list[Doc]) -> dict[str, float]:
        nlp = self.blank  # a new one for each fold would cost more than training an HMM
        for name in nlp.component_names:
            nlp.remove_pipe(name)
        fit_components(
            nlp,
            docs,
            factories=self.factories,
            settings=self.settings,
            label_groups=self.label_groups,
            note=self.note,
        )
        return {key: value for key, value in score(nlp, held).items() if isinstance(value, float)}

    def with_curve(self) -> CrossValidation:
        whole = self.run()
        points = [CrossValidation(whole.name, whole.by, whole.n_words, whole.folds)]
        for share in reversed(_CURVE_SHARES):
            try:
                point = self.run(share)
            except InputError:  # so little text lacks something that a component needs
                break
            if point.n_words == points[0].n_words:
                break
            points.insert(0, point)
        whole.curve = points
        return whole
