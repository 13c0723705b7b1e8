"""Runs a grammar on lists of tagged words."""

from typing import NamedTuple

import numpy as np

from spacy_hmm_tagger.grammar.syntax import Rule
from spacy_hmm_tagger.text.sentences import Sentences
from spacy_hmm_tagger.text.strings import Column


class Match(NamedTuple):
    """A chunk of a plain sentence, with the rule that made it or last changed it."""

    start: int
    end: int
    label: str
    rule: Rule


def find_matches(grammar, sentences):
    """The chunks of plain sentences, whose words are (text, tag) or (text, tag, pos, lemma).

    In a pair, the tag also serves as the part of speech, and the text as the lemma.
    """
    listed = list(sentences)

    words = Sentences.of([word[0] for word in sentence] for sentence in listed)
    for name in grammar.needs:
        field, in_pair = {"tag": (1, 1), "pos": (2, 1), "lemma": (3, 0)}[name]
        values = (w[field if len(w) > field else in_pair] for s in listed for w in s)
        words.annotations[name] = Column.of(values)
    chunks = grammar.find(words)
    offsets = np.cumsum([0, *map(len, listed)])
    owners = np.searchsorted(offsets, chunks[:, 0], "right") - 1
    chunks[:, :2] -= offsets[owners, None]
    matches = [[] for _ in listed]
    for owner, (start, end, label, rule) in zip(owners.tolist(), chunks.tolist()):
        matches[owner].append(Match(start, end, grammar.labels[label], grammar.rules[rule]))
    return matches
