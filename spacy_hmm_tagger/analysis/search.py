"""Finds phrases by their tags."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..grammar.engine import Grammar
from .corpus import TaggedCorpus, caseless


class Hit(NamedTuple):
    """A phrase in its sentence. `sentence` counts from 1 in each file."""

    file: str
    sentence: int
    before: list[str]
    words: list[str]
    tags: list[str]
    after: list[str]


class Matches:
    """The phrases that a pattern finds, in the corpus's order. They do not overlap.

    attr: the column that the pattern read, "TAG" or "POS".
    """

    def __init__(self, corpus: TaggedCorpus, bounds: np.ndarray, attr: str) -> None:
        self._corpus, self._bounds, self.attr = corpus, bounds, attr

    def __len__(self) -> int:
        return len(self._bounds)

    def _words(self, start: int, end: int) -> list[str]:
        sentences = self._corpus.sentences
        return [sentences.words[i] for i in sentences.ids[start:end].tolist()]

    def counts(self) -> Counter[str]:
        """How often each phrase occurs, in lower case."""
        words, ids = caseless(self._corpus.sentences.words, self._corpus.sentences.ids)
        phrases = (ids[start:end].tolist() for start, end in self._bounds.tolist())
        return Counter(" ".join(map(words.__getitem__, phrase)) for phrase in phrases)

    def concordance(self, context: int = 8) -> Iterator[Hit]:
        """Each phrase, with up to `context` words of its sentence on each side."""
        offsets = self._corpus.sentences.offsets
        (files, file_ids), (tags, tag_ids) = self._corpus.files, self._corpus.columns[self.attr]
        first_sentences = np.unique(file_ids, return_index=True)[1].tolist()
        owners = np.searchsorted(offsets, self._bounds[:, 0], "right") - 1
        for (start, end), sentence in zip(self._bounds.tolist(), owners.tolist()):
            file = file_ids[sentence]
            yield Hit(
                files[file],
                sentence - first_sentences[file] + 1,
                self._words(max(offsets[sentence], start - context), start),
                self._words(start, end),
                [tags[i] for i in tag_ids[start:end].tolist()],
                self._words(end, min(offsets[sentence + 1], end + context)),
            )


def search(pattern: str | Grammar, corpus: TaggedCorpus) -> Matches:
    """Find a pattern such as `<V.*><TO><V.*>`, written as between the braces of a chunk rule."""
    grammar = Grammar.of_pattern(pattern) if isinstance(pattern, str) else pattern
    if "lemma" in grammar.needs and not corpus.has("LEMMA"):
        raise InputError(
            "The pattern tests lemmas, which the corpus lacks. Test `lower`, or name a pipeline "
            "with a lemmatizer: --model en."
        )
    columns = {name: corpus.columns[name.upper()] for name in grammar.needs}
    chunks = grammar.find(replace(corpus.sentences, annotations=columns))  # type: ignore[arg-type]
    return Matches(corpus, chunks[:, :2], grammar.attr)
