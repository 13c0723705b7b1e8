"""The full-name predictor."""

from spacy.language import Language

from ..pipeline.full_names import FullNamePredictor
from .rows import add_factory


def make_full_name_predictor(nlp: Language, name: str) -> FullNamePredictor:
    return FullNamePredictor(nlp.vocab, name)


add_factory(
    "full_name_predictor", make_full_name_predictor, settings={}, assigns=["doc._.full_name"]
)
