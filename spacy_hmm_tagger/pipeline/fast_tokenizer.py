"""spaCy's rule-based tokenizer, made faster by tokenizing each distinct piece of text once."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import pairwise
from threading import Lock
from typing import Any

import numpy as np
import srsly
from spacy.attrs import NORM
from spacy.errors import Errors
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..serialize import Saved
from ..text.glossary import Glossary
from ..text.strings import Column, Strings
from ..text.table import SPACES, Table
from ..text.token_cache import TokenCache, with_room
from ..text.token_rules import SETTINGS, TokenRules
from ..text.whole_words import WholeWordRules, WholeWords

_MAX_LENGTH = 2**30  # spaCy's own limit
_CHARS_AT_ONCE = 64_000
_NORM: Any = [int(NORM)]
_GLOSSARY = "spacy_hmm_tagger.glossary"  # a key of the saved file, which spaCy's class passes over


class FastTokenizer(Tokenizer):
    """Gives the tokens of spaCy's `Tokenizer`, and takes the same arguments and saved files.

    Only a run of over 300 characters without whitespace may be cut differently.
    """

    makes_tables = True
    _places: np.ndarray
    _whole: WholeWords | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._lock = Lock()
        self._tokens: TokenCache | None = None
        super().__init__(*args, **kwargs)

    @classmethod
    def like(cls, tokenizer: Tokenizer) -> "FastTokenizer":
        """A fast tokenizer with the Vocab and the present rules of another."""
        copy = cls(*_arguments(tokenizer))
        copy._whole = getattr(tokenizer, "_whole", None)
        return copy

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), _arguments(self), {"_whole": self._whole}

    def keep_whole(self, words: Glossary) -> None:
        """Make one token of each of these words too."""
        with self._lock:
            self._whole = WholeWords(words.after(self._whole.glossary if self._whole else None))
            self._flush_cache()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        data = super().to_bytes(exclude=exclude)
        if self._whole is None:
            return data
        listed = {_GLOSSARY: self._whole.glossary.fields()}
        return srsly.msgpack_dumps(srsly.msgpack_loads(data) | listed)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "FastTokenizer":
        fields = srsly.msgpack_loads(bytes_data) if _GLOSSARY.encode() in bytes_data else {}
        glossary = Glossary.restore(Saved(fields, "The saved tokenizer"), _GLOSSARY)
        self._whole = WholeWords(glossary) if glossary else None
        return super().from_bytes(bytes_data, exclude=exclude)

    def __call__(self, string: str) -> Doc:
        return self._doc(*self._tokenize(_checked(string), np.array([len(string)], np.int64)))

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        """The Doc of each text. This is faster than a call for each."""
        for batch in text_batches(map(_checked, texts), batch_size):
            offsets = _offsets(batch)
            cache, ids, spaces = self._tokenize("".join(batch), offsets[1:])
            for start, stop in pairwise(offsets.tolist()):
                yield self._doc(cache, ids[start:stop], spaces[start:stop])

    def _tokenize(self, text: str, ends: np.ndarray) -> tuple[TokenCache, np.ndarray, np.ndarray]:
        """Tokenize for Docs, which need the new tokens among the Vocab's strings."""
        vocab: Any = self.vocab
        with self._lock:
            cache = self._cache_with_room()
            n_known = len(cache.texts)
            ids, spaces = cache.tokenize(text, ends)
            for token in cache.texts[n_known:]:
                vocab.strings.add(token, True)  # a memory zone may drop it
        return cache, ids, spaces

    def _doc(self, cache: TokenCache, ids: np.ndarray, spaces: np.ndarray) -> Doc:
        try:  # a Doc is made several times faster from hashes than from strings
            doc = Doc(self.vocab, cache.orths.take(ids).tolist(), spaces.tolist())
        except KeyError:  # a memory zone has dropped the word, or only `split` has met it
            doc = Doc(self.vocab, [cache.texts[i] for i in ids.tolist()], spaces.tolist())
        if cache.has_norm.take(ids).tobytes().count(1):  # `any` takes longer on a short text
            norms: Any = cache.norms.take(ids)
            doc.from_array(_NORM, norms)
        return doc

    def split(self, texts: Sequence[str]) -> Table:
        """A table of many texts, with no Doc made and nothing added to the Vocab."""
        doc_offsets = _offsets(texts)
        with self._lock:
            cache = self._cache_with_room()
            ids, spaces = cache.tokenize("".join(texts), doc_offsets[1:])
            # The cache also holds tokens that only Docs had, and a text once for each NORM.
            self._places = places = with_room(self._places, len(cache.texts))
            found = places.take(ids)
            if not found.all():
                for i in dict.fromkeys(ids[found == 0].tolist()):
                    text = cache.texts[i]
                    if text not in self._place_of:
                        self._strings.append(text)
                        self._place_of[text] = len(self._strings)
                    places[i] = self._place_of[text]
                found = places.take(ids)
            columns = {"space": Column(SPACES, spaces.astype(np.int32))}
            return Table(Column(self._strings, found - 1), doc_offsets, columns)

    def _cache_with_room(self) -> TokenCache:
        cache = self._tokens
        if cache is None or cache.is_full:
            self._strings = Strings()
            self._place_of: dict[str, int] = {}  # in `_strings`, counting from 1
            self._places = np.zeros(0, np.int32)  # the same by token id; 0 if it has none yet
            self._tokens = cache = TokenCache(cache.rules if cache else self._new_rules())
        return cache

    def _new_rules(self) -> TokenRules:
        return WholeWordRules(self, self._whole) if self._whole else TokenRules(self)

    def _flush_cache(self) -> None:
        """spaCy calls this whenever a rule or a pattern changes."""
        self._tokens = None
        super()._flush_cache()


def _checked(text: Any) -> str:
    if not isinstance(text, str):
        raise TypeError(f"The tokenizer takes a str, not {type(text).__name__}.")
    if len(text) >= _MAX_LENGTH:
        raise ValueError(Errors.E025.format(length=len(text)))
    return text


def text_batches(texts: Iterable[Any], size: int) -> Iterator[list[Any]]:
    """Lists of up to `size` texts, and fewer if they are long."""
    batch, n_chars = [], 0
    for text in texts:
        batch.append(text)
        n_chars += len(text) if isinstance(text, Sized) else 0
        if len(batch) >= size or n_chars >= _CHARS_AT_ONCE:
            yield batch
            batch, n_chars = [], 0
    if batch:
        yield batch


def _offsets(texts: Sequence[str]) -> np.ndarray:
    return np.cumsum([0, *map(len, texts)], dtype=np.int64)


def _arguments(tokenizer: Tokenizer) -> tuple[Any, ...]:
    return tokenizer.vocab, tokenizer.rules, *(getattr(tokenizer, name) for name in SETTINGS)
