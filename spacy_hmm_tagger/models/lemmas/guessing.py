"""Guesses the lemma of an unseen word: rules propose, and the likeliest word wins.

All text is in lower case.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import repeat
from math import inf
from typing import Any

from ...serialize import Saved
from .compounds import Compounds
from .letters import LetterModel
from .rules import MAX_COST, ONLY_KEEP, Choices, Rule, SuffixRules

Entry = tuple[str, str, str, str]
"""A word, its `tag_`, its `pos_` and its lemma. The tags may be empty."""

_MAX_WORD = 50  # longer ones are addresses and the like, and aligning them takes quadratic time
_MAX_GROWTH = 3  # a lemma that is longer still spells out an abbreviation, and teaches no rule
_MIN_SHARE_OF_STARTS = 0.005  # where fewer words change their start, they are irregular
# A tag gets rules of its own when it has this many words; else its `pos_` lends them.
_MIN_WORDS_OF_TAG = 20

# What speaks for a guess, on the scale of a rule's cost. Tuned on nine treebanks' dev files.
_KNOWN = 6.0  # it is a lemma of this part of speech
_KNOWN_OTHERWISE = 3.0  # it is a lemma of another
_SPELLING = 0.3  # times its log probability
_PER_LETTER = 0.5  # so that a short guess does not win by its shortness
_OTHER_CLASS = 3.0  # the cost of supposing that the tagger erred
_CLEAR_LEAD = 2.0
_REACH = 4.5  # a guess that is further behind without its spelling is not worth the time


@dataclass
class Guesser:
    """ends, starts: the rules for each end of a word. Those for starts read words backwards.

    known: the parts of speech of each known lemma, always with "" among them.
    letters: a model of the known lemmas. Without it, the first rule to give a known lemma wins.
    """

    ends: SuffixRules
    known: dict[str, tuple[str, ...]]
    starts: SuffixRules = field(default_factory=lambda: SuffixRules.learn([]))
    letters: LetterModel = field(default_factory=lambda: LetterModel({}))
    compounds: Compounds = field(default_factory=lambda: Compounds("", {}))

    @classmethod
    def learn(cls, entries: Collection[Entry]) -> "Guesser":
        """Learn from distinct entries."""
        pairs = {(word, lemma) for word, _, _, lemma in entries if len(word) <= _MAX_WORD}
        compounds = Compounds.learn(sorted(pairs))
        mark = compounds.mark
        rules = {
            (word, lemma): Rule.between(word, compounds.without_stem_marks(lemma))
            for word, lemma in pairs
            if len(lemma.replace(mark, "")) <= len(word) + _MAX_GROWTH
            and (word == lemma or not word.endswith("."))
        }
        n_words = Counter((tag, pos) for _, tag, pos, _ in entries)
        ends, starts = set[tuple[str, str, Rule]](), set[tuple[str, str, Rule]]()
        n_starts = sum(rule.old_start != rule.new_start for rule in rules.values())
        for word, tag, pos, lemma in entries:
            if rule := rules.get((word, lemma)):
                end, start = Rule("", "", *rule[2:]), Rule("", "", rule[0][::-1], rule[1][::-1])
                own = [f"{tag} {pos}"] * (n_words[tag, pos] >= _MIN_WORDS_OF_TAG)
                ends.update((name, word, end) for name in (*own, f" {pos}", " "))
                starts.update((name, word[::-1], start) for name in (f" {pos}", " "))
        lemmas = {lemma for _, lemma in rules}
        parts = {part for lemma in lemmas for part in lemma.split(mark)} if mark else lemmas
        return cls(
            SuffixRules.learn(sorted(ends)),
            known_lemmas(entries),
            SuffixRules.learn(
                sorted(starts) if n_starts > _MIN_SHARE_OF_STARTS * len(rules) else []
            ),
            LetterModel.learn(parts),
            compounds,
        )

    def guess(self, word: str, tag: str, pos: str) -> str:
        """The lemma with the best score: its rules' costs against how plausible it is."""
        word_class = f"{tag} {pos}"
        choices = self.ends.choices(
            word, word_class if word_class in self.ends.classes else f" {pos}"
        )
        starts = self.starts.choices(word[::-1], f" {pos}") if self.starts.classes else ONLY_KEEP
        if choices and starts == ONLY_KEEP and not self.compounds.mark:
            # Most words leave no doubt: a sole rule, or a known lemma by a rule that is far ahead.
            old_start, new_start, old_end, new_end = choices[0][0]
            if not (old_start or new_start) and (stem := word.removesuffix(old_end)):
                lemma = stem + new_end
                if len(choices) == 1 or (
                    choices[1][1] >= _CLEAR_LEAD and self.is_known(lemma, pos)
                ):
                    return lemma
        if self.letters.log_probs:
            others = self.ends.choices(word, " ")
            choices += tuple((rule, cost + _OTHER_CLASS) for rule, cost in others)
        costs = _with_starts(_candidates(word, choices), starts)
        if not self.letters.log_probs or len(word) > _MAX_WORD:
            return max(costs, key=lambda lemma: self.is_known(lemma, pos), default=word)
        lemmas = [*costs] or [word]
        if len(lemmas) > 1:
            scores = [self._bonus(lemma, pos) - cost for lemma, cost in costs.items()]
            least = max(scores) - _REACH
            lemmas = [lemma for lemma, score in zip(lemmas, scores) if score > least]
        if len(lemmas) == 1 and not self.compounds.mark:
            return lemmas[0]
        return max(self._scored(lemma, pos, costs.get(lemma, 0)) for lemma in lemmas)[1]

    def _bonus(self, lemma: str, pos: str) -> float:
        kinds = self.known.get(lemma)
        return 0.0 if kinds is None else _KNOWN if pos in kinds else _KNOWN_OTHERWISE

    def _scored(self, lemma: str, pos: str, cost: float) -> tuple[float, str]:
        """A guess's score, and the guess with its parts marked."""
        if mark := self.compounds.mark:
            n_letters = len(lemma.partition(mark)[0])
            log_prob, lemma = self.compounds.split(lemma, self.letters)
        else:
            n_letters, log_prob = len(lemma), self.letters.log_prob(lemma)
        spelling = _SPELLING * log_prob + _PER_LETTER * n_letters
        return spelling + self._bonus(lemma, pos) - cost, lemma

    def is_known(self, lemma: str, pos: str) -> bool:
        return pos in self.known.get(lemma, ())

    def fields(self) -> dict[str, Any]:
        groups = defaultdict(list)
        for lemma in sorted(self.known):
            groups[self.known[lemma]].append(lemma)
        return {
            "ends": self.ends.fields(),
            "known": {"\t".join(kinds): lemmas for kinds, lemmas in groups.items()},
            "starts": self.starts.fields(),
            "letters": self.letters.fields(),
            "compounds": self.compounds.fields(),
        }

    @classmethod
    def restore(cls, saved: Saved) -> "Guesser":
        known: dict[str, tuple[str, ...]] = {}
        for kinds in saved.value("known", dict):
            lemmas = saved.part("known").strings(kinds)
            known.update(zip(lemmas, repeat(tuple(str(kinds).split("\t")))))
        return cls(
            SuffixRules.restore(saved.part("ends")),
            known,
            SuffixRules.restore(saved.part("starts")),
            LetterModel.restore(saved.part("letters")),
            Compounds.restore(saved.part("compounds")),
        )


def _candidates(word: str, choices: Choices) -> dict[str, float]:
    """The lemmas that rules give, each with its least cost. Only format 1 changes starts here."""
    costs: dict[str, float] = {}
    for (old_start, new_start, old_end, new_end), cost in choices:
        stem = word[len(old_start) : len(word) - len(old_end)]
        if stem and cost <= MAX_COST and word.startswith(old_start):
            lemma = new_start + stem + new_end
            if cost < costs.get(lemma, inf):
                costs[lemma] = cost
    return costs


def _with_starts(costs: dict[str, float], starts: Choices) -> dict[str, float]:
    """The same lemmas with each change to their start."""
    if starts == ONLY_KEEP:
        return costs
    both: dict[str, float] = {}
    for (_, _, old, new), start_cost in starts:
        for lemma, cost in costs.items():
            rest = lemma.removeprefix(old[::-1])
            if 0 < len(rest) == len(lemma) - len(old) and cost + start_cost <= MAX_COST:
                both.setdefault(new[::-1] + rest, cost + start_cost)
    return both


def known_lemmas(entries: Iterable[Entry]) -> dict[str, tuple[str, ...]]:
    """The entries' lemmas, as `Guesser.known` has them."""
    kinds: defaultdict[str, set[str]] = defaultdict(set)
    for _, _, pos, lemma in entries:
        kinds[lemma].update(("", pos))
    return {lemma: tuple(sorted(own)) for lemma, own in kinds.items()}
