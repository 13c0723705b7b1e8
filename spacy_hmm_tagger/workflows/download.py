"""Makes a language's pipeline from its treebank, and keeps it where `load` finds it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout
from spacy.language import Language
from spacy.util import get_lang_class

from ..errors import InputError
from .catalogue import FULL, Treebank, home, treebank_for, treebanks
from .evaluate import evaluate
from .fetching import fetch
from .training.components import Note
from .training.saving import check_destination, save_pipeline
from .training.train import train

ADDRESS = "https://raw.githubusercontent.com"


class Download(NamedTuple):
    """An installed pipeline, with its scores on the raw text of the treebank's test file."""

    nlp: Language
    folder: Path
    treebank: Treebank
    n_words: int
    scores: dict[str, Any]


def download(name: str, *, mirror: str | None = None, note: Note = lambda _: None) -> Download:
    """Install the pipeline "de", "de_full" or the like, as the `download` command does.

    mirror: replaces the address before REPOSITORY/COMMIT/FILE.
    """
    treebank = treebank_for(name)
    if treebank is None and (meant := _named(name)):
        raise InputError(f"Give the language's code in place of {name!r}: {meant}.")
    if treebank is None or treebank.lang == "en":
        raise InputError(
            f"There is nothing to download for {name!r}. `download --list` shows the languages; "
            "for another, give its treebank to `train`."
        )
    folder = home() / name
    check_destination(folder)
    with _workroom(name, note) as work:
        note(f"Downloading {treebank.title}, under {treebank.licence}.")
        address = f"{(mirror or ADDRESS).rstrip('/')}/{treebank.repository}/{treebank.commit}"
        for part, (file, blob_id) in treebank.files.items():
            # Nothing is tuned here, so the development file is more to learn from.
            place = work / ("test" if part == "test" else "train")
            place.mkdir(exist_ok=True)
            fetch(f"{address}/{file}", blob_id, place / file)
        note("Training.")
        lang, full = spacy_code(treebank.lang), name.endswith(FULL)
        training = train(work / "train", work / "draft", lang, full=full, note=note)
        nlp, scores = training.nlp, evaluate(training.nlp, work / "test", raw=True).scores
        nlp.meta.update(_meta(name, treebank, scores))
        save_pipeline(nlp, folder)
    return Download(nlp, folder, treebank, training.n_words, scores)


@contextmanager
def _workroom(name: str, note: Note) -> Iterator[Path]:
    """An empty folder for one download at a time, so that each clears what a killed one left."""
    home().mkdir(parents=True, exist_ok=True)
    lock, work = FileLock(home() / f".{name}.lock"), home() / f".{name}.work"
    try:
        lock.acquire(timeout=0)
    except Timeout:
        note(f"Waiting for another download of {name}.")
        lock.acquire()
    try:
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir()
        yield work
    finally:
        shutil.rmtree(work, ignore_errors=True)
        lock.release()


def spacy_code(lang: str) -> str:
    """The language itself if spaCy has a class for it, else "xx"."""
    try:
        get_lang_class(lang)
    except ImportError:
        return "xx"
    return lang


def _meta(name: str, treebank: Treebank, scores: dict[str, Any]) -> dict[str, Any]:
    source = {"name": treebank.title, "url": treebank.url, "license": treebank.licence}
    return {
        "name": f"ud_{name}",
        "description": f"{treebank.language}, trained on {treebank.credit}",
        "license": treebank.licence,
        "sources": [source | {"author": treebank.credit}],
        "performance": {key: x for key, x in scores.items() if isinstance(x, float)},
    }


def _named(name: str) -> str:
    """The codes of the languages that have this name, alone or among other words."""
    wanted, suffix = f" {name.removesuffix(FULL).lower()} ", FULL if name.endswith(FULL) else ""
    return " or ".join(
        f"{code}{suffix} for {treebank.language}"
        for code, treebank in treebanks().items()
        if wanted in f" {treebank.language.lower()} "
    )
