"""The morphologizer."""

from collections.abc import Callable

from spacy.language import Language

from ..tasks import MORPHOLOGY
from .rows import add_factory, check_model


def make_morphologizer(
    nlp: Language,
    name: str,
    model: object,
    pretrained: str | None,
    overwrite: bool,
    expanded: bool,
    scorer: Callable | None,
) -> Callable:
    from ..models.morphology.trainer import MorphCRF
    from ..pipeline.morphologizer import Morphologizer

    trainer = check_model(name, model, MorphCRF)
    return Morphologizer(
        nlp.vocab,
        name,
        trainer,
        pretrained=pretrained,
        overwrite=overwrite,
        expanded=expanded,
        scorer=scorer,
    )


add_factory(
    "crf_morphologizer",
    make_morphologizer,
    model="morphology.trainer.MorphCRF",
    settings={"pretrained": None, "overwrite": True, "expanded": False},
    task=MORPHOLOGY,
    requires=["token.pos"],
)
