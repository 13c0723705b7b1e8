"""A pipeline as bytes, from which any process makes its own copy and keeps its memory flat."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any
from uuid import uuid4

import spacy
from spacy.language import Language

from ..corpora import Piece, Rendered, render
from .raw_text import PieceRunner, is_all_ours
from .ready_made import widen_tokenizer_cache

# A Vocab never forgets a word, so a copy that has met this many new strings is replaced.
MAX_NEW_STRINGS = 100_000
# Our own components also work in a memory zone, so their copy keeps the words that it met first,
# which are the common ones, and forgets the rest. It is replaced far later: the text may have
# changed its subject by then, and spaCy's tables keep a mark for each string that they forget.
MAX_KEPT_STRINGS, MAX_FORGOTTEN_STRINGS = 60_000, 1_000_000


@dataclass(frozen=True)
class Snapshot:
    """A pipeline that can travel to a machine without its files, and that no `train` can change.

    files: what `nlp.to_disk` writes, by relative path, with None for a folder.
    unsaved: the bytes of each component that has only `to_bytes`.
    package: the installed pipeline whose import registers its components.
    """

    files: dict[str, bytes | None] = field(repr=False)
    unsaved: dict[str, bytes] = field(repr=False)
    max_length: int
    package: str | None
    key: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, nlp: Language, package: str | None = None) -> "Snapshot":
        with TemporaryDirectory() as folder:
            nlp.to_disk(folder)
            files = {
                path.relative_to(folder).as_posix(): None if path.is_dir() else path.read_bytes()
                for path in sorted(Path(folder).rglob("*"))
            }
        unsaved = {
            name: component.to_bytes(exclude=["vocab"])
            for name, component in nlp.components
            if hasattr(component, "to_bytes") and not hasattr(component, "to_disk")
        }
        return cls(files, unsaved, nlp.max_length, package)

    def restore(self) -> Language:
        """A new copy of the pipeline. Let go of the old one first."""
        gc.collect()  # a pipeline holds cycles, and two at once would be the peak
        if self.package and find_spec(self.package):  # most have no code, and need not be there
            import_module(self.package)
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, data in self.files.items():
                if data is None:
                    Path(folder, name).mkdir()
                else:
                    Path(folder, name).write_bytes(data)
            try:
                nlp = spacy.load(Path(folder))
            except ValueError as error:
                raise RuntimeError(f"The pipeline cannot be copied: {error}") from error
        for name, data in self.unsaved.items():
            component: Any = nlp.get_pipe(name)
            component.from_bytes(data, exclude=["vocab"])
        nlp.max_length = self.max_length
        return widen_tokenizer_cache(nlp)

    def start_with(self, nlp: Language) -> "Snapshot":
        """Make the original this process's first copy, to save restoring one."""
        with _lock:
            _copies.clear()
            _copies[self.key] = _Copy(nlp)
        return self

    def annotate(self, piece: Piece, format: str) -> Rendered:
        """Run this process's copy of the pipeline on a piece, and render the Docs in `format`."""
        with _lock:
            if self.key not in _copies or _copies[self.key].is_full():
                _copies.clear()
                _copies[self.key] = _Copy(self.restore())
            with _collector_paused():
                return _copies[self.key].annotate(piece, format)


class _Copy:
    def __init__(self, nlp: Language) -> None:
        self._run, self._vocab, self._can_forget = PieceRunner(nlp), nlp.vocab, is_all_ours(nlp)
        self._n_first, self._n_forgotten = len(nlp.vocab.strings), 0

    def _n_new(self) -> int:
        return len(self._vocab.strings) - self._n_first

    def is_full(self) -> bool:
        return self._n_new() > MAX_NEW_STRINGS or self._n_forgotten > MAX_FORGOTTEN_STRINGS

    def annotate(self, piece: Piece, format: str) -> Rendered:
        n_kept = self._n_new()
        if not self._can_forget or n_kept <= MAX_KEPT_STRINGS:
            return render(self._run(piece), format)
        with self._vocab.memory_zone():
            rendered = render(self._run(piece), format)
            self._n_forgotten += self._n_new() - n_kept
        return rendered


_lock = Lock()
_copies: dict[str, _Copy] = {}


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A piece makes many short-lived objects, which the garbage collector would search in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
