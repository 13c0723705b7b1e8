"""The `evaluate` command."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .collector import rare_collections
from .messages import tell
from .options import CORPUS_HELP, Reading, reads_corpus
from .printing import AsJson, Top, plain, print_grids, print_json

if TYPE_CHECKING:
    from ..analysis.scores import Evaluation


@reads_corpus
@rare_collections()
def command(
    models: Annotated[
        list[str],
        Argument(metavar="MODEL...", help="Any spaCy pipeline, en or en_full; several to compare."),
    ],
    corpus: Annotated[str, Argument(metavar="CORPUS", help=CORPUS_HELP)],
    raw: Annotated[
        bool, Option("--raw", help="Start from the text, not from the gold tokens and sentences.")
    ] = False,
    as_json: AsJson = False,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a self-contained report.")
    ] = None,
    train: Annotated[
        str | None,
        Option(metavar="CORPUS", help="The training corpus, whose words count as known."),
    ] = None,
    top: Top = 10,
    *,
    reading: Reading,
) -> None:
    """Score a pipeline on an annotated corpus, and show where it goes wrong.

    \b
    Examples:
      spacy-hmm-tagger evaluate en corpus/dev.conllu --report report.html
      spacy-hmm-tagger evaluate my-tagger en_core_web_sm corpus/dev.conllu --raw
    """
    from ..analysis.report import check_report_path, write_report
    from ..workflows.evaluate import compare
    from ..workflows.outputs import check_not_an_input

    if report:
        check_report_path(report)
        check_not_an_input(report, [Path(path) for path in (corpus, train) if path])
    evaluations = compare(models, corpus, raw=raw, train=train, **reading)
    try:  # the report first, since whoever reads the output may stop
        if report:
            write_report(evaluations, report, corpus=corpus)
    finally:
        _print(evaluations, as_json, top)


def _print(evaluations: Sequence["Evaluation"], as_json: bool, top: int) -> None:
    from ..analysis.report import findings

    for evaluation in evaluations:
        for note in evaluation.notes:
            tell(plain(f"{evaluation.name}: {note}"))
    first = evaluations[0]
    if as_json and len(evaluations) > 1:
        print_json({e.name: {**e.to_dict(), "speed": e.words_per_second} for e in evaluations})
    elif as_json:
        print_json(first.to_dict())
    elif len(evaluations) > 1:
        print_grids([findings.comparison(evaluations)])
    else:
        print_grids([findings.summary(first), *findings.details(first, top)])
