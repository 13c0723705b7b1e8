"""Tokenizes by remembering the tokens of each distinct piece of text between whitespace."""

import numpy as np
from spacy.strings import get_string_id

from .. import kernels
from .token_rules import Token, TokenRules

_MAX_TOKENS, _MAX_PIECES, _MAX_CHARS = 150_000, 500_000, 8_000_000
_CODE = np.dtype(np.uint32)
_MAX_WORKSPACE = 1_000_000  # characters
_PIECES_AT_ONCE = 2_000  # bounds the Doc that spaCy makes of new pieces


class TokenCache:
    """Numbers tokens, and holds the ids of every piece that it has met. It only grows.

    An id stands for a `Token`, and indexes `texts`, `orths`, `norms` and `has_norm`.
    The arrays have spare rows at the end.
    """

    def __init__(self, rules: TokenRules) -> None:
        self.rules = rules
        self.texts = [""]  # so that no code is 0
        self.orths = np.zeros(1024, np.uint64)
        self.norms = np.zeros(1024, np.uint64)
        self.has_norm = np.zeros(1024, bool)
        self._codes: dict[Token, int] = {}  # as a record has them
        self._slots = np.zeros((1024, 2), np.int64)  # `kernels.pieces` describes these two
        self._records = np.zeros(1024, np.int64)
        self._n_written = self._n_entered = kernels.pieces.FIRST_RECORD  # items of `_records`
        self._n_pieces = self._n_chars = 0
        self.is_full = False
        self._work = np.empty((0, 4), np.int64), np.empty(0, np.int64)
        self._kernel = kernels.pieces.tokenize

    def tokenize(self, text: str, text_ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ids and spaces of the tokens of several texts, given end to end.

        text_ends: int64; where each text ends, in characters before the call and tokens after.
        """
        codes = np.frombuffer(text.encode("utf-32-le"), _CODE)
        (pieces, out), n_pieces, is_joined = self._workspace(len(text) + len(text_ends)), 0, 0
        spaces = np.empty(len(text), bool)
        while True:
            n_pieces, is_joined, n_missing, n_tokens = self._kernel(
                codes,
                text_ends,
                pieces,
                n_pieces,
                is_joined,
                self._slots,
                self._records,
                self._n_entered,
                self._n_written,
                out,
                spaces,
            )
            self._n_entered = self._n_written
            if not n_missing:
                return out[:n_tokens].copy(), spaces[:n_tokens]
            rows = iter(out[: 3 * n_missing].tolist())
            new = {key: text[start:stop] for start, stop, key in zip(rows, rows, rows)}
            keys, strings = list(new), list(new.values())
            for i in range(0, len(keys), _PIECES_AT_ONCE):
                self._add(keys[i : i + _PIECES_AT_ONCE], strings[i : i + _PIECES_AT_ONCE])

    def _workspace(self, length: int) -> tuple[np.ndarray, np.ndarray]:
        """The kernel's `pieces` and `out`. Most of each is never touched, and so takes no memory,
        unless it is made again and again in other places."""
        if length <= len(self._work[0]):
            return self._work
        work = np.empty((2 * length, 4), np.int64), np.empty(6 * length, np.int64)
        if length <= _MAX_WORKSPACE:
            self._work = work
        return work

    def _add(self, keys: list[int], pieces: list[str]) -> None:
        """Ask the rules for the tokens of new pieces, and write their records."""
        left_edge, right_edge = self.rules.left_edges.get, self.rules.right_edges.get
        known = self._codes.get
        records: list[int] = []
        for key, tokens in zip(keys, self.rules.apply(pieces)):
            first, last = tokens[0], tokens[-1]
            records += (
                key,
                left_edge(first if isinstance(first, str) else first[0], 0),
                right_edge(last if isinstance(last, str) else last[0], 0),
                len(tokens),
            )
            for token in tokens:
                records.append(known(token) or self._add_token(token))
        self._n_chars += sum(map(len, pieces))
        self._n_pieces += len(pieces)
        self.is_full = (
            len(self.texts) > _MAX_TOKENS
            or self._n_pieces > _MAX_PIECES
            or self._n_chars > _MAX_CHARS
        )
        if 2 * self._n_pieces > len(self._slots):
            self._n_entered = kernels.pieces.FIRST_RECORD
            self._slots = np.zeros((2 << self._n_pieces.bit_length(), 2), np.int64)
        end = self._n_written + len(records)
        self._records = with_room(self._records, end)
        self._records[self._n_written : end] = records
        self._n_written = end

    def _add_token(self, token: Token) -> int:
        text, norm, has_space = (token, 0, False) if isinstance(token, str) else token
        token_id = len(self.texts)
        if token_id == len(self.norms):
            self.orths = with_room(self.orths, token_id + 1)
            self.norms = with_room(self.norms, token_id + 1)
            self.has_norm = with_room(self.has_norm, token_id + 1)
        self.orths[token_id] = get_string_id(text)
        if norm:
            self.norms[token_id], self.has_norm[token_id] = norm, True
        self.texts.append(text)
        self._codes[token] = code = 2 * token_id + has_space
        return code


def with_room(array: np.ndarray, length: int) -> np.ndarray:
    """`array`, or if it is shorter than `length`, a copy twice as long that ends in zeros."""
    if length <= len(array):
        return array
    larger = np.zeros(2 * length, array.dtype)
    larger[: len(array)] = array
    return larger
