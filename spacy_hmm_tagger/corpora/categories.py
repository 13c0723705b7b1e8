"""The categories of whole files: from the folders that hold them, or from a cats.txt."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from ..errors import InputError
from .files import CATEGORY_INDEX, Source, is_category_index

CatsByFile = dict[Path, dict[str, float]]


def _cats(own: Collection[str], labels: Iterable[str]) -> dict[str, float]:
    """A value for every label; none for a file that has none of them."""
    cats = {label: float(label in own) for label in labels}
    return cats if any(cats.values()) else {}


def from_index(
    files: list[Path], root: Path, categories: Sequence[str], labels: Sequence[str]
) -> CatsByFile:
    """The files of the chosen `categories`, with cats from the cats.txt in `root`, if any."""
    index = root / CATEGORY_INDEX
    if not is_category_index(index):
        if categories:
            raise InputError(
                f"`categories` needs {index}, with a file's name and its categories on each line."
            )
        return {file: {} for file in files}
    rows = filter(None, map(str.split, Source(index, "utf-8-sig").lines()))
    listed = {root / name: own for name, *own in rows}
    known = {name.casefold(): name for own in listed.values() for name in own}
    listed = {file: [known[name.casefold()] for name in own] for file, own in listed.items()}
    for name in [*categories, *labels]:
        if name.casefold() not in known:
            choices = ", ".join(sorted(known.values()))
            raise InputError(f"{index} has no category {name!r}. Choose from {choices}.")
    chosen = {known[name.casefold()] for name in categories}
    wanted = sorted({known[name.casefold()] for name in labels} or chosen or known.values())
    return {
        file: _cats(listed.get(file, ()), wanted)
        for file in files
        if not chosen or chosen.intersection(listed.get(file, ()))
    }


def from_folders(files: list[Path], root: Path, labels: Sequence[str]) -> CatsByFile:
    """Each file's cats: its top folder, or those of `labels` that a folder on its path matches."""
    folders = {file: file.relative_to(root).parts[:-1] for file in files}
    if not labels:
        tops = sorted({parts[0] for parts in folders.values() if parts})
        if not tops:
            raise InputError(f"{root} has no folder per label. Give the folder above the labels'.")
        return {file: _cats(parts[:1], tops) for file, parts in folders.items()}
    own = {parts: _matches(parts, labels) for parts in set(folders.values())}
    missing = set(labels).difference(*own.values())
    # The folders above the corpus count only for labels that none inside it matches.
    shared = _matches(root.resolve().parts, missing)
    if missing and not shared:
        names = ", ".join(sorted({part for parts in own for part in parts})[:20]) or "none"
        raise InputError(
            f"No folder in {root} matches the label {min(missing)!r}. A label is a folder's name, "
            f"or the part of it before a _. The folders are: {names}."
        )
    return {file: _cats(own[parts] | shared, labels) for file, parts in folders.items()}


def _matches(folders: Sequence[str], labels: Collection[str]) -> set[str]:
    """For each folder the longest label that matches, so that `spam_free` is not also `spam`."""
    found = (
        [label for label in labels if f"{folder}_".casefold().startswith(f"{label}_".casefold())]
        for folder in folders
    )
    return {max(matches, key=len) for matches in found if matches}
