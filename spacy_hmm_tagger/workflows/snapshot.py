"""A pipeline as bytes, from which any process makes its own copy and keeps its memory flat."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import RLock
from uuid import uuid4

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import load_config_from_str, load_model_from_config

from ..corpora import Piece
from .ready_made import widen_tokenizer_cache

# A Vocab never forgets a word, so a copy that has met this many new strings is replaced.
MAX_NEW_STRINGS = 150_000
_PRIMING_GROUP = 16


@dataclass(frozen=True)
class Snapshot:
    """A pipeline that can travel to a machine without its files, and that no `train` can change."""

    config: str
    data: bytes = field(repr=False)
    key: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, nlp: Language) -> "Snapshot":
        """Take a snapshot. `nlp` becomes this process's copy of it."""
        snapshot = cls(nlp.config.to_str(), nlp.to_bytes())
        with _lock:
            _copies.clear()
            _copies[snapshot.key] = _Copy(nlp)
        return snapshot

    @contextmanager
    def opened(self) -> Iterator[Language]:
        """This process's copy of the pipeline, for one batch of work."""
        with _lock:
            if self.key not in _copies or _copies[self.key].is_full():
                _copies.clear()
                gc.collect()  # a pipeline holds cycles, and two at once would be the peak
                nlp = load_model_from_config(load_config_from_str(self.config))
                _copies[self.key] = _Copy(widen_tokenizer_cache(nlp.from_bytes(self.data)))
            yield _copies[self.key].nlp


class _Copy:
    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self._max_strings = len(nlp.vocab.strings) + MAX_NEW_STRINGS

    def is_full(self) -> bool:
        return len(self.nlp.vocab.strings) > self._max_strings


_lock = RLock()
_copies: dict[str, _Copy] = {}


def prime_tokenizer(nlp: Language, piece: Piece) -> None:
    """Make the tokenizing of a piece of raw text, and of those after it, faster.

    spaCy's tokenizer stops filling its cache for the rest of a text once it meets a special case,
    which every line break is. Shown the words in small groups first, it keeps nearly all.
    """
    is_raw = piece.format in ("text", "csv", "folders") and not piece.options.tokenized
    if is_raw and isinstance(nlp.tokenizer, Tokenizer):
        text = " ".join(record.text for record in piece.records)
        words = list(set(text.split()).difference(nlp.tokenizer.rules or ()))
        for start in range(0, len(words), _PRIMING_GROUP):
            nlp.tokenizer(" ".join(words[start : start + _PRIMING_GROUP]))
