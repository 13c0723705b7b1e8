"""A user's list of words, each with the readings that it may have."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from ..serialize import Saved
from .case import compose, fold_case, lower


class Reading(NamedTuple):
    """One row of a glossary, without its word. An empty field is left to the model."""

    tag: str
    pos: str
    lemma: str


def pack(readings: Iterable[Reading]) -> str:
    """A word's *entry*: its distinct readings as one string, which loads far faster than tuples."""
    return "\n".join(dict.fromkeys(map("\t".join, readings)))


def unpack(entry: str) -> list[list[str]]:
    """The fields of each reading that `pack` joined."""
    return [f"{row}\t\t".split("\t")[:3] for row in entry.split("\n") if row]


class Glossary:
    """Words, spelt as `compose` spells them, and their entries. It is not changed once made.

    A word in lower case stands for any case, unless the other spelling is listed too.
    """

    def __init__(self, entries: Mapping[str, str]) -> None:
        self.entries = entries

    def find(self, word: str) -> str | None:
        """The entry that applies to a word of a text, if any."""
        word, entries = compose(word), self.entries
        if (entry := entries.get(word)) is not None or word.islower():
            return entry
        if (entry := entries.get(lower(word))) is None and (word.isupper() or "I" in word):
            return self._folded.get(fold_case(word))
        return entry

    @cached_property
    def _folded(self) -> dict[str, str]:
        """Capitals hide ß and ı. In lower case they make another word, as in Maße and Masse."""
        entries = self.entries.items()
        return {fold_case(w): entry for w, entry in entries if not w.isascii() and w.islower()}

    def after(self, earlier: "Glossary | None") -> "Glossary":
        """Both glossaries in one. A word in both has this one's entry, unless that is empty."""
        if earlier is None:
            return self
        stated = {word: entry for word, entry in self.entries.items() if entry}
        return Glossary({**self.entries, **earlier.entries, **stated})

    def fields(self) -> dict[str, Any]:
        return {"words": [*self.entries], "entries": [*self.entries.values()]}

    @classmethod
    def restore(cls, saved: Saved, name: str) -> "Glossary | None":
        """The glossary whose `fields` were saved under a name, if there is one."""
        if name not in saved:
            return None
        words = saved.part(name).strings("words")
        return cls(dict(zip(words, saved.part(name).strings("entries", len(words)))))
