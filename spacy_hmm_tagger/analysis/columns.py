"""The tags and the lower-case words of a table, as `stats` and `search` count them."""

import numpy as np

from ..text.case import fold_case, lower
from ..text.strings import Column, Strings
from ..text.table import Table
from ..text.tagsets import builtin_tag_map


def word_column(table: Table, name: str) -> Column:
    """As `table.of_words`, except that "tag" and "pos" stand in for each other."""
    if name == "tag" and not table.has("tag"):
        return table.of_words("pos")
    if name == "pos" and not table.has("pos"):
        tags = table.of_words("tag").renumbered(Strings())
        pos_of = builtin_tag_map([tag for tag in tags.strings if tag])
        return Column.of(pos_of.get(tag, tag) for tag in tags.strings).take(tags.ids)
    return table.of_words(name)


def caseless_words(table: Table) -> Column:
    """The words in lower case, with one number for those that differ only in case.

    Of several spellings, one that is written in lower case wins, and then the commonest.
    """
    words, ids = table.text.take(table.word_rows).renumbered(Strings())
    folded, numbers = Column.of(map(fold_case, words))
    spellings = list(map(lower, words))
    is_lower = np.array(list(map(str.__eq__, words, spellings)))
    best = np.empty(len(folded), np.int64)
    ranked = np.lexsort([np.bincount(ids), is_lower])
    best[numbers[ranked]] = ranked  # of several, the last stays
    return Column(Strings(map(spellings.__getitem__, best.tolist())), numbers[ids])
