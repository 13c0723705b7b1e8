"""The `stats` command."""

from typing import Annotated

from typer import Argument, Option

from .collector import rare_collections
from .options import CORPUS_HELP, Reading, reads_corpus
from .printing import AsJson, Retagger, Top, print_grids, print_json


@reads_corpus
@rare_collections()
def command(
    corpus: Annotated[str, Argument(metavar="CORPUS", help=CORPUS_HELP)],
    tags: Annotated[
        list[str] | None,
        Option("--tag", metavar="TAG", help="Show this tag's words and suffixes. Repeatable."),
    ] = None,
    words: Annotated[
        list[str] | None,
        Option(
            "--word",
            "--similar",
            metavar="WORD",
            help="Show this word's tags, and the words that are used like it. Repeatable.",
        ),
    ] = None,
    attr: Annotated[str, Option(metavar="TAG|POS", help="POS counts UPOS tags.")] = "TAG",
    model: Retagger = None,
    top: Top = 20,
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Count a corpus's tags, words and suffixes, overall and by category.

    \b
    Examples:
      spacy-hmm-tagger stats corpus/train.conllu
      spacy-hmm-tagger stats brown/ --categories news --tag VBD --word woman
    """
    from ..analysis.stats import Stats
    from ..workflows.tagged_corpus import read_tagged

    stats = Stats(read_tagged(corpus, model=model, **reading), attr)
    if tags or words:
        about_tags = {tag: stats.about_tag(tag, top) for tag in tags or ()}
        about_words = {word: stats.about_word(word, top) for word in words or ()}
        found = {"tags": about_tags, "words": about_words}
        grids = [g for about in (*about_tags.values(), *about_words.values()) for g in about.grids]
    else:
        found = overview = stats.overview(top)
        grids = overview.grids
    if as_json:
        print_json(found)
    else:
        print_grids(grids)
