import random
from collections import Counter

import numpy as np
import pytest
import spacy

from spacy_hmm_tagger.errors import InputError
from spacy_hmm_tagger.models.tree.growing import grow

SENTENCES = [
    [("the", "DT"), ("walks", "NNS")],
    [("the", "DT"), ("talks", "NNS")],
    [("the", "DT"), ("cats", "NNS")],
    [("he", "PRP"), ("walks", "VBZ")],
    [("he", "PRP"), ("talked", "VBD")],
] * 5


def fit(sentences=SENTENCES, **model):
    nlp = spacy.blank("en")
    return nlp.add_pipe("decision_tree_tagger", config={"model": model}).fit(sentences).learnt


def entropy(labels):
    shares = np.array(list(Counter(labels).values())) / len(labels)
    return -(shares * np.log(shares)).sum()


@pytest.mark.parametrize("seed", range(10))
def test_a_stump_asks_for_the_greatest_information_gain(seed):
    generator = np.random.default_rng(seed)
    rows, gold = (
        generator.integers(0, 3, (200, 6)) + 3 * np.arange(6),
        generator.integers(0, 4, 200),
    )
    remaining = [
        sum((column == value).sum() * entropy(gold[column == value]) for value in set(column))
        for column in rows.T
    ]
    tree = grow(rows, gold, 4, max_depth=1, cost=0.0)
    assert tree.questions.tolist() == [np.argmin(remaining), -1, -1, -1, -1]


def test_pseudocode_to_each_depth():
    model = fit(features=["suffix1", "lower[-1] bias"])
    assert model.pseudocode(0) == "return 'DT'\n"
    assert model.pseudocode(1) == fit(
        features=["suffix1", "lower[-1] bias"], max_depth=1
    ).pseudocode(9)
    assert model.pseudocode(2) == (
        "if lower[-1] bias == '(none) word': return 'DT'\n"
        "elif lower[-1] bias == 'he word':\n"
        "    if suffix1 == 'd': return 'VBD'\n"
        "    elif suffix1 == 's': return 'VBZ'\n"
        "    else: return 'VBD'\n"
        "elif lower[-1] bias == 'the word': return 'NNS'\n"
        "else: return 'DT'\n"
    )


def test_pseudocode_is_the_tree():
    pick = random.Random(0)
    words = ["".join(pick.choices("abc", k=4)) for _ in range(500)]
    model = fit([[(w, max(w[0], w[-1]))] for w in words], features=["prefix1", "suffix1"])
    body = "".join(f"    {line}\n" for line in model.pseudocode(9).splitlines())
    namespace = {}
    exec(f"def tag(prefix1, suffix1):\n{body}", namespace)
    for word in ("abba", "bad", "arc", "cab", "zzz"):
        assert namespace["tag"](word[0], word[-1]) == model.classify(word)


def test_the_commonest_suffixes_classify_a_new_word():
    model = fit(features=["ending100"])
    assert [model.classify(word) for word in ("bats", "BAKED")] == ["NNS", "VBD"]
    assert fit(features=["ending1"]).pseudocode().count("==") == 1
    with pytest.raises(InputError, match="one word"):
        model.classify(" ")
