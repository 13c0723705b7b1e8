"""Splits tokens that training never saw, by labelling each letter with what it becomes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import accumulate, chain, pairwise
from random import Random

import numpy as np

from ...features.attributes import LETTER_CLUES
from ...text.case import lower
from ...text.sentences import Sentences
from ...text.strings import Column
from ..linear.crf import CRF
from ..tagging import LabelledSentences, TagModel

MAX_LETTERS = 40
KEEP = "\0"
"""In an edit, the letter itself. A tab ends a word."""
_MAX_EDITS = 150
_LONGEST_WORD = 12

FEATURES = [
    *"bias word lower[-2] lower[-1] lower[+1] lower[+2]".split(),
    *LETTER_CLUES,
    "lower[-1] lower",
    "lower lower[+1]",
    "lower[+1] lower[+2]",
    "lower[-2] lower[-1] lower",
    "lower[-1] lower lower[+1]",
    "lower lower[+1] lower[+2]",
    "lower[+1] lower[+2] lower[+3]",
    "lower[-3] lower[-2] lower[-1] lower",
    "lower[-2] lower[-1] lower lower[+1]",
    "lower[-1] lower lower[+1] lower[+2]",
    "lower[+1] lower[+2] lower[+3] lower[+4]",
    "lower letters_after",
    "lower[-1] lower letters_after",
    "letters_before lower[+1]",
    "letters_before known_after",
    "known_before letters_after",
    "known_before known_after",
    "known_ending known_next",
    "lower known_after",
    "lower known_next",
    "known_ending lower[+1]",
    "known_next[-1] known_ending[+1]",
    "known_after[-1] known_after",
]


def edits_of(token: str, words: str) -> list[str]:
    """What each letter of a token becomes, so that together they spell its words."""
    edits = [KEEP] * len(token)
    if words.replace("\t", "") == token:
        for end in accumulate(map(len, words.split("\t")[:-1])):
            edits[end - 1] += "\t"
        return edits
    for kind, start, stop, first, last in SequenceMatcher(None, token, words).get_opcodes():
        if kind == "insert":
            new = words[first:last]
            edits[max(start - 1, 0)] = edits[start - 1] + new if start else new + KEEP
        elif kind != "equal":
            edits[start:stop] = [words[first:last], *[""] * (stop - start - 1)]
    return edits


def _clues(token: str, classes: Mapping[str, str]) -> Iterator[tuple[str, ...]]:
    """LETTER_CLUES for each letter: what lies on either side, and the known words that touch it.

    classes: the part of speech of each known word.
    """
    ending, following = ["-"] * (len(token) + 1), ["-"] * (len(token) + 1)
    for length in range(2, min(len(token), _LONGEST_WORD + 1)):  # the longest has the last word
        for start in range(len(token) - length + 1):
            if (pos := classes.get(token[start : start + length])) is not None:
                ending[start + length] = following[start] = f"{min(length, 6)}{pos}"
    for gap in range(1, len(token) + 1):
        before, after = token[:gap], token[gap:]
        yield (
            before if gap < 7 else "long",
            f"{after}$" if len(after) < 7 else "long",
            f"{min(gap, 5)}{classes.get(before, '-') if after else '$'}",
            f"{min(len(after), 5)}{classes.get(after, '-')}",
            ending[gap],
            following[gap],
        )


def _letters(tokens: list[str], clues: Iterator[tuple[str, ...]]) -> Sentences:
    letters = Sentences.of(tokens)
    letters.annotations = dict(zip(LETTER_CLUES, map(Column.of, zip(*clues))))
    return letters


def guess_words(model: TagModel, classes: Mapping[str, str], tokens: list[str]) -> list[str]:
    """The words of each token, or "" where it is one word."""
    letters = _letters(tokens, chain.from_iterable(_clues(lower(t), classes) for t in tokens))
    edits = [model.labels[label][0] for label in model.predict(letters).tolist()]
    found = []
    for token, (start, stop) in zip(tokens, pairwise(letters.offsets.tolist())):
        spelt = "".join(edit.replace(KEEP, x) for edit, x in zip(edits[start:stop], token))
        words = list(filter(None, map(str.strip, spelt.split("\t"))))
        found.append("\t".join(words) if len(words) > 1 else "")
    return found


def learn_letters(
    readings: Mapping[str, str], classes: dict[str, str], max_tokens: int, seed: int
) -> TagModel:
    """readings: the words of distinct tokens, or "" for one that is a word."""
    uses = Counter(
        w for token, own in readings.items() for w in set(lower(own or token).split("\t"))
    )
    tokens = [token for token in readings if len(token) <= MAX_LETTERS]
    tokens = Random(seed).sample(tokens, min(len(tokens), max_tokens))
    edits = {token: edits_of(lower(token), lower(readings[token] or token)) for token in tokens}
    # An edit that one token alone needs belongs to that token, and is no rule.
    counts = Counter(chain.from_iterable(map(dict.fromkeys, edits.values())))
    usual = {KEEP} | {edit for edit, count in counts.most_common(_MAX_EDITS) if count > 1}
    tokens = [token for token in tokens if usual.issuperset(edits[token])]

    def clues(token: str) -> Iterator[tuple[str, ...]]:
        """As for a new token, whose words are known only if another token has them."""
        words = set(lower(readings[token] or token).split("\t"))
        hidden = {word: classes.pop(word) for word in words if uses[word] == 1 and word in classes}
        yield from _clues(lower(token), classes)
        classes.update(hidden)

    number = {edit: i for i, edit in enumerate(sorted(usual))}
    gold = np.array([number[edit] for token in tokens for edit in edits[token]], np.int32)
    labels = [(edit, "end" if "\t" in edit else "") for edit in number]
    letters = _letters(tokens, chain.from_iterable(map(clues, tokens)))
    trainer = CRF(features=FEATURES, epochs=8, dropout=0.25, case_dropout=0, seed=seed)
    return trainer.fit(LabelledSentences(letters, gold, labels))
