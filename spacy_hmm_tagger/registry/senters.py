"""The sentence splitter."""

from collections.abc import Callable

from spacy.language import Language

from ..tasks import SENTENCES
from .rows import add_factory, check_model


def make_senter(
    nlp: Language,
    name: str,
    model: object,
    pretrained: str | None,
    overwrite: bool,
    scorer: Callable | None,
) -> Callable:
    from ..models.senter import GapClassifier
    from ..pipeline.senter import Senter

    trainer = check_model(name, model, GapClassifier)
    return Senter(
        nlp.vocab, name, trainer, pretrained=pretrained, overwrite=overwrite, scorer=scorer
    )


add_factory(
    "learnt_senter",
    make_senter,
    model="senter.GapClassifier",
    settings={"pretrained": None, "overwrite": False},
    task=SENTENCES,
)
