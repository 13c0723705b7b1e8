"""A word teaches whatever it has."""

import pickle
import random

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.registry.rows import FACTORIES

TAGGERS = [name for name in FACTORIES if name.endswith("_tagger")]
NLP = spacy.blank("xx")


@pytest.fixture(scope="module")
def gold(sample):
    return [s.as_doc() for doc in read_docs(sample / "dev.conllu", NLP) for s in doc.sents]


def relabelled(docs, label):
    """Copies in which the nth word has the tag and part of speech `label(n, token)`."""
    numbers = iter(range(10**9))
    labels = [zip(*(label(next(numbers), token) for token in doc)) for doc in docs]
    return [
        Doc(NLP.vocab, [token.text for token in doc], tags=list(tags), pos=list(pos))
        for doc, (tags, pos) in zip(docs, labels)
    ]


def fitted(docs, factory="hmm_tagger", **config):
    return NLP.create_pipe(factory, config=config).fit(docs)


def bare(docs):
    return relabelled(docs, lambda n, token: ("", ""))


def said(tagger, docs, attr="pos_"):
    return [getattr(token, attr) for doc in tagger.pipe(bare(docs)) for token in doc]


def agreement(tagger, docs, attr="pos_"):
    right = [getattr(token, attr) for doc in docs for token in doc]
    return np.mean(np.array(said(tagger, docs, attr)) == right)


def every_other_tag(n, token):
    return token.tag_ * (n % 2), token.pos_


@pytest.mark.parametrize("factory", TAGGERS)
def test_missing_tags_cost_no_part_of_speech(gold, factory):
    plain = fitted(relabelled(gold, lambda n, token: ("", token.pos_)), factory)
    stray = fitted(relabelled(gold, lambda n, token: ("Odd" * (n == 1), token.pos_)), factory)
    assert agreement(stray, gold) >= agreement(plain, gold) - 0.02
    assert said(stray, gold, "tag_").count("Odd") <= 3
    half = fitted(relabelled(gold, every_other_tag), factory)
    restored = NLP.create_pipe(factory).from_bytes(half.to_bytes())
    for tagger in (half, restored, pickle.loads(pickle.dumps(half))):
        assert said(tagger, gold) == said(plain, gold)


def test_one_stray_part_of_speech_leaves_the_built_in_map_in_force(gold):
    tagger = fitted(relabelled(gold, lambda n, token: (token.tag_, token.pos_ * (n == 1))))
    assert all(said(tagger, gold))


def test_words_with_a_tag_alone_and_words_with_a_part_of_speech_alone(gold):
    docs = relabelled(gold, lambda n, t: (t.tag_, "") if n % 2 else ("", t.pos_))
    assert agreement(fitted(docs), gold) > 0.85
    assert agreement(fitted(docs), gold, "tag_") > 0.7


def test_thousands_of_tags(gold):
    choose = random.Random(0).randrange
    docs = gold * (1 + 6000 // sum(map(len, gold)))
    fine = relabelled(docs, lambda n, token: (f"{token.tag_}{choose(1000)}", token.pos_))
    assert len({token.tag_ for doc in fine for token in doc}) > 2000
    plain = relabelled(docs, lambda n, token: ("", token.pos_))
    assert said(fitted(fine), gold) == said(fitted(plain), gold)


@pytest.mark.parametrize("factory", ["hmm_tagger", "crf_tagger", "backoff_tagger"])
def test_a_guided_tagger_gives_alternatives_and_obeys_pins(gold, factory):
    tagger = fitted(relabelled(gold, every_other_tag), factory, overwrite=False)
    doc = bare(gold[:1])[0]
    taggings, probabilities = tagger.n_best(doc, 20), tagger.probabilities(doc)
    assert taggings[0].tags == [token.tag_ for token in tagger(doc)]
    assert 0 < sum(np.exp(tagging.log_probability) for tagging in taggings) <= 1.001
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert all(probabilities[t.i, tagger.labels.index(t.tag_)] > 0 for t in doc)
    pinned = bare(gold[:1])[0]
    pinned[0].tag_ = "VBD"
    assert tagger(pinned)[0].pos_ in ("VERB", "AUX")
