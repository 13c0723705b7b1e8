"""Puts a tree into words for people to read. The tree itself tests only hashed keys."""

from collections.abc import Iterator

import numpy as np

from ...features.extractor import Extractor
from ...features.lexicon import LEXICON_ATTRIBUTES
from ...features.templates import Template, TemplatePart
from ...text.sentences import Sentences
from ..linear.training_set import TrainingSet

_OUTSIDE = "(none)"


def template_values(
    template: Template, places: np.ndarray, sentences: Sentences, data: TrainingSet
) -> list[str]:
    """The template's value at some words of the training corpus, as training saw it."""
    sentence_of = np.searchsorted(sentences.offsets, places, side="right") - 1
    starts, stops = sentences.offsets[sentence_of], sentences.offsets[sentence_of + 1]
    columns = []
    for name, offset in template.parts:
        inside = (starts <= places + offset) & (places + offset < stops)
        values = _attribute_values(name, places + offset * inside, sentences, data)
        columns.append([value if ok else _OUTSIDE for value, ok in zip(values, inside.tolist())])
    return [" ".join(values) for values in zip(*columns)]


def _attribute_values(
    name: str, places: np.ndarray, sentences: Sentences, data: TrainingSet
) -> list[str]:
    if name in LEXICON_ATTRIBUTES:
        entries, entry_of_word = data.held_out
        return [entries[i][LEXICON_ATTRIBUTES.index(name)] for i in entry_of_word[places].tolist()]
    extractor = Extractor([Template((TemplatePart(name, 0),))], data.extractor.lexicon)
    if not extractor.needs_context(name):  # then the other words need not be read
        sentences = Sentences(sentences.words, sentences.ids[places], np.array([0, len(places)]))
        places = np.arange(len(places))
    names = extractor.names(sentences)
    return [names[i][0].removeprefix(f"{name}=") for i in places.tolist()]


def shortened(lines: list[str], n: int) -> Iterator[str]:
    """Pseudocode with at most `n` branches to a test, which may have one for every word."""
    n_branches: dict[int, int] = {}
    for line in lines:
        indent = len(line) - len(line.lstrip())
        if any(seen > n for level, seen in n_branches.items() if level < indent):
            continue
        if line.startswith("else:", indent):
            if (hidden := n_branches.pop(indent) - n) > 0:
                yield f"{' ' * indent}# ... and {hidden:,} more"
        elif line.startswith(("if ", "elif "), indent):
            n_branches[indent] = n_branches.get(indent, 0) + 1
        if n_branches.get(indent, 0) <= n:
            yield line
