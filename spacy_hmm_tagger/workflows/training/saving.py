"""Writes a pipeline to a folder without putting what is there at risk."""

import shutil
from pathlib import Path
from uuid import uuid4

import srsly
from spacy.language import Language

from ...errors import InputError
from ..ready_made import is_pipeline

_DRAFT_PREFIX = ".partial-"
_COMMON_PARTS = {"config.cfg", "meta.json", "tokenizer", "vocab"}


def check_destination(folder: Path) -> None:
    """Refuse a path that holds anything but a pipeline. Worth asking before a long training."""
    if not folder.exists() or is_pipeline(folder):
        return
    if folder.is_file() or any(not p.name.startswith(_DRAFT_PREFIX) for p in folder.iterdir()):
        raise InputError(
            f"{folder} exists and is not a pipeline, so it is left as it is. "
            "Give a new or empty folder as the output."
        )


def save_pipeline(nlp: Language, folder: Path) -> None:
    """Write `nlp` in full, and only then let it replace the pipeline in `folder`."""
    check_destination(folder)
    folder = folder.resolve()
    exists = folder.exists()
    # Within one file system, so that each move is a rename.
    draft = (folder if exists else folder.parent) / f"{_DRAFT_PREFIX}{uuid4().hex}"
    draft.mkdir(parents=True)
    try:
        nlp.to_disk(draft)
        if exists:
            _replace_parts(draft, folder)
        else:
            draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _replace_parts(draft: Path, folder: Path) -> None:
    """Swap the old pipeline's parts for the new ones. The user's other files stay."""
    old = [folder / name for name in _part_names(folder)]
    new = list(draft.iterdir())
    for path in (folder / part.name for part in new):
        if path.exists() and path not in old:
            raise InputError(f"{path} is in the way of the new pipeline. Move it, and train again.")
    retired = draft.with_name(f"{draft.name}-old")
    retired.mkdir()
    moves = [(p, retired / p.name) for p in old] + [(p, folder / p.name) for p in new]
    done = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        retired.rmdir()
        raise
    shutil.rmtree(retired)


def _part_names(folder: Path) -> set[str]:
    if not is_pipeline(folder):
        return set()
    try:
        components = set(srsly.read_json(folder / "meta.json")["components"])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{folder / 'meta.json'} is damaged. Remove the folder, or give another output."
        ) from error
    names = _COMMON_PARTS | components | {f"{name}.json" for name in components}  # a sentencizer
    # By listing, so that no name in the file can lead out of the folder.
    return {path.name for path in folder.iterdir()} & names
