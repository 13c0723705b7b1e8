import pickle
import tracemalloc

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_hmm_tagger import InputError, serialize
from spacy_hmm_tagger.models.classifiers import trainer
from spacy_hmm_tagger.registry.classifiers import CLASSIFIERS

TEXTBOOK = {"ngram": 1, "binary": False, "smoothing": "add_one"}
BILLS = {"RENT DUE": "home", "RENT LATE": "home", "GAS BILL": "home", "PIZZA NIGHT": "fun"}
REVIEWS = {
    "great hotel": "good hotel",
    "a great room": "good hotel",
    "awful hotel": "bad hotel",
    "an awful room": "bad hotel",
    "great film": "good film",
    "a great plot": "good film",
    "awful film": "bad film",
    "an awful plot": "bad film",
}

each_factory = pytest.mark.parametrize("factory", CLASSIFIERS)


def labelled(nlp, corpus):
    docs = [nlp.make_doc(text) for text in corpus]
    for doc, labels in zip(docs, corpus.values()):
        doc.cats = dict.fromkeys(labels.split(), 1.0) if isinstance(labels, str) else labels
    return docs


def fitted(factory, corpus, labels=None, **model):
    nlp = spacy.blank("en")
    classifier = nlp.add_pipe(factory, config={"labels": labels, "model": model})
    return nlp, classifier.fit(iter(labelled(nlp, corpus)))


def likely(doc):
    return {label for label, probability in doc.cats.items() if probability > 0.5}


def scores(nlp, corpus):
    return nlp.evaluate([Example(nlp.make_doc(doc.text), doc) for doc in labelled(nlp, corpus)])


def test_textbook_naive_bayes():
    nlp, _ = fitted("naive_bayes_textcat", BILLS, **TEXTBOOK)
    assert nlp("PIZZA NIGHT").cats["fun"] == pytest.approx(0.736, abs=5e-4)


@pytest.mark.parametrize("model", [TEXTBOOK, {}])
@pytest.mark.parametrize("text", ["", "zzqx", " \n"])
def test_a_text_without_known_words_gets_the_priors(model, text):
    nlp, _ = fitted("naive_bayes_textcat", BILLS, **model)
    assert nlp(text).cats == pytest.approx({"home": 0.75, "fun": 0.25}, abs=1e-12)


@each_factory
@pytest.mark.parametrize("corpus", [BILLS, {**BILLS, "BUS FARE": "travel"}])
def test_learns_two_labels_or_many(factory, corpus):
    nlp, classifier = fitted(factory, corpus)
    assert classifier.labels == tuple(sorted(set(corpus.values())))
    for doc, label in zip(nlp.pipe(corpus), corpus.values()):
        assert max(doc.cats, key=doc.cats.get) == label
        assert doc.cats == nlp(doc.text).cats
    for text in ["", "rent " * 20_000, *corpus]:
        assert sum(nlp(text).cats.values()) == pytest.approx(1, abs=1e-12)


@each_factory
def test_unseen_words_whitespace_and_case_change_nothing(factory):
    nlp, _ = fitted(factory, BILLS)
    assert nlp("zzqx pizza \n Night zzqx").cats == nlp("PIZZA NIGHT").cats


@each_factory
def test_bigrams_see_word_order(factory):
    corpus = {"dog bites man": "dull", "man \n bites dog": "news"}
    nlp, classifier = fitted(factory, corpus)
    assert likely(nlp("a man bites")) == {"news"}
    best = {item.feature for item in classifier.most_informative(2, "news")}
    assert best == {"man bites", "bites dog"}


@each_factory
def test_two_classifiers_keep_to_their_own_labels_and_scores(factory):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, "mood", config={"labels": ["good", "bad"]})
    nlp.add_pipe(factory, "topic", config={"labels": ["hotel", "film"]})
    docs = labelled(nlp, {**REVIEWS, "great stuff": "good"})
    nlp.initialize(lambda: [Example(nlp.make_doc(doc.text), doc) for doc in docs])
    doc = nlp("awful plot")
    assert likely(doc) == {"bad", "film"}
    assert doc.cats["good"] + doc.cats["bad"] == pytest.approx(1)
    assert doc.cats["hotel"] + doc.cats["film"] == pytest.approx(1)
    result = scores(nlp, {"great film": "bad film", "awful room": "good hotel", "plot": "bad"})
    assert result["mood_macro_f"] < 0.5
    assert result["topic_macro_f"] == 1
    assert result["cats_score"] == pytest.approx((result["mood_macro_f"] + 1) / 2)


@each_factory
def test_several_true_labels_are_learnt_as_multi_label(factory):
    nlp, classifier = fitted(factory, REVIEWS)
    assert not classifier.exclusive
    assert likely(nlp("awful plot")) == {"bad", "film"}
    assert scores(nlp, REVIEWS)["cats_macro_f"] == 1
    best = classifier.most_informative(1, "good")[0]
    assert (best.feature, best.against) == ("great", "not good")
    assert best.likelihood_ratio == pytest.approx(5)


@each_factory
def test_a_single_label_is_a_question_of_yes_or_no(factory):
    nlp, _ = fitted(factory, {"win cash": {"spam": 1}, "see you": {"spam": 0}})
    assert nlp("cash").cats["spam"] > 0.5 > nlp("see you").cats["spam"]


def test_unannotated_docs_are_passed_over():
    _, classifier = fitted("naive_bayes_textcat", {**BILLS, "PIZZA RENT": {}})
    assert classifier.to_bytes() == fitted("naive_bayes_textcat", BILLS)[1].to_bytes()


def test_a_gold_label_that_training_lacked_counts_as_an_error():
    nlp, _ = fitted("naive_bayes_textcat", BILLS)
    assert scores(nlp, {"RENT DUE": "home", "BUS FARE": "travel"})["cats_micro_f"] == 0.5


def test_predicting_leaves_a_shared_dict_of_gold_labels_alone():
    nlp, classifier = fitted("naive_bayes_textcat", BILLS)
    shared = {"home": 1.0}
    rent, pizza = classifier.pipe(labelled(nlp, {"RENT": shared, "PIZZA NIGHT": shared}))
    assert (likely(rent), likely(pizza), shared) == ({"home"}, {"fun"}, {"home": 1.0})


@each_factory
def test_most_informative_features_have_likelihood_ratios(factory):
    _, classifier = fitted(factory, BILLS, **TEXTBOOK)
    listed = classifier.most_informative(100)
    assert [item.weight for item in listed] == sorted((i.weight for i in listed), reverse=True)
    pizza = next(item for item in listed if item.feature == "pizza")
    assert (pizza.label, pizza.against) == ("fun", "home")
    assert pizza.likelihood_ratio == pytest.approx((2 / 9) / (1 / 13), rel=1e-12)


def test_the_explained_weights_add_up_to_the_log_odds():
    nlp, classifier = fitted("naive_bayes_textcat", BILLS, binary=False)
    doc = nlp("pizza pizza night rent zzqx")
    total = sum(i.weight if i.label == "fun" else -i.weight for i in classifier.explain(doc))
    assert total + np.log(1 / 3) == pytest.approx(np.log(doc.cats["fun"] / doc.cats["home"]))


@each_factory
@pytest.mark.parametrize("corpus", [BILLS, REVIEWS])
def test_is_repeatable_and_survives_saving_and_pickling(factory, corpus, tmp_path):
    nlp, classifier = fitted(factory, corpus)
    assert classifier.to_bytes() == fitted(factory, corpus)[1].to_bytes()
    text = "a great pizza night"
    expected = nlp(text).cats
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        with copy.memory_zone():
            assert copy(text).cats == expected
        assert copy(text).cats == expected
        assert copy.get_pipe(factory).most_informative() == classifier.most_informative()


@pytest.mark.parametrize("field", ["weights", "bias", "counts", "keys", "ngrams", "n_texts"])
def test_a_damaged_model_is_refused(field):
    _, classifier = fitted("naive_bayes_textcat", BILLS)
    fields = classifier.learnt.fields()
    saved = {"trained": True, "model": {**fields, field: fields[field][:-1]}}
    with pytest.raises(InputError, match="damaged"):
        classifier.from_bytes(serialize.dumps(classifier.trainer.name, saved))


@pytest.mark.parametrize(
    ("corpus", "settings", "message"),
    [
        ({}, {}, "no labelled texts"),
        ({"a": {}}, {}, "no labelled texts"),
        ({"a": "x", "b": "x"}, {}, "Every text has the label 'x'"),
        ({"": "x", " ": "y"}, {}, "no words"),
        ({"": "x"}, {}, "Every text"),
        ({"a": {"x": "yes"}}, {}, "as numbers"),
        ({"a": {1: 1.0}, "b": {2: 1.0}}, {}, "must be strings"),
        ({str(i): str(i) for i in range(2001)}, {}, "columns swapped"),
        (BILLS, {"labels": ["home", "Fun"]}, "the label 'Fun'.*names 'fun', 'home'"),
        (BILLS, {"min_count": 5}, "min_count"),
        (BILLS, {"ngram": 0}, "`ngram` must be"),
        (BILLS, {"alpha": 0}, "`alpha` must be"),
        (BILLS, {"smoothing": "none"}, "`smoothing` must be"),
    ],
)
def test_what_cannot_be_learnt_is_refused_with_the_reason(corpus, settings, message):
    with pytest.raises(InputError, match=message):
        fitted("naive_bayes_textcat", corpus, **settings)


def test_too_many_weights_are_refused(monkeypatch):
    monkeypatch.setattr(trainer, "MAX_WEIGHTS", 10)
    with pytest.raises(InputError, match="min_count"):
        fitted("naive_bayes_textcat", BILLS)


@pytest.fixture(scope="module")
def many_texts():
    """40,000 texts of 50 words, of 50,000 distinct words. A label prefers half of the words."""
    nlp = spacy.blank("en")
    words = np.array([f"w{i}" for i in range(50_000)], object)
    ids = np.random.default_rng(0).integers(0, 30_000, (40_000, 50))
    ids[1::2] += 20_000
    docs = [Doc(nlp.vocab, words=text) for text in words[ids].tolist()]
    for i, doc in enumerate(docs):
        doc.cats = {"odd" if i % 2 else "even": 1.0}
    return nlp, docs


@each_factory
def test_memory_follows_the_counts(factory, many_texts):
    nlp, docs = many_texts
    fitted(factory, BILLS)  # compiling is not to be counted
    tracemalloc.start()
    classifier = nlp.create_pipe(factory).fit(docs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200 * 40_000 * 50  # a byte for each text and word would be five times that
    assert likely(classifier(nlp("w1 w2 w3 w4 w5"))) == {"even"}


def test_strings_in_place_of_docs_are_refused():
    _, classifier = fitted("naive_bayes_textcat", BILLS)
    with pytest.raises(InputError, match="takes a Doc"):
        classifier.explain("a string")
    with pytest.raises(InputError, match="learns from Docs"):
        classifier.fit([("good", "pos")])
