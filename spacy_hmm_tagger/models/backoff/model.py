"""The backoff chain's settings, and the model that they make."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, ClassVar

import numpy as np

from ... import kernels
from ...grids import Grid, count
from ...serialize import Saved
from ...text.cache import PerWord
from ...text.case import fold
from ...text.sentences import Sentences
from ..lattice import Candidates
from ..ranked import RankedModel, Rankings
from ..tagging import (
    NO_PINS,
    UNLABELLED,
    Choice,
    Detail,
    Label,
    LabelledSentences,
    Pins,
    Reasons,
    TagTrainer,
    label_fields,
    restore_labels,
)
from .steps import Step, parse_chain
from .training import extra_labels, learn_steps, tag_numbers

_RARE = 2
_SHOWN_SETTINGS = ("length", "lowercase", "tag")
DEFAULT_CHAIN: list[Any] = [
    {"step": "trigram", "cutoff": 2},
    "bigram",
    "unigram",
    {"step": "unigram", "lowercase": True},
    {
        "step": "regex",  # addresses, numbers, punctuation, names
        "patterns": [r".*(@|://)", r"[\d\W]*\d", r"\W+\Z", r"[A-ZÀ-ÖØ-ÞΑ-ΩА-Я]"],
        "max_count": _RARE,
    },
    {"step": "affix", "length": -4, "cutoff": 3, "max_count": _RARE},
    *(
        {"step": "affix", "length": length, "previous": 1, "cutoff": 1, "max_count": _RARE}
        for length in (-3, -2, -1)
    ),
    {"step": "default", "max_count": _RARE},
]


@dataclass
class Contexts:
    """The contexts of all steps, end to end; see `kernels.lookup.follow_chain`.

    step_offsets: int64 (n_steps + 1,), the bounds of each step's `forms`.
    """

    forms: list[str]
    step_offsets: np.ndarray
    form_offsets: np.ndarray
    histories: np.ndarray
    rankings: Rankings

    @classmethod
    def of(cls, corpus: LabelledSentences, steps: list[Step], labels: list[Label]) -> "Contexts":
        parts = learn_steps(corpus, steps, labels)
        firsts = accumulate((len(part.histories) for part in parts), initial=0)
        return cls(
            [form for part in parts for form in part.forms],
            np.cumsum([0, *(len(part.forms) for part in parts)]),
            np.cumsum(np.concatenate([[0], *(np.bincount(part.form_of) for part in parts)])),
            np.concatenate([part.histories for part in parts]),
            Rankings.of(
                np.concatenate([part.contexts + first for part, first in zip(parts, firsts)]),
                np.concatenate([part.labels for part in parts]),
                np.concatenate([part.counts for part in parts]),
            ),
        )

    def fields(self) -> dict[str, Any]:
        return {**vars(self), "rankings": self.rankings.fields()}

    @classmethod
    def restore(cls, saved: Saved, n_steps: int, n_labels: int) -> "Contexts":
        forms, histories = saved.strings("forms"), saved.array("histories", np.int64, None)
        saved.require(len(histories), "its steps are empty")
        return cls(
            forms,
            saved.offsets("step_offsets", n_steps, len(forms)),
            saved.offsets("form_offsets", len(forms), len(histories)),
            histories,
            Rankings.restore(saved.part("rankings"), len(histories), n_labels),
        )


@dataclass(frozen=True, kw_only=True)
class Backoff(TagTrainer):
    """A chain of steps, each asked only if those before it have no answer; see docs/textbook.md."""

    guides_fine_tags: ClassVar[bool] = False  # the chain alone decides, as in NLTK

    chain: list[Any] | None = None

    def __post_init__(self) -> None:
        if self.chain is not None:
            parse_chain(self.chain)

    def fit(self, corpus: LabelledSentences) -> "BackoffModel":
        settings = Backoff(chain=self.chain or DEFAULT_CHAIN)
        steps = parse_chain(settings.chain)
        extra = extra_labels(corpus.labels, steps)
        contexts = Contexts.of(corpus, steps, corpus.labels + extra)
        used = np.unique(corpus.sentences.ids[corpus.gold != UNLABELLED]).tolist()
        words = sorted({fold(corpus.sentences.words[i]) for i in used})
        return BackoffModel(settings, corpus.labels, contexts, words)

    def restore_own(self, saved: Saved) -> "BackoffModel":
        labels, settings = restore_labels(saved), saved.part("settings").settings(Backoff)
        saved.require(settings.chain, "it has no chain")
        steps = parse_chain(settings.chain)
        n_labels = len(labels) + len(extra_labels(labels, steps))
        contexts = Contexts.restore(saved.part("contexts"), len(steps), n_labels)
        return BackoffModel(settings, labels, contexts, saved.strings("words"))


class BackoffModel(RankedModel):
    """A word's scores are the counts in the context that answered, given the tags chosen before."""

    def __init__(
        self, settings: Backoff, corpus_labels: list[Label], contexts: Contexts, words: list[str]
    ) -> None:
        self.settings, self._contexts, self._words = settings, contexts, words
        self._steps = parse_chain(settings.chain)
        self._corpus_labels = corpus_labels
        self.labels = corpus_labels + extra_labels(corpus_labels, self._steps)
        self._tag_of = tag_numbers(self.labels)
        self._orders = np.array([step.order for step in self._steps], np.int64)
        self._numbers = [
            dict(zip(contexts.forms[start:stop], range(start, stop)))
            for start, stop in pairwise(contexts.step_offsets.tolist())
        ]
        self._forms = PerWord(self._find_forms)

    def known_words(self) -> set[str]:
        return set(self._words)

    def _find_forms(self, words: list[str]) -> np.ndarray:
        forms = np.full((len(words), len(self._steps)), -1, np.int32)
        waiting = np.arange(len(words))
        for column, (step, numbers) in enumerate(zip(self._steps, self._numbers)):
            found = [numbers.get(form, -1) for form in step.forms(words)]
            forms[waiting, column] = found
            if step.order == 1:  # its answer is final
                waiting = waiting[forms[waiting, column] < 0]
                words = [word for word, form in zip(words, found) if form < 0]
                if not words:
                    break
        return forms

    def candidates(self, sentences: Sentences, pins: Pins | None) -> Candidates:
        contexts = self._contexts
        lists = kernels.lookup.follow_chain(
            sentences.ids,
            sentences.offsets,
            self._forms(sentences.words),
            self._orders,
            contexts.form_offsets,
            contexts.histories,
            contexts.rankings.offsets,
            contexts.rankings.labels,
            self._tag_of,
            *(pins or NO_PINS),
        )
        return self.pinned(contexts.rankings.candidates(lists), pins)

    def explain(self, detail: Detail) -> Iterator[Grid]:
        sizes = np.diff(self._contexts.form_offsets[self._contexts.step_offsets])
        rows = [[name, count(size)] for name, size in zip(self._step_names(), sizes)]
        note = "A step is asked only if those above it have no answer."
        yield Grid("the chain", ["Step", "Contexts"], rows, note)
        yield from super().explain(detail)

    def reasons(self, choice: Choice) -> Reasons:
        contexts, names = self._contexts, self._step_names()
        lists = self.candidates(choice.sentences, None).lists
        forms = np.searchsorted(contexts.form_offsets, lists, "right") - 1
        steps = np.searchsorted(contexts.step_offsets, forms, "right") - 1
        lines = [
            f"{names[step]}: {contexts.forms[form]}".removesuffix(": ")
            if step < len(names)
            else "no step answered"
            for form, step in zip(forms.tolist(), steps.tolist())
        ]
        return Reasons(lines, "The step that answered, and what it saw.")

    def _step_names(self) -> list[str]:
        """Each step as the config gives it, in short."""
        names = []
        for step in self.settings.chain or ():
            given = {"step": step} if isinstance(step, str) else step
            shown = [f"{key}={given[key]}" for key in _SHOWN_SETTINGS if key in given]
            names.append(" ".join([given["step"], *shown]))
        return names

    def own_fields(self) -> dict[str, Any]:
        return {
            **label_fields(self._corpus_labels),
            "settings": vars(self.settings),
            "contexts": self._contexts.fields(),
            "words": self._words,
        }
