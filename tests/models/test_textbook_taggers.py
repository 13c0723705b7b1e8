"""What the backoff, tree, Gibbs and neural taggers all promise."""

import itertools
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_hmm_tagger import read_docs, serialize
from spacy_hmm_tagger.corpora import unannotated
from spacy_hmm_tagger.errors import InputError

CORPUS = Path(__file__).parents[2] / "corpus"
FACTORIES = [f"{name}_tagger" for name in "backoff decision_tree gibbs window conv".split()]
TINY = [
    [("the", "DT"), ("dog", "NN"), ("barks", "VBZ")],
    [("a", "DT"), ("cat", "NN"), ("sleeps", "VBZ"), ("soundly", "RB")],
]


def make(factory, **config):
    nlp = spacy.blank("en")
    return nlp, nlp.add_pipe(factory, name="tagger", config=config)


def labels(doc):
    return [(token.tag_, token.pos_) for token in doc]


@pytest.fixture(scope="module", params=FACTORIES)
def factory(request):
    return request.param


@pytest.fixture(scope="module")
def nlp(factory):
    nlp, tagger = make(factory)
    tagger.fit(read_docs(CORPUS / "train.conllu", nlp))
    return nlp


@pytest.fixture(scope="module")
def texts():
    return [doc.text for doc in read_docs(CORPUS / "dev.conllu", spacy.blank("en"))]


def test_it_learns_both_attributes(nlp):
    docs = list(read_docs(CORPUS / "dev.conllu", nlp))
    gold = [label for doc in docs for label in labels(doc)]
    given = [label for doc in nlp.pipe(map(unannotated, docs)) for label in labels(doc)]
    assert np.mean([a == b for a, b in zip(gold, given)]) > 0.75


def test_a_tiny_corpus_is_learnt_by_heart(factory):
    nlp, tagger = make(factory)
    tagger.fit([*TINY, [("Unlabelled", None), ("Dog", "NN")]])
    assert [t.tag_ for t in nlp("a cat sleeps soundly")] == ["DT", "NN", "VBZ", "RB"]
    assert tagger.learnt.known_words() == {word for sentence in TINY for word, _ in sentence}


def test_one_word_is_enough_to_train_on(factory):
    nlp, tagger = make(factory)
    tagger.fit([[("a", "X")]])
    assert [token.tag_ for token in nlp("a b")] == ["X", "X"]


def test_whitespace_changes_nothing(nlp):
    tagger = nlp.get_pipe("tagger")
    spaced = nlp("  The old\nferry left.")
    assert [label for label in labels(spaced) if label[0] != "_SP"] == labels(
        nlp("The old ferry left.")
    )
    for text in ("", "  "):
        assert tagger.probabilities(nlp(text)).shape == (len(nlp(text)), len(tagger.labels))
        assert len(tagger.n_best(nlp(text), 3)) == 1


def test_results_do_not_depend_on_the_batch(nlp, texts):
    tagger = nlp.get_pipe("tagger")
    sentences = [list(nlp.make_doc(part + ".")) for text in texts for part in text.split(". ")] * 3
    docs = [
        Doc(nlp.vocab, [t.text for t in s], sent_starts=[t.i == 0 for t in s]) for s in sentences
    ]
    apart = np.concatenate([tagger.probabilities(doc) for doc in docs])
    assert np.array_equal(tagger.probabilities(Doc.from_docs(docs)), apart)
    assert [labels(tagger(doc)) for doc in docs] == [labels(doc) for doc in tagger.pipe(docs)]


def test_probabilities_and_n_best_agree_with_the_tags(nlp):
    tagger, doc = nlp.get_pipe("tagger"), nlp("They watch that snorfle glorping")
    np.testing.assert_allclose(tagger.probabilities(doc).sum(axis=1), 1, rtol=1e-9)
    table = tagger.learnt.probabilities(tagger.read([doc]).sentences)
    top = [sorted(np.log(row[row > 0]))[-5:] for row in table]
    expected = sorted(map(sum, itertools.product(*top)), reverse=True)[:5]
    taggings = tagger.n_best(doc, 5)
    assert list(zip(taggings[0].tags, taggings[0].pos)) == labels(doc)
    np.testing.assert_allclose([t.log_probability for t in taggings], expected, atol=1e-2)


def test_pins_hold(nlp, factory):
    pinning, tagger = make(factory, overwrite=False)
    tagger.from_bytes(nlp.get_pipe("tagger").to_bytes())
    doc = pinning.make_doc("the ferry left")
    doc[0].tag_, doc[1].pos_ = "VBD", "ADJ"
    assert tagger.probabilities(doc)[0, tagger.labels.index("VBD")] == pytest.approx(1)
    best = tagger.n_best(doc, 2)[0]
    tagger(doc)
    assert doc[0].pos_ in ("VERB", "AUX") and doc[1].tag_.startswith("JJ")
    assert best.tags == [token.tag_ for token in doc]


def test_it_survives_saving_and_pickling(nlp, texts, tmp_path):
    nlp.to_disk(tmp_path)
    tagger, doc = nlp.get_pipe("tagger"), nlp(texts[0])
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert np.array_equal(copy.get_pipe("tagger").probabilities(doc), tagger.probabilities(doc))
        assert copy.get_pipe("tagger").to_bytes() == tagger.to_bytes()


def test_the_same_data_gives_the_same_bytes(nlp, factory):
    other, tagger = make(factory)
    tagger.fit(read_docs(CORPUS / "train.conllu", other))
    assert tagger.to_bytes() == nlp.get_pipe("tagger").to_bytes()


def damaged(fields):
    """The fields with one array cut short, or with an index far out of range."""
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from ({**fields, name: part} for part in damaged(value))
        elif isinstance(value, np.ndarray) and value.size:
            yield {**fields, name: value[..., :-1]}
            if value.dtype.kind == "i" and name not in ("histories", "title_votes"):
                yield {**fields, name: np.full_like(value, 10**9)}


def test_damaged_arrays_are_refused(nlp, factory):
    tagger = make(factory)[1]
    variants = list(damaged(nlp.get_pipe("tagger").learnt.fields()))
    assert len(variants) > 5
    for fields in variants:
        with pytest.raises(InputError, match="damaged"):
            tagger.from_bytes(
                serialize.dumps(tagger.trainer.name, {"trained": True, "model": fields})
            )


def test_a_long_sentence_is_tagged_as_its_parts_are(nlp):
    words = "the old ferry left a wake and".split()
    doc = nlp.get_pipe("tagger")(Doc(nlp.vocab, words * 3500, sent_starts=[True] + [False] * 24499))
    tags = np.array([token.tag_ for token in doc]).reshape(-1, len(words))
    assert (tags[1:-1] == tags[1]).mean() > 0.9


def test_many_labels(factory):
    pick = random.Random(0)
    sentences = [[(f"w{i}", f"T{i}") for i in pick.sample(range(300), 10)] for _ in range(400)]
    nlp, tagger = make(factory)
    tagger.fit(sentences)
    doc = nlp(" ".join(f"w{i}" for i in range(300)))
    assert np.mean([token.tag_ == f"T{token.i}" for token in doc]) > 0.9
