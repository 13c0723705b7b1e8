"""The `explain` command."""

import os
import sys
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
      spacy-hmm-tagger explain en "They can fish."
      spacy-hmm-tagger explain en --uncertain corpus/sample.txt
    """
    from ..analysis.explain import (
        MAX_CHARACTERS,
        doubt_grid,
        explain_model,
        explain_text,
        least_certain,
    )
    from ..corpora import read_docs, unannotated
    from ..progress import track
    from ..workflows.ready_made import open_pipeline

    if text is not None and uncertain is not None:
        raise InputError("Give a text or --uncertain, not both.")
    if text and os.path.isfile(text):  # noqa: PTH113 (Path raises for a text too long to be a name)
        uncertain = text
    nlp = open_pipeline(model)
    if uncertain is not None:
        docs = track(map(unannotated, read_docs(uncertain, nlp, **reading)), "Reading", unit="Docs")
        doubts = least_certain(nlp, docs, top, component=component)
        if not doubts:
            raise InputError(f"{uncertain} is empty. Give some text.")
        grids, found = [doubt_grid(doubts)], [doubt._asdict() for doubt in doubts]
    else:
        if text == "-":
            check_encoding(encoding := reading.get("encoding", "utf-8-sig"))
            sys.stdin.reconfigure(encoding=encoding)  # type: ignore[union-attr]
            text = sys.stdin.read(MAX_CHARACTERS + 1)
        grids = (
            explain_model(nlp, top, depth=depth) if text is None else explain_text(nlp, text, top)
        )
        found = [grid.to_dict() for grid in grids]
    if as_json:
        print_json(found)
    else:
        print_grids(grids)
