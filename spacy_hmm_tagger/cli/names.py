"""The `names` command."""

import csv
import sys
from codecs import getwriter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError


def command(
    file: Annotated[
        Path,
        Argument(
            metavar="FILE",
            help="A couple on each line, or a table with a column of couples. - is standard input.",
        ),
    ],
    encoding: Annotated[
        str, Option(metavar="NAME", help="The file's encoding, if not UTF-8.", show_default=False)
    ] = "utf-8-sig",
) -> None:
    """Write each line 'A AND B' back as CSV, with the first person's full name.

    A line that is not two names gets an empty name, and a warning on standard error.

    \b
    Example:
      echo "Mary Ann and John Smith" | spacy-hmm-tagger names -
    """
    from ..corpora.files import display_name
    from ..corpora.formats.spreadsheet import FORMULA
    from ..workflows.names import predict_full_names

    writer = csv.writer(getwriter("utf-8")(sys.stdout.buffer), lineterminator="\n")
    has_couples = False
    for couple in predict_full_names(file, encoding=encoding):
        cells = [couple.text, couple.full_name or "", *couple.other_cells]
        writer.writerow(f"'{cell}" if FORMULA.match(cell) else cell for cell in cells)
        if couple.full_name is None:
            place = f"{display_name(file)}, line {couple.line}"
            print(f"Warning: {place}: {couple.text[:80]!r} is not two names.", file=sys.stderr)
        else:
            has_couples = True
    if not has_couples:
        raise InputError(
            f"{display_name(file)} holds no couples. "
            "Write one on each line, joined by 'and' or '&': Mary and John Smith."
        )
