"""The lemmatizer's model and its settings."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ...errors import check_flag
from ...serialize import Saved
from ...text.case import compose, fold_case
from ...text.combinations import PerCombination
from ...text.strings import Column
from ...text.table import Table
from ..base import Model, Trainer
from .casing import Casing
from .context import ContextModel
from .entries import Entries, Seen, saved_rows
from .gold import count_entries
from .guessing import Entry, Guesser, known_lemmas
from .rules import SuffixRules


@dataclass
class LemmaTable(Model):
    """The entries of training, with what guesses the rest. A plain table has no `guesser`.

    pos_of_tag: the usual part of speech of each tag. Every `pos_` is there too, after a space.
    literal: trust every entry as it stands, and fold no capitals, as format 1 did.
    """

    entries: Entries
    casing: Casing
    guesser: Guesser | None
    context: ContextModel
    pos_of_tag: dict[str, str]
    literal: bool = False

    @classmethod
    def of(
        cls, counts: Mapping[Entry, int], casing: Casing, guesser: Guesser | None
    ) -> "LemmaTable":
        """A table that heeds no context."""
        tagged = Counter[tuple[str, str]]()
        for (_, tag, pos, _), count in counts.items():
            tagged[tag, pos] += count
        pos_of_tag = {tag: pos for tag, pos in sorted(tagged, key=tagged.__getitem__) if tag}
        pos_of_tag |= {f" {pos}": pos for _, pos in tagged if pos}
        entries = Entries.of(counts, (lambda word: casing.lower(compose(word))) if guesser else str)
        return cls(entries, casing, guesser, ContextModel.among({}), pos_of_tag)

    def lemma(self, word: str, tag: str, pos: str) -> str:
        """The lemma of a word out of context; `tag` and `pos` may be empty or unknown."""
        if self.guesser is None:
            entries = self.entries.find(word)
            return _commonest(entries)[3] if entries else word
        if not word.isascii() and (usual := compose(word)) != word:
            seen_so = [e for e in self.seen(word, tag, pos) if e[0] == word and pos in ("", e[2])]
            if seen_so and not self.literal:
                return _commonest(_closest(seen_so, word, tag, pos))[3]
            lemma = self.lemma(usual, tag, pos)
            return word if lemma == usual else lemma
        pos = self.pos_of_tag.get(f" {pos}") or self.pos_of_tag.get(tag, "")
        lower = word if word.islower() else self.casing.lower(word)
        is_new = lower not in self.entries.keys and not word.isupper()
        if is_new or not (entries := self._trusted(word, lower, tag, pos)):
            return self.casing.recase(word, tag, pos, self.guesser.guess(lower, tag, pos))
        if len(entries) > 1:
            entries = _closest(entries, word, tag, pos)
        seen, _, _, lemma, _ = _commonest(entries)
        if pos in ("", entries[0][2]):
            if seen == word or self.literal or word.isupper():
                return lemma
            if lemma != self.casing.recase(seen, tag, pos, self.casing.lower(lemma)):
                return lemma  # its case is its own, as that of "American"
        return self.casing.recase(word, tag, pos, self.casing.lower(lemma))

    def seen(self, word: str, tag: str, pos: str) -> list[Seen]:
        """The entries among which `lemma` chooses for this word; none if it guesses."""
        if self.guesser is None:
            return self.entries.find(word)
        pos = self.pos_of_tag.get(f" {pos}") or self.pos_of_tag.get(tag, "")
        return self._trusted(word, self.casing.lower(compose(word)), tag, pos)

    def _trusted(self, word: str, lower: str, tag: str, pos: str) -> list[Seen]:
        entries = self.entries.find(lower)
        if self.literal:
            return entries
        if not entries and word.isupper():
            entries = self.entries.find(self._unfolded.get(fold_case(word), lower))
        if not (entries and pos):
            return entries
        for entry in entries:
            if entry[2] == pos or not entry[2]:
                return entries
        # It was seen only as another part of speech. Rules beat one token, or give a known lemma.
        assert self.guesser
        if len(entries) == 1 and entries[0][4] == 1:
            return []
        return [] if self.guesser.is_known(self.guesser.guess(lower, tag, pos), pos) else entries

    @cached_property
    def _unfolded(self) -> dict[str, str]:
        """Capitals hide ß and ı, so STRASSE is found by its folded form."""
        return {fold_case(key): key for key in self.entries.keys if not key.isascii()}

    def fields(self) -> dict[str, Any]:
        return {
            **self.entries.fields(),
            "casing": self.casing.fields(),
            "plain": self.guesser is None,
            "guesser": self.guesser.fields() if self.guesser else {},
            "context": self.context.fields(),
            "tags": [*self.pos_of_tag],
            "pos": [*self.pos_of_tag.values()],
            "literal": self.literal,
        }


def _closest(entries: list[Seen], word: str, tag: str, pos: str) -> list[Seen]:
    """The entries that agree on the part of speech, then on letter case, then on the tag."""
    for field, value in ((2, pos), (0, word), (1, tag)):
        if value and len(entries) > 1:
            entries = [entry for entry in entries if entry[field] == value] or entries
    return entries


def _commonest(entries: list[Seen]) -> Seen:
    """An entry with the commonest lemma."""
    if len(entries) == 1:
        return entries[0]
    totals: dict[str, int] = {}
    for entry in entries:
        totals[entry[3]] = totals.get(entry[3], 0) + entry[4]
    return max(entries, key=lambda entry: totals[entry[3]])


@dataclass(frozen=True, kw_only=True)
class LemmaLookup(Trainer[LemmaTable]):
    """plain: give each word as written its commonest lemma, and leave unseen words as they are."""

    plain: bool = False

    def __post_init__(self) -> None:
        check_flag("plain", self.plain)

    def fit(self, table: Table, lemmas: Column) -> LemmaTable:
        """Learn from the words of a table that have one of these lemmas."""
        counts = count_entries(table, lemmas)
        casing = Casing.learn(counts)
        if self.plain:
            return LemmaTable.of(counts, casing, None)
        model = LemmaTable.of(counts, casing, Guesser.learn(_in_lower_case(counts, casing)))
        guessed = PerCombination(model.lemma)(table.text, table.column("tag"), table.column("pos"))
        return replace(model, context=ContextModel.among(counts).fitted(table, lemmas, guessed))

    def restore(self, saved: Saved) -> LemmaTable:
        casing, is_plain = Casing.restore(saved.part("casing")), saved.value("plain", bool)
        if saved.version == 1:
            counts = {tuple(row[:4]): row[4] for row in saved_rows(saved)}
            known = known_lemmas(_in_lower_case(counts, casing))
            guesser = None if is_plain else Guesser(SuffixRules.restore(saved.part("rules")), known)
            return replace(LemmaTable.of(counts, casing, guesser), literal=True)
        tags = saved.strings("tags")
        return LemmaTable(
            Entries.restore(saved),
            casing,
            None if is_plain else Guesser.restore(saved.part("guesser")),
            ContextModel.restore(saved.part("context")),
            dict(zip(tags, saved.strings("pos", len(tags)))),
            saved.value("literal", bool),
        )


def _in_lower_case(counts: Mapping[Entry, int], casing: Casing) -> set[Entry]:
    return {(casing.lower(word), tag, pos, casing.lower(lemma)) for word, tag, pos, lemma in counts}
