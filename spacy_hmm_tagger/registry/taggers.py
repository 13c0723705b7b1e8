"""The taggers: one component, and a row for each model."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.training import Example
from spacy.util import registry

from ..models.hmm import HMM
from ..models.tagging import TagTrainer
from ..pipeline.tagger import Tagger
from .rows import add_factory

TAGGERS: dict[str, type[TagTrainer]] = {
    "hmm_tagger": HMM,
}

_SCORER = "spacy_hmm_tagger.tagger_scorer.v1"


def score_tags(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    examples = list(examples)
    return {**Scorer.score_token_attr(examples, "tag"), **Scorer.score_token_attr(examples, "pos")}


def make_tagger(
    nlp: Language,
    name: str,
    model: TagTrainer,
    pretrained: str | None,
    overwrite: bool,
    tag_map: dict[str, str] | None,
    scorer: Callable | None,
) -> Tagger:
    return Tagger(
        nlp.vocab,
        name,
        model,
        pretrained=pretrained,
        overwrite=overwrite,
        tag_map=tag_map,
        scorer=scorer,
    )


registry.scorers.register(_SCORER, func=lambda: score_tags)
for factory, trainer in TAGGERS.items():
    add_factory(
        factory,
        make_tagger,
        model=trainer,
        settings={"pretrained": None, "overwrite": True, "tag_map": None},
        assigns=["token.tag", "token.pos"],
        scorer=_SCORER,
        score_weights={"tag_acc": 0.5, "pos_acc": 0.5},
    )
