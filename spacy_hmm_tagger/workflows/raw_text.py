"""Gets the results of spaCy's tokenizer and sentencizer faster, which on a large corpus matters."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from spacy.attrs import IS_PUNCT, IS_SPACE, LANG, NORM, ORTH, SENT_START
from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.strings import get_string_id
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..corpora import Piece, piece_docs, unannotated
from ..corpora.tokenizing import MAX_MARKS
from ..pipeline.batch import in_batches, read_columns, write_columns

_SEEN_SLOTS = 1 << 22
# With fewer new strings the search costs more than it saves, so it skips some pieces.
_WORTH_FILLING, _PAUSE = 0.01, 8
_PLAIN_AT_ONCE = 32
# All that the sentencizer, our components and the writers ask of a lexeme.
_USED_ATTRS = (IS_PUNCT, IS_SPACE, LANG, NORM)
_PACKAGE = __name__.partition(".")[0]
_YES, _NO = np.uint64(1), np.uint64(2**64 - 1)  # as SENT_START has them


class PieceRunner:
    """Runs a pipeline on pieces of a corpus, whose own annotation it drops.

    It takes the pipeline over: the Docs are fit for the writers alone.
    """

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self._seen = np.zeros(_SEEN_SLOTS, bool)
        self._n_unfilled = 0
        self._replaced: list[str] = []
        if is_all_ours(nlp):
            _drop_unused_attrs(nlp.vocab)
        first: Any
        for name, first in nlp.pipeline[:1]:
            if type(first) is Sentencizer and not first.overwrite:
                self._replaced = [name]
                self._stops = np.array(sorted(map(get_string_id, first.punct_chars)), np.uint64)

    def __call__(self, piece: Piece) -> Iterator[Doc]:
        is_raw = piece.format in ("text", "csv", "jsonl", "folders") and not piece.options.tokenized
        vocab: Any = self.nlp.vocab
        if is_raw and not vocab.in_memory_zone:  # where the tokenizer caches nothing
            self._fill_cache(" ".join(record.text for record in piece.records))
        docs = piece_docs(piece, self.nlp)
        if piece.format != "text":
            docs = map(unannotated, docs)
        if self._replaced:
            docs = mark_sentences(docs, self._stops)
        return self.nlp.pipe(docs, disable=self._replaced)

    def _fill_cache(self, text: str) -> None:
        """Show the tokenizer the new strings, apart from special cases.

        It stops filling its cache for the rest of a text once it meets a special case, which
        every line break is. Two strings that share a slot of `_seen` only cost some speed.
        """
        if self._n_unfilled:
            self._n_unfilled -= 1
        elif isinstance(tokenizer := self.nlp.tokenizer, Tokenizer):
            strings = list(set(text.split()))
            slots = np.fromiter(map(hash, strings), np.int64, len(strings)) % _SEEN_SLOTS
            new = np.flatnonzero(~self._seen[slots]).tolist()
            _show(tokenizer, [strings[i] for i in new if len(strings[i]) <= MAX_MARKS])
            if len(new) < _WORTH_FILLING * len(strings):
                self._n_unfilled = _PAUSE
            self._seen[slots] = True


def _show(tokenizer: Tokenizer, strings: list[str]) -> None:
    """Plain words go several at a time, since making a Doc costs as much as tokenizing one."""
    plain, special = [], tokenizer.rules
    for string in strings:
        word = string.strip('.,;:?!"()')
        if word.isalpha() and not (word in special or f"{word}." in special):
            plain.append(string)
        else:
            tokenizer(string)
    for start in range(0, len(plain), _PLAIN_AT_ONCE):
        tokenizer(" ".join(plain[start : start + _PLAIN_AT_ONCE]))


def is_all_ours(nlp: Language) -> bool:
    """Whether the pipeline runs no code but ours and spaCy's tokenizer and sentencizer."""
    parts = [nlp.tokenizer, *(component for _, component in nlp.pipeline)]
    kinds = {type(part) for part in parts} - {Tokenizer, Sentencizer}
    return all(kind.__module__.partition(".")[0] == _PACKAGE for kind in kinds)


def _drop_unused_attrs(vocab: Any) -> None:
    """Shapes, affixes and flags are half the cost of a new word."""
    vocab.lex_attr_getters = {a: f for a, f in vocab.lex_attr_getters.items() if a in _USED_ATTRS}


def mark_sentences(docs: Iterable[Doc], stops: np.ndarray) -> Iterator[Doc]:
    """What a sentencizer does, without making Tokens. `stops`: the sorted ids of `punct_chars`."""
    for batch in in_batches(docs):
        columns, offsets = read_columns(batch, [ORTH, IS_PUNCT, SENT_START])
        is_stop = stops.take(stops.searchsorted(columns[:, 0]), mode="clip") == columns[:, 0]
        is_first = np.zeros(len(columns) + 1, bool)
        is_first[offsets] = True
        # Other punctuation stays with what is before it, so a sentence starts at the next word.
        is_word = ~is_stop & (columns[:, 1] == 0)
        marks = np.flatnonzero(is_stop | is_word | is_first[:-1])
        is_first[marks[1:][is_word[marks[1:]] & is_stop[marks[:-1]]]] = True
        starts = np.where(columns[:, 2] != 0, columns[:, 2], np.where(is_first[:-1], _YES, _NO))
        write_columns(batch, offsets, [SENT_START], starts.reshape(-1, 1))
        yield from batch
