"""Rules that change a word into its lemma, by the word's ending. All text is in lower case."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate, chain, count, pairwise
from math import log
from typing import Any, NamedTuple

import numpy as np

from ...serialize import Saved
from .casing import shared_start

_MAX_ENDING = 14
_MIN_STEM = 3  # of a rule that changes the start of a word; shorter matches are chance
_MAX_CHOICES = 12
# The weight of an ending's estimate in that of an ending one letter longer: so many words for each
# distinct rule of the longer one (Witten-Bell).
_SHORTER_WEIGHT = 0.9
MAX_COST = 6.0
# In a class of many words, an ending that few of them have is left out. This keeps the rules small.
_FEW_WORDS, _WORDS_PER_SUPPORT = 15_000, 2000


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
        end = in_word + size
        if size > 1 and word[end - 1] == word[end : end + 1]:
            size -= 1  # "stopping" teaches -pping > -p, which does not fit "chirping"
        return cls(
            word[:in_word], lemma[:in_lemma], word[in_word + size :], lemma[in_lemma + size :]
        )


KEEP = Rule("", "", "", "")
Choices = tuple[tuple[Rule, float], ...]
"""Rules, likeliest first, each with its cost: the log of how much likelier the first is."""
_Examples = list[tuple[str, Rule]]
ONLY_KEEP: Choices = ((KEEP, 0.0),)


class SuffixRules:
    """For each class of words and each ending, the rules to try.

    classes: the number of each ending's list. List i is offsets[i]:offsets[i + 1] of `numbers`,
    which are indices into `rules`, and of `costs`. Lists are made on use, so that loading is fast.
    """

    def __init__(
        self,
        classes: dict[str, dict[str, int]],
        rules: list[Rule],
        offsets: np.ndarray,
        numbers: np.ndarray,
        costs: np.ndarray,
    ) -> None:
        self.classes, self._rules = classes, rules
        self._offsets, self._numbers, self._costs = offsets, numbers, costs
        self._lists: dict[int, Choices] = {-1: ONLY_KEEP}
        self._longest = {name: max([1, *map(len, own)]) for name, own in classes.items()}

    @classmethod
    def learn(cls, examples: Iterable[tuple[str, str, Rule]]) -> "SuffixRules":
        """Learn from distinct (class, word, rule): unseen words behave as the rare ones do."""
        by_class: defaultdict[str, _Examples] = defaultdict(list)
        for word_class, word, rule in examples:
            by_class[word_class].append((word, rule))
        lists: defaultdict[Choices, int] = defaultdict(count().__next__)
        classes = {}
        for name, own in by_class.items():
            grown = _grow("", own, {}, ONLY_KEEP, (len(own) - _FEW_WORDS) // _WORDS_PER_SUPPORT)
            classes[name] = {ending: lists[choices] for ending, choices in grown}
        number = {rule: i for i, rule in enumerate(sorted({rule for rule, _ in chain(*lists)}))}
        return cls(
            classes,
            [*number],
            np.array([0, *accumulate(map(len, lists))], np.int64),
            np.array([number[rule] for rule, _ in chain(*lists)], np.int32),
            np.array([cost for _, cost in chain(*lists)], np.float16),
        )

    def choices(self, word: str, word_class: str) -> Choices:
        """The rules of the longest ending of the word that has any."""
        if not (endings := self.classes.get(word_class)):
            return ONLY_KEEP
        ending = word[-self._longest[word_class] :]
        while ending and ending not in endings:
            ending = ending[1:]
        if (i := endings.get(ending, -1)) not in self._lists:
            own = slice(self._offsets[i], self._offsets[i + 1])
            rules = map(self._rules.__getitem__, self._numbers[own].tolist())
            self._lists[i] = tuple(zip(rules, self._costs[own].tolist()))
        return self._lists[i]

    def fields(self) -> dict[str, Any]:
        tables = self.classes.values()
        return {
            "rules": list(chain(*self._rules)),
            "classes": list(self.classes),
            "class_offsets": np.array([0, *accumulate(map(len, tables))], np.int64),
            "endings": list(chain(*tables)),
            "lists": np.array([i for table in tables for i in table.values()], np.int32),
            "ending_offsets": self._offsets,
            "choices": self._numbers,
            "costs": self._costs,
        }

    @classmethod
    def restore(cls, saved: Saved) -> "SuffixRules":
        parts = iter(saved.strings("rules"))
        rules = list(map(Rule, parts, parts, parts, parts))
        names, endings = saved.strings("classes"), saved.strings("endings")
        numbers = saved.array("choices", np.int32, None, within=(0, len(rules)))
        n_lists = max(len(saved.array("ending_offsets", np.int64, None)) - 1, 0)
        offsets = saved.offsets("ending_offsets", n_lists, len(numbers))
        if saved.version == 1:  # a list for each ending, and no costs
            costs, lists = np.zeros(len(numbers), np.float16), list(range(n_lists))
        else:
            costs = saved.array("costs", np.float16, len(numbers))
            lists = saved.array("lists", np.int32, len(endings), within=(0, n_lists)).tolist()
        bounds = saved.offsets("class_offsets", len(names), len(endings)).tolist()
        tables = [dict(zip(endings[a:b], lists[a:b])) for a, b in pairwise(bounds)]
        return cls(dict(zip(names, tables)), rules, offsets, numbers, costs)


def _grow(
    ending: str,
    examples: _Examples,
    shorter: dict[Rule, float],
    shorter_choices: Choices,
    support: int,
) -> Iterator[tuple[str, Choices]]:
    """The choices of `ending` and of longer ones, where they differ from the next shorter's.

    P(rule | ending) = (count + weight * P(rule | shorter ending)) / (total + weight)
    """
    size = len(ending)
    counts = Counter(rule for _, rule in examples if len(rule.old_end) <= size)
    weight = _SHORTER_WEIGHT * max(len(counts), 1)
    total = counts.total() + weight
    estimates = {rule: p * weight / total for rule, p in (shorter or {KEEP: 1}).items()}
    for rule, times in counts.items():
        estimates[rule] = estimates.get(rule, 0) + times / total
    ranked = sorted(estimates, key=estimates.__getitem__, reverse=True)[:_MAX_CHOICES]
    costs = (round(2 * log(estimates[ranked[0]] / estimates[rule])) / 2 for rule in ranked)
    choices = tuple(choice for choice in zip(ranked, costs) if choice[1] <= MAX_COST)
    if choices != shorter_choices:
        yield ending, choices
    if size < _MAX_ENDING and any(rule != ranked[0] for _, rule in examples):
        longer: defaultdict[str, _Examples] = defaultdict(list)
        for example in examples:
            if len(example[0]) > size:
                longer[example[0][-size - 1 :]].append(example)
        kept = {rule: estimates[rule] for rule in ranked}
        for longer_ending, group in longer.items():
            if len(group) >= support:
                yield from _grow(longer_ending, group, kept, choices, support)
