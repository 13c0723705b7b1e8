"""Where a command's output goes, and which files of an output folder are finished."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from ..corpora.files import COMPRESSIONS, STANDARD_STREAM
from ..errors import InputError

_LEDGER = ".spacy-hmm-tagger"


def is_folder_output(output: str | Path | None, source: str | Path) -> bool:
    """Whether `output` is a folder, ends in a slash, or is a bare name for many files."""
    if output is None or Path(output) == STANDARD_STREAM:
        return False
    if Path(output).exists():
        return Path(output).is_dir()
    is_many = Path(source).is_dir() or not (Path(source).exists() or str(source) == "-")
    return str(output).endswith(("/", os.sep)) or (is_many and not Path(output).suffix)


def check_not_an_input(output: str | Path | None, inputs: Iterable[Path]) -> None:
    """Refuse to write over a file that is being read."""
    if output and Path(output).is_file() and Path(output).resolve() in map(Path.resolve, inputs):
        raise _overwrites_input(output)


def _overwrites_input(output: str | Path) -> InputError:
    return InputError(f"{output} is an input too, and would be lost. Give another output.")


class OutputFolder:
    """A folder with an output per input, and a hidden stamp for each that says what made it.

    model: the folder that holds the pipeline's files.
    settings: whatever else decides the output.
    """

    def __init__(self, path: Path, model: Path, settings: str) -> None:
        self._path = path
        files = sorted(p for p in model.rglob("*") if p.is_file() and path not in p.parents)
        self._recipe = f"{version('spacy-hmm-tagger')} {settings} {_digest(files)}"
        self._stamps: dict[Path, str] = {}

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
        real_inputs = {file.resolve() for file in names}
        for target in targets.values():
            if target.resolve() in real_inputs:
                raise _overwrites_input(target)
        return targets

    def is_current(self, file: Path, target: Path) -> bool:
        """Whether `target` is whole, and was made from this input, model and settings."""
        stamp = self._stamp_file(target)
        # Taken before the input is read, so that a change during the run shows next time.
        try:
            content = _digest([file]) if file.is_file() else None
        except OSError:  # the reader will name the cause
            content = None
        self._stamps[file] = sha256(f"{self._recipe} {content}".encode()).hexdigest()
        if not (content and stamp.is_file() and target.is_file()):
            return False
        return stamp.read_text() == self._stamp(file, target)

    @contextmanager
    def writing(self, file: Path, target: Path) -> Iterator[None]:
        """Stamp `target` once it is written. Until then an empty stamp marks it as ours."""
        stamp = self._stamp_file(target)
        for folder in (stamp.parent, target.parent):
            folder.mkdir(parents=True, exist_ok=True)
        stamp.write_text("")
        yield
        stamp.write_text(self._stamp(file, target))

    def _stamp(self, file: Path, target: Path) -> str:
        return f"{self._stamps[file]} {target.stat().st_size}\n"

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
