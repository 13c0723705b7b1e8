"""What the linear model's trainers share: the `features` setting, and making the model."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from ... import kernels
from ...errors import InputError
from ...features.extractor import user_features
from ...features.templates import Template, parse_templates
from ...features.word_classes import WORD_CLASS_ATTRIBUTES, WordClasses
from ...serialize import Saved
from ..tagging import Corrections, Label, TagModel, TagTrainer
from . import defaults
from .adapting import adapted_weights, widened_transitions
from .feature_weights import FeatureWeights
from .model import Decoding, LinearModel
from .training_set import TrainingSet
from .weights import Weights

_ENOUGH_WORDS = 5_000  # to tell how short a model's shortlists may be
_SAMPLE_WORDS = 60_000
_UNITS_IN_LEAST = 6


@dataclass(frozen=True, kw_only=True)
class TemplateTrainer(TagTrainer):
    """`features` replaces the default templates, and `extra_features` adds to them."""

    default_features: ClassVar[list[str]]

    features: list[str] | None = None
    extra_features: list[str] | None = None

    def __post_init__(self) -> None:
        user_features(self.templates())

    def templates(self) -> list[Template]:
        templates = parse_templates(
            self.default_features if self.features is None else self.features
        )
        extra = parse_templates(self.extra_features) if self.extra_features else []
        return list(dict.fromkeys(templates + extra))


@dataclass(frozen=True, kw_only=True)
class LinearTrainer(TemplateTrainer):
    """A trainer of the linear model.

    word_classes: a table, or its path for `WordClasses.read`. The model keeps a copy.
    """

    # The templates for the classes of `features.clustering`; none if the task gains nothing.
    class_features: ClassVar[list[str]] = defaults.LEARNT_CLASSES

    word_classes: str | WordClasses | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.word_classes, str | WordClasses | None):
            raise InputError(f"`word_classes` must be a path, not {self.word_classes!r:.60}.")
        names = {name for template in self.templates() for name, _ in template.parts}
        if self.word_classes is not None and names.isdisjoint(WORD_CLASS_ATTRIBUTES):
            raise InputError(
                '`word_classes` is set, but no template reads it. Add "word_class1" to '
                "`extra_features`."
            )

    def read_word_classes(self) -> WordClasses | None:
        given = self.word_classes
        return WordClasses.read(given) if isinstance(given, str) else given

    def with_word_classes(self, classes: WordClasses) -> "LinearTrainer":
        """These settings, with classes that were learnt from raw text."""
        extra = [*(self.extra_features or ()), *self.class_features]
        return replace(self, word_classes=classes, extra_features=extra)

    def forbid(self, labels: list[Label], log_transitions: np.ndarray) -> None:
        """Rule out the transitions that cannot occur. Tags may follow each other freely."""

    def adapt(self, model: TagModel, corrections: Corrections) -> LinearModel:
        assert isinstance(model, LinearModel)
        sentences, labels, pins = corrections
        log_transitions = widened_transitions(model, len(labels))
        self.forbid(labels, log_transitions)
        weights = adapted_weights(model, corrections)
        adapted = LinearModel(labels, model.extractor, weights, log_transitions, model.decoding)
        adapted.widen_shortlists(sentences, pins)
        return adapted

    def restore_own(self, saved: Saved) -> LinearModel:
        return LinearModel.restore(saved)


def make_model(
    data: TrainingSet,
    weights: Weights,
    outputs_of: np.ndarray,
    log_transitions: np.ndarray | None,
    decoding: Decoding,
    *,
    least: float,
    scale: float = 1.0,
) -> LinearModel:
    """Scale the trained weights, and prune them: a feature seen once needs `least`.

    Without `log_transitions`, they are the weights of the previous label as a feature, if any.
    """
    size = len(data.labels) + 1
    if log_transitions is None:
        log_transitions = np.zeros((size, size), np.float32)
        if data.n_features > data.index.size:
            previous = np.arange(data.index.size, data.n_features, dtype=np.int32)
            by_output = weights.scores(previous[:, None])
            by_label = by_output[:, outputs_of[0]] + by_output[:, outputs_of[1]]
            log_transitions[:, :-1] = scale * (by_label - by_label.max(axis=1, keepdims=True))
    # A weight matters as much as it is large and its feature is common.
    step = kernels.linear.STEP
    floors = least / np.maximum(data.feature_counts[: data.index.size], 1) ** 0.25
    rows, columns, values = weights.larger_than(np.maximum(floors, step) / scale)
    # Where small weights are dropped, the others need no fine steps, and so they save smaller.
    unit = max(int(least / step / _UNITS_IN_LEAST), 1)
    limit = np.iinfo(np.int16).max // unit
    steps = unit * np.rint(values * (scale / step / unit)).clip(-limit, limit)
    kept = steps != 0
    keys = data.index.keys[rows[kept]]
    pruned = FeatureWeights.of_cells(outputs_of, keys, columns[kept], steps[kept])
    model = LinearModel(data.labels, data.extractor, pruned, log_transitions, decoding)
    if len(data.sentences.ids) >= _ENOUGH_WORDS:
        model.narrow_shortlists(data.sample(_SAMPLE_WORDS))
    return model
