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

import spacy
from spacy.language import Language

from .ready_made import with_fast_tokenizer
from .running import Runner

_CHARACTERS_PER_STRING = 200  # a long word costs more than its entry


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
        return with_fast_tokenizer(nlp)


class Renewable:
    """A pipeline whose memory stays flat, and which threads and other processes may use.

    A Vocab never forgets a string. `nlp.memory_zone` would, but it breaks components that remember
    string ids, so the pipeline is replaced by a fresh copy after `max_new_strings`.

    package: as for `Snapshot`.
    makes_docs: whether it will be used for Docs, even if its components need none.
    """

    def __init__(
        self,
        nlp: Language,
        max_new_strings: int,
        package: str | None = None,
        makes_docs: bool = True,
    ) -> None:
        runner = Runner(nlp)
        self._runner: Runner | None = runner
        self._max_new_strings, self._package = max_new_strings, package
        self._n_new, self._lock = 0, Lock()
        # Without Docs the Vocab does not grow, and a snapshot would only slow the start.
        self._snapshot = Snapshot.of(nlp, package) if makes_docs or runner.needs_docs else None

    def __getstate__(self) -> dict[str, Any]:
        snapshot = self._snapshot or Snapshot.of(self.runner.nlp, self._package)
        return vars(self) | {"_snapshot": snapshot, "_runner": None, "_n_new": 0, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=Lock())

    @property
    def runner(self) -> Runner:
        """The runner of the present copy."""
        if self._runner is None:
            assert self._snapshot
            self._runner = Runner(self._snapshot.restore())
        return self._runner

    @contextmanager
    def running(self, n_characters: int) -> Iterator[Runner]:
        """The runner, for a text of this length. Keep neither it nor a Doc beyond the block."""
        with self._lock:
            if self._snapshot and self._n_new > self._max_new_strings:
                self._runner, self._n_new = None, 0
            strings = self.runner.nlp.vocab.strings
            n_before = len(strings)
            try:
                yield self.runner
            finally:
                if n_new := len(strings) - n_before:
                    self._n_new += n_new + n_characters // _CHARACTERS_PER_STRING
