"""The lemmatizer."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.training import Example
from spacy.util import registry

from ..tasks import LEMMAS
from .rows import add_factory, check_model

_SCORER = "spacy_hmm_tagger.lemmatizer_scorer.v1"


def score_lemmas(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    return Scorer.score_token_attr(examples, "lemma")


def make_lemmatizer(
    nlp: Language,
    name: str,
    model: object,
    pretrained: str | None,
    overwrite: bool,
    scorer: Callable | None,
) -> Callable:
    from ..models.lemmas.lookup import LemmaLookup
    from ..pipeline.lemmatizer import Lemmatizer

    trainer = check_model(name, model, LemmaLookup)
    return Lemmatizer(
        nlp.vocab, name, trainer, pretrained=pretrained, overwrite=overwrite, scorer=scorer
    )


registry.scorers.register(_SCORER, func=lambda: score_lemmas)
add_factory(
    "lookup_lemmatizer",
    make_lemmatizer,
    model="lemmas.lookup.LemmaLookup",
    settings={"pretrained": None, "overwrite": True},
    task=LEMMAS,
)
