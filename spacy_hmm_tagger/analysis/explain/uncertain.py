"""The sentences that a model is least sure of, which are the ones to label next."""

from collections.abc import Iterable, Iterator
from heapq import nsmallest
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...bridge.reading import in_batches
from ...errors import InputError, check_range
from ...grids import Cell, Excerpt, Grid, percent
from ...pipeline.classifier import TextClassifier
from ...pipeline.span_finders import SpanFinder
from ...pipeline.tagger import Tagger
from ...text.strings import Column

_SLICE_WORDS = 2000
_SHOWN_CHARACTERS = 160


class Doubt(NamedTuple):
    """A sentence with its least certain word, at text[start:end]; or a classifier's whole text.

    probability: that of the likeliest label. labels: that label, and the next.
    """

    probability: float
    text: str
    start: int
    end: int
    labels: list[str]


def least_certain(
    nlp: Language, docs: Iterable[Doc], n: int = 10, *, component: str | None = None
) -> list[Doubt]:
    """The `n` distinct sentences of some unannotated Docs with the least certain word.

    component: the tagger, learnt chunker, entity model or classifier to ask; by default the first.
    """
    check_range("n", n, 1, whole=True)
    kinds = (Tagger, SpanFinder, TextClassifier)
    able = {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, kinds)}
    name = component or next(iter(able), "")
    if name not in able:
        choices = f"Ask one of {', '.join(able)}" if able else "Give one that `train` wrote"
        raise InputError(
            f"The pipeline has no {name or 'component'} with probabilities. {choices}."
        )
    asked, later = able[name], nlp.pipe_names[nlp.pipe_names.index(name) :]
    doubts: list[Doubt] = []
    for batch in in_batches(nlp.pipe(docs, disable=later)):
        if isinstance(asked, TextClassifier):
            found = _text_doubts(asked, batch)
        else:
            found = _sentence_doubts(
                asked, batch, doubts[-1].probability if len(doubts) == n else 2
            )
        doubts = nsmallest(n, {doubt.text: doubt for doubt in [*found, *doubts]}.values())
    return doubts


def _sentence_doubts(asked: Tagger | SpanFinder, docs: list[Doc], limit: float) -> Iterator[Doubt]:
    """Those with a probability up to `limit`; only they are worth spelling out."""
    with asked.lock:
        model, batch = asked.learnt, asked.read(docs)
        sentences, pins = asked.model_input(batch)
        index, tag_of = Column.of(tag for tag, _ in model.labels)
        tags, order = list(index), np.argsort(tag_of, kind="stable")
        firsts = np.searchsorted(tag_of[order], np.arange(len(tags)))
        for words, part in sentences.slices(_SLICE_WORDS):
            by_label = model.probabilities(part, pins and pins.part(words))
            table = np.add.reduceat(by_label[:, order], firsts, axis=1)
            certainty = table.max(axis=1)
            for first, last in pairwise(part.offsets.tolist()):
                weakest = first + certainty[first:last].argmin()
                if certainty[weakest] > limit:
                    continue
                tokens = batch.word_rows[words][[first, weakest, last - 1]]
                i = np.searchsorted(batch.doc_offsets, tokens[0], "right") - 1
                start, word, end = (tokens - batch.doc_offsets[i]).tolist()
                sentence, token = docs[i][start : end + 1], docs[i][word]
                place = token.idx - sentence.start_char
                best = [tags[tag] for tag in np.argsort(-table[weakest], kind="stable")[:2]]
                yield Doubt(
                    float(certainty[weakest]), sentence.text, place, place + len(token), best
                )


def _text_doubts(classifier: TextClassifier, docs: list[Doc]) -> Iterator[Doubt]:
    for doc in classifier.pipe(doc for doc in docs if doc.text.strip()):
        cats = {label: doc.cats[label] for label in classifier.labels}
        if not classifier.exclusive:
            label, p = min(cats.items(), key=lambda item: abs(item[1] - 0.5))
            cats = {label: p, f"not {label}": 1 - p}
        best = sorted(cats, key=lambda label: -cats[label])[:2]
        yield Doubt(cats[best[0]], doc.text, 0, 0, best)


def doubt_table(doubts: Iterable[Doubt]) -> Grid:
    rows: list[list[Cell]] = []
    for probability, text, start, end, labels in doubts:
        line = text.translate(dict.fromkeys(b"\t\r\n", " "))
        before, after = line[:start], line[end:]
        if len(before) > _SHOWN_CHARACTERS:
            before = f"…{before[-_SHOWN_CHARACTERS:]}"
        if len(after) > _SHOWN_CHARACTERS:
            after = f"{after[:_SHOWN_CHARACTERS]}…"
        excerpt = Excerpt(before, line[start:end], after)
        rows.append([percent(probability, 1), " or ".join(labels), excerpt])
    note = "Least certain first: labelling these teaches the model most."
    return Grid("To label next", ["Certainty", "Between", "Text"], rows, note)
