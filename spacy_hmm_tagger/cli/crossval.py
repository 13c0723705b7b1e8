"""The `crossval` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .messages import tell
from .options import (
    CORPUS_HELP,
    Components,
    LabelGroups,
    Reading,
    Settings,
    comma_list,
    parse_settings,
    reads_corpus,
)
from .printing import AsJson, print_grids, print_json


@reads_corpus
def command(
    corpus: Annotated[str, Argument(metavar="CORPUS", help=CORPUS_HELP)],
    components: Components = None,
    settings: Settings = None,
    folds: Annotated[int, Option(metavar="N", help="The number of folds.")] = 10,
    by: Annotated[
        str | None,
        Option(
            metavar="UNIT", help="document or sentence; by default document, if there are many."
        ),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Another number deals other folds.")] = 0,
    lang: Annotated[str, Option(metavar="CODE", help="The language; xx if spaCy lacks it.")] = "en",
    curve: Annotated[
        bool, Option("--curve", help="Also train on a half, a quarter and so on.")
    ] = False,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a report, with the curve.")
    ] = None,
    as_json: AsJson = False,
    labels: LabelGroups = None,
    *,
    reading: Reading,
) -> None:
    """Score components by cross-validation.

    Two components of one kind, such as two taggers, are compared on the same folds.

    \b
    Examples:
      spacy-hmm-tagger crossval corpus/train.conllu -c hmm_tagger --report curve.html
      spacy-hmm-tagger crossval corpus/reviews.csv -c naive_bayes_textcat -c nbsvm_textcat --folds 5
    """
    from ..analysis.report import check_report_path, write_crossval_report
    from ..analysis.report.crossval import crossval_tables
    from ..workflows.crossval import crossval
    from ..workflows.outputs import check_not_an_input

    if report:
        check_report_path(report)
        check_not_an_input(report, [Path(corpus)])
    results = crossval(
        corpus,
        components=components or (),
        folds=folds,
        by=by,
        seed=seed,
        curve=curve or report is not None,
        lang=lang,
        settings=parse_settings(settings),
        label_groups=[comma_list(group) for group in labels or ()],
        note=tell,
        **reading,
    )
    try:  # the report first, since whoever reads the output may stop
        if report:
            write_crossval_report(results, report, corpus=corpus)
    finally:
        if as_json:
            found = {result.name: result.to_dict() for result in results}
            print_json(found if len(results) > 1 else results[0].to_dict())
        else:
            print_grids(crossval_tables(results))
