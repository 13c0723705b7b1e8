"""The lemmatizer."""

from collections.abc import Callable

from spacy.language import Language

from ..tasks import LEMMAS
from .rows import add_factory, check_model


def make_lemmatizer(
    nlp: Language,
    name: str,
    model: object,
    pretrained: str | None,
    overwrite: bool,
    expanded: bool,
    scorer: Callable | None,
) -> Callable:
    from ..models.lemmas.lookup import LemmaLookup
    from ..pipeline.lemmatizer import Lemmatizer

    trainer = check_model(name, model, LemmaLookup)
    return Lemmatizer(
        nlp.vocab,
        name,
        trainer,
        pretrained=pretrained,
        overwrite=overwrite,
        expanded=expanded,
        scorer=scorer,
    )


add_factory(
    "lookup_lemmatizer",
    make_lemmatizer,
    model="lemmas.lookup.LemmaLookup",
    settings={"pretrained": None, "overwrite": True, "expanded": False},
    task=LEMMAS,
)
