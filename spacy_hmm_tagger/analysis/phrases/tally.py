"""Counts phrases piece by piece, in arrays that grow only with the distinct ones.

What is counted is a variant: one phrase as written, with its lemmas, in texts with the same labels.
"""

from collections import Counter
from collections.abc import Sequence
from typing import IO, NamedTuple

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ...corpora.joining import Cells, doc_bounds, join, only, spell
from ...corpora.phrase_lemmas import on_one_line, phrase_lemmas
from ...grids import Excerpt
from ...text.cache import put
from ...text.case import fold_case
from ...text.keys import KeyIndex, combine
from ...text.multiword import first_words
from ...text.ragged import list_items
from ...text.table import Table
from .finding import Occurrences
from .labels import Labels

# A variant's keys: hashes of its words and of its lemmas, and the number of its texts' labels.
TEXT, CASELESS_TEXT, LEMMA, CASELESS_LEMMA, LABELS = range(5)

_BASE = np.uint64(0x9E3779B97F4A7C15)
_CONTEXT_WORDS = 5


class Counted(NamedTuple):
    """The variants in one piece of a corpus. It is cheap to pickle.

    keys: uint64 (n_variants, 5); LABELS is an index into `n_texts` and `n_words`.
    texts: each variant's lemma and the three parts of its example, with tabs between.
    """

    keys: np.ndarray
    counts: np.ndarray
    texts: Cells
    n_texts: dict[Labels, int]
    n_words: list[int]
    has_lemmas: bool


def count_piece(
    table: Table, words: Table, found: Occurrences, labels: Sequence[Labels]
) -> Counted:
    """words: `split_words(table)`, in which the phrases were found. labels: each document's."""
    n_texts = Counter(labels)
    numbers = {own: i for i, own in enumerate(n_texts)}
    of_docs = np.array([numbers[own] for own in labels], np.int64)
    docs = words.doc_of(found.rows[found.offsets[:-1]])
    keys = np.column_stack([_phrase_hashes(words, found), of_docs[docs].astype(np.uint64)])
    _, firsts, counts = np.unique(_variant_keys(keys), return_index=True, return_counts=True)
    order = firsts.argsort()
    firsts, counts = firsts[order], counts[order]
    owners, items = list_items(firsts, found.offsets)
    distinct = Occurrences(found.rows[items], owners.searchsorted(np.arange(len(firsts) + 1)))
    cells = [phrase_lemmas(words, *distinct), *_examples(table, words, distinct)]
    n_words = np.bincount(of_docs, np.diff(doc_bounds(words))).astype(np.int64).tolist()
    texts = join(cells, len(firsts))
    return Counted(keys[firsts], counts, texts, n_texts, n_words, words.has("lemma"))


def _variant_keys(keys: np.ndarray) -> np.ndarray:
    return combine(combine(keys[:, TEXT], keys[:, LEMMA]), keys[:, LABELS])


def _hashes(strings: list[str]) -> np.ndarray:
    """Of each string and of its lower case. Unlike `hash`, they are the same in every process."""
    pairs = [(hash_string(x), hash_string(fold_case(x))) for x in strings]
    return np.array(pairs, np.uint64).reshape(-1, 2)


def _phrase_hashes(words: Table, found: Occurrences) -> np.ndarray:
    """The first four keys of each phrase, as polynomials in the hashes of its words."""
    rows, offsets = found
    lemmas, of_texts = words.column("lemma").take(rows), words.text.take(rows).derived(_hashes)
    of_lemmas = np.where(lemmas.ids[:, None] != 0, lemmas.derived(_hashes), of_texts)
    places = np.arange(len(rows)) - offsets[:-1].repeat(np.diff(offsets))
    powers = np.full(places.max(initial=0) + 1, _BASE).cumprod()[places]
    return np.add.reduceat(np.hstack([of_texts, of_lemmas]) * powers[:, None], offsets[:-1])


def _examples(table: Table, words: Table, found: Occurrences) -> list[Cells | str]:
    """Cells that spell each phrase among its neighbours, with a tab before each of the parts."""
    firsts, lasts = found.rows[found.offsets[:-1]], found.rows[found.offsets[1:] - 1]
    if words is not table:  # show whole tokens
        firsts, lasts = first_words(table).searchsorted([firsts, lasts], "right") - 1
    rows, sentences = table.word_rows, table.sentences.offsets
    starts, ends = rows.searchsorted(firsts), rows.searchsorted(lasts) + 1
    own = sentences.searchsorted(starts, "right") - 1
    left = np.maximum(starts - _CONTEXT_WORDS, sentences[own])
    right = np.clip(sentences[own + 1], ends, ends + _CONTEXT_WORDS)
    tokens = spell(table, "text", on_one_line, np.arange(len(table)))
    text = join([tokens, only(" ", table.column("space").ids != 0)], len(table))
    stops = text.offsets[:-1] + tokens.lengths()
    bounds = text.offsets[rows[left]], text.offsets[firsts], stops[lasts], stops[rows[right - 1]]
    # As strings of `text.data`: each phrase has three, and then a jump to the next phrase's.
    parts = Cells(np.column_stack(bounds).ravel(), text.data, np.arange(len(left), dtype=np.int32))
    before, focus, after = (parts._replace(ids=4 * parts.ids + i) for i in range(3))
    cut_left, cut_right = only("…", left > sentences[own]), only("…", right < sentences[own + 1])
    return ["\t", cut_left, before, "\t", focus, "\t", after, cut_right]


class Tally:
    """The variants of a whole corpus, in order of appearance.

    spool: an empty file for their texts, of which most are never asked for.
    n_texts, n_words: by the labels of the texts. LABELS is an index into these.
    """

    def __init__(self, spool: IO[bytes]) -> None:
        self.n_texts: Counter[Labels] = Counter()
        self.n_words: Counter[Labels] = Counter()
        self.has_lemmas = False
        self._spool, self._index = spool, KeyIndex()
        self._numbers: dict[Labels, int] = {}
        self._keys, self._counts = np.empty((0, 5), np.uint64), np.empty(0, np.int64)
        self._offsets = np.zeros(1, np.int64)

    @property
    def keys(self) -> np.ndarray:
        return self._keys[: self._index.size]

    @property
    def counts(self) -> np.ndarray:
        return self._counts[: self._index.size]

    def add(self, piece: Counted) -> None:
        """Add the next piece's counts."""
        self.n_texts.update(piece.n_texts)
        self.n_words.update(dict(zip(piece.n_texts, piece.n_words)))
        self.has_lemmas |= piece.has_lemmas
        numbers = [self._numbers.setdefault(own, len(self._numbers)) for own in piece.n_texts]
        keys, n_known = piece.keys.copy(), self._index.size
        keys[:, LABELS] = np.array(numbers, np.uint64)[keys[:, LABELS]]
        variants = self._index.add(_variant_keys(keys))
        (new,) = (variants >= n_known).nonzero()
        self._keys = put(self._keys, n_known, keys[new])
        self._counts = put(self._counts, n_known, np.zeros(len(new), np.int64))
        self._counts[variants] += piece.counts
        texts = join([piece.texts.take(new)], len(new))
        self._offsets = put(self._offsets, n_known + 1, texts.offsets[1:] + self._offsets[n_known])
        self._spool.write(texts.data.tobytes())

    def text(self, variant: int) -> tuple[str, Excerpt]:
        """A variant's lemma and its first example. Add no piece after this."""
        start, end = self._offsets[variant : variant + 2].tolist()
        self._spool.seek(start)
        text = self._spool.read(end - start).decode()
        while "  " in text:
            text = text.replace("  ", " ")
        lemma, *example = text.split("\t")
        return lemma, Excerpt(*example)
