"""The lemmatizer's model and its settings."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from ...errors import check_flag
from ...serialize import Saved
from ...text.case import compose, fold_case
from ..base import Model, Trainer
from .casing import Casing
from .rules import SuffixRules

Entry = tuple[str, str, str, str]
"""A word, its `tag_`, its `pos_` and its lemma. The tags may be empty."""

# A tag gets suffix rules of its own when it has this many words; else its `pos_` lends them.
_MIN_WORDS_OF_TAG = 20


class LemmaTable(Model):
    """Counts of entries, with what guesses the rest. A plain table has no `rules`.

    literal: trust even an odd token, and fold no capitals. So it is for a file that does not say.
    """

    def __init__(
        self,
        counts: dict[Entry, int],
        casing: Casing,
        rules: SuffixRules | None,
        *,
        literal: bool = False,
    ) -> None:
        self._literal = literal
        self.counts = counts
        self.casing = casing
        self._rules = rules
        self._entries: dict[str, list[Entry]] = {}
        lemmas: dict[str, set[str]] = {}
        tagged: dict[tuple[str, str], int] = {}
        for entry, count in counts.items():
            word, tag, pos, lemma = entry
            self._entries.setdefault(casing.lower(compose(word)) if rules else word, []).append(
                entry
            )
            lemmas.setdefault(pos, set()).add(casing.lower(lemma))
            tagged[tag, pos] = tagged.get((tag, pos), 0) + count
        # Capitals hide ß and ı, so STRASSE is found by its folded form.
        self._unfolded = (
            {} if literal else {fold_case(w): w for w in self._entries if not w.isascii()}
        )
        self._lemmas_of_pos = {**lemmas, "": set().union(*lemmas.values())}
        self._pos_of_tag = {tag: pos for tag, pos in sorted(tagged, key=tagged.__getitem__) if tag}

    def lemma(self, word: str, tag: str, pos: str) -> str:
        """The lemma of a word; `tag` and `pos` may be empty or unknown."""
        if self._rules is None:
            entries = self._entries.get(word)
            return self._commonest(entries) if entries else word
        if not word.isascii() and (usual := compose(word)) != word:
            lemma = self.lemma(usual, tag, pos)
            return word if lemma == usual else lemma
        if not pos or pos not in self._lemmas_of_pos:
            pos = self._pos_of_tag.get(tag, "")
        if entries := self.seen(word, pos):
            if len(entries) > 1:
                entries = _closest(entries, word, tag, pos)
            lemma = self._commonest(entries)
            if pos in ("", entries[0][2]):
                return lemma
            lemma = self.casing.lower(lemma)  # "Apple" as a name, where only the fruit was seen
        else:
            word_class = f"{tag} {pos}" if f"{tag} {pos}" in self._rules.classes else f" {pos}"
            lemma = self._rules.guess(self.casing.lower(word), word_class, self._lemmas_of_pos[pos])
        return self.casing.recase(word, pos, lemma)

    def seen(self, word: str, pos: str = "") -> list[Entry]:
        """The entries among which `lemma` chooses for this word; none if the rules decide."""
        if self._rules is None:
            return self._entries.get(word, [])
        lower = self.casing.lower(compose(word))
        if lower not in self._entries and word.isupper():
            lower = self._unfolded.get(fold_case(word), lower)
        entries = self._entries.get(lower, [])
        return [] if len(entries) == 1 and self._is_odd(entries[0], pos) else entries

    def _is_odd(self, entry: Entry, pos: str) -> bool:
        """Whether this is a single token, of another part of speech."""
        differs = bool(pos and entry[2]) and pos != entry[2]
        return differs and self.counts[entry] == 1 and not self._literal

    def _commonest(self, entries: list[Entry]) -> str:
        if len(entries) == 1:
            return entries[0][3]
        totals: dict[str, int] = {}
        for entry in entries:
            totals[entry[3]] = totals.get(entry[3], 0) + self.counts[entry]
        return max(totals, key=totals.__getitem__)

    def fields(self) -> dict[str, Any]:
        strings = sorted(set(chain(*self.counts)))
        number = {string: i for i, string in enumerate(strings)}
        entries = np.array([number[string] for string in chain(*self.counts)], np.int32)
        return {
            "strings": strings,
            "entries": entries.reshape(-1, 4),
            "counts": np.array(list(self.counts.values()), np.int32),
            "casing": self.casing.fields(),
            "literal": self._literal,
            "plain": self._rules is None,
            "rules": self._rules.fields() if self._rules else {},
        }


def _closest(entries: list[Entry], word: str, tag: str, pos: str) -> list[Entry]:
    """The entries that agree on the part of speech, then on letter case, then on the tag."""
    for field, value in ((2, pos), (0, word), (1, tag)):
        if value:
            entries = [entry for entry in entries if entry[field] == value] or entries
    return entries


@dataclass(frozen=True, kw_only=True)
class LemmaLookup(Trainer[LemmaTable]):
    """plain: give each word as written its commonest lemma, and leave unseen words as they are."""

    plain: bool = False

    def __post_init__(self) -> None:
        check_flag("plain", self.plain)

    def fit(self, counts: Mapping[Entry, int]) -> LemmaTable:
        """Learn from how often each entry occurs. Words and lemmas are not empty."""
        entries = dict(sorted(counts.items()))
        casing = Casing.learn(dict.fromkeys((word, pos, lemma) for word, _, pos, lemma in entries))
        if self.plain:
            return LemmaTable(entries, casing, None)
        n_words = Counter((tag, pos) for _, tag, pos, _ in entries)
        examples = {
            (word_class, casing.lower(word), casing.lower(lemma))
            for word, tag, pos, lemma in entries
            for word_class in (f"{tag} {pos}", f" {pos}", " ")
            if word_class[0] == " " or n_words[tag, pos] >= _MIN_WORDS_OF_TAG
        }
        return LemmaTable(entries, casing, SuffixRules.learn(sorted(examples)))

    def restore(self, saved: Saved) -> LemmaTable:
        strings = saved.strings("strings")
        numbers = saved.array("entries", np.int32, None, 4, within=(0, len(strings)))
        counts = saved.array("counts", np.int32, len(numbers)).tolist()
        words, tags, pos, lemmas = np.array(strings, object)[numbers.T].tolist()
        saved.require(all(words) and all(lemmas), "a word or a lemma is empty")
        rules = None if saved.value("plain", bool) else SuffixRules.restore(saved.part("rules"))
        entries = dict(zip(zip(words, tags, pos, lemmas), counts))
        literal = saved.settings(dict).get("literal") is not False
        return LemmaTable(entries, Casing.restore(saved.part("casing")), rules, literal=literal)
