"""The hidden Markov model's settings, and the model that they make."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...errors import check_choice, check_flag, check_range
from ...grids import Grid
from ...serialize import Saved
from ...text.case import compose, fold
from ...text.sentences import Sentences
from ...text.strings import Column
from ..explaining.viterbi import viterbi_grid
from ..lattice import Candidates, LatticeModel, apply_pins
from ..tagging import (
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
from .counts import MAX_OWN_WORDS, Counts
from .emissions import CountedEmissions, GuessedEmissions
from .explaining import hmm_grids, hmm_reasons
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
    def refines_states(self) -> bool:
        """Add-one smoothing cannot support more states than labels."""
        return self.smoothing != "add_one"

    @property
    def spell(self) -> Callable[[str], str]:
        """How the model writes a word."""
        return fold if self.lowercase else compose

    def fit(self, corpus: LabelledSentences) -> "HiddenMarkovModel":
        index, ids = Column.of(map(self.spell, corpus.sentences.words))
        spelt = Sentences(list(index), ids[corpus.sentences.ids], corpus.sentences.offsets)
        corpus = replace(corpus, sentences=spelt)
        n_own_words = self.lexical_words if self.refines_states else 0
        counts = Counts.of(corpus, n_own_words=n_own_words, capitals=self.refines_states)
        return HiddenMarkovModel(self, corpus.labels, counts)

    def restore_own(self, saved: Saved) -> "HiddenMarkovModel":
        labels = restore_labels(saved)
        settings = saved.part("settings").settings(HMM)
        return HiddenMarkovModel(
            settings, labels, Counts.restore(saved.part("counts"), len(labels))
        )


class HiddenMarkovModel(LatticeModel):
    """Holds counts, from which it derives its probabilities."""

    def __init__(self, settings: HMM, labels: list[Label], counts: Counts) -> None:
        self.settings, self.labels, self.counts = settings, labels, counts
        add_one = settings.smoothing == "add_one"
        self.transitions = estimate_transitions(counts, ngram=settings.ngram, add_one=add_one)
        emissions = GuessedEmissions if settings.unknown == "suffix" else CountedEmissions
        self._emissions = emissions(counts, capitals=settings.refines_states, spell=settings.spell)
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
        return hmm_reasons(self, self.counts, self.settings.unknown, choice)

    def explain_search(self, choice: Choice) -> Iterable[Grid]:
        return [viterbi_grid(self, choice)]

    def own_fields(self) -> dict[str, Any]:
        counts = self.counts.fields()
        return {**label_fields(self.labels), "settings": vars(self.settings), "counts": counts}
