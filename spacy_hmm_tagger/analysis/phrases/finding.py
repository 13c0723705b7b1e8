"""Finds the words of each phrase in a table that has no multiword tokens."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ...bridge.noun_chunks import NOUN_PHRASE
from ...errors import InputError
from ...grammar.builtin import BUILTIN, builtin_name
from ...grammar.engine import Grammar
from ...grammar.word_order import grammar_for
from ...text.case import fold
from ...text.ragged import range_items
from ...text.strings import Column
from ...text.table import Annotation, Table
from ...text.tagsets import SPACY_POS
from ..columns import word_column
from ..search import search

# In this order: up to _PARTICLE a word may stand before a determiner, as in "just about the".
_DETERMINER, _QUOTE, _PUNCTUATION, _FUNCTION, _PARTICLE, _OTHER, _NOUN, _UNKNOWN = range(8)
_KINDS = {
    **dict.fromkeys(SPACY_POS, _OTHER),
    **dict.fromkeys(("DET", "PRON"), _DETERMINER),
    **dict.fromkeys(("ADP", "ADV", "CCONJ"), _FUNCTION),
    **dict.fromkeys(("NOUN", "PROPN"), _NOUN),
    "PUNCT": _PUNCTUATION,
    "PART": _PARTICLE,
}


class Occurrences(NamedTuple):
    """Phrase p is the table's rows rows[offsets[p]:offsets[p + 1]]. None is empty."""

    rows: np.ndarray
    offsets: np.ndarray


def matches(words: Table, pattern: Grammar) -> Occurrences:
    """What a pattern matches, whole."""
    starts, ends = search(pattern, words).bounds.T.astype(np.int64)
    return _occurrences(words, *range_items(starts, ends))


def noun_phrases(words: Table, language: str | None) -> Occurrences:
    """The noun phrases, without determiners and pronouns at either end, and without quote marks.

    language: for a table without chunks; None if it is not known.
    """
    kinds = _word_kinds(words)
    starts, ends = _chunks(words) or _by_grammar(words, kinds, language)
    is_determiner = kinds == _DETERMINER
    first_content = np.minimum(_next(kinds > _PARTICLE, starts), ends)
    starts = np.maximum(starts, _after_last(is_determiner, first_content))
    # The possessive of "someone's" goes with its pronoun.
    is_left_over = (kinds == _PARTICLE) & np.append(False, is_determiner[:-1])
    is_kept = (kinds > _PUNCTUATION) & ~is_left_over
    starts, ends = _next(is_kept, starts), _after_last(is_kept, ends)
    has_noun = _next(kinds >= _NOUN, starts) < ends
    owners, items = range_items(starts[has_noun], ends[has_noun])
    is_word = kinds[items] != _QUOTE
    return _occurrences(words, owners[is_word], items[is_word])


def _occurrences(words: Table, owners: np.ndarray, items: np.ndarray) -> Occurrences:
    firsts = np.diff(owners, prepend=-1).nonzero()[0]
    return Occurrences(words.word_rows[items], np.append(firsts, len(items)))


def _next(is_wanted: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The first wanted word at or after each place, or else the number of words."""
    wanted = np.append(is_wanted.nonzero()[0], len(is_wanted))
    return wanted[wanted.searchsorted(places)]


def _after_last(is_wanted: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The place after the last wanted word before each place, or else 0."""
    wanted = is_wanted.nonzero()[0]
    return np.append(0, wanted + 1)[wanted.searchsorted(places)]


def _word_kinds(words: Table) -> np.ndarray:
    kinds = word_column(words, "pos").derived(_pos_kinds)
    is_quote, is_hyphen = words.text.take(words.word_rows).derived(_marks).T
    kinds[is_quote & (kinds != _PARTICLE)] = _QUOTE
    starts_compound = np.append(is_hyphen[1:], False) & (words.of_words("space").ids == 0)
    kinds[starts_compound & (kinds == _DETERMINER)] = _OTHER  # "all-inclusive"
    return kinds


def _pos_kinds(parts_of_speech: list[str]) -> np.ndarray:
    return np.array([_KINDS.get(pos, _UNKNOWN) for pos in parts_of_speech], np.uint8)


def _marks(texts: list[str]) -> np.ndarray:
    marks = [(fold(text) in ('"', "'", "‘"), text == "-") for text in texts]
    return np.array(marks, bool).reshape(-1, 2)


def _chunks(words: Table) -> tuple[np.ndarray, np.ndarray] | None:
    """The bounds, in words, of the NP chunks that hold no other, as in `doc.noun_chunks`."""
    chunks = words.chunks
    if chunks is None or (len(chunks) and NOUN_PHRASE not in chunks.labels.strings):
        return None
    is_nominal = np.array([label == NOUN_PHRASE for label in chunks.labels.strings], bool)
    starts, ends = words.word_bounds(chunks.take(is_nominal[chunks.labels.ids]))
    order = np.lexsort((-ends, starts))
    starts, ends = starts[order], ends[order]
    is_innermost = np.diff(ends, append=len(words) + 1) > 0
    return starts[is_innermost], ends[is_innermost]


def _by_grammar(
    words: Table, kinds: np.ndarray, language: str | None
) -> tuple[np.ndarray, np.ndarray]:
    if np.mean(kinds == _UNKNOWN) > 0.5:  # a few tags may have the name of a UPOS by chance
        raise InputError(
            "The tags are of no known set, so they do not show the noun phrases. Give --pattern in "
            "those tags, or --model with a pipeline that gives UPOS."
        )
    name = builtin_name(language) if language else _grammar_by_word_order(words)
    starts, ends = search(_builtin(name), words).bounds.T.astype(np.int64)
    return starts, ends


def _grammar_by_word_order(words: Table) -> str:
    strings, ids = word_column(words, "pos")
    with_pos = words.annotated(Annotation({"pos": Column(strings, words.spread(ids, 0))}))
    name = grammar_for(with_pos, "xx")
    # The English grammar suits other languages of its word order too.
    return "english" if name == "adjective_before" else name


@cache
def _builtin(name: str) -> Grammar:
    return Grammar.parse(BUILTIN[name])
