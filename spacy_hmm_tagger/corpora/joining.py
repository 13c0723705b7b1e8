"""The words of a batch of Docs as arrays of strings, which one `join` turns into text."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, LEMMA, MORPH, ORTH, POS, SPACY, TAG
from spacy.tokens import Doc

from ..bridge.chunks import chunker_keys, get_chunks
from ..features.table import StringTable
from ..pipeline.batch import Batcher
from ..text.cache import PerWord
from ..text.spans import BEGIN, INSIDE, UNKNOWN
from .pieces import CHUNKS_KEY

_ATTRS = [SPACY, LEMMA, POS, TAG, MORPH, HEAD, DEP, ENT_IOB, ENT_TYPE]
_MAX_CACHED = 30_000  # rare words are cheap to spell again
_SMALL = 4096

Spelling = Callable[[str], str]
"""How a format writes a value. It is called once per distinct value, so it must be a constant."""


def strings(values: Sequence[str]) -> np.ndarray:
    return np.array(values, object)


def join(columns: Sequence[np.ndarray | str], n_rows: int) -> str:
    """The text of all rows. A column is an array of strings, or one string for every row."""
    cells = np.empty((n_rows, len(columns)), object)
    for i, column in enumerate(columns):
        cells[:, i] = column
    return "".join(cells.ravel().tolist())


def chunks_key(doc: Doc) -> str | None:
    """The span group to write as chunks: a chunker's before any other, and "chunks" if it can."""
    keys = chunker_keys(doc)
    if keys and CHUNKS_KEY not in keys:
        return keys[-1]
    return CHUNKS_KEY if CHUNKS_KEY in doc.spans else None


class Numerals:
    """Spells an array of whole numbers from 0, each after `prefix`. Small ones are looked up."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix

    @cached_property
    def _small(self) -> np.ndarray:
        return self._spell(range(_SMALL))

    def _spell(self, values: Iterable[int]) -> np.ndarray:
        return strings([f"{self._prefix}{value}" for value in values])

    def __call__(self, values: np.ndarray) -> np.ndarray:
        spelt, is_large = self._small.take(values, mode="clip"), values >= _SMALL
        spelt[is_large] = self._spell(values[is_large].tolist())
        return spelt


class _Caches(threading.local):
    """What is remembered between batches. It is bounded, and never shows in the output."""

    def __init__(self) -> None:
        self.batcher = Batcher(_ATTRS, max_words=_MAX_CACHED)
        self.tables: dict[int, StringTable] = {}
        self.spellings: dict[tuple[int, Spelling], PerWord] = {}


_caches = _Caches()


class Words:
    """The tokens that are not whitespace, of Docs that share a Vocab.

    offsets: the sentences' bounds, in words.
    doc_offsets: the Docs' bounds, in words.
    """

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs = docs
        self.batch = _caches.batcher(docs)
        self.offsets = self.batch.sentences.offsets
        self.doc_offsets = np.searchsorted(self.batch.positions, self.batch.doc_offsets)

    def __len__(self) -> int:
        return len(self.batch.positions)

    @cached_property
    def doc_of_word(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.docs)), np.diff(self.doc_offsets))

    def has(self, attr: int) -> bool:
        return bool(self.batch.column(attr).any())

    def spell(self, attr: int, spelling: Spelling = str) -> np.ndarray:
        """One attribute of each word, as strings."""
        if attr == ORTH:
            ids, values = self.batch.sentences.ids, self.batch.sentences.words
        else:
            if attr not in _caches.tables:
                _caches.tables[attr] = StringTable(_MAX_CACHED)
            ids = self.batch.index(attr, _caches.tables[attr])
            values = _caches.tables[attr].strings
        if (attr, spelling) not in _caches.spellings:
            cache = PerWord(lambda new: strings(list(map(spelling, new))))
            _caches.spellings[attr, spelling] = cache
        return _caches.spellings[attr, spelling](values)[ids]

    def tags(self, spelling: Spelling) -> np.ndarray:
        """`tag_` or, in a Doc that has none, `pos_`."""
        n_tags = np.bincount(self.doc_of_word, self.batch.column(TAG) != 0, len(self.docs))
        tags = self.spell(TAG, spelling)
        if n_tags.all():
            return tags
        return np.where(n_tags[self.doc_of_word] > 0, tags, self.spell(POS, spelling))

    def entities(self, spelling: Spelling) -> np.ndarray:
        """Each word's IOB2 label; `spelling` gets "" for a word that is not annotated."""
        iob = self.batch.column(ENT_IOB)
        labels = strings([spelling("O"), spelling("")])[(iob == UNKNOWN).astype(np.intp)]
        inside = np.flatnonzero((self.batch.column(ENT_TYPE) != 0) & np.isin(iob, (BEGIN, INSIDE)))
        prefixes = strings(["I-", "B-"])[(iob[inside] == BEGIN).astype(np.intp)]
        found = (prefixes + self.spell(ENT_TYPE)[inside]).tolist()
        spelt = {label: spelling(label) for label in set(found)}
        labels[inside] = list(map(spelt.__getitem__, found))
        return labels

    def chunk_layers(self, spelling: Spelling) -> tuple[list[np.ndarray], np.ndarray]:
        """Each word's IOB2 label in each layer of chunks, outermost first, and who has chunks.

        There is at least one layer. The second result says for each word whether its Doc has the
        span group.
        """
        keys = list(map(chunks_key, self.docs))
        groups = [get_chunks(doc, key) if key else [] for doc, key in zip(self.docs, keys)]
        flat = list(chain.from_iterable(chain.from_iterable(groups)))
        shifts = np.repeat(self.batch.doc_offsets[:-1], list(map(len, groups)))
        starts, ends = (
            np.searchsorted(self.batch.positions, np.array(flat[i::3], np.int64) + shifts)
            for i in (0, 1)
        )
        numbers = {label: 2 * i + 1 for i, label in enumerate(dict.fromkeys(flat[2::3]))}
        codes = np.fromiter(map(numbers.__getitem__, flat[2::3]), np.int64, len(starts))
        names = ["O", *(f"{prefix}-{label}" for label in numbers for prefix in "IB")]
        spelt = strings(list(map(spelling, names)))
        layers = [spelt[layer] for layer in _layers(starts, ends, codes, len(self))]
        return layers, np.array(list(map(bool, keys)))[self.doc_of_word]


def _layers(
    starts: np.ndarray, ends: np.ndarray, codes: np.ndarray, n_words: int
) -> list[np.ndarray]:
    """Peel off spans that do not overlap. Words get their span's code, and its first one more."""
    left = np.lexsort((-ends, starts))
    left = left[starts[left] < ends[left]]
    layers: list[np.ndarray] = []
    while len(left) or not layers:
        is_free = np.ones(len(left), bool)
        is_free[1:] = starts[left[1:]] >= np.maximum.accumulate(ends[left])[:-1]
        taken, left = left[is_free], left[~is_free]
        steps = np.zeros(n_words + 1, np.int64)
        steps[starts[taken]] += codes[taken]
        steps[ends[taken]] -= codes[taken]
        layers.append(np.cumsum(steps[:-1]))
        layers[-1][starts[taken]] += 1
    return layers
