"""The sentences that a model is least sure of, which are the ones to label next."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...text.sentences import Sentences
from ...text.strings import Column
from ...text.table import Table
from ..guide import guided_pins, guided_probabilities
from ..tagging import Pins, TagModel

_SLICE_WORDS = 2000


class Doubt(NamedTuple):
    """A sentence with its least certain word, at text[start:end]; or a classifier's whole text.

    probability: that of the label that is given. labels: that label, and the likeliest other.
    """

    probability: float
    text: str
    start: int
    end: int
    labels: list[str]


def sentence_doubts(
    model: TagModel, table: Table, sentences: Sentences, pins: Pins | None, limit: float
) -> Iterator[Doubt]:
    """The sentences in which some word is given a tag with a probability of at most `limit`.

    sentences: all the words of the table, as the model sees them.
    """
    tags, tag_of = Column.of(tag for tag, _ in model.labels)
    order = np.argsort(tag_of, kind="stable")
    firsts = np.searchsorted(tag_of[order], np.arange(len(tags)))
    text, (starts, ends) = table.spell(), table.char_bounds
    for words, part in sentences.slices(_SLICE_WORDS):
        own_pins = pins and pins.part(words)
        given = tag_of[model.predict(part, guided_pins(model, part, own_pins))]
        by_label = guided_probabilities(model, part, own_pins)
        by_tag = np.add.reduceat(by_label[:, order], firsts, axis=1)
        certainty = by_tag[np.arange(len(given)), given]
        for first, last in pairwise(part.offsets.tolist()):
            weakest = first + certainty[first:last].argmin()
            if certainty[weakest] <= limit:
                opening, word, closing = table.word_rows[words][[first, weakest, last - 1]]
                sentence = text[starts[opening] : ends[closing]]
                start, end = int(starts[word] - starts[opening]), int(ends[word] - starts[opening])
                ranked = [given[weakest], *np.argsort(-by_tag[weakest], kind="stable")[:2]]
                labels = [tags[tag] for tag in dict.fromkeys(ranked)][:2]
                yield Doubt(float(certainty[weakest]), sentence, start, end, labels)
