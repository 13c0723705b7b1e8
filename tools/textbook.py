"""Trains the textbook recipes: `python -m tools.textbook DATA_FOLDER`."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config, load_model_from_config

from spacy_hmm_tagger.analysis.scores import score
from spacy_hmm_tagger.analysis.scores.examples import score_examples
from spacy_hmm_tagger.corpora import read_docs
from spacy_hmm_tagger.errors import InputError
from spacy_hmm_tagger.pipeline.base import LearningComponent
from spacy_hmm_tagger.tasks import CHUNKS

CONFIGS = Path("configs", "textbook")
TOLERANCE = 0.5  # the points by which a figure may fall short of the published one
_REVIEW_LABELS = ["negative", "positive", "deceptive", "truthful"]

Read = Callable[..., list[Doc]]
Splits = list[tuple[list[Doc], list[Doc]]]
"""Docs to train on and Docs to score on: once, or for each fold."""


def _news(read: Read) -> list[Doc]:
    return read("brown", format="tagged", categories="news")


def _all_news(read: Read) -> Splits:
    return [(_news(read), _news(read))]


def _last_tenth_of_news(read: Read) -> Splits:
    sentences = [sentence.as_doc() for doc in _news(read) for sentence in doc.sents]
    cut = len(sentences) * 9 // 10
    return [(sentences[:cut], sentences[cut:])]


def _first_tenth_of_news(read: Read) -> Splits:
    news = Doc.from_docs(_news(read), exclude=["user_data"])  # type: ignore[call-arg]
    cut = len(news) // 10
    return [([news[cut:].as_doc()], [news[:cut].as_doc()])]


def _files(train: str, test: str, format: str, read: Read) -> Splits:
    return [(read(train, format=format), read(test, format=format))]


def _treebank(name: str) -> Callable[[Read], Splits]:
    train, dev = (f"italian-japanese/{name}_{part}_tagged.txt" for part in ("train", "dev"))
    return partial(_files, train, dev, "tagged")


def _conll2000(read: Read) -> Splits:
    return [([], read("conll2000/test.txt", format="iob"))]


def _review_folds(read: Read) -> Splits:
    paths = (f"hotel-reviews/*/*/fold{number}/*" for number in range(1, 6))
    folds = [read(path, format="folders", labels=_REVIEW_LABELS) for path in paths]
    return [([doc for other in folds if other is not f for doc in other], f) for f in folds]


_brown_12 = partial(_files, "brown-12/train.txt", "brown-12/test.txt", "pairs")
_italian, _japanese = _treebank("it_isdt"), _treebank("ja_gsd")


class Recipe(NamedTuple):
    """A config, a corpus, and the published figures under the keys of our scores."""

    title: str
    config: str
    splits: Callable[[Read], Splits]
    published: dict[str, float]


def _tagging(title: str, config: str, splits: Callable[[Read], Splits], *figures: float) -> Recipe:
    return Recipe(title, config, splits, dict(zip(("tag_acc", "sent_acc"), figures)))


def _reviews(title: str, config: str, figure: float) -> Recipe:
    return Recipe(f"Hotel reviews: {title}", config, _review_folds, {"cats_macro_f": figure})


RECIPES = [
    _tagging("Brown news: default `NN`", "default", _all_news, 13.1),
    _tagging("Brown news: the 100 commonest words", "lookup", _all_news, 45.6),
    _tagging("Brown news, last tenth: unigram", "unigram", _last_tenth_of_news, 81.2),
    _tagging("Brown news, last tenth: backoff", "bigram_backoff", _last_tenth_of_news, 84.5),
    _tagging("Brown news, first tenth: suffix tree", "suffix_tree", _first_tenth_of_news, 62.7),
    _tagging("Brown news, first tenth: naive Bayes", "naive_bayes", _first_tenth_of_news, 78.9),
    _tagging("The same, with the previous tag", "greedy_naive_bayes", _first_tenth_of_news, 79.8),
    _tagging("Brown-12: likeliest tag", "lowercase_baseline", _brown_12, 93.95, 47.62),
    _tagging("Brown-12: bigram HMM", "lowercase_hmm", _brown_12, 93.61, 47.37),
    _tagging("Brown-12: Gibbs, 5,500 samples", "gibbs", _brown_12, 93.13, 44.52),
    _tagging("Italian: add-one HMM", "add_one_hmm", _italian, 93.3),
    _tagging("Italian: likeliest tag", "baseline", _italian, 85.17),
    _tagging("Japanese: add-one HMM", "add_one_hmm", _japanese, 90.99),
    _tagging("Japanese: likeliest tag", "baseline", _japanese, 77.6),
    Recipe("CoNLL-2000: one rule for NP", "np_grammar", _conll2000, {"np_f": 69.2}),
    _reviews("add-one naive Bayes", "reviews_naive_bayes", 88),
    _reviews("plain perceptron", "reviews_perceptron", 86.7),
    _reviews("averaged perceptron", "reviews_averaged_perceptron", 87.3),
]


def run_recipes(
    data: Path, recipes: list[Recipe] = RECIPES, configs: Path = CONFIGS
) -> Iterator[tuple[Recipe, list[float]]]:
    """Train each recipe. Yields it with our figures, in percent, in the order of the published."""
    if not configs.is_dir():
        raise InputError(f"{configs} is missing. Run this in the folder that holds project.yml.")
    if not data.is_dir():
        raise InputError(
            f"The data folder {data} is missing. docs/textbook.md lists what it must hold; name it "
            "with `spacy project run textbook . --vars.data FOLDER`."
        )
    reader = spacy.blank("en")

    def read(path: str, **options: Any) -> list[Doc]:
        return list(read_docs(data / path, reader, **options))

    source, splits = None, []
    for recipe in recipes:
        if recipe.splits is not source:
            source, splits = recipe.splits, recipe.splits(read)
        config = load_config(configs / f"{recipe.config}.cfg")
        nlp = load_model_from_config(config, vocab=reader.vocab, auto_fill=True)
        measure = _score_noun_phrases if "np_f" in recipe.published else score
        scores = [measure(_fit(nlp, train), test) for train, test in splits]
        yield recipe, [100 * fmean(each[key] for each in scores) for key in recipe.published]


def _fit(nlp: Language, docs: list[Doc]) -> Language:
    for _, component in nlp.pipeline:
        if isinstance(component, LearningComponent):
            component.fit(docs)
    return nlp


def _score_noun_phrases(nlp: Language, docs: list[Doc]) -> dict[str, float]:
    """F on NP alone, from the corpus's own tags, which `score` would take away."""
    examples = [Example(nlp(doc.copy()), doc) for doc in docs]
    scores = score_examples(CHUNKS, examples)
    return {"np_f": scores["spans_chunks_per_type"]["NP"]["f"]}


def table_row(recipe: Recipe, figures: list[float]) -> str:
    """A row of the Markdown table."""
    published = " / ".join(f"{figure:g}" for figure in recipe.published.values())
    ours = " / ".join(f"{figure:.2f}" for figure in figures)
    return f"| {recipe.title} | `{recipe.config}` | {published} | {ours} |"


def falls_short(recipe: Recipe, figures: list[float]) -> bool:
    return any(a < b - TOLERANCE for a, b in zip(figures, recipe.published.values()))


def main(data: Path) -> None:
    """Print the table, a row at a time."""
    short = []
    for recipe, figures in run_recipes(data):
        if recipe is RECIPES[0]:
            print("| Recipe | Config | Published | Ours |\n|---|---|---|---|")
        print(table_row(recipe, figures), flush=True)
        if falls_short(recipe, figures):
            short.append(recipe.title)
    if short:
        print(f"\nMore than {TOLERANCE} below the published figure: {'; '.join(short)}.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Give the folder of corpora that docs/textbook.md describes.")
    try:
        main(Path(sys.argv[1]))
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
