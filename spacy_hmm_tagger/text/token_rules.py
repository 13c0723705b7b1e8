"""Asks spaCy's own tokenizer for the tokens of pieces of text, leaving the user's Vocab alone."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from secrets import token_hex
from typing import Any

from spacy.attrs import NORM, ORTH, SPACY, intify_attrs
from spacy.strings import get_string_id
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

PATTERNS = ("prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match")

# spaCy strips marks from a run one at a time, and searches the rest after each. So a longer run
# than this is cut wherever its length times its marks would pass this number squared.
MAX_RUN = 300
_FEWEST_MARKS = 9  # some languages' patterns are quadratic on letters or digits alone
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{MAX_RUN + 1},}}")

_REMEMBERED_MATCHES = 20_000
_SCRATCH_WORDS, _SCRATCH_CHARS = 30_000, 2_000_000
_EDGE_BITS = 63

# Words that no text holds. They keep pieces, and the parts of a long run, apart in one Doc.
_END, _CUT = token_hex(8), token_hex(8)
END, CUT = get_string_id(_END), get_string_id(_CUT)


class _Scratch(Tokenizer):
    """A tokenizer with a Vocab of its own, which matches the word in `word,` and `word.` once."""

    def __init__(self, source: Tokenizer) -> None:
        patterns = {name: getattr(source, name) for name in PATTERNS}
        remember = lru_cache(_REMEMBERED_MATCHES)
        plain = Tokenizer(Vocab(), **patterns)
        for name in ("find_prefix", "find_suffix", "find_infix"):
            setattr(self, name, remember(getattr(plain, name)))
        for name in ("token_match", "url_match"):
            patterns[name] = patterns[name] and remember(patterns[name])
        super().__init__(
            Vocab(), **patterns, faster_heuristics=source.faster_heuristics, max_cache_size=0
        )


class TokenRules:
    """The rules of a tokenizer, applied to pieces of text one by one.

    spaCy ends by matching its special cases against the tokens, and a match may span whitespace.
    Even where that changes no token, it can block a match inside a piece. So two pieces must be
    tokenized as one if the first's last token has a bit in `right_edges` that the second's first
    token has in `left_edges`. Both are keyed by ORTH.
    """

    def __init__(self, source: Tokenizer) -> None:
        self._source = source
        self._scratch: Any = _Scratch(source)
        self.left_edges, self.right_edges = _edges(self._scratch, source.rules)
        self._add_special_cases()

    def _add_special_cases(self) -> None:
        self._scratch.rules = self._source.rules | {word: [{ORTH: word}] for word in (_END, _CUT)}
        self._n_chars = 0

    def apply(self, pieces: list[str]) -> list[list[int]]:
        """A row of ORTH, NORM (0 if no rule sets it) and SPACY for each token of the pieces.

        A row whose ORTH is END follows each piece, and one with CUT marks a cut in a long run.
        The token before either has a space that is not in the text.
        """
        # A Vocab never forgets. Loading the rules again costs little beside this many new words.
        n_words = _SCRATCH_WORDS + 10 * len(self._source.rules)
        if len(self._scratch.vocab) > n_words or self._n_chars > _SCRATCH_CHARS:
            self._scratch = _Scratch(self._source)
            self._add_special_cases()
        parts = []
        for piece in pieces:
            if len(piece) > MAX_RUN:
                bounds = pairwise([0, *_cuts(piece), len(piece)])
                piece = f" {_CUT} ".join(piece[start:stop] for start, stop in bounds)
            parts.append(f"{piece}{_END} " if piece[-1].isspace() else f"{piece} {_END} ")
        text = "".join(parts)
        self._n_chars += len(text)
        return self._scratch(text).to_array([ORTH, NORM, SPACY]).tolist()

    def string(self, orth: int) -> str:
        """The text of a token of the latest `apply`."""
        return self._scratch.vocab.strings[orth]


def _cuts(text: str) -> Iterator[int]:
    for run in _LONG_RUN.finditer(text):
        start, n_marks = run.start(), 0
        for i, character in enumerate(run[0], start):
            n_marks += not character.isalnum()
            if (i + 1 - start) * max(n_marks, _FEWEST_MARKS) > MAX_RUN**2:
                yield i
                start, n_marks = i, int(not character.isalnum())


def _edges(without_cases: Tokenizer, rules: dict[str, Any]) -> tuple[dict, dict]:
    """The left and right edges of tokens. A bit too many costs time, and changes no token."""
    # What spaCy looks for is a special case's text as the patterns alone would split it.
    phrases = {text: [token.orth for token in without_cases(text)] for text in rules}
    before = defaultdict(set)
    for phrase in phrases.values():
        for first, second in pairwise(phrase):
            before[second].add(first)
    left: dict[int, int] = defaultdict(int)
    right: dict[int, int] = defaultdict(int)
    bits: dict[frozenset[int], int] = {}
    for second, firsts in before.items():
        left[second] = bits.setdefault(frozenset(firsts), 1 << len(bits) % _EDGE_BITS)
        for first in firsts:
            right[first] |= left[second]
    # We see a piece only after its matches were replaced, so a special case's outer tokens take
    # the edges of every phrase that can spell it.
    spellings = defaultdict(list)
    for text, phrase in phrases.items():
        if len(phrase) > 1:
            spellings[text.replace(" ", "")].append(phrase)
    for text, tokens in rules.items():
        for phrase in spellings.get(text.replace(" ", ""), ()):
            left[_orth(tokens[0])] |= left[phrase[0]]
            right[_orth(tokens[-1])] |= right[phrase[-1]]
    return dict(left), dict(right)


def _orth(token: dict[Any, Any]) -> int:
    return get_string_id(intify_attrs(token, _do_deprecated=True)[ORTH])
