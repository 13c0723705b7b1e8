"""The pipelines behind the page, kept from growing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from spacy.language import Language

from ..errors import InputError
from ..workflows.ready_made import load, open_pipeline, with_fast_tokenizer
from ..workflows.snapshot import Renewable

MAX_NEW_STRINGS = 50_000


class Served:
    """A pipeline whose memory stays flat."""

    def __init__(self, nlp: Language) -> None:
        self._pipeline = Renewable(with_fast_tokenizer(nlp), MAX_NEW_STRINGS)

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


def open_pipelines(models: Sequence[str | Path]) -> dict[str, Language]:
    """The pipelines that a user names, by those names; without any, the bundled HMM and CRF."""
    if models:
        return {str(model): open_pipeline(model) for model in models}
    return {"HMM": load("en"), "CRF": load("en_full")}
