"""The `tag` command."""

import logging
from importlib import import_module
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from .collector import rare_collections
from .messages import tell
from .options import CORPUS_HELP, Jobs, OutputFormat, Reading, reads_corpus


@reads_corpus
@rare_collections()
def command(
    source: Annotated[str, Argument(metavar="INPUT", help=CORPUS_HELP)] = "-",
    model: Annotated[
        str | None, Option(metavar="NAME", help="Any spaCy pipeline, en_full, or by default en.")
    ] = None,
    to: OutputFormat = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="PATH", help="A file, or a folder for a file per input."),
    ] = None,
    tokenized: Annotated[
        bool,
        Option("--tokenized", help="The text has a sentence a line, and spaces between words."),
    ] = False,
    overwrite: Annotated[
        bool,
        Option("--overwrite", help="In an output folder, also replace your own and edited files."),
    ] = False,
    jobs: Jobs = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    ] = None,
    *,
    reading: Reading,
) -> None:
    """Annotate a file, a folder or standard input.

    A rerun into an output folder skips the files that are finished, and keeps those you edited.

    \b
    Examples:
      echo "The old ferry left a wake." | spacy-hmm-tagger tag --to tagged
      spacy-hmm-tagger tag "news/*.txt.gz" --model my-tagger --output tagged/ --jobs 4
    """
    from ..workflows.tag.run import annotate

    import_module("..kernels.jit", __package__)  # Numba: once, for the workers too
    if scheduler:
        # Dask logs tracebacks for what we report in one message, so show our own notes alone.
        handler = logging.StreamHandler()
        handler.addFilter(logging.Filter(__name__.partition(".")[0]))
        logging.basicConfig(format="%(message)s", handlers=[handler])
    outcome = annotate(
        source,
        output,
        model=model,
        to=to,
        overwrite=overwrite,
        jobs=jobs,
        scheduler=scheduler,
        on_failure=lambda message: tell(f"Error: {message}"),
        note=tell,
        tokenized=tokenized,
        **reading,
    )
    n_files = len(outcome.done) + len(outcome.skipped) + len(outcome.failed)
    if outcome.skipped:
        tell(f"Skipped {len(outcome.skipped):,} of {n_files:,} files, which were up to date.")
    if outcome.failed:
        raise InputError(f"{len(outcome.failed):,} of {n_files:,} files were not written.")
