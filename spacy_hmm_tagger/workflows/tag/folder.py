"""A folder with an output for each input, and which of its files are finished."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import IO

from ...corpora.files import COMPRESSIONS, STANDARD_STREAM
from ...errors import InputError
from ...files import replacing
from ..outputs import file_identity, overwrites_input

_LEDGER = ".spacy-hmm-tagger"


def is_folder_output(output: str | Path | None, source: str | Path) -> bool:
    """Whether `output` is a folder, ends in a slash, or is a bare name for many files."""
    if output is None or Path(output) == STANDARD_STREAM:
        return False
    if Path(output).exists():
        return Path(output).is_dir()
    is_many = Path(source).is_dir() or not (Path(source).exists() or str(source) == "-")
    return str(output).endswith(("/", os.sep)) or (is_many and not Path(output).suffix)


class KeptFile(InputError):
    """A file in the output folder holds someone's work."""


class OutputFolder:
    """A folder with an output per input, and a hidden stamp for each that says what made it.

    A stamp has a line for each version that was written: a digest of what it was made from, and
    one of its bytes. A file with other bytes is the user's.

    model: the folder that holds the pipeline's files.
    settings: whatever else decides the output.
    overwrite: replace the user's files too.
    """

    def __init__(self, path: Path, model: Path, settings: str, overwrite: bool) -> None:
        self._path, self._overwrite = path, overwrite
        files = sorted(p for p in model.rglob("*") if p.is_file() and path not in p.parents)
        self._recipe = f"{version('spacy-hmm-tagger')} {settings} {_digest(files)}"
        self._sources: dict[Path, str] = {}

    def targets(self, inputs: Collection[Path], root: Path, format: str) -> dict[Path, Path]:
        """Each input's output: its path below `root`, with the format's extension."""
        if STANDARD_STREAM in inputs:
            raise InputError(f"Standard input has no name for a file in {self._path}. Name a file.")
        names = {file: file.relative_to(root) for file in inputs if not self._is_output(file)}
        if not names:
            raise InputError(f"The input is the output folder {self._path}. Give another output.")
        stems = {file: _stem(name) for file, name in names.items()}
        # a.txt and a.csv keep their extensions, and so does anything that they might then meet.
        uses = Counter(str(n).casefold() for f in names for n in {names[f], stems[f]})
        targets = {}
        for file, stem in stems.items():
            name = stem if uses[str(stem).casefold()] == 1 else names[file]
            targets[file] = self._path / f"{name}.{format}"
        real_inputs = set(filter(None, map(file_identity, names)))
        for target in targets.values():
            if file_identity(target) in real_inputs:
                raise overwrites_input(target)
        return targets

    def left_behind(self, targets: dict[Path, Path]) -> dict[Path, list[Path]]:
        """Earlier outputs under an input's other name, each with those that take its place."""
        in_use = set(targets.values())
        found: dict[Path, list[Path]] = {}
        for file, target in targets.items():
            for name in {file.name, _stem(Path(file.name)).name}:
                other = target.with_name(f"{name}{target.suffix}")
                # Unlike Path.is_file, this does not raise for a name that is too long.
                if other not in in_use and all(
                    map(os.path.isfile, [other, self._stamp_file(other)])
                ):
                    found.setdefault(other, []).append(target)
        return found

    def is_current(self, file: Path, target: Path) -> bool:
        """Whether `target` was made from this input, model and settings. May raise KeptFile."""
        # Taken before the input is read, so that a change during the run shows next time.
        try:
            content = _digest([file]) if file.is_file() else None
        except OSError:  # the reader will name the cause
            content = None
        self._sources[file] = sha256(f"{self._recipe} {content}".encode()).hexdigest()
        return self._sources[file] in self._check(target) and content is not None

    @contextmanager
    def writing(self, file: Path, target: Path) -> Iterator[IO[bytes]]:
        """A draft of `target`. It is stamped before it appears, so that a kill leaves no doubt."""
        with replacing(target) as draft:
            yield draft
            draft.flush()
            self._check(target)  # someone may have saved it during a long run
            stamp = self._stamp_file(target)
            stamp.parent.mkdir(parents=True, exist_ok=True)
            with stamp.open("a") as lines:
                lines.write(f"{self._sources[file]} {_digest([Path(draft.name)])}\n")

    def _check(self, target: Path) -> list[str]:
        """What `target` was made from. Raises KeptFile if it must not be replaced."""
        if not target.exists():
            return []
        if not target.is_file():
            raise KeptFile(f"{target} is kept, since it is no plain file. Move it away.")
        stamp, ending = self._stamp_file(target), f" {_digest([target])}"
        lines = stamp.read_text(errors="replace").splitlines() if stamp.is_file() else []
        sources = [line.removesuffix(ending) for line in lines if line.endswith(ending)]
        if not sources and not self._overwrite:
            why = "may have been edited" if lines else "is not on record as an output of `tag`"
            raise KeptFile(f"{target} is kept: it {why}. Give --overwrite to replace it.")
        return sources

    def _stamp_file(self, target: Path) -> Path:
        return self._path / _LEDGER / f"{target.relative_to(self._path)}.stamp"

    def _is_output(self, file: Path) -> bool:
        """Whether an earlier run wrote this file, into a folder that lies within the input."""
        file, folder = file.resolve(), self._path.resolve()
        inside = file.is_relative_to(folder)
        return inside and self._stamp_file(self._path / file.relative_to(folder)).is_file()


def _stem(name: Path) -> Path:
    if name.suffix.lower() in COMPRESSIONS:
        name = name.with_suffix("")
    return name.with_suffix("")


def _digest(files: Iterable[Path]) -> str:
    digest = sha256()
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()
