"""The pipelines behind the page, kept from growing and from texts that would stall them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer

from ..errors import InputError
from ..registry.short_names import full_name
from ..workflows.ready_made import load, open_pipeline, widen_tokenizer_cache
from ..workflows.snapshot import Snapshot

# A Vocab never forgets a string. `nlp.memory_zone` would, but it keeps the tokenizer from caching
# and breaks components that remember string ids, so a pipeline is replaced by a fresh copy instead.
MAX_NEW_STRINGS = 50_000
_CHARACTERS_PER_STRING = 200  # a long word costs more than its entry

# spaCy's tokenizer strips marks one at a time, and searches the rest of the run after each.
MAX_STRIPPING_STEPS = 25_000_000
_LONG_RUN = re.compile(r"(?<!\S)\S{50,}")
_LETTERS = re.compile(r"[^\W_]+")


class Served:
    """A pipeline whose memory stays flat. Not for two threads at once."""

    def __init__(self, nlp: Language) -> None:
        # Not its folder, which a `train` may replace while the page is open.
        self._snapshot = Snapshot.of(nlp)
        self.nlp = nlp
        self._growth = 0

    @contextmanager
    def reading(self, text: str) -> Iterator[Language]:
        """The pipeline, to run on `text`. Keep no Doc beyond the block."""
        if self._growth > MAX_NEW_STRINGS:
            self._renew()
        _check_text(text, self.nlp)
        strings = self.nlp.vocab.strings
        n_before = len(strings)
        try:
            yield self.nlp
        finally:
            if n_new := len(strings) - n_before:
                self._growth += n_new + len(text) // _CHARACTERS_PER_STRING

    def _renew(self) -> None:
        vars(self).pop("nlp", None)  # also after a restore that failed
        self.nlp = self._snapshot.restore()
        self._growth = 0


def _check_text(text: str, nlp: Language) -> None:
    if len(text) > nlp.max_length:
        raise InputError(f"This pipeline reads at most {nlp.max_length:,} characters at a time.")
    if isinstance(nlp.tokenizer, Tokenizer):
        runs = _LONG_RUN.findall(text)
        if sum(len(run) * len(_LETTERS.sub("", run)) for run in runs) > MAX_STRIPPING_STEPS:
            raise InputError(
                "The text has thousands of punctuation marks without a space between them, on "
                "which spaCy's tokenizer stalls. Remove them, or put spaces in."
            )


def open_pipelines(models: Sequence[str | Path]) -> dict[str, Language]:
    """The pipelines that a user names, by those names; without any, the bundled HMM and CRF."""
    if models:
        return {str(model): open_pipeline(model) for model in models}
    crf = widen_tokenizer_cache(spacy.blank("en"))
    crf.add_pipe("sentencizer")
    for factory in ("crf_tagger", "lookup_lemmatizer", "crf_chunker"):
        crf.add_pipe(full_name(factory), factory, config={"pretrained": "en"})
    return {"HMM": load("en"), "CRF": crf}
