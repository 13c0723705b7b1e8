"""Letter case, which is learnt apart from the endings of words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from ...serialize import Saved
from ...text.case import lower

# How a lemma takes its case from the word. Ties go to the first.
_STYLES = ("keep", "lower", "title")
_MIN_WORDS_OF_TAG = 20


class Casing:
    """Lower-cases words, and gives a lower-case lemma the case that the corpus would.

    dotless_i: whether I lower-cases to ı, as in Turkish.
    styles: by a word's shape and part of speech, such as "Xx PROPN", and with its tag where that
        matters, as "Xx ADJ NNP", one of _STYLES.
    """

    def __init__(self, dotless_i: bool, styles: dict[str, str]) -> None:
        self._dotless_i = dotless_i
        self._styles = styles
        self._chosen: dict[tuple[str, str, str], str] = {}

    @classmethod
    def learn(cls, examples: Iterable[tuple[str, str, str, str]]) -> "Casing":
        """Learn from distinct (word, tag, part of speech, lemma)."""
        cased = [example for example in examples if example[0].lower() != example[0].upper()]
        initials = Counter(lemma[0] for word, *_, lemma in cased if word[0] == "I")
        casing = cls(initials["ı"] > initials["i"], {})
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for word, tag, pos, lemma in cased:
            plain = casing.lower(lemma)
            fitting = [style for style in _STYLES if casing._apply(style, word, plain) == lemma]
            for key in {f"{pos} {tag}", pos, ""}:
                votes[f"{_shape(word)} {key}"].update(fitting)
        casing._styles = {
            key: max(_STYLES, key=votes[key].__getitem__)
            for key in sorted(votes)
            if key.count(" ") == 1 or max(votes[key].values(), default=0) >= _MIN_WORDS_OF_TAG
        }
        return casing

    def lower(self, word: str) -> str:
        """The word in lower case, as the corpus's language writes it."""
        return lower(word.replace("I", "ı") if self._dotless_i else word)

    def recase(self, word: str, tag: str, pos: str, lemma: str) -> str:
        """The lower-case `lemma` of `word`, as it is written."""
        is_lower = word.islower()
        key = "xx" if is_lower else _shape(word), pos, tag
        if (style := self._chosen.get(key)) is None:
            styles = (self._styles.get(" ".join(own)) for own in (key, key[:2], (key[0], "")))
            style = self._chosen[key] = next(filter(None, styles), "keep")
        return lemma if is_lower and style != "title" else self._apply(style, word, lemma)

    def _apply(self, style: str, word: str, lemma: str) -> str:
        if style == "lower" or (style == "keep" and word.islower()):
            return lemma
        plain = self.lower(word)
        if style == "keep" and plain == lemma:
            return word
        n_shared = len(lemma) if plain.startswith(lemma) else shared_start(plain, lemma)
        if style == "title":
            return (word[0] if n_shared and word[0].isupper() else lemma[0].title()) + lemma[1:]
        rest = lemma[n_shared:]
        return word[:n_shared] + (rest.upper() if word.isupper() else rest)

    def fields(self) -> dict[str, Any]:
        styles = self._styles
        return {"dotless_i": self._dotless_i, "keys": [*styles], "styles": [*styles.values()]}

    @classmethod
    def restore(cls, saved: Saved) -> "Casing":
        keys = saved.strings("keys")
        styles = saved.strings("styles", len(keys))
        saved.require(set(styles) <= set(_STYLES), "it has an unknown letter case")
        return cls(saved.value("dotless_i", bool), dict(zip(keys, styles)))


def shared_start(word: str, lemma: str) -> int:
    """How many letters the two have in common at their start."""
    for i, (letter, other) in enumerate(zip(word, lemma)):
        if letter != other:
            return i
    return min(len(word), len(lemma))


def _shape(word: str) -> str:
    if word.islower():
        return "xx"
    return "XX" if word.isupper() else "Xx" if word.istitle() else "xX"
