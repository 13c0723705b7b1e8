import itertools
import random
from collections import Counter

import numpy as np
import pytest
import spacy

from spacy_hmm_tagger.errors import InputError
from spacy_hmm_tagger.models.gibbs import BACKOFF_WEIGHT
from spacy_hmm_tagger.models.tagging import Pins
from spacy_hmm_tagger.text.sentences import Sentences


def make_corpus():
    """Ambiguous words, whose tags depend on those before; "x" is common enough for own states."""
    pick, words = random.Random(0), [*"abcdefghijklmnopqrst", *"xxxx"]
    sentences = []
    for _ in range(60):
        tags = ["A", "B"]
        for _ in range(pick.randint(1, 6)):
            tags.append(pick.choice(["A", "B", "C", tags[-2], tags[-2]]))
        sentences.append([(pick.choice(words), tag) for tag in tags[2:]])
    return sentences


CORPUS = make_corpus()


def fit(**model):
    tagger = spacy.blank("en").add_pipe("gibbs_tagger", config={"model": model})
    return tagger.fit(CORPUS).learnt


def ratio(word, tag, previous, own_words):
    """P(word | tag, previous) / P(word | tag), from the corpus itself."""
    seen = [
        (w, before)
        for sentence in CORPUS
        for (w, t), (_, before) in zip(sentence, [(None, None), *sentence])
        if t == tag and w not in own_words
    ]
    counts = Counter(before for w, before in seen if w == word)
    if not counts:
        return 1.0
    expected = np.mean([before == previous for _, before in seen]) or 1
    spare = BACKOFF_WEIGHT * len(counts)
    return (counts[previous] / expected + spare) / (counts.total() + spare)


def exact_marginals(model, words, pins):
    lists, offsets, states, scores = model.hmm.candidates(Sentences.of([words]), pins)
    log_scores, row_of, label_of = model.hmm.transitions
    boundary = len(label_of) - 1
    table = np.zeros((len(words), len(model.labels)))
    for path in itertools.product(*(range(offsets[i], offsets[i + 1]) for i in lists)):
        weight, row, last, last_tag = 1.0, boundary, boundary, None
        for word, i in zip(words, path):
            tag = model.labels[label_of[states[i]]][0]
            weight *= np.exp(log_scores[row, states[i]] + scores[i])
            weight *= ratio(word, tag, last_tag, model.hmm.counts.own_words)
            row, last, last_tag = row_of[label_of[last], states[i]], states[i], tag
        weight *= np.exp(log_scores[row, boundary])
        table[np.arange(len(words)), label_of[states[list(path)]]] += weight
    return table / table.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("text", ["a", "b x", "c d e", "f x new g h"])
@pytest.mark.parametrize("pinned", [False, True])
def test_marginals_match_exact_enumeration(text, pinned):
    model, words = fit(samples=200_000), text.split()
    rows = np.array([0] + [-1] * (len(words) - 1), np.int32)
    pins = Pins(rows, np.array([[False, True, False]])) if pinned else None
    sampled = model.probabilities(Sentences.of([words]), pins)
    np.testing.assert_allclose(sampled, exact_marginals(model, words, pins), atol=0.006)


def test_the_seed_and_the_burn_in_decide_the_sample():
    sentences = Sentences.of([list("abcdefgh")])
    first, again, other = (
        fit(samples=30, burn_in=23, seed=seed).probabilities(sentences) for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    np.testing.assert_allclose(first * 7, np.round(first * 7), atol=1e-5)


def test_some_sample_must_count():
    with pytest.raises(InputError, match="includes `burn_in`"):
        fit(samples=10, burn_in=10)
