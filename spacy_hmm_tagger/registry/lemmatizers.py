"""The lemmatizer."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.training import Example
from spacy.util import registry

from ..models.lemmas.lookup import LemmaLookup
from ..pipeline.lemmatizer import Lemmatizer
from .rows import add_factory

_SCORER = "spacy_hmm_tagger.lemmatizer_scorer.v1"


def score_lemmas(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    return Scorer.score_token_attr(examples, "lemma")


def make_lemmatizer(
    nlp: Language,
    name: str,
    model: LemmaLookup,
    pretrained: str | None,
    overwrite: bool,
    scorer: Callable | None,
) -> Lemmatizer:
    return Lemmatizer(
        nlp.vocab, name, model, pretrained=pretrained, overwrite=overwrite, scorer=scorer
    )


registry.scorers.register(_SCORER, func=lambda: score_lemmas)
add_factory(
    "lookup_lemmatizer",
    make_lemmatizer,
    model=LemmaLookup,
    settings={"pretrained": None, "overwrite": True},
    assigns=["token.lemma"],
    scorer=_SCORER,
    score_weights={"lemma_acc": 1.0},
)
