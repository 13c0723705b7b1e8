from copy import deepcopy
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
import spacy

from spacy_hmm_tagger import InputError, read_docs, register_feature
from spacy_hmm_tagger.features.short_keys import ShortKeys, shorten
from spacy_hmm_tagger.models.gold_tags import gold_tags, table_of_pairs
from spacy_hmm_tagger.models.linear import candidates, word_sums
from spacy_hmm_tagger.models.linear.candidates import ANY_SLACK, MAX_CANDIDATES
from spacy_hmm_tagger.models.linear.crf import CRF
from spacy_hmm_tagger.models.linear.memm import MEMM
from spacy_hmm_tagger.models.linear.online import Optimizer
from spacy_hmm_tagger.models.tagging import Pins
from spacy_hmm_tagger.serialize import Saved, dumps, loads
from spacy_hmm_tagger.text.sentences import Sentences

CORPUS = [
    [("Owls", "NNS"), ("hunt", "VBP")],
    [("the", "DT"), ("hunt", "NN"), ("ends", "VBZ")],
    [("hunt", "VBP")],
]


def fitted(factory, corpus=CORPUS, **model):
    return spacy.blank("en").add_pipe(factory, config={"model": model}).fit(corpus)


def label_scores(optimizer, rows):
    scores = optimizer.weights.scores(rows).astype(np.float64)
    return scores[:, optimizer.outputs_of[0]] + scores[:, optimizer.outputs_of[1]]


def crf_loss(optimizer, examples):
    scores, steps = label_scores(optimizer, examples.rows), optimizer.transitions.log_scores

    def score(start, path):
        emissions = scores[range(start, start + len(path)), path].sum()
        return emissions + sum(float(steps[step]) for step in pairwise([-1, *path, -1]))

    loss = 0
    for start, stop in pairwise(examples.offsets):
        paths = product(range(scores.shape[1]), repeat=stop - start)
        loss += np.logaddexp.reduce([score(start, path) for path in paths])
        loss -= score(start, examples.gold[start:stop])
    return loss


def memm_loss(optimizer, examples):
    scores = label_scores(optimizer, examples.rows)
    return (np.logaddexp.reduce(scores, axis=1) - scores[range(len(scores)), examples.gold]).sum()


@pytest.mark.parametrize("kind", ["crf", "memm"])
def test_gradients_against_finite_differences(kind):
    trainer = (CRF if kind == "crf" else MEMM)(features=["lower", "suffix1", "lower[-1]"])
    data = trainer.training_set(
        gold_tags(table_of_pairs(CORPUS), None, "", False)[0], previous_label=kind == "memm"
    )
    # With a clock, a step is the plain gradient times the rate.
    optimizer, examples = Optimizer(data, 1.0, clock=True), data.examples
    arrays = [optimizer.weights.values, optimizer.transitions.log_scores.ravel()][
        : 1 + (kind == "crf")
    ]
    random = np.random.default_rng(0)
    gradients, loss = [], crf_loss if kind == "crf" else memm_loss
    for array in arrays:
        array[:] = random.normal(0, 0.2, len(array))
    for array in arrays:
        gradients.append(np.empty(len(array)))
        for i, value in enumerate(array.copy()):
            losses = []
            for shift in 0.01, -0.01, 0:
                array[i] = value + shift
                losses.append(loss(optimizer, examples))
            gradients[-1][i] = (losses[0] - losses[1]) / 0.02
    before = [array.copy() for array in arrays]
    if kind == "crf":
        optimizer.learn_paths(examples, optimizer.candidates(examples))
    else:
        trainer.step(optimizer, examples)
    for old, new, gradient, rate in zip(before, arrays, gradients, (1, 0.5)):
        assert np.abs(gradient).max() > 0.5
        # Training skips gradients under 0.002.
        np.testing.assert_allclose((old - new) / rate, gradient, rtol=0, atol=0.005)


def test_plain_naive_bayes_worked_by_hand():
    corpus = [[("a", "X")], [("a", "X")], [("a", "Y")], [("b", "Y")], [("b", "Y")], [("b", "Y")]]
    tagger = fitted("naive_bayes_tagger", corpus, features=["lower"], weighted=False, smoothing=1.0)
    # With one feature, P(label | a) is the count plus the prior, and priors add half a count.
    odds = np.array([2 + 2.5 / 6, 1 + 4.5 / 6])
    found = tagger.probabilities(spacy.blank("en")("a"))[0, :2]
    np.testing.assert_allclose(found, odds / odds.sum(), rtol=0.01)


def test_a_memm_multiplies_probabilities_given_the_previous_label():
    model = fitted("memm_tagger", epochs=1, learning_rate=0.02, prune=0.0).learnt
    sentence = Sentences.of([["the", "Owls", "hunt"]])
    keys = model.extractor.keys(sentence)
    scores = model.feature_scores(keys).reshape(*keys.shape, -1).sum(axis=1)
    for labels, log_probability in model.n_best(sentence, 5):
        local = scores + model.transitions.log_scores[[-1, *labels[:-1]], :-1]
        local -= np.logaddexp.reduce(local, axis=1, keepdims=True)
        assert log_probability == pytest.approx(local[range(3), labels].sum(), abs=1e-3)


@pytest.fixture(scope="module")
def trained(sample):
    nlp = spacy.blank("en")
    docs = list(read_docs(sample / "dev.conllu", nlp))
    texts = [[token.text for token in sentence] for doc in docs for sentence in doc.sents]
    sentences = Sentences.of([*texts, "ALL IN CAPITALS HERE".split()])
    return nlp.add_pipe("crf_tagger").fit(docs).learnt, sentences


def restored(model):
    return CRF().restore(loads(dumps(CRF.name, model.fields()), CRF.name, "test"))


def listed(found):
    lists, offsets, labels, scores = found
    parts = (slice(offsets[i], offsets[i + 1]) for i in lists)
    return [dict(zip(labels[part].tolist(), scores[part].tolist())) for part in parts]


def test_cached_sums_give_what_single_features_give(trained):
    model, sentences = deepcopy(trained)
    model.decoding = replace(model.decoding, slack=ANY_SLACK)
    keys = model.extractor.keys(sentences)
    keys[(model.cased_ids(sentences) % 2 == 1)[:, None] & model.extractor.case_sensitive] = 0
    scores = model.feature_scores(keys).reshape(*keys.shape, -1).sum(axis=1)
    scores -= scores.max(axis=1, keepdims=True)
    for row, found in zip(scores, listed(model.candidates(sentences, None))):
        near = np.sort(row[row >= -model.decoding.margin])[::-1][:MAX_CANDIDATES]
        assert list(found.values()) == row[list(found)].tolist() == near.tolist()


def test_a_cache_that_keeps_filling_up_gives_the_same_scores(trained, monkeypatch):
    model, sentences = trained
    monkeypatch.setattr(word_sums, "_CACHE_BYTES", 0)
    monkeypatch.setattr(candidates, "_SLICE_CELLS", 2000)
    cramped = restored(model)
    assert len(cramped._finder._word_sums.sums) < len(sentences.words) / 3
    assert listed(cramped.candidates(sentences, None)) == listed(model.candidates(sentences, None))


def test_shortlists_settle_words_and_give_way_to_pins(trained):
    model, sentences = deepcopy(trained)
    model.decoding = replace(model.decoding, slack=ANY_SLACK)
    labels = model.predict(sentences)
    model.narrow_shortlists(sentences)
    assert (model.candidates(sentences, None).lists < len(model.labels)).mean() > 0.1
    assert (model.predict(sentences) == labels).mean() > 0.999

    others = ((labels + 1) % len(model.labels)).astype(np.int32)
    pins = Pins(others, np.eye(len(model.labels), dtype=bool))
    np.testing.assert_array_equal(model.predict(sentences, pins), others)


@register_feature("is_doubled")
def is_doubled(word):
    return word[0] == word[-1]


@register_feature("in_question")
def in_question(words, i):
    return words[-1] == "?"


def test_users_features_of_a_word_and_of_its_sentence():
    words = [("aba", "SAME"), ("cdc", "SAME"), ("abc", "OTHER"), ("cda", "OTHER")]
    tagger = fitted("crf_tagger", [[pair] for pair in words] * 9, features=["bias", "is_doubled"])
    assert [tagger.n_best([word], 1)[0].tags for word in ("xyx", "xyz")] == [["SAME"], ["OTHER"]]

    corpus = [[("x", tag), *[("y", "Y")] * 12, (end, ".")] for tag, end in ("Q?", "S.")] * 9
    tagger = fitted("perceptron_tagger", corpus, extra_features=["in_question lower"])
    tagger.from_bytes(tagger.to_bytes())
    assert [tagger.n_best(["x", *"y" * 12, end], 1)[0].tags[0] for end in "?."] == ["Q", "S"]


def test_word_classes_reach_unseen_words_and_are_saved_with_the_model(tmp_path):
    table = tmp_path / "classes.tsv"
    text = "owl\tbird\t\r\n\r\nWren\tbird\tx\r\noak\ttree\t\r\nash\ttree\tx\r\n"
    table.write_bytes(text.encode("utf-8-sig"))
    corpus = [[("owl", "BIRD")], [("oak", "TREE")], [("pin", "OTHER")]] * 9
    tagger = fitted("crf_tagger", corpus, features=["word_class1"], word_classes=str(table))
    table.unlink()
    tagger.from_bytes(tagger.to_bytes())
    assert tagger.n_best(["wren", "ASH", "cup"], 1)[0].tags == ["BIRD", "TREE", "OTHER"]


@pytest.mark.parametrize(
    ("text", "features", "message"),
    [
        ("owl\tbird\noak tree\n", ["word_class1"], "line 2"),
        ("\n", ["word_class1"], "lists no words"),
        (None, ["word_class1"], "must name a file"),
        ("owl\tbird\n", ["word_class2"], "names `word_class2`"),
        ("owl\tbird\n", ["lower"], "no template"),
    ],
)
def test_a_wrong_table_of_word_classes_is_named(tmp_path, text, features, message):
    table = tmp_path / "classes.tsv"
    if text:
        table.write_text(text)
    with pytest.raises(InputError, match=message):
        fitted("crf_tagger", features=features, word_classes=str(table))


@pytest.mark.parametrize("n_keys", [0, 1, 50, 5000])
def test_short_keys_are_found_however_they_crowd(n_keys):
    random = np.random.default_rng(n_keys)
    keys = random.integers(2**64, size=n_keys + 100, dtype=np.uint64)
    keys[::2] >>= np.uint64(9)
    known = np.unique(shorten(keys[:n_keys]))
    table = ShortKeys.restore(Saved({"keys": ShortKeys(known).packed()}, "test"), "keys")
    place = {key: i for i, key in enumerate(known.tolist())}
    assert table.find(keys).tolist() == [place.get(key, -1) for key in shorten(keys).tolist()]


def test_saving_keeps_every_score(trained):
    model, sentences = trained
    again = restored(model)
    assert listed(again.candidates(sentences, None)) == listed(model.candidates(sentences, None))


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (["colour"], "no feature named 'colour'"),
        (["lower[-99]"], "not a feature template"),
        (["lower[-1"], "not a feature template"),
        ([], "list of 1 to"),
        (["tag[-1]"], "`tag`"),
    ],
)
def test_a_wrong_template_is_named(features, message):
    with pytest.raises(InputError, match=message):
        fitted("crf_tagger", features=features)


@pytest.mark.parametrize(
    ("factory", "setting"),
    [
        ("perceptron_tagger", {"averaged": False}),
        ("memm_tagger", {"greedy": True}),
        ("naive_bayes_tagger", {"previous_tag": True}),
        ("crf_tagger", {"seed": 1}),
    ],
)
def test_a_setting_gives_another_model_that_also_learns(factory, setting):
    tagger = fitted(factory, CORPUS * 10, **setting)
    assert tagger.to_bytes() != fitted(factory, CORPUS * 10).to_bytes()
    assert [t.tag_ for t in tagger(spacy.blank("en")("the hunt ends"))] == ["DT", "NN", "VBZ"]
