"""Picks a built-in grammar from the order of adjective and noun in a corpus."""

from collections.abc import Iterable

import numpy as np
from spacy.attrs import POS
from spacy.symbols import ADJ, NOUN
from spacy.tokens import Doc

from ..grammar.builtin import builtin_name
from .batch import Batcher, in_batches

# With fewer adjectives beside a noun than this, the language code is the better guide.
_MIN_PAIRS = 5


def grammar_for(docs: Iterable[Doc], language: str) -> str:
    """The name of the built-in grammar that suits Docs with `pos_`, for `regex_chunker`."""
    if language == "en":
        return builtin_name(language)
    batcher = Batcher([POS])
    n_before = n_after = 0
    for group in in_batches(docs):
        batch = batcher(group)
        pos = batch.column(POS)
        same_sentence = np.ones(len(pos), bool)
        same_sentence[batch.sentences.offsets[1:] - 1] = False
        left, right = pos[:-1][same_sentence[:-1]], pos[1:][same_sentence[:-1]]
        n_before += int(np.count_nonzero((left == ADJ) & (right == NOUN)))
        n_after += int(np.count_nonzero((left == NOUN) & (right == ADJ)))
    if n_before + n_after < _MIN_PAIRS or n_before == n_after:
        return builtin_name(language)
    return "adjective_after" if n_after > n_before else "adjective_before"
