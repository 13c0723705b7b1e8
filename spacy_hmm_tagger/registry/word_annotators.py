"""The morphologizer and the lemmatizer, which take the same settings."""

from collections.abc import Callable
from pkgutil import resolve_name

from spacy.language import Language

from ..tasks import LEMMAS, MORPHOLOGY, Task
from .rows import add_factory, check_model


def _add(task: Task, component: str, trainer: str, requires: list[str]) -> None:
    """Register a task's factory. The two classes are named within `pipeline` and `models`."""

    def make(
        nlp: Language,
        name: str,
        model: object,
        pretrained: str | None,
        overwrite: bool,
        expanded: bool,
        scorer: Callable | None,
    ) -> Callable:
        return resolve_name(f"spacy_hmm_tagger.pipeline.{component}")(
            nlp.vocab,
            name,
            check_model(name, model, resolve_name(f"spacy_hmm_tagger.models.{trainer}")),
            pretrained=pretrained,
            overwrite=overwrite,
            expanded=expanded,
            scorer=scorer,
        )

    settings = {"pretrained": None, "overwrite": True, "expanded": False}
    add_factory(task.factory, make, model=trainer, settings=settings, task=task, requires=requires)


_add(MORPHOLOGY, "morphologizer.Morphologizer", "morphology.trainer.MorphCRF", ["token.pos"])
_add(LEMMAS, "lemmatizer.Lemmatizer", "lemmas.lookup.LemmaLookup", [])
