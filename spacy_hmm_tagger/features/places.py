"""Features of tagged words, which may look as far as the last noun or verb.

A template reads as those of `templates`, with the name of a place where they have an offset.
"""

from collections.abc import Sequence

import numpy as np

from .. import kernels
from ..text.case import fold
from ..text.keys import combine
from ..text.strings import Column
from ..text.table import Table
from .extractor import string_keys
from .spelling import DIGIT, DOT, HYPHEN, LOWER, SPACE, UPPER, Spelling

_AFFIXES = {
    "lower": 0,
    **{f"prefix{n}": n for n in range(1, 5)},
    **{f"suffix{n}": -n for n in range(1, 8)},
}
_KINDS = {UPPER: "X", LOWER: "x", DIGIT: "d", HYPHEN: "-", DOT: "."}
_ATTRIBUTES = {"pos": -1, "tag": -2} | {name: i for i, name in enumerate([*_AFFIXES, "kinds"])}

_ANY, _NOUN, _VERB, _NO_MODIFIER = (1 << bit for bit in range(4))
_ROLES = {
    **dict.fromkeys(["NOUN", "PROPN"], _NOUN),
    **dict.fromkeys(["DET", "ADJ", "NUM"], 0),
    **dict.fromkeys(["VERB", "AUX"], _VERB | _NO_MODIFIER),
    "PRON": _NOUN | _NO_MODIFIER,
}
# Each place is the first word with some role, in one direction from another place.
_PLACES = {
    "": ("", 0, _ANY),
    "-1": ("", -1, _ANY),
    "-2": ("-1", -1, _ANY),
    "+1": ("", 1, _ANY),
    "opener": ("", -1, _NO_MODIFIER),  # the word before a noun phrase, such as a preposition
    "-verb": ("", -1, _VERB),
    "-noun": ("", -1, _NOUN),
    "-noun-opener": ("-noun", -1, _NO_MODIFIER),
    "-verb-noun": ("-verb", -1, _NOUN),
}


def _word_values(words: list[str]) -> np.ndarray:
    spelling = Spelling(words)
    kinds = spelling.all_kinds & sum(_KINDS) | SPACE  # never 0, which means absent
    affixes = spelling.folded.keys(list(_AFFIXES.values()))
    return np.column_stack([affixes, kinds.astype(np.uint64)])


def _roles(pos: list[str]) -> np.ndarray:
    return np.array([_ANY | _ROLES.get(name, _NO_MODIFIER) for name in pos], np.uint8)


class TaggedWords:
    """The words of a table, with their tags and parts of speech."""

    def __init__(self, table: Table) -> None:
        self.offsets, self.text = (
            table.sentences.offsets,
            Column(table.text.strings, table.sentences.ids),
        )
        self.pos, self.tags = table.of_words("pos"), table.of_words("tag")
        self.of_types = self.text.strings.derived(_word_values)
        self.tag_keys = np.array([self.pos.derived(string_keys), self.tags.derived(string_keys)])
        self.roles = self.pos.derived(_roles)

    def own_keys(self) -> np.ndarray:
        """For each word, a key of all that a template can see without looking at another."""
        return combine(combine(*self.tag_keys), self.text.derived(string_keys))

    def spell(self, attribute: str, t: int) -> str:
        """The value of an attribute at a word, for people to read."""
        if t < 0:
            return "(none)"
        strings, ids = {"pos": self.pos, "tag": self.tags}.get(attribute, self.text)
        if attribute == "kinds":
            kinds = int(self.of_types[ids[t], -1])
            return "".join(sign for kind, sign in _KINDS.items() if kinds & kind) or "other"
        if (n := _AFFIXES.get(attribute)) is None:
            return strings[ids[t]]
        return fold(strings[ids[t]])[slice(n) if n > 0 else slice(n, None)]


class PlaceTemplates:
    """Gives a word a key from each template, or 0 where it has no such feature."""

    def __init__(self, templates: Sequence[str]) -> None:
        """Raises KeyError for an attribute or a place that does not exist."""
        self.templates, self._salts = list(templates), string_keys(list(templates))
        numbers = {place: i for i, place in enumerate(_PLACES)}
        named = [[part.rstrip("]").partition("[") for part in t.split()] for t in templates]
        self._parts = [[(name, numbers[place]) for name, _, place in parts] for parts in named]
        self._table = np.full((len(named), max(map(len, named), default=0) + 1, 2), -1, np.int64)
        for t, parts in enumerate(self._parts):
            for p, (name, place) in enumerate(parts):
                self._table[t, p] = place, _ATTRIBUTES[name]
        self.reads_tag = (self._table[:, :, 1] == _ATTRIBUTES["tag"]).any(axis=1)
        places = [(numbers[start], *search) for start, *search in _PLACES.values()]
        self._places = np.array(places, np.int64)[: self._table[:, :, 0].max(initial=0) + 1]

    def _find(self, words: TaggedWords, at: np.ndarray) -> np.ndarray:
        return kernels.morphology.find_places(at, words.offsets, words.roles, self._places)

    def keys(self, words: TaggedWords, at: np.ndarray) -> np.ndarray:
        """The features of some words, in rising order; uint64 (len(at), n_templates)."""
        values = words.text.ids, words.of_types, words.tag_keys
        return kernels.morphology.place_keys(
            self._find(words, at), *values, self._table, self._salts
        )

    def name(self, words: TaggedWords, word: int, template: int) -> str:
        """One feature of a word for people to read, as "lower[-1]=the"."""
        (found,) = self._find(words, np.array([word], np.int64))
        values = (words.spell(name, found[place]) for name, place in self._parts[template])
        return f"{self.templates[template]}={' '.join(values)}"
