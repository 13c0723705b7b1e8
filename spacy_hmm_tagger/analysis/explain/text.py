"""Why a pipeline annotated a text as it did."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...errors import InputError, check_range
from ...grids import Figure, Grid, percent
from ...models.hmm import HiddenMarkovModel
from ...models.linear.model import LinearModel
from ...models.tagging import TagModel
from ...pipeline.classifier import TextClassifier
from ...pipeline.lemmatizer import Lemmatizer
from ...pipeline.regex_chunker import RegexChunker
from ...pipeline.span_finders import SpanFinder
from ...pipeline.tagger import Tagger
from ..glosses import label_glosses
from .lemmas import lemma_table
from .model import evidence_table
from .reasons import Choice, reasons
from .viterbi import viterbi_table

MAX_CHARACTERS = 20_000

_ALTERNATIVES = 3
_LEAST_SHOWN = 0.0005


def explain_text(nlp: Language, text: str, n: int = 10) -> list[Grid]:
    """Tables on each component's work. `n` bounds the features shown for a classifier."""
    check_range("n", n, 1, whole=True)
    if not text.strip():
        raise InputError("The text is empty. Give a sentence, or none to explain the model itself.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The text has over {MAX_CHARACTERS:,} characters, too many to explain word by word. "
            "Give a part of it, or find its least certain sentences with --uncertain."
        )
    doc = nlp.make_doc(text)
    tables: list[Grid] = []
    for name, component in nlp.pipeline:
        # Each is asked about the Doc as it receives it.
        if isinstance(component, Tagger):
            with component.lock:
                tables += _tagger_tables(name, component, doc)
        elif isinstance(component, SpanFinder):
            with component.lock:
                model, seen = component.learnt, component.model_input(component.read([doc]))
                tables.append(_reason_table(name, model, Choice.of(model, *seen)))
        elif isinstance(component, Lemmatizer):
            tables.append(lemma_table(name, component.learnt, doc))
        elif isinstance(component, RegexChunker):
            tables.append(_rule_table(name, component, doc))
        doc = component(doc)
        if isinstance(component, TextClassifier):
            rows = [[label, percent(doc.cats[label])] for label in component.labels]
            tables.append(Grid(f"{name}: categories", ["Label", "Probability"], rows))
            tables.append(evidence_table(f"{name}: evidence", component.explain(doc)[:n]))
    if tables:
        return tables
    raise InputError(
        "This pipeline has no tagger, lemmatizer, chunker or classifier of spacy-hmm-tagger "
        "to ask. Give one that `train` wrote, or 'en'."
    )


def _ranked_tags(model: TagModel, probabilities: np.ndarray) -> list[tuple[str, float]]:
    """One word's tags, likeliest first. Labels that differ only in UPOS are pooled."""
    tags: Counter[str] = Counter()
    for label in np.flatnonzero(probabilities).tolist():
        tags[model.labels[label][0] or "_"] += probabilities[label].item()
    return list(tags.most_common())


def _tagger_tables(name: str, tagger: Tagger, doc: Doc) -> Iterator[Grid]:
    model, (sentences, pins) = tagger.learnt, tagger.model_input(tagger.read([doc]))
    choice = Choice.of(model, sentences, pins)
    meanings, rows = label_glosses(model.labels), []
    for word, winner, probabilities in zip(choice.words, choice.winners, choice.probabilities):
        tag = model.labels[winner][0] or "_"
        others = dict(_ranked_tags(model, probabilities))
        rows.append([word, tag, percent(others.pop(tag, 0), 1), meanings.get(tag, "")])
        rows += [
            ["", other, percent(p, 1), meanings.get(other, "")]
            for other, p in list(others.items())[:_ALTERNATIVES]
            if p >= _LEAST_SHOWN
        ]
    columns = ["Word", "Tag", "Probability", "Meaning"]
    yield Grid(f"{name}: alternatives", columns, rows, "Each word's first tag is the one given.")
    yield _reason_table(name, model, choice)
    if isinstance(model, HiddenMarkovModel) or (
        isinstance(model, LinearModel) and model.decoding.search == "viterbi"
    ):
        yield viterbi_table(name, model, sentences, pins)


def _reason_table(name: str, model: TagModel, choice: Choice) -> Grid:
    lines, note = reasons(model, choice)
    tags = [*(tag for tag, _ in model.labels), ""]
    rows = [
        [word, tags[winner], tags[rival], line]
        for word, winner, rival, line in zip(choice.words, choice.winners, choice.rivals, lines)
    ]
    columns = ["Word", "Winner", "Runner-up", "Why"]
    return Grid(f"{name}: what spoke for the winner", columns, rows, note)


def _rule_table(name: str, chunker: RegexChunker, doc: Doc) -> Grid:
    """A built-in rule runs over several lines, so each is spelt out once, below."""
    found = chunker.explain(doc)
    rows = [
        [" ".join(span.text.split()), span.label_, Figure(rule.line), rule.comment]
        for span, rule in found
    ]
    rules = sorted({(rule.line, rule.text) for _, rule in found})
    note = "\n".join(f"Line {line}: {text}" for line, text in rules) or "No rule matches."
    return Grid(
        f"{name}: the rule behind each chunk", ["Chunk", "Label", "Line", "Comment"], rows, note
    )
