"""The treebanks that `download` knows, and where it keeps the pipelines that it makes of them."""

import csv
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from ..models.pretrained import BUNDLED

FULL = "_full"
"""Ends the name of a language's slower and more accurate pipeline."""


class Treebank(NamedTuple):
    """A row of the catalogue. `files` has each part's name and its git blob id."""

    lang: str
    language: str
    repository: str
    release: str
    commit: str
    files: dict[str, tuple[str, str]]
    n_words: int
    licence: str

    @property
    def title(self) -> str:
        return f"{self.repository.partition('/')[2]} {self.release}"

    @property
    def url(self) -> str:
        return f"https://github.com/{self.repository}/tree/{self.commit}"

    @property
    def credit(self) -> str:
        return f"Universal Dependencies, {self.title}, by the contributors named at {self.url}"

    @property
    def allows_commercial_use(self) -> bool:
        return "-NC" not in self.licence


@cache
def treebanks() -> dict[str, Treebank]:
    """The catalogue, by language code."""
    with (BUNDLED / "treebanks.tsv").open(encoding="utf-8", newline="") as file:
        return {row["lang"]: _treebank(row) for row in csv.DictReader(file, delimiter="\t")}


def _treebank(row: dict[str, str]) -> Treebank:
    parts = [part for part in ("train", "dev", "test") if row[part]]
    return Treebank(
        row["lang"],
        row["language"],
        row["repository"],
        row["tag"],
        row["commit"],
        {part: (row[part], row[f"{part}_blob"]) for part in parts},
        int(row["train_words"]),
        row["licence"],
    )


def treebank_for(name: str) -> Treebank | None:
    """The treebank behind a pipeline's name, such as "de" or "de_full"."""
    return treebanks().get(name.removesuffix(FULL))


def home() -> Path:
    """The folder that holds a folder for each downloaded pipeline."""
    chosen = os.environ.get("SPACY_HMM_TAGGER_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("spacy-hmm-tagger", False)
