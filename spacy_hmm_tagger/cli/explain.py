"""The `explain` command."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError, check_encoding
from .options import Reading, reads_corpus
from .printing import AsJson, Top, print_grids, print_json


@reads_corpus
def command(
    model: Annotated[str, Argument(metavar="MODEL", help="A folder, a package, en or en_full.")],
    text: Annotated[
        str | None, Argument(metavar="[TEXT]", help="A few sentences, or - for standard input.")
    ] = None,
    uncertain: Annotated[
        str | None,
        Option(metavar="CORPUS", help="List this raw text's least certain sentences first."),
    ] = None,
    component: Annotated[
        str | None, Option(metavar="NAME", help="With --uncertain: the component to ask.")
    ] = None,
    depth: Annotated[int, Option(metavar="N", help="The levels of a decision tree to show.")] = 2,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a report, with the trellis.")
    ] = None,
    top: Top = 10,
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Show what a model learnt, why it chose a text's tags, or where it is least certain.

    A file's name in place of TEXT stands for --uncertain.

    \b
    Examples:
      spacy-hmm-tagger explain en
      spacy-hmm-tagger explain en "They can fish." --report why.html
      spacy-hmm-tagger explain en --uncertain corpus/sample.txt
    """
    from ..analysis.explain import (
        MAX_CHARACTERS,
        Explanation,
        Section,
        doubt_grid,
        explain_model,
        explain_text,
        least_certain,
    )
    from ..analysis.report import check_report_path, write_explanation
    from ..corpora import read_docs, unannotated
    from ..progress import track
    from ..workflows.outputs import check_not_an_input
    from ..workflows.ready_made import open_pipeline

    if text is not None and uncertain is not None:
        raise InputError("Give a text or --uncertain, not both.")
    if text and os.path.isfile(text):  # noqa: PTH113 (Path raises for a text too long to be a name)
        uncertain = text
    if report:
        check_report_path(report)
        check_not_an_input(report, [Path(uncertain or "-")])
    nlp = open_pipeline(model)
    if uncertain is not None:
        docs = track(map(unannotated, read_docs(uncertain, nlp, **reading)), "Reading", unit="Docs")
        doubts = least_certain(nlp, docs, top, component=component)
        if not doubts:
            raise InputError(f"{uncertain} is empty. Give some text.")
        grids = Explanation([Section("", [doubt_grid(doubts)], [], 0)])
        found = [doubt._asdict() for doubt in doubts]
    else:
        if text == "-":
            check_encoding(encoding := reading.get("encoding", "utf-8-sig"))
            sys.stdin.reconfigure(encoding=encoding)  # type: ignore[union-attr]
            text = sys.stdin.read(MAX_CHARACTERS + 1)
        grids = (
            explain_model(nlp, top, depth=depth) if text is None else explain_text(nlp, text, top)
        )
        found = [grid.to_dict() for grid in grids]
    try:  # the report first, since whoever reads the output may stop
        if report:
            write_explanation(grids, report, model=model)
    finally:
        if as_json:
            print_json(found)
        else:
            print_grids(grids)
