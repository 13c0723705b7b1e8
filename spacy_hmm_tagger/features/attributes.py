"""The attributes of a word from which templates are built. Each is a string; empty means absent."""

import re
from collections.abc import Callable
from functools import cached_property
from inspect import Parameter, signature
from typing import Any, TypeVar

import catalogue
import numpy as np

from ..errors import InputError
from ..text.case import compose, fold
from ..text.strings import Column
from . import spelling
from .lexicon import LEXICON_ATTRIBUTES, MAX_ENDING, Lexicon
from .word_classes import WORD_CLASS_ATTRIBUTES

Function = TypeVar("Function", bound=Callable[..., Any])

LETTER_CLUES = (
    *("letters_before", "letters_after"),
    *("known_before", "known_after", "known_ending", "known_next"),
)
"""What the expander of multiword tokens knows of the gap after a letter."""
ANNOTATIONS = ("tag", "pos", "gap", *LETTER_CLUES)
"""Attributes that come with the text, in `Sentences.annotations`."""
LISTED_ATTRIBUTES = (*LEXICON_ATTRIBUTES, *WORD_CLASS_ATTRIBUTES)
"""Attributes that are looked up in a table."""

_AFFIX = re.compile(r"(prefix|suffix|last)([1-9])")
_ENDING = re.compile(r"ending([1-9][0-9]{0,2})")
_registered = catalogue.create("spacy_hmm_tagger", "features", entry_points=True)


class _ShapeOfCode(dict[int, str]):
    """A table for `str.translate` that fills as characters turn up."""

    _LETTERS = {  # noqa: RUF012
        spelling.UPPER: "X",
        spelling.LOWER: "x",
        spelling.DIGIT: "d",
        spelling.UNCASED: "u",
        spelling.HAN: "C",
        spelling.HIRAGANA: "H",
        spelling.KATAKANA: "K",
    }

    def __missing__(self, code: int) -> str:
        self[code] = self._LETTERS.get(spelling.character_kind(chr(code)), chr(code))
        return self[code]


_SHAPES = _ShapeOfCode()
_RUN = re.compile(r"(?<=(.))\1+", re.DOTALL)


class WordForms:
    """Some words, with the forms that several attributes share."""

    def __init__(self, words: list[str], lexicon: Lexicon) -> None:
        self.words, self.lexicon = words, lexicon

    @cached_property
    def folded(self) -> list[str]:
        return [fold(word) for word in self.words]

    @cached_property
    def _entry_rows(self) -> np.ndarray:
        return self.lexicon.rows(self.folded)

    @cached_property
    def _class_rows(self) -> np.ndarray:
        assert self.lexicon.word_classes
        return self.lexicon.word_classes.rows(self.folded)

    def listed(self, name: str) -> Column:
        """One of LISTED_ATTRIBUTES, for each word."""
        if name in LEXICON_ATTRIBUTES:
            return self.lexicon.columns[LEXICON_ATTRIBUTES.index(name)].take(self._entry_rows)
        table, column = self.lexicon.word_classes, WORD_CLASS_ATTRIBUTES.index(name)
        if not table or column >= len(table.columns):
            raise InputError(
                f"A template names `{name}`. Set `word_classes` to a table with that many classes "
                "for each word."
            )
        return table.columns[column].take(self._class_rows)


def _shapes(words: list[str]) -> list[str]:
    """The kinds of character, with runs collapsed: "Xx-d" for "Apollo-13"."""
    shapes = [word.translate(_SHAPES) for word in words]
    collapsed = {shape: _RUN.sub("", shape) for shape in set(shapes)}
    return [collapsed[shape] for shape in shapes]


def _endings(words: WordForms, n: int) -> list[str]:
    """The longest of the corpus's `n` commonest suffixes that each word ends with."""
    common = set(words.lexicon.endings[:n])
    starts = range(-MAX_ENDING, 0)
    return [next((word[i:] for i in starts if word[i:] in common), "") for word in words.folded]


def _case(word: str) -> str:
    return "upper" if word.isupper() else "title" if word[0].isupper() else "lower"


_BUILT_IN: dict[str, Callable[[WordForms], list[str]]] = {
    "bias": lambda w: ["word"] * len(w.words),
    "word": lambda w: list(map(compose, w.words)),
    "lower": lambda w: w.folded,
    "shape": lambda w: _shapes(w.words),
    "pattern": lambda w: _shapes(w.folded),
    "case": lambda w: [_case(word) for word in w.words],
    "emoji": lambda w: ["yes" if match else "" for match in map(spelling.EMOJI.match, w.words)],
    "length": lambda w: [str(min(len(word), 12)) for word in w.words],
}
CASE_SENSITIVE = ("word", "shape", "case", *(f"last{n}" for n in range(1, 10)))


def word_values(name: str, words: WordForms) -> list[str]:
    """An attribute that depends on the word alone, for each word."""
    if name in _BUILT_IN:
        return _BUILT_IN[name](words)
    if name in LISTED_ATTRIBUTES:
        return words.listed(name).values()
    if ending := _ENDING.fullmatch(name):
        return _endings(words, int(ending[1]))
    if n := affix_length(name):
        part = slice(n) if n > 0 else slice(n, None)
        return [word[part] if len(word) >= abs(n) else "" for word in words.folded]
    n = int(name.removeprefix("last"))
    return [word[-n:] for word in words.words]  # as spelt, and the whole of a shorter word


def affix_length(name: str) -> int:
    """The length of a prefix attribute, the negative of a suffix attribute's, or else 0."""
    affix = _AFFIX.fullmatch(name)
    return {"prefix": 1, "suffix": -1, "last": 0}[affix[1]] * int(affix[2]) if affix else 0


def is_built_in(name: str) -> bool:
    numbered = _AFFIX.fullmatch(name) or _ENDING.fullmatch(name)
    return name in (*_BUILT_IN, *LISTED_ATTRIBUTES, *ANNOTATIONS) or bool(numbered)


def register_feature(name: str) -> Callable[[Function], Function]:
    """Make a function of `(word)` or of `(words, i)` an attribute that templates can name.

    Its result counts as a string; None, False and "" mean that the word has no such feature.
    """
    if not name.isidentifier() or is_built_in(name):
        raise InputError(
            f"A feature needs a name of letters, digits and _ that is new, not {name!r}."
        )
    return _registered.register(name)


class UserFeature:
    """A registered function. `in_context` says that it takes `(words, i)`."""

    def __init__(self, name: str) -> None:
        try:
            self._function = _registered.get(name)
        except catalogue.RegistryError:
            numbered = ["prefix1...9", "suffix1...9", "last1...9", "ending1...999"]
            known = ", ".join([*_BUILT_IN, *numbered, *LEXICON_ATTRIBUTES, "word_class1...9"])
            raise InputError(
                f"There is no feature named {name!r}. Use one of {known}; or register your own "
                "with spacy_hmm_tagger.register_feature before you create or load the pipeline."
            ) from None
        parameters = signature(self._function).parameters.values()
        n_required = sum(parameter.default is Parameter.empty for parameter in parameters)
        if n_required not in (1, 2):
            raise InputError(f"The feature {name!r} must be a function of (word) or of (words, i).")
        self.in_context = n_required == 2

    def __call__(self, *arguments: Any) -> str:
        value = self._function(*arguments)
        return "" if value is None or value is False else str(value)
