"""The lemmatizer component."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, ORTH, POS, TAG
from spacy.strings import StringStore, get_string_id
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import check_flag
from ..features.cache import put
from ..features.keys import KeyIndex
from ..models.lemmas.lookup import LemmaLookup, LemmaTable
from .base import LearningComponent, Scorer
from .batch import read_columns, write_columns
from .gold_lemmas import read_gold_lemmas

MAX_CACHED = 150_000
_READS = [ORTH, TAG, POS]
_WRITES = [LEMMA]
# Odd multipliers that mix the three ids into one key.
_MIXERS = np.array([[1], [0x9E3779B97F4A7C15], [0xC2B2AE3D27D4EB4F]], np.uint64)


class Lemmatizer(LearningComponent[LemmaTable]):
    """Sets `token.lemma_`, with the help of `tag_` and `pos_` where the Doc has them.

    overwrite: when false, lemmas already on the Doc stay.
    """

    trainer: LemmaLookup

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        trainer: LemmaLookup,
        *,
        pretrained: str | None = None,
        overwrite: bool = True,
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(vocab, name, trainer, pretrained=pretrained, scorer=scorer)
        check_flag("overwrite", overwrite)
        self._overwrite = overwrite
        self._cache = _LemmaCache()

    def _learn(self, docs: Iterable[Doc]) -> LemmaTable:
        return self.trainer.fit(read_gold_lemmas(docs, self.name))

    def _use(self, model: LemmaTable) -> None:
        super()._use(model)
        self._cache = _LemmaCache()

    def annotate(self, docs: list[Doc]) -> None:
        model = self.learnt
        columns, doc_offsets = read_columns(docs, _READS)
        lemmas = self._cache.lemma_ids(model, columns, docs[0].vocab.strings)
        if not self._overwrite:
            existing, _ = read_columns(docs, _WRITES)
            lemmas = np.where(existing, existing, lemmas)
        write_columns(docs, doc_offsets, _WRITES, lemmas)


class _LemmaCache:
    """The lemma of each (word, tag, part of speech) met lately. Bounded, and pickled empty."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self._index = KeyIndex()
        self._ids = np.empty((0, 1), np.uint64)
        # None where the lemma is the word, which the Doc's Vocab is sure to hold.
        self._lemmas: list[str | None] = []

    def lemma_ids(self, model: LemmaTable, columns: np.ndarray, strings: StringStore) -> np.ndarray:
        """The lemma id, uint64 (n_tokens, 1), of each row of _READS. `strings` gets the lemmas."""
        # An interrupt may have left keys that have no lemma.
        if self._index.size != len(self._lemmas) or self._index.size > MAX_CACHED:
            self._clear()
        numbers = self._index.add_column(columns.dot(_MIXERS), 0)
        if self._index.size > len(self._lemmas):
            self._extend(model, columns, numbers, strings)
        # Each time: the Vocab may be another pipeline's, or may have left a memory zone.
        for lemma in filter(None, map(self._lemmas.__getitem__, set(numbers.tolist()))):
            strings.add(lemma)
        return self._ids.take(numbers, axis=0)

    def _extend(
        self, model: LemmaTable, columns: np.ndarray, numbers: np.ndarray, strings: StringStore
    ) -> None:
        n_known = len(self._lemmas)
        is_new = numbers >= n_known
        new = np.empty((self._index.size - n_known, len(_READS)), np.uint64)
        new[numbers[is_new] - n_known] = columns[is_new]
        ids, lemmas = [], []
        word_ids, tag_ids, pos_ids = new.T.tolist()  # a list for each row would wake the collector
        names = {key: strings[key] for key in {*tag_ids, *pos_ids}}
        for word_id, tag_id, pos_id in zip(word_ids, tag_ids, pos_ids):
            word = strings[word_id]
            lemma = model.lemma(word, names[tag_id], names[pos_id])
            ids.append(word_id if lemma == word else get_string_id(lemma))
            lemmas.append(None if lemma == word else lemma)
        self._ids = put(self._ids, n_known, np.array(ids, np.uint64)[:, None])
        self._lemmas += lemmas

    def __reduce__(self) -> tuple[Any, ...]:
        return _LemmaCache, ()
