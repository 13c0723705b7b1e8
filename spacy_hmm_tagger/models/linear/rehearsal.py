"""Made-up text on which an adapting model rehearses what it knew, since its corpus is gone."""

import numpy as np

from ...features.lexicon import LEXICON_ATTRIBUTES, Lexicon
from ...text.sentences import Sentences
from ...text.strings import Column

_SENTENCE_WORDS = 16
_FLAT_RANKS = 10  # so many of the first words are about equally common
_UNKNOWN_SHARE = 0.05
_LOWER_CASE_SHARE = 0.1  # of the sentences
_CAPITAL_SHARES = {"title": 1.0, "either": 0.5}  # by a word's usual case
_STRAY_CAPITALS = 0.02


def rehearsal_text(
    lexicon: Lexicon, like: Sentences, n_words: int, random: np.random.Generator
) -> Sentences:
    """Sentences of random words, with annotations drawn from those of `like`.

    A lexicon has no counts. It lists words as they first appeared, so the common ones tend to
    come early, and they are drawn by Zipf's law.
    """
    known = lexicon.words
    odds = 1 / (np.arange(len(known)) + _FLAT_RANKS)
    words = [known[i] for i in random.choice(len(known), n_words, p=odds / odds.sum()).tolist()]
    cases = lexicon.columns[LEXICON_ATTRIBUTES.index("usual_case")].values(lexicon.rows(words))
    for i in np.flatnonzero(random.random(n_words) < _UNKNOWN_SHARE).tolist():
        words[i] = words[i][:3] + known[random.integers(len(known))][-5:]

    offsets = np.append(np.arange(0, n_words, _SENTENCE_WORDS), n_words)
    chances = np.array([_CAPITAL_SHARES.get(case, _STRAY_CAPITALS) for case in cases])
    chances[offsets[:-1]] = 1
    chances *= (random.random(len(offsets) - 1) > _LOWER_CASE_SHARE).repeat(np.diff(offsets))
    capitals = (random.random(n_words) < chances).tolist()
    text = Column.of(w.capitalize() if capital else w for w, capital in zip(words, capitals))
    donors = random.integers(len(like.ids), size=n_words)
    others = {name: column.take(donors) for name, column in like.annotations.items()}
    return Sentences(*text, offsets, others)
