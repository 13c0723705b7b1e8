"""The `distill` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .messages import print_saved, print_scores, tell
from .options import CORPUS_HELP, Components, Reading, Settings, parse_settings, reads_corpus


@reads_corpus
def command(
    teacher: Annotated[str, Argument(metavar="TEACHER", help="A spaCy pipeline's name or folder.")],
    text: Annotated[str, Argument(metavar="TEXT", help=CORPUS_HELP)],
    output: Annotated[Path, Argument(metavar="OUTPUT", help="The folder for the pipeline.")],
    components: Components = None,
    settings: Settings = None,
    max_words: Annotated[
        int | None, Option(metavar="N", help="Read no further than this; two million by default.")
    ] = None,
    *,
    reading: Reading,
) -> None:
    """Train fast components on what a slower pipeline says about raw text.

    The result keeps the teacher's tokenizer, and learns its tags, lemmas, noun chunks and entities.

    \b
    Example:
      spacy-hmm-tagger distill en_core_web_sm my-texts/ my-student
    """
    from ..workflows.training.distill import DEFAULT_MAX_WORDS, distill

    result = distill(
        teacher,
        text,
        output,
        components=components or (),
        settings=parse_settings(settings),
        max_words=DEFAULT_MAX_WORDS if max_words is None else max_words,
        note=tell,
        **reading,
    )
    print_saved(result.nlp, result.n_words, output)
    print_scores("Agreement with the teacher on held-out text:", result.scores)
    print(f"It runs {result.speed_up:.1f} times as fast as the teacher.")
