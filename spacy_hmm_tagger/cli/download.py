"""The `download` command."""

from typing import Annotated

from click import UsageError
from typer import Argument, Option

from ..grids import Cell, Grid, count
from .messages import print_saved, print_scores, tell
from .printing import print_grids


def command(
    name: Annotated[
        str | None,
        Argument(metavar="[NAME]", help="A language's code, such as de; de_full has the CRF."),
    ] = None,
    show_list: Annotated[bool, Option("--list", help="Show the languages instead.")] = False,
    mirror: Annotated[
        str | None,
        Option(metavar="URL", help="Replaces the address before REPOSITORY/COMMIT/FILE."),
    ] = None,
) -> None:
    """Fetch a language's treebank, train a pipeline, and keep it for `load` and --model.

    It is kept in the folder SPACY_HMM_TAGGER_HOME, or else in your data folder.

    \b
    Examples:
      spacy-hmm-tagger download --list
      spacy-hmm-tagger download de
    """
    from ..workflows.catalogue import FULL

    if show_list:
        return print_grids([_languages()])
    if name is None:
        raise UsageError("Give a language's code, or --list to see them.")
    name = name.lower()
    if name.removesuffix(FULL) == "en":
        return print(f'English is bundled, so there is nothing to download: use load("{name}").')
    from ..workflows.download import download

    done = download(name, mirror=mirror, note=tell)
    print_saved(done.nlp, done.n_words, done.folder)
    print_scores("Scores on the raw text of the treebank's test file:", done.scores)
    print(f"Trained on {done.treebank.credit}")
    print(f"The treebank's licence, {done.treebank.licence}, applies to this pipeline too.")
    if not done.treebank.allows_commercial_use:
        print("It allows no commercial use.")
    print(f'Use it with load("{name}") or --model {name}.')


def _languages() -> Grid:
    from ..workflows.catalogue import FULL, home, treebanks

    rows: list[list[Cell]] = []
    for code, treebank in treebanks().items():
        kept = [name for name in (code, code + FULL) if (home() / name / "meta.json").is_file()]
        licence = treebank.licence + ", no commercial use" * (not treebank.allows_commercial_use)
        installed = "bundled" if code == "en" else ", ".join(kept)
        rows.append([code, treebank.language, count(treebank.n_words), licence, installed])
    columns = ["Code", "Language", "Words", "Licence", "Installed"]
    return Grid("Languages", columns, rows, f"Pipelines are kept in {home()}.")
