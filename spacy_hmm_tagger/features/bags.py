"""Texts as bags of words and n-grams, the form in which classifiers see them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id

from .. import kernels
from ..text.case import fold_case, lower
from ..text.keys import KeyIndex


@dataclass(slots=True)
class Texts:
    """Texts end to end, whitespace tokens included. The fields are those of `Sentences`."""

    words: list[str]
    ids: np.ndarray
    offsets: np.ndarray


class Bags(NamedTuple):
    """Text d holds features[offsets[d]:offsets[d + 1]], each of them `values` times."""

    offsets: np.ndarray
    features: np.ndarray
    values: np.ndarray


def word_keys(words: list[str], spell: Callable[[str], str]) -> np.ndarray:
    """The uint64 hash of each word as `spell` writes it, 0 for whitespace."""
    keys = (0 if word.isspace() else get_string_id(spell(word)) for word in words)
    return np.fromiter(keys, np.uint64, len(words))


def ngram_keys(texts: Texts, keys_of_words: np.ndarray, ngram: int) -> np.ndarray:
    """The keys of the 1 to `ngram` words that end at each token, uint64 (n_tokens, ngram), or 0."""
    keys = np.zeros((len(texts.ids), ngram), np.uint64)
    kernels.bags.ngram_keys(texts.ids, texts.offsets, keys_of_words, keys)
    return keys


def make_bags(features: np.ndarray, offsets: np.ndarray, binary: bool, places: np.ndarray) -> Bags:
    """Count each text's features, of which -1 is none. Overwrites `features` and `offsets`.

    places: scratch space, an int32 zero for each feature. It is all zeros again afterwards.
    """
    values = np.empty(len(features), np.int32)
    kernels.bags.fill_bags(features, offsets, binary, places, values)
    return Bags(offsets, features[: offsets[-1]], values[: offsets[-1]])


@dataclass(slots=True)
class Vocabulary:
    """The features of a training corpus.

    keys: uint64 (n_features,).
    ngrams: int32 (n_features, ngram); each feature's indices into `words`, last word first,
        and then -1.
    """

    keys: np.ndarray
    words: list[str]
    ngrams: np.ndarray

    def name(self, feature: int) -> str:
        return " ".join(self.words[word] for word in self.ngrams[feature, ::-1] if word >= 0)


def learn_vocabulary(
    texts: Texts, *, ngram: int, lowercase: bool, min_count: int
) -> tuple[Vocabulary, np.ndarray, np.ndarray]:
    """Number the n-grams that occur `min_count` times.

    Also returns the `features` and `offsets` of the texts, for `make_bags`.
    """
    spellings = list(map(lower if lowercase else str, texts.words))
    keys_of_words = word_keys(texts.words, fold_case if lowercase else str)
    texts = _without_whitespace(texts, keys_of_words)
    index = KeyIndex()
    numbers = index.add(ngram_keys(texts, keys_of_words, ngram).ravel())
    keys = index.keys
    is_kept = keys != 0
    if min_count > 1:
        is_kept &= np.bincount(numbers) >= min_count
    occurrence = np.empty(len(keys), np.int64)
    occurrence[numbers] = np.arange(len(numbers))
    last_word, n_before = np.divmod(occurrence[is_kept], ngram)
    columns = [
        np.where(k <= n_before, texts.ids.take(last_word - k, mode="clip"), -1)
        for k in range(ngram)
    ]
    vocabulary = Vocabulary(keys[is_kept], spellings, np.stack(columns, axis=1))
    renumbered = np.where(is_kept, np.cumsum(is_kept, dtype=np.int32) - 1, -1)
    return vocabulary, renumbered.take(numbers), texts.offsets * ngram


def _without_whitespace(texts: Texts, keys_of_words: np.ndarray) -> Texts:
    spaces = np.flatnonzero((keys_of_words == 0).take(texts.ids))
    offsets = texts.offsets - np.searchsorted(spaces, texts.offsets)
    return Texts(texts.words, np.delete(texts.ids, spaces), offsets)
