"""Picks a built-in grammar from the order of adjective and noun in a corpus."""

import numpy as np

from ..text.strings import Strings
from ..text.table import Table
from .builtin import builtin_name

# With fewer adjectives beside a noun than this, the language code is the better guide.
_MIN_PAIRS = 5


def grammar_for(table: Table, language: str) -> str:
    """The name of the built-in grammar that suits a corpus with "pos", for `regex_chunker`."""
    if language == "en":
        return builtin_name(language)
    adjective, noun = range(2)
    pos = table.of_words("pos").renumbered(Strings(["ADJ", "NOUN"])).ids
    goes_on = np.ones(len(pos), bool)
    goes_on[table.sentences.offsets[1:] - 1] = False
    left, right = pos[goes_on], pos[1:][goes_on[:-1]]
    n_before = np.count_nonzero((left == adjective) & (right == noun))
    n_after = np.count_nonzero((left == noun) & (right == adjective))
    if n_before + n_after < _MIN_PAIRS or n_before == n_after:
        return builtin_name(language)
    return "adjective_after" if n_after > n_before else "adjective_before"
