"""The `phrases` command."""

from importlib import import_module
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from .collector import rare_collections
from .messages import tell
from .options import CORPUS_HELP, Jobs, Reading, reads_corpus
from .printing import AsJson, Retagger, print_grids, print_json

_PHRASES = 20


@reads_corpus
@rare_collections()
def command(
    corpus: Annotated[str, Argument(metavar="CORPUS", help=CORPUS_HELP)],
    by: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Compare the texts by this column; by 'label' for a folder per label, or 'file'.",
        ),
    ] = None,
    pattern: Annotated[
        str | None,
        Option("--pattern", metavar="PATTERN", help="Count these tags, written as for search."),
    ] = None,
    attr: Annotated[
        str | None,
        Option(metavar="TAG|POS", help="What <...> reads; by default POS if it names only UPOS."),
    ] = None,
    top: Annotated[
        int | None,
        Option(
            "--top",
            "-n",
            metavar="N",
            min=1,
            help="The phrases for each label; by default 20, or all in CSV and JSON.",
        ),
    ] = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help="Write a .csv, a .tsv or an .html report."),
    ] = None,
    as_json: AsJson = False,
    model: Retagger = None,
    jobs: Jobs = 1,
    *,
    reading: Reading,
) -> None:
    """Count noun phrases by lemma, or find those that set each label apart.

    Labels are compared by log-likelihood (Dunning 1993).

    \b
    Examples:
      spacy-hmm-tagger phrases corpus/sample.txt
      spacy-hmm-tagger phrases corpus/reviews.csv --by label --output phrases.html
    """
    from ..analysis.phrases.showing import caveats, grids, is_spreadsheet, to_dict
    from ..workflows.phrases import find_phrases

    import_module("..kernels.jit", __package__)  # Numba: once, for the workers too
    if output and as_json:
        raise InputError("Give --json or --output, not both. To keep the JSON, add > FILE.")
    if not (is_spreadsheet(output) if output else as_json):
        top = top or _PHRASES
    findings = find_phrases(
        corpus,
        output,
        by=by,
        pattern=pattern,
        attr=attr,
        top=top,
        model=model,
        jobs=jobs,
        **reading,
    )
    if as_json:
        print_json(to_dict(findings))
    if as_json or output:
        for caveat in caveats(findings):
            tell(caveat)
    else:
        print_grids(grids(findings))
    if pattern and not findings.n_phrases:
        tell("No match. `stats` lists the corpus's tags.")
