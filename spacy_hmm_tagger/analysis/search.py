"""Finds phrases by their tags."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..corpora.origin import ORIGIN
from ..errors import InputError
from ..grammar.engine import Grammar
from ..grammar.tag_sets import describe_slips, fit
from ..text.strings import Column, Strings
from ..text.table import Table
from .columns import caseless_words, word_column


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

    bounds: int32 (n_matches, 2), where each starts and ends, in words.
    attr: the column that the pattern read, "TAG" or "POS".
    """

    def __init__(self, corpus: Table, bounds: np.ndarray, attr: str) -> None:
        self._corpus, self.bounds, self.attr = corpus, bounds, attr

    def __len__(self) -> int:
        return len(self.bounds)

    def _words(self, start: int, end: int) -> list[str]:
        sentences = self._corpus.sentences
        return [sentences.words[i] for i in sentences.ids[start:end].tolist()]

    def counts(self) -> Counter[str]:
        """How often each phrase occurs, in lower case."""
        words, ids = caseless_words(self._corpus)
        phrases = (ids[start:end].tolist() for start, end in self.bounds.tolist())
        return Counter(" ".join(map(words.__getitem__, phrase)) for phrase in phrases)

    def concordance(self, context: int = 8) -> Iterator[Hit]:
        """Each phrase, with up to `context` words of its sentence on each side."""
        corpus, offsets = self._corpus, self._corpus.sentences.offsets
        tags = word_column(corpus, self.attr.lower())
        docs = corpus.doc_of(corpus.word_rows[offsets[:-1]])
        files = Column.of(notes.get(ORIGIN, [""])[0] for notes in corpus.notes).take(docs)
        used, firsts = np.unique(files.ids, return_index=True)
        first_sentences = dict(zip(used.tolist(), firsts.tolist()))
        owners = np.searchsorted(offsets, self.bounds[:, 0], "right") - 1
        for (start, end), sentence in zip(self.bounds.tolist(), owners.tolist()):
            file = files.ids[sentence]
            yield Hit(
                files.strings[file],
                sentence - first_sentences[file] + 1,
                self._words(max(offsets[sentence], start - context), start),
                self._words(start, end),
                tags.values(slice(start, end)),
                self._words(end, min(offsets[sentence + 1], end + context)),
            )


def search(
    pattern: str | Grammar, corpus: Table, warn: Callable[[str], None] = warnings.warn
) -> Matches:
    """Find a pattern such as `<V.*><TO><V.*>`, written as between the braces of a chunk rule.

    warn: is told of tags in the pattern that can never match in this corpus.
    """
    grammar = Grammar.of_pattern(pattern) if isinstance(pattern, str) else pattern
    if "lemma" in grammar.needs and not corpus.has("lemma"):
        raise InputError(
            "The pattern tests lemmas, which the corpus lacks. Test `lower`, or name a pipeline "
            "with a lemmatizer: --model en."
        )
    grammar, slips = fit(grammar, word_column(corpus, "tag").renumbered(Strings()).strings)
    if slips:
        warn(f"Part of the pattern can never match: no word is tagged {describe_slips(slips)}")
    columns: dict[str, Column] = {name: word_column(corpus, name) for name in grammar.needs}
    chunks = grammar.find(replace(corpus.sentences, annotations=columns))
    return Matches(corpus, chunks[:, :2], grammar.attr)
