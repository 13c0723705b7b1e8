"""Tokenizes by remembering the tokens of each distinct piece of text between whitespace."""

import numpy as np

from .. import kernels
from .token_rules import CUT, END, TokenRules

_MAX_TOKENS, _MAX_PIECES, _MAX_CHARS = 150_000, 500_000, 8_000_000
_PIECES_AT_ONCE = 2_000  # bounds the Doc that spaCy makes of new pieces


class TokenCache:
    """Numbers tokens, and holds the ids of every piece that it has met. It only grows.

    An id stands for a text with a NORM, and indexes `texts`, `orths` and `norms`.
    The arrays have spare rows at the end.
    """

    def __init__(self, rules: TokenRules) -> None:
        self.rules = rules
        self.texts: list[str] = []
        self.orths = np.zeros(1024, np.uint64)
        self.norms = np.zeros(1024, np.uint64)
        self._ids: dict[int, int] = {}
        self._slots = np.zeros((1024, 2), np.int64)  # `kernels.pieces` describes these two
        self._records = np.zeros(1024, np.int64)
        self._records_end = 4
        self._n_pieces = self._n_chars = 0
        self._kernels = kernels.pieces

    @property
    def is_full(self) -> bool:
        return (
            len(self.texts) > _MAX_TOKENS
            or self._n_pieces > _MAX_PIECES
            or self._n_chars > _MAX_CHARS
        )

    def tokenize(self, text: str, text_ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ids and spaces of the tokens of several texts, given end to end.

        text_ends: int64; where each text ends, in characters before the call and tokens after.
        """
        codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        pieces = self._kernels.cut(codes, text_ends)
        self._find_records(text, pieces)
        n_joined = self._kernels.join(pieces, self._records)
        if n_joined < len(pieces):
            pieces = pieces[:n_joined]
            self._find_records(text, pieces)
        return self._kernels.expand(pieces, self._records, text_ends)

    def _find_records(self, text: str, pieces: np.ndarray) -> None:
        missing = self._kernels.look_up(pieces, self._slots)
        if len(missing):
            new = {key: text[start:stop] for start, stop, key in missing.tolist()}
            keys, strings = list(new), list(new.values())
            for i in range(0, len(keys), _PIECES_AT_ONCE):
                self._add(keys[i : i + _PIECES_AT_ONCE], strings[i : i + _PIECES_AT_ONCE])
            self._kernels.look_up(pieces, self._slots)

    def _add(self, keys: list[int], pieces: list[str]) -> None:
        """Ask the rules for the tokens of new pieces, and write their records."""
        left_edges, right_edges = self.rules.left_edges, self.rules.right_edges
        records: list[int] = []
        starts: list[int] = []
        tokens: list[int] = []
        first = last = 0
        for orth, norm, has_space in self.rules.apply(pieces):
            if orth == END:
                starts.append(self._records_end + len(records))
                records += left_edges.get(first, 0), right_edges.get(last, 0), len(tokens), *tokens
                tokens, first = [], 0
            elif orth == CUT:
                tokens[-1] &= ~1
            else:
                token_id = self._ids.get(norm << 64 | orth if norm else orth)
                if token_id is None:
                    token_id = self._add_token(orth, norm)
                tokens.append(2 * token_id + has_space)
                first, last = first or orth, orth
        end = self._records_end + len(records)
        self._records = with_room(self._records, end)
        self._records[self._records_end : end] = records
        self._records_end = end
        self._n_chars += sum(map(len, pieces))
        self._n_pieces += len(pieces)
        while 2 * self._n_pieces > len(self._slots):
            larger = np.zeros((2 * len(self._slots), 2), np.int64)
            self._kernels.insert(larger, self._slots[self._slots[:, 1] != 0])
            self._slots = larger
        self._kernels.insert(self._slots, np.array(list(zip(keys, starts)), np.int64))

    def _add_token(self, orth: int, norm: int) -> int:
        token_id = len(self.texts)
        if token_id == len(self.norms):
            self.orths = with_room(self.orths, token_id + 1)
            self.norms = with_room(self.norms, token_id + 1)
        self.orths[token_id], self.norms[token_id] = orth, norm
        self.texts.append(self.rules.string(orth))
        self._ids[norm << 64 | orth] = token_id
        return token_id


def with_room(array: np.ndarray, length: int) -> np.ndarray:
    """`array`, or if it is shorter than `length`, a copy twice as long that ends in zeros."""
    if length <= len(array):
        return array
    larger = np.zeros(2 * length, array.dtype)
    larger[: len(array)] = array
    return larger
