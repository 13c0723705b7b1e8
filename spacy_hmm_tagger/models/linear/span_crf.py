"""The CRF's settings for finding chunks, entities, and the words in a text."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from ...errors import check_flag, check_range
from ...features.attributes import ANNOTATIONS
from ...features.templates import Template, TemplatePart
from ...text.sentences import Sentences
from ..spans import SpanLabels
from ..tagging import Label, LabelledSentences
from . import defaults
from .crf import CRF

_RARE = 2


@dataclass(frozen=True, kw_only=True)
class SpanCRF(CRF):
    """A CRF on the labels of `models.spans`.

    use_tags: whether to keep the templates on `tag` and `pos`.
    tag_noise: the share of words that take the tags of another occurrence of the word, or of
        another rare word, as a tagger's mistakes would have it.
    """

    margin: ClassVar[float] = 5.0  # transitions decide more here than between tags
    # A label such as "inside" is on no path where no span begins, so whole paths alone would never
    # lower its score there, and it would crowd every list of candidates.
    word_step_interval: ClassVar[int] = 8

    epochs: int | None = 10
    dropout: float = 0.25
    prune: float = 0.07
    use_tags: bool = True
    tag_noise: float = 0.3

    def __post_init__(self) -> None:
        super().__post_init__()
        check_flag("use_tags", self.use_tags)
        check_range("tag_noise", self.tag_noise, 0, 1)

    def forbid(self, labels: list[Label], log_transitions: np.ndarray) -> None:
        SpanLabels(labels).forbid(log_transitions)

    def prepare(self, corpus: LabelledSentences) -> tuple[LabelledSentences, list[Template]]:
        noisy = replace(corpus, sentences=self._with_noise(corpus.sentences))
        return noisy, self._templates_for(corpus)

    def _templates_for(self, corpus: LabelledSentences) -> list[Template]:
        """Those that the corpus can fill, with `pos` in place of a `tag` that it lacks."""
        annotations = corpus.sentences.annotations
        held = {name for name, (strings, _) in annotations.items() if any(strings)}
        if not self.use_tags:
            held -= {"tag", "pos"}
        tag = "tag" if "tag" in held else "pos"
        renamed = dict.fromkeys(
            Template(
                tuple(
                    TemplatePart(tag if name == "tag" else name, at) for name, at in template.parts
                )
            )
            for template in self.templates()
        )
        missing = set(ANNOTATIONS) - held
        return [t for t in renamed if not any(name in missing for name, _ in t.parts)]

    def _with_noise(self, sentences: Sentences) -> Sentences:
        random = np.random.default_rng(self.seed)
        ids = sentences.ids
        groups = np.where(np.bincount(ids)[ids] <= _RARE, 0, ids + 1)
        sizes = np.bincount(groups)
        by_group, starts = np.argsort(groups, kind="stable"), np.cumsum(sizes) - sizes
        others = by_group[starts[groups] + random.integers(sizes[groups])]
        donors = np.where(random.random(len(ids)) < self.tag_noise, others, np.arange(len(ids)))
        noisy = {
            name: column if name == "gap" else column.take(donors)
            for name, column in sentences.annotations.items()
        }
        return replace(sentences, annotations=noisy)


@dataclass(frozen=True, kw_only=True)
class ChunkCRF(SpanCRF):
    default_features: ClassVar[list[str]] = defaults.CHUNKING
    class_features: ClassVar[list[str]] = []

    prune: float = 0.1


@dataclass(frozen=True, kw_only=True)
class EntityCRF(SpanCRF):
    default_features: ClassVar[list[str]] = defaults.ENTITIES


@dataclass(frozen=True, kw_only=True)
class WordCRF(SpanCRF):
    default_features: ClassVar[list[str]] = defaults.SEGMENTING

    case_dropout: float = 0.0
