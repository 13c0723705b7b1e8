"""Scores components by cross-validation, and measures their learning curves."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..analysis.report.crossval import CrossValidation, CrossValidations
from ..errors import InputError, check_choice, check_range
from ..progress import track
from ..registry.rows import TASK_OF
from ..tasks import CATEGORIES, SENTENCES
from ..text.reshaping import join_tables, take_documents
from ..text.table import Table
from .gold import read_gold
from .training.components import (
    Note,
    check_factories,
    default_factories,
    fit_components,
    held_out_scores,
)
from .training.splitting import deal_documents, deal_sentences, strata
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
) -> CrossValidations:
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
    table = read_gold(corpus, nlp, reading, label_groups)
    factories = list(dict.fromkeys(components)) or default_factories(table, corpus, rules=False)
    # Categories and sentence bounds belong to whole texts, and are lost if those are cut up.
    has_many = table.n_docs >= _MIN_DOCS_PER_FOLD * folds
    asked = [TASK_OF.get(name) for name in components or factories]
    is_whole = label_groups or CATEGORIES in asked or (components and SENTENCES in asked)
    if is_whole and by == "sentence":
        raise InputError("Labels and sentence bounds need whole texts. Leave out --by sentence.")
    by = by or ("document" if is_whole or has_many else "sentence")
    if by == "sentence":
        factories = [name for name in factories if TASK_OF.get(name) is not SENTENCES]
    dealt = (deal_documents if by == "document" else deal_sentences)(table, folds, seed)
    del table
    rivals, told = _rivals(factories), set()

    def note_once(message: str) -> None:
        if message not in told:
            told.add(message)
            note(message)

    results = CrossValidations()
    for chosen in rivals:
        others = set(factories) - set(chosen)
        own = {k: v for k, v in (settings or {}).items() if k.partition(".")[0] not in others}
        trial = _Trial(nlp, chosen, own, label_groups, note_once, dealt, by, seed)
        results.append(trial.with_curve() if curve else trial.run())
    return results


def _rivals(factories: list[str]) -> list[list[str]]:
    """The pipelines to try. Two components of one kind would overwrite each other."""
    tasks = Counter(TASK_OF[name] for name in factories if name in TASK_OF)
    repeated = [task for task, n in tasks.items() if n > 1]
    if len(repeated) > 1:
        kinds = " or for ".join(task.writes[0].title.lower() for task in repeated)
        raise InputError(f"Compare one kind of component at a time: those for {kinds}.")
    rivals = [name for name in factories if TASK_OF.get(name) in repeated]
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
    folds: list[Table]
    by: str
    seed: int

    def run(self, share: float = 1.0) -> CrossValidation:
        """Train on a share of the other folds. A smaller share is part of a larger one."""
        name, scores, n_words = " + ".join(self.factories), [], 0
        for held in track(self.folds, f"{name} on {share:.0%}", unit="folds"):
            table = join_tables(part for part in self.folds if part is not held)
            if share < 1:
                shares = (docs[: ceil(share * len(docs))] for docs in strata(table, self.seed))
                table = take_documents(table, [doc for docs in shares for doc in docs])
            n_words += len(table)
            scores.append(self._score(table, held))
        if not any(scores):
            raise InputError(
                f"The corpus has no gold annotation for what {name} predicts. "
                "Name other components, or leave --component out."
            )
        return CrossValidation(name, self.by, n_words // len(self.folds), scores)

    def _score(self, table: Table, held: Table) -> dict[str, float]:
        nlp = self.blank  # a new one for each fold would cost more than training an HMM
        for name in nlp.component_names:
            nlp.remove_pipe(name)
        fit_components(
            nlp,
            table,
            factories=self.factories,
            settings=self.settings,
            label_groups=self.label_groups,
            note=self.note,
        )
        scores = held_out_scores(nlp, held)
        return {key: value for key, value in scores.items() if isinstance(value, float)}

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
