"""The `adapt` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .collector import rare_collections
from .messages import print_scores, tell
from .options import CORPUS_HELP, Reading, reads_corpus


@reads_corpus
@rare_collections()
def command(
    model: Annotated[
        str, Argument(metavar="MODEL", help="A folder, a package, en, en_full or a language.")
    ],
    output: Annotated[Path, Argument(metavar="OUTPUT", help="The folder for the new pipeline.")],
    corpus: Annotated[
        str | None, Option(metavar="PATH", help=f"The corrections. {CORPUS_HELP}")
    ] = None,
    lexicon: Annotated[
        Path | None,
        Option(metavar="FILE", help="A glossary: CSV or TSV with word, and tag, pos or lemma."),
    ] = None,
    dev: Annotated[
        str | None, Option(metavar="PATH", help="A corpus to score on, before and after.")
    ] = None,
    *,
    reading: Reading,
) -> None:
    """Teach a pipeline some corrections or a glossary, and keep what it knows.

    The corrections may be partial: one layer, or a few words of a sentence.

    \b
    Example:
      spacy-hmm-tagger adapt en my-english --corpus corrected.conllu --dev corpus/dev.conllu
    """
    from ..workflows.training.adapt import adapt

    done = adapt(model, output, corpus=corpus, lexicon=lexicon, dev=dev, note=tell, **reading)
    print(f"Saved to {output}. Changed: {', '.join(done.changed)}.")
    for name, reason in done.unchanged.items():
        print(f"Not changed: {name}. {reason}")
    if done.after:
        print_scores("Scores before and after:", done.before, done.after)
