"""The expander of multiword tokens."""

from collections.abc import Callable

from spacy.language import Language

from ..tasks import MULTIWORD
from .rows import add_factory, check_model


def make_expander(nlp: Language, name: str, model: object, scorer: Callable | None) -> Callable:
    from ..models.multiword.model import WordExpansion
    from ..pipeline.expander import Expander

    return Expander(nlp.vocab, name, check_model(name, model, WordExpansion), scorer=scorer)


add_factory(
    "multiword_expander",
    make_expander,
    model="multiword.model.WordExpansion",
    settings={},
    task=MULTIWORD,
    assigns=["token._.words"],
)
