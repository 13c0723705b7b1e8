"""The linear model that naive Bayes, the perceptron, the MEMM and the CRF all train."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ... import kernels
from ...errors import check_choice, check_flag, check_range
from ...features.casing import CaseReader
from ...features.extractor import Extractor
from ...grids import Grid
from ...serialize import Saved
from ...text.sentences import Sentences
from ..explaining.trellis import Trellis
from ..explaining.viterbi import viterbi_trellises
from ..lattice import Candidates, Lattice, LatticeModel, Transitions
from ..tagging import Choice, Detail, Label, Pins, Reasons, label_fields, restore_labels
from .candidates import ANY_SLACK, CandidateFinder
from .explaining import HeaviestFeatures, feature_reasons, trellis_note
from .feature_weights import FeatureWeights

_WIDER = 5.0  # probabilities and alternatives consider labels this many nats further behind
_MISSED_SHARE = 0.0005  # of the training words, whose labels set no bound on the slack
_MISSED_PINS = 0.002  # the same, of the corrected words
_SPARE_SLACK, _LEAST_SLACK = 1.0, 3.0


@dataclass(frozen=True)
class Decoding:
    """How scores become labels.

    search: "none" labels each word on its own; "viterbi" and "greedy" use the transitions.
    local: whether scores are normalised at each word, as in a MEMM, or over the sentence.
    margin: the nats by which a label may trail its word's best and stay a candidate.
    reads_case: whether to leave out case-sensitive features where a sentence's case says nothing.
    slack: the nats by which a label may trail on the features of single words and still be scored.
    """

    search: str
    local: bool
    margin: float
    reads_case: bool
    slack: float = ANY_SLACK

    def __post_init__(self) -> None:
        check_choice("search", self.search, ("none", "viterbi", "greedy"))
        check_flag("local", self.local)
        check_range("margin", self.margin, 0, 100)
        check_flag("reads_case", self.reads_case)
        check_range("slack", self.slack, 0, ANY_SLACK)


class LinearModel(LatticeModel):
    """Scores a label by the weights of the word's features, and of the step from the last label.

    log_transitions: float32 (n_labels + 1, n_labels + 1), the sentence boundary last.
    """

    def __init__(
        self,
        labels: list[Label],
        extractor: Extractor,
        weights: FeatureWeights,
        log_transitions: np.ndarray,
        decoding: Decoding,
    ) -> None:
        self.labels, self.extractor, self.decoding = labels, extractor, decoding
        self.weights = weights
        self.transitions = Transitions.first_order(log_transitions)
        self.beam = decoding.margin + 1
        self._finder = CandidateFinder(extractor, weights)
        self._case_reader = CaseReader(extractor.lexicon.case_votes)

    def known_words(self) -> set[str]:
        return set(self.extractor.lexicon.words)

    def feature_scores(self, keys: np.ndarray) -> np.ndarray:
        """What each feature key adds to each label's score, (n_keys, n_labels)."""
        scores = self.weights.scores(self.weights.rows(keys.reshape(-1, 1)))
        return scores[:, self.weights.outputs_of].sum(axis=1)

    def cased_ids(self, sentences: Sentences) -> np.ndarray:
        """As `CaseReader` gives them. Case-sensitive features do not count where they are odd."""
        return self._case_reader(sentences) if self.decoding.reads_case else 2 * sentences.ids

    def keys(self, sentences: Sentences) -> np.ndarray:
        """As `Extractor.keys`, without the features that do not count."""
        keys = self.extractor.keys(sentences)
        keys[np.ix_(self.cased_ids(sentences) % 2 == 1, self.extractor.case_columns)] = 0
        return keys

    def narrow_shortlists(self, sentences: Sentences) -> None:
        """Set the slack so that shortlists keep nearly all the labels given to these sentences."""
        slack = self._slack_for(sentences, None, _MISSED_SHARE) + _SPARE_SLACK
        self.decoding = replace(self.decoding, slack=max(slack, _LEAST_SLACK))

    def widen_shortlists(self, sentences: Sentences, pins: Pins) -> None:
        """Raise the slack, if need be, so that shortlists keep nearly all the pinned labels."""
        slack = min(self._slack_for(sentences, pins, _MISSED_PINS), ANY_SLACK)
        self.decoding = replace(self.decoding, slack=max(slack, self.decoding.slack))

    def _slack_for(self, sentences: Sentences, pins: Pins | None, missed: float) -> float:
        labels = self.predict(sentences, pins)
        deficits = self._finder.deficits(sentences, self.cased_ids(sentences), labels)
        counted = deficits if pins is None else deficits[pins.rows >= 0]
        return float(np.quantile(counted, 1 - missed, method="higher"))

    def _list(
        self, sentences: Sentences, pins: Pins | None, margin: float, wider: float = 0.0
    ) -> Candidates:
        slack = self.decoding.slack + wider
        return self._finder(sentences, self.cased_ids(sentences), pins, slack, margin + wider)

    def candidates(self, sentences: Sentences, pins: Pins | None) -> Candidates:
        return self._normalised(sentences, self._list(sentences, pins, self.decoding.margin))

    def more_candidates(self, sentences: Sentences, pins: Pins | None) -> Candidates:
        candidates = self._list(sentences, pins, self.decoding.margin, _WIDER)
        return self._normalised(sentences, candidates)

    def _normalised(self, sentences: Sentences, candidates: Candidates) -> Candidates:
        if self.decoding.local:
            log_scores = self.transitions.log_scores
            kernels.linear.normalise_locally(sentences.offsets, *candidates, log_scores)
        return candidates

    def predict(self, sentences: Sentences, pins: Pins | None = None) -> np.ndarray:
        if self.decoding.search == "viterbi":
            return super().predict(sentences, pins)
        if self.decoding.search == "none":
            best = self._list(sentences, pins, 0.0)
            return best.states[best.list_offsets[best.lists]]
        candidates = self._list(sentences, pins, self.decoding.margin)
        greedy = Lattice(sentences.offsets, candidates, self.transitions, 0.0, summing=False)
        return greedy.best_labels()

    def explain(self, detail: Detail) -> Iterable[Grid]:
        tags = detail.tags if self.extractor.annotations else ()
        return HeaviestFeatures(self, tags).grids(detail.n_rows)

    def reasons(self, choice: Choice) -> Reasons:
        is_caseless = self.cased_ids(choice.sentences) % 2 == 1
        return feature_reasons(self, choice, is_caseless, self.decoding.search != "none")

    def trellises(self, sentences: Sentences, pins: Pins | None) -> Iterable[Trellis]:
        if self.decoding.search != "viterbi":
            return ()
        lattice = self.with_rivals(sentences, pins)  # most words have a single close candidate
        return viterbi_trellises(lattice, self.labels, sentences, trellis_note(self.decoding.local))

    def own_fields(self) -> dict[str, Any]:
        fields = {
            **label_fields(self.labels),
            "extractor": self.extractor.fields(),
            "weights": self.weights.fields(),
            "outputs_of": self.weights.outputs_of,
            "decoding": vars(self.decoding),
        }
        if self.decoding.search != "none":
            fields["log_transitions"] = self.transitions.log_scores
        return fields

    @classmethod
    def restore(cls, saved: Saved) -> "LinearModel":
        labels = restore_labels(saved)
        decoding = saved.part("decoding").settings(Decoding)
        size = len(labels) + 1
        log_transitions = np.zeros((size, size), np.float32)
        if decoding.search != "none":
            log_transitions = saved.array(
                "log_transitions", np.float32, size, size, within=(-1e6, 1e6)
            )
        outputs_of = saved.array(
            "outputs_of", np.int32, 2, len(labels), within=(0, 2 * len(labels))
        )
        weights = FeatureWeights.restore(saved, outputs_of)
        extractor = Extractor.restore(saved.part("extractor"))
        return cls(labels, extractor, weights, log_transitions, decoding)
