"""The hidden Markov model's settings, and the model that they make."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...errors import check_choice, check_flag, check_range
from ...features.spelling import CASED, UPPER, Spelling
from ...grids import Grid
from ...serialize import Saved
from ...text.case import compose, fold, lower
from ...text.sentences import Sentences
from ...text.strings import Column
from ..explaining.trellis import Trellis
from ..lattice import Candidates, LatticeModel, apply_pins
from ..tagging import (
    UNLABELLED,
    Choice,
    Corrections,
    Detail,
    Label,
    LabelledSentences,
    Pins,
    Reasons,
    TagModel,
    TagTrainer,
    label_fields,
    restore_labels,
)
from .adapting import adapt_hmm
from .counts import MAX_OWN_WORDS, Counts
from .emissions import CountedEmissions, GuessedEmissions
from .explaining import hmm_grids, hmm_reasons, hmm_trellises
from .guesses import Guesses
from .transitions import estimate_transitions

_NGRAMS = (2, 3)
_SMOOTHINGS = ("witten_bell", "add_one")
_UNKNOWNS = ("suffix", "uniform")


@dataclass(frozen=True, kw_only=True)
class HMM(TagTrainer):
    """A hidden Markov model; docs/taggers.md describes the settings."""

    ngram: int = 3
    smoothing: str = "witten_bell"
    unknown: str = "suffix"
    lowercase: bool = False
    lexical_words: int = 150

    def __post_init__(self) -> None:
        check_choice("ngram", self.ngram, _NGRAMS)
        check_choice("smoothing", self.smoothing, _SMOOTHINGS)
        check_choice("unknown", self.unknown, _UNKNOWNS)
        check_flag("lowercase", self.lowercase)
        check_range("lexical_words", self.lexical_words, 0, MAX_OWN_WORDS, whole=True)

    @property
    def spell(self) -> Callable[[str], str]:
        """How the model writes a word."""
        return fold if self.lowercase else compose

    def fit(self, corpus: LabelledSentences) -> "HiddenMarkovModel":
        guesses = self.unknown == "suffix"
        words = Column.of(map(self.spell, corpus.sentences.words)).take(corpus.sentences.ids)
        lowers_firsts = guesses and _lower_first_words(words, corpus)
        counts = Counts.of(
            replace(corpus, sentences=Sentences(*words, corpus.sentences.offsets)),
            n_own_words=self.lexical_words,
            add_one=self.smoothing == "add_one",
            is_closed=not guesses,
        )
        return HiddenMarkovModel(self, corpus.labels, replace(counts, lowers_firsts=lowers_firsts))

    def adapt(self, model: TagModel, corrections: Corrections) -> "HiddenMarkovModel":
        assert isinstance(model, HiddenMarkovModel)
        return adapt_hmm(model, corrections)

    def restore_own(self, saved: Saved) -> "HiddenMarkovModel":
        labels = restore_labels(saved)
        settings = saved.part("settings").settings(HMM)
        add_one = settings.smoothing == "add_one"
        counts = Counts.restore(saved.part("counts"), len(labels), add_one=add_one)
        guesses = None
        if settings.unknown == "suffix" and saved.version > 1:
            guesses = Guesses.restore(saved.part("guesses"), len(counts.words), len(labels))
        return HiddenMarkovModel(settings, labels, counts, guesses)


def _lower_first_words(words: Column, corpus: LabelledSentences) -> bool:
    """Take the capital off a sentence's first word, if its label seldom has one elsewhere.

    Does nothing, and returns false, unless most such words have a capital.
    """
    spelling, firsts = Spelling(words.strings), corpus.sentences.offsets[:-1]
    is_capitalised = spelling.first_kinds == UPPER
    inside = corpus.gold != UNLABELLED
    inside[firsts] = False
    votes = np.where(is_capitalised[words.ids[inside]], -1, 1)
    is_lower = np.bincount(corpus.gold[inside], votes, len(corpus.labels)) > 0
    is_mixed = is_capitalised & (spelling.all_kinds & CASED == CASED)
    firsts = firsts[is_lower[corpus.gold[firsts]]]
    if 2 * is_capitalised[words.ids[firsts]].sum() <= len(firsts):
        return False
    firsts = firsts[is_mixed[words.ids[firsts]]]
    words.ids[firsts] = words.take(firsts).renumbered(words.strings, lower).ids
    return True


class HiddenMarkovModel(LatticeModel):
    """Holds counts, from which it derives its probabilities."""

    def __init__(
        self, settings: HMM, labels: list[Label], counts: Counts, guesses: Guesses | None = None
    ) -> None:
        self.settings, self.labels, self.counts = settings, labels, counts
        add_one = settings.smoothing == "add_one"
        self.transitions = estimate_transitions(counts, ngram=settings.ngram, add_one=add_one)
        # Add-one smoothing cannot support more states than labels.
        spelling: dict[str, Any] = {"capitals": not add_one, "spell": settings.spell}
        self._emissions: GuessedEmissions | CountedEmissions
        if settings.unknown == "suffix":
            guesses = guesses or Guesses.of(counts, len(labels))
            self._emissions = GuessedEmissions(counts, guesses, **spelling)
        else:
            self._emissions = CountedEmissions(counts, **spelling)
        self._guesses = guesses
        # The textbook's scores are sharper, and its Viterbi is all but exact at this width.
        self.beam = 4.5 if settings.unknown == "suffix" else 15.0
        by_count = np.argsort(counts.state_counts(), kind="stable")
        self._commonest_state = np.empty(len(labels), np.int32)
        self._commonest_state[self.transitions.label_of[by_count]] = by_count

    def known_words(self) -> set[str]:
        return set(map(fold, self.counts.words))

    def candidates(self, sentences: Sentences, pins: Pins | None) -> Candidates:
        candidates = self._emissions.candidates(sentences)
        if pins is None:
            return candidates
        return apply_pins(candidates, pins, self.transitions.label_of, self._commonest_state)

    def explain(self, detail: Detail) -> Iterable[Grid]:
        return hmm_grids(self, self.counts, self.settings.ngram, detail.n_rows)

    def reasons(self, choice: Choice) -> Reasons:
        return hmm_reasons(self, choice)

    def trellises(self, sentences: Sentences, pins: Pins | None) -> Iterable[Trellis]:
        return hmm_trellises(self, sentences, pins)

    def own_fields(self) -> dict[str, Any]:
        parts = {"settings": vars(self.settings), "counts": self.counts.fields()}
        if self._guesses:
            parts["guesses"] = self._guesses.fields()
        return label_fields(self.labels) | parts
