"""The `convert` command."""

from typing import Annotated

from typer import Argument, Option

from .options import CORPUS_HELP, OutputFormat, Reading, reads_corpus


@reads_corpus
def command(
    source: Annotated[str, Argument(metavar="INPUT", help=CORPUS_HELP)],
    output: Annotated[str, Argument(metavar="OUTPUT", help="A file, or - for standard output.")],
    to: OutputFormat = None,
    lang: Annotated[
        str, Option(metavar="CODE", help="Whose tokenizer splits raw text and multiword tokens.")
    ] = "en",
    exact_words: Annotated[
        bool, Option("--exact-words", help="conllu: split multiword tokens as `train` does.")
    ] = False,
    *,
    reading: Reading,
) -> None:
    """Write a corpus in another format.

    \b
    Example:
      spacy-hmm-tagger convert corpus/train.conllu train.spacy
    """
    from ..workflows.convert import convert

    convert(source, output, to=to, lang=lang, exact_words=exact_words, **reading)
