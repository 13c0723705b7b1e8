"""The full-name predictor."""

from collections.abc import Callable

from spacy.language import Language

from .rows import add_factory


def make_full_name_predictor(nlp: Language, name: str) -> Callable:
    from ..pipeline.full_names import FullNamePredictor

    return FullNamePredictor(nlp.vocab, name)


add_factory(
    "full_name_predictor", make_full_name_predictor, settings={}, assigns=["doc._.full_name"]
)
