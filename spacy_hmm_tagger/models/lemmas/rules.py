"""Rules that guess the lemma of an unseen word from its ending. All text is in lower case."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from ...serialize import Saved
from .casing import shared_start

_MAX_WORD = 50  # longer ones are addresses and the like, and aligning them takes quadratic time
_MAX_GROWTH = 3  # a lemma that is longer still spells out an abbreviation, and teaches no rule
_MAX_ENDING = 14
_MIN_STEM = 3  # of a rule that changes the start of a word; shorter matches are chance
_MAX_CHOICES = 12
# The weight, in words, of an ending's estimate in that of an ending one letter longer.
_SHORTER_WEIGHT = 0.9
# A rule that gives a known lemma beats one that is up to this many times as probable.
_KNOWN_LEMMA_ODDS = 50.0


class Rule(NamedTuple):
    """Replaces the start and the end of a word."""

    old_start: str
    new_start: str
    old_end: str
    new_end: str

    @classmethod
    def between(cls, word: str, lemma: str) -> "Rule":
        """The rule that keeps the stem that the two share."""
        in_word, in_lemma, size = 0, 0, shared_start(word, lemma)
        if size < min(_MIN_STEM, len(lemma)):
            match = SequenceMatcher(None, word, lemma).find_longest_match()
            if match.size >= _MIN_STEM:
                in_word, in_lemma, size = match
        return cls(
            word[:in_word], lemma[:in_lemma], word[in_word + size :], lemma[in_lemma + size :]
        )


_KEEP = Rule("", "", "", "")
Choices = tuple[Rule, ...]
_Examples = list[tuple[str, Rule]]


class SuffixRules:
    """For each class of words and each ending, the rules to try, likeliest first."""

    def __init__(self, classes: dict[str, dict[str, Choices]]) -> None:
        self.classes = classes

    @classmethod
    def learn(cls, examples: Iterable[tuple[str, str, str]]) -> "SuffixRules":
        """Learn from distinct (class, word, lemma): unseen words behave as the rare ones do."""
        rules: dict[tuple[str, str], Rule] = {}
        by_class: defaultdict[str, _Examples] = defaultdict(list)
        for word_class, word, lemma in examples:
            if len(word) <= _MAX_WORD and len(lemma) <= len(word) + _MAX_GROWTH:
                if (word, lemma) not in rules:
                    rules[word, lemma] = Rule.between(word, lemma)
                by_class[word_class].append((word, rules[word, lemma]))
        return cls({name: dict(_grow("", words, {}, ())) for name, words in by_class.items()})

    def guess(self, word: str, word_class: str, known: Collection[str]) -> str:
        """The first known lemma that the rules of the longest ending give, else their first."""
        endings = self.classes.get(word_class, {})
        for start in range(max(len(word) - _MAX_ENDING, 0), len(word) + 1):
            if choices := endings.get(word[start:]):
                break
        first = ""
        for old_start, new_start, old_end, new_end in choices or ():
            stem = word[len(old_start) : len(word) - len(old_end)]
            if stem and word.startswith(old_start):
                lemma = new_start + stem + new_end
                if lemma in known:
                    return lemma
                first = first or lemma
        return first or word

    def fields(self) -> dict[str, Any]:
        tables = self.classes.values()
        choices = [choice for table in tables for choice in table.values()]
        number = {rule: i for i, rule in enumerate(sorted(set(chain(*choices))))}
        return {
            "rules": list(chain(*number)),
            "classes": list(self.classes),
            "class_offsets": np.array([0, *accumulate(map(len, tables))], np.int64),
            "endings": list(chain(*tables)),
            "ending_offsets": np.array([0, *accumulate(map(len, choices))], np.int64),
            "choices": np.array([number[rule] for rule in chain(*choices)], np.int32),
        }

    @classmethod
    def restore(cls, saved: Saved) -> "SuffixRules":
        parts = iter(saved.strings("rules"))
        rules = list(map(Rule, parts, parts, parts, parts))
        names, endings = saved.strings("classes"), saved.strings("endings")
        numbers = saved.array("choices", np.int32, None, within=(0, len(rules))).tolist()
        chosen = tuple(map(rules.__getitem__, numbers))
        bounds = saved.offsets("ending_offsets", len(endings), len(chosen)).tolist()
        choices = [chosen[start:stop] for start, stop in pairwise(bounds)]
        bounds = saved.offsets("class_offsets", len(names), len(endings)).tolist()
        tables = [dict(zip(endings[a:b], choices[a:b])) for a, b in pairwise(bounds)]
        return cls(dict(zip(names, tables)))


def _grow(
    ending: str, examples: _Examples, shorter: dict[Rule, float], shorter_choices: Choices
) -> Iterator[tuple[str, Choices]]:
    """The choices of `ending` and of longer ones, where they differ from the next shorter's.

    P(rule | ending) = (count + weight * P(rule | shorter ending)) / (total + weight)
    """
    size = len(ending)
    counts = Counter(rule for _, rule in examples if len(rule.old_end) <= size)
    total = counts.total() + _SHORTER_WEIGHT
    estimates = {rule: p * _SHORTER_WEIGHT / total for rule, p in (shorter or {_KEEP: 1}).items()}
    for rule, count in counts.items():
        estimates[rule] = estimates.get(rule, 0) + count / total
    ranked = sorted(estimates, key=estimates.__getitem__, reverse=True)[:_MAX_CHOICES]
    # A rule that changes the start may not apply, so it cannot rule out the others.
    best = next((estimates[rule] for rule in ranked if not rule.old_start), 0)
    choices = tuple(rule for rule in ranked if estimates[rule] * _KNOWN_LEMMA_ODDS >= best)
    if choices != shorter_choices:
        yield ending, choices
    if size < _MAX_ENDING and any(rule != choices[0] for _, rule in examples):
        longer: defaultdict[str, _Examples] = defaultdict(list)
        for example in examples:
            if len(example[0]) > size:
                longer[example[0][-size - 1 :]].append(example)
        kept = {rule: estimates[rule] for rule in ranked}
        for longer_ending, group in longer.items():
            yield from _grow(longer_ending, group, kept, choices)
