"""Asks spaCy's own tokenizer for the tokens of pieces of text, leaving the user's Vocab alone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from secrets import token_hex
from typing import Any

from spacy.attrs import ORTH, intify_attrs
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from .token_patterns import inert_letters, reach_back, run_of, skipping

# What `Tokenizer` takes after the special cases, in order.
SETTINGS = (
    "prefix_search",
    "suffix_search",
    "infix_finditer",
    "token_match",
    "url_match",
    "faster_heuristics",
)

# spaCy strips marks from a run one at a time, and searches the rest after each. So a longer run
# than this is cut wherever its length times its marks would pass this number squared.
MAX_RUN = 300
_FEWEST_MARKS = 9  # some languages' patterns are quadratic on letters or digits alone
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{MAX_RUN + 1},}}")

_SCRATCH_WORDS, _SCRATCH_CHARS = 30_000, 2_000_000
_EDGE_BITS = 63
_MAX_MARKS, _MAX_ENDINGS = 3, 20_000

# Words that no text holds. They keep pieces, and the parts of a long run, apart in one Doc.
_END, _CUT = token_hex(8), token_hex(8)

Token = str | tuple[str, int, bool]
"""A text; or a text, the NORM that a rule gives it, and whether a space follows in its piece."""


class TokenRules:
    """The rules of a tokenizer, applied to pieces of text one by one.

    spaCy ends by matching its special cases against the tokens, and a match may span whitespace.
    Even where that changes no token, it can block a match inside a piece. So two pieces must be
    tokenized as one if the first's last token has a bit in `right_edges` that the second's first
    token has in `left_edges`. Both are keyed by a token's text.
    """

    def __init__(self, source: Tokenizer) -> None:
        self._cases = source.rules | {word: [{ORTH: word}] for word in (_END, _CUT)}
        suffix, no_suffix = skipping(source.suffix_search)
        infixes, no_infix = skipping(source.infix_finditer)
        self._word = run_of(inert_letters(source.prefix_search) & no_suffix & no_infix)
        self._reach = max(
            map(reach_back, (source.prefix_search, source.suffix_search, source.infix_finditer))
        )
        self._endings: dict[str, Sequence[Token]] = {}
        self._prefix, self._suffix, self._infixes, self._token_match, self._url_match = (
            function or _no_match
            for function in (
                source.prefix_search,
                suffix,
                infixes,
                source.token_match,
                source.url_match,
            )
        )
        self._settings = {name: getattr(source, name) for name in SETTINGS}
        self._settings.update(suffix_search=suffix, infix_finditer=infixes, max_cache_size=0)
        # What spaCy looks for is a special case's text as the patterns alone would split it.
        without_cases = self._tokenizer({})
        phrases = {text: [token.text for token in without_cases(text)] for text in source.rules}
        self.left_edges, self.right_edges = _edges(phrases, source.rules)
        self._changed = {
            text
            for text, case in source.rules.items()
            if phrases[text] == [text] and case != [{ORTH: text}]
        }
        special = chain(self._cases, self._changed, self.left_edges, self.right_edges)
        self._special_words = {word[0] for word in map(self._word.match, special) if word}
        self._scratch, self._n_chars = self._tokenizer(self._cases), 0

    def _tokenizer(self, cases: dict[str, Any]) -> Any:
        """spaCy's tokenizer with a bare Vocab of its own, where a word has no NORM by itself."""
        return Tokenizer(Vocab(), cases, **self._settings)

    def apply(self, pieces: list[str]) -> list[Sequence[Token]]:
        """The tokens of each piece."""
        found = list(map(self._by_ending, pieces))
        if not all(found):
            rest = self._ask_spacy([piece for piece, tokens in zip(pieces, found) if not tokens])
            found = [tokens or next(rest) for tokens in found]
        return found

    def _by_ending(self, piece: str) -> Sequence[Token]:
        """As `_by_regexes`, which is asked only once about the marks after a word, as in `word,"`.

        No pattern starts to match inside such a word, and each sees only the last of its letters.
        """
        word = run[0] if (run := self._word.match(piece)) else ""
        if len(piece) > MAX_RUN or word in self._special_words or not word:
            return self._by_regexes(piece)
        if len(word) == len(piece):
            return (piece,)
        has_marks = len(word) > self._reach and len(piece) - len(word) <= _MAX_MARKS
        if not has_marks or self._token_match is not _no_match:
            return self._by_regexes(piece)
        ending = piece[len(word) - self._reach :]
        if suffixes := self._endings.get(ending):
            return word, *suffixes
        # Whether an infix splits a piece depends on all of it, which may be a URL.
        if not (tokens := self._by_regexes(piece, splits_inside=False)):
            return self._by_regexes(piece)
        if tokens[0] == word and len(self._endings) < _MAX_ENDINGS:
            self._endings[ending] = tokens[1:]
        return tokens

    def _by_regexes(self, piece: str, splits_inside: bool = True) -> Sequence[Token]:
        """The tokens of a piece like `word` or `"well-known,` that needs no Doc. Otherwise none.

        A special case, a URL or an odd match leaves the piece to spaCy's tokenizer.
        """
        if " " in piece or not piece.isprintable() or len(piece) > MAX_RUN:
            return ()  # other whitespace is not printable
        tokens: list[str] = []
        suffixes: list[str] = []
        while piece not in self._cases and not self._word.fullmatch(piece):
            if self._token_match(piece):
                return ()
            start = len(prefix[0]) if (prefix := self._prefix(piece)) else 0
            end = len(piece) - (len(suffix[0]) if (suffix := self._suffix(piece[start:])) else 0)
            if start >= end or piece[start:] in self._cases or piece[:end] in self._cases:
                return ()
            if end - start == len(piece):
                bounds = [0, *(i for infix in self._infixes(piece) for i in infix.span())]
                *parts, last = (piece[a:b] for a, b in pairwise([*bounds, len(piece)]))
                if parts and (
                    not (splits_inside and all(parts) and last) or self._url_match(piece)
                ):
                    return ()
                tokens, piece = tokens + parts, last
                break
            if start:
                tokens.append(piece[:start])
            if end < len(piece):
                suffixes.append(piece[end:])
            piece = piece[start:end]
        if piece in self._cases:
            return ()
        if not tokens and not suffixes:
            return (piece,)
        tokens += piece, *reversed(suffixes)
        edge = 0
        for token in tokens:
            if token in self._changed or (edge and edge & self.left_edges.get(token, 0)):
                return ()
            edge = self.right_edges.get(token, 0)
        return tokens

    def _ask_spacy(self, pieces: list[str]) -> Iterator[list[Token]]:
        # A Vocab never forgets. Loading the rules again costs little beside this many new words.
        n_words = _SCRATCH_WORDS + 10 * len(self._cases)
        if len(self._scratch.vocab) > n_words or self._n_chars > _SCRATCH_CHARS:
            self._scratch, self._n_chars = self._tokenizer(self._cases), 0
        parts = []
        for piece in pieces:
            if len(piece) > MAX_RUN:
                bounds = pairwise([0, *_cuts(piece), len(piece)])
                piece = f" {_CUT} ".join(piece[start:stop] for start, stop in bounds)
            parts.append(f"{piece}{_END} " if piece[-1].isspace() else f"{piece} {_END} ")
        text = "".join(parts)
        self._n_chars += len(text)
        rows = [(token.text, token.norm, token.whitespace_) for token in self._scratch(text)]
        tokens: list[Token] = []
        for (word, norm, space), (after, _, _) in pairwise(rows):
            if word != _END and word != _CUT:
                has_space = bool(space) and after != _END and after != _CUT
                tokens.append((word, norm, has_space) if norm or has_space else word)
            if after == _END:
                yield tokens
                tokens = []


def _no_match(text: str) -> Any:
    return ()


def _cuts(text: str) -> Iterator[int]:
    for run in _LONG_RUN.finditer(text):
        start, n_marks = run.start(), 0
        for i, character in enumerate(run[0], start):
            n_marks += not character.isalnum()
            if (i + 1 - start) * max(n_marks, _FEWEST_MARKS) > MAX_RUN**2:
                yield i
                start, n_marks = i, int(not character.isalnum())


def _edges(phrases: dict[str, list[str]], rules: dict[str, Any]) -> tuple[dict, dict]:
    """The left and right edges of tokens. A bit too many costs time, and changes no token."""
    before = defaultdict(set)
    for phrase in phrases.values():
        for first, second in pairwise(phrase):
            before[second].add(first)
    left: dict[str, int] = defaultdict(int)
    right: dict[str, int] = defaultdict(int)
    bits: dict[frozenset[str], int] = {}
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
            left[_text(tokens[0])] |= left[phrase[0]]
            right[_text(tokens[-1])] |= right[phrase[-1]]
    return {t: e for t, e in left.items() if e}, {t: e for t, e in right.items() if e}


def _text(token: dict[Any, Any]) -> str:
    return intify_attrs(token, _do_deprecated=True)[ORTH]
