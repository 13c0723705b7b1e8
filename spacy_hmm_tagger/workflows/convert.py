"""Writes a corpus in another format."""

from pathlib import Path
from typing import Any

from ..corpora import corpus_files, output_format, read_docs, write_docs
from ..progress import track
from .outputs import check_not_an_input
from .training.tokenizers import blank_pipeline


def convert(
    source: str | Path,
    output: str | Path,
    *,
    to: str | None = None,
    lang: str = "en",
    **reading: Any,
) -> None:
    """Read `source` and write it to `output`, which may be "-" for standard output.

    lang: its tokenizer splits raw text, and decides which multiword tokens stay whole.
    """
    format = output_format(output, to)
    check_not_an_input(output, corpus_files(source))
    docs = read_docs(source, blank_pipeline(lang), **reading)
    write_docs(track(docs, "Converting", unit="Docs"), output, format=format)
