"""The pipelines behind the page, kept from growing."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..errors import InputError
from ..workflows.catalogue import home, treebank_for
from ..workflows.ready_made import is_pipeline, load, open_pipeline, with_fast_tokenizer
from ..workflows.snapshot import Renewable
from .views import describe, view

MAX_NEW_STRINGS = 50_000


class Served:
    """A pipeline whose memory stays flat."""

    def __init__(self, nlp: Language) -> None:
        self._pipeline = Renewable(with_fast_tokenizer(nlp), MAX_NEW_STRINGS)
        self.description = describe(nlp)

    @property
    def nlp(self) -> Language:
        """The present copy of the pipeline."""
        return self._pipeline.runner.nlp

    @contextmanager
    def reading(self, text: str) -> Iterator[Language]:
        """The pipeline, to run on `text`. Keep no Doc beyond the block."""
        if len(text) > (limit := self.nlp.max_length):
            raise InputError(f"This pipeline reads at most {limit:,} characters at a time.")
        with self._pipeline.running(len(text)) as runner:
            yield runner.nlp


class Models:
    """The pipelines that were given and, if `offers_installed`, those that `download` made."""

    def __init__(self, pipelines: Mapping[str, Language], offers_installed: bool) -> None:
        if not pipelines:
            raise InputError("There is no pipeline to serve. Give at least one.")
        self._given = {name: Served(nlp) for name, nlp in pipelines.items()}
        self._opened: dict[str, Served] = {}
        self._offers_installed = offers_installed
        for nlp in pipelines.values():  # reads the models and compiles the kernels
            view(nlp, "Rain fell.", "X: {<.*>}", 0, trellis=True)

    def _installed(self) -> dict[str, dict[str, Any]]:
        """What is known of each before it is opened. Looked up anew, since more may arrive."""
        return {
            folder.name: {"name": folder.name, "lang": bank.lang, "language": bank.language}
            for folder in (sorted(home().glob("*")) if self._offers_installed else ())
            if (bank := treebank_for(folder.name)) and is_pipeline(folder)
            if folder.name not in self._given
        }

    def descriptions(self) -> list[dict[str, Any]]:
        """Those of all the pipelines, the default first."""
        given = [{"name": name, **served.description} for name, served in self._given.items()]
        return [*given, *self._installed().values()]

    def open(self, name: str | None) -> Served:
        """A pipeline by name, or the default. Not for two threads at once."""
        if name is None:
            return next(iter(self._given.values()))
        if served := self._given.get(name) or self._opened.get(name):
            return served
        if name not in self._installed():
            names = ", ".join(repr(model["name"]) for model in self.descriptions())
            raise InputError(f"`model` must be one of {names}.")
        return self._opened.setdefault(name, Served(open_pipeline(home() / name)))


def open_pipelines(models: Sequence[str | Path]) -> dict[str, Language]:
    """The pipelines that a user names, by those names; without any, the bundled HMM and CRF."""
    if models:
        return {str(model): open_pipeline(model) for model in models}
    return {"HMM": load("en"), "CRF": load("en_full")}
