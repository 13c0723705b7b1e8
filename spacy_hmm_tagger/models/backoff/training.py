"""Counts the contexts of a backoff chain, from its last step to its first.

Steps decide on `tag_`, as NLTK's do, and a tag takes the `pos_` that it most often has in the
same context. Ties go to what the corpus showed first.
"""

from typing import Any, NamedTuple

import numpy as np

from ...text.strings import Column
from ...text.tagsets import builtin_tag_map
from ..tagging import UNLABELLED, Label, LabelledSentences
from .steps import Step


class StepCounts(NamedTuple):
    """A step's contexts, sorted by form and then history, and the labels counted in them.

    form_of, histories: (n_contexts,). contexts, labels, counts: one item for each tag seen.
    """

    forms: list[str]
    form_of: np.ndarray
    histories: np.ndarray
    contexts: np.ndarray
    labels: np.ndarray
    counts: np.ndarray


def tag_numbers(labels: list[Label]) -> np.ndarray:
    """A number for each label's tag, int64."""
    return Column.of(tag for tag, _ in labels).ids.astype(np.int64)


def extra_labels(labels: list[Label], steps: list[Step]) -> list[Label]:
    """Labels for the tags that the chain gives and the corpus lacks."""
    known = {tag for tag, _ in labels}
    extra = sorted({tag for step in steps for tag in step.given_tags.values()} - known)
    pos_of = builtin_tag_map({*known, *extra} - {""}) if any(pos for _, pos in labels) else {}
    return [(tag, pos_of.get(tag, "")) for tag in extra]


def learn_steps(
    corpus: LabelledSentences, steps: list[Step], labels: list[Label]
) -> list[StepCounts]:
    """The counts of each step. `labels` are the corpus's, then the `extra_labels`."""
    learner = _Learner(corpus, labels)
    return [learner.learn(steps[i], steps[i + 1 :]) for i in reversed(range(len(steps)))][::-1]


class _Learner:
    """Holds the labelled words, and the label that the steps learnt so far give to each."""

    def __init__(self, corpus: LabelledSentences, labels: list[Label]) -> None:
        sentences, labelled = corpus.sentences, corpus.gold != UNLABELLED
        self._words, self._tag_of = sentences.words, tag_numbers(labels)
        self._ids, self._gold = sentences.ids[labelled], corpus.gold[labelled]
        self._frequencies = np.bincount(self._ids)[self._ids]
        self._answers = np.zeros(len(self._gold), np.int64)
        by_count = np.argsort(np.bincount(self._gold, minlength=len(labels)), kind="stable")
        self._label_of_tag = {labels[i][0]: i for i in by_count.tolist()}

        self._base = len(labels) + 1
        tags = np.where(labelled, self._tag_of[corpus.gold], -(self._base**2))
        lengths = np.diff(sentences.offsets)
        places = np.arange(len(tags)) - np.repeat(sentences.offsets[:-1], lengths)
        previous, before = (np.where(places < n, len(labels), np.roll(tags, n)) for n in (1, 2))
        # By order; negative where a word that the history needs has no tag.
        histories = np.zeros_like(tags), previous, before * self._base + previous
        self._histories = [history[labelled] for history in histories]

    def learn(self, step: Step, later: list[Step]) -> StepCounts:
        given = {form: self._label_of_tag[tag] for form, tag in step.given_tags.items()}
        seen: list[Any] = [None, *given, *step.forms(self._words)]  # so None is form 0
        index, form_of_type = Column.of(seen)
        forms = form_of_type[1 + len(given) :].astype(np.int64)[self._ids]
        histories = self._histories[step.order - 1]
        keys = forms * self._base**2 + histories
        applies = (forms > 0) & (histories >= 0)
        counted = applies & (forms > len(given)) & self._is_counted(step, forms)
        if step.kind in ("affix", "unigram", "bigram", "trigram"):
            counted &= np.isin(keys, keys[counted & self._needs_step(step, later)])
        # The forms whose tags the config gives have the numbers from 1.
        fixed = [(form * self._base**2, label, 1) for form, label in enumerate(given.values(), 1)]
        learnt = self._count(keys[counted], self._gold[counted], step.cutoff)
        items = np.concatenate([learnt, np.array(fixed, np.int64).reshape(-1, 3)])
        distinct, firsts, contexts = np.unique(items[:, 0], return_index=True, return_inverse=True)
        answered = applies & np.isin(keys, distinct)
        self._answers[answered] = items[firsts, 1][np.searchsorted(distinct, keys[answered])]
        used, form_of = np.unique(distinct // self._base**2, return_inverse=True)
        names = [index[i] for i in used.tolist()]
        return StepCounts(names, form_of, distinct % self._base**2, contexts, *items[:, 1:].T)

    def _is_counted(self, step: Step, forms: np.ndarray) -> np.ndarray:
        if step.kind == "lookup":
            distinct, firsts, counts = np.unique(forms, return_index=True, return_counts=True)
            return np.isin(forms, distinct[np.lexsort((firsts, -counts))[: step.words]])
        is_rare = self._frequencies <= (step.max_count or np.inf)
        # A default step must have something to count.
        return is_rare | (step.kind == "default" and not is_rare.any())

    def _needs_step(self, step: Step, later: list[Step]) -> np.ndarray:
        """The words whose contexts the step keeps: those that the later steps get wrong."""
        # With `lowercase` or `previous`, later steps may fail on text that the corpus lacks.
        is_fallible = step.order == 1 and any(other.previous or other.lowercase for other in later)
        if step.lowercase or is_fallible:
            return np.ones(len(self._gold), bool)
        if step.kind == "affix" or any(other.order > step.order for other in later):
            return self._tag_of[self._answers] != self._tag_of[self._gold]
        # Here the later steps see nothing more, so a needless context changes no tag. Keeping
        # every word spares the later steps' string work.
        return (self._answers != self._gold) | (step.order == 1)

    def _count(self, keys: np.ndarray, gold: np.ndarray, cutoff: int) -> np.ndarray:
        """Rows of context, label and count: each context's tags, commonest first."""
        cells, firsts, counts = np.unique(
            keys * self._base + gold, return_index=True, return_counts=True
        )
        keys, labels = np.divmod(cells, self._base)
        # Labels are sorted, so those of one tag lie together.
        tag_cells = keys * self._base + self._tag_of[labels]
        starts = np.unique(tag_cells, return_index=True)[1]
        labels = labels[np.lexsort((firsts, -counts, tag_cells))[starts]]
        keys, counts = keys[starts], np.add.reduceat(counts, starts)
        order = np.lexsort((np.minimum.reduceat(firsts, starts), -counts, keys))
        items = np.stack([keys, labels, counts], axis=1)[order]
        return items[np.isin(items[:, 0], keys[counts > cutoff])]
