"""The `train` command."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from .messages import print_saved, print_scores, tell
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

_MAX_SHOWN_LABELS = 50


@reads_corpus
def command(
    corpus: Annotated[str, Argument(metavar="CORPUS", help=CORPUS_HELP)],
    output: Annotated[Path, Argument(metavar="OUTPUT", help="The folder for the pipeline.")],
    lang: Annotated[str, Option(metavar="CODE", help="The language; xx if spaCy lacks it.")],
    components: Components = None,
    full: Annotated[
        bool, Option("--full", help="Use the CRF tagger: slower, more accurate.")
    ] = False,
    unlabelled: Annotated[
        str | None,
        Option(metavar="TEXT", help="Raw text, whose word classes help a CRF's tags and entities."),
    ] = None,
    settings: Settings = None,
    dev: Annotated[str | None, Option(metavar="CORPUS", help="A corpus to score on.")] = None,
    holdout: Annotated[
        str | None,
        Option(metavar="SIZE", help="Score on a share (0.1, 10%) or number of sentences or texts."),
    ] = None,
    labels: LabelGroups = None,
    *,
    reading: Reading,
) -> None:
    """Train a pipeline that `spacy.load` opens.

    By default it holds what the corpus can teach: sentences, multiword tokens, tags, morphology,
    lemmas, chunks and entities, or else a classifier.

    \b
    Examples:
      spacy-hmm-tagger train corpus/train.conllu my-tagger --lang en --dev corpus/dev.conllu
      spacy-hmm-tagger train corpus/reviews.csv my-classifier --lang en --holdout 0.2
    """
    from ..workflows.training.train import train

    training = train(
        corpus,
        output,
        lang,
        components=components or (),
        settings=parse_settings(settings),
        label_groups=[comma_list(group) for group in labels or ()],
        full=full,
        unlabelled=unlabelled,
        dev=dev,
        holdout=None if holdout is None else _size(holdout),
        note=tell,
        **reading,
    )
    print_saved(training.nlp, training.n_words, output)
    for name, counts in training.labels.items():
        _print_labels(name, counts)
    if training.n_unlabelled:
        print(f"Texts without a label, left out: {training.n_unlabelled:,}.")
    if training.token_f is not None:
        words = "the held-out words" if holdout else "a sample of the training corpus's words"
        words = "the --dev corpus's words" if dev else words
        print(f"The tokenizer agrees with {words} at F {training.token_f:.2%}.")
    if training.scores:
        print_scores("Scores on the held-out data:", training.scores)


def _print_labels(classifier: str, counts: Counter[str]) -> None:
    print(f"The labels of {classifier}, with their numbers of texts:")
    for label, count in counts.most_common(_MAX_SHOWN_LABELS):
        print(f"  {label:<24} {count:>7,}")
    if len(counts) > _MAX_SHOWN_LABELS:
        print(f"  and {len(counts) - _MAX_SHOWN_LABELS:,} more")


def _size(text: str) -> float:
    is_share = text.endswith("%")
    with suppress(ValueError):
        size = float(text.removesuffix("%")) / (100 if is_share else 1)
        if size < 1 or not is_share:  # 100% is not one sentence
            return size
    raise InputError(f"--holdout takes a size such as 0.1, 10% or 500, not {text!r}.")
