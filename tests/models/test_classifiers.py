"""The trainers against scikit-learn, a perceptron worked step by step, and published figures."""

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from spacy.tokens import Doc

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.models.classifiers import nbsvm

POLARITY, DECEPTION = ["negative", "positive"], ["deceptive", "truthful"]
nlp = spacy.blank("en")


def fit(factory, texts, gold, **model):
    docs = [Doc(nlp.vocab, words=words) for words in texts]
    for doc, label in zip(docs, gold):
        doc.cats = {str(label): 1.0}
    return nlp.create_pipe(factory, config={"model": model}).fit(docs)


def probabilities(classifier, texts):
    docs = classifier.pipe(Doc(nlp.vocab, words=words) for words in texts)
    return np.array([[doc.cats[label] for label in classifier.labels] for doc in docs])


def log_odds(classifier, texts):
    no, yes = np.log(probabilities(classifier, texts)).T
    return yes - no


def counter(ngram, binary):
    def words(tokens):
        return [token.lower() for token in tokens if token.strip()]

    settings = {"tokenizer": words, "token_pattern": None, "lowercase": False}
    return CountVectorizer(ngram_range=(1, ngram), binary=binary, **settings)


# "X" and "number" are spaCy symbols, whose ids are not hashes.
TEXTS = st.lists(st.lists(st.sampled_from(["a", "A", "b", "X", "number", "\n"])), min_size=3)


@given(TEXTS, TEXTS, st.integers(1, 4), st.booleans(), st.sampled_from([1, 0.1]))
def test_naive_bayes_matches_scikit_learn(train, test, ngram, binary, alpha):
    train = [["seen"], *train]
    gold = [i % 3 for i in range(len(train))]
    settings = {"ngram": ngram, "binary": binary, "smoothing": "add_one", "alpha": alpha}
    ours = fit("naive_bayes_textcat", train, gold, **settings)
    vectorizer = counter(ngram, binary)
    peer = MultinomialNB(alpha=alpha).fit(vectorizer.fit_transform(train), gold)
    expected = peer.predict_proba(vectorizer.transform(test))
    np.testing.assert_allclose(probabilities(ours, test), expected, atol=1e-9, rtol=0)
    names = map(ours.learnt.vocabulary.name, range(len(ours.learnt.weights)))
    assert sorted(names) == list(vectorizer.get_feature_names_out())


def noisy_corpus(n_texts):
    random = np.random.default_rng(0)
    gold = (random.random(n_texts) < 0.4).astype(int)
    ids = random.integers(0, 30, (n_texts, 12)) + 6 * gold[:, None]
    return [[f"w{i}" for i in text] for text in ids], gold


def test_the_svm_reaches_liblinears_optimum(monkeypatch):
    monkeypatch.setattr(nbsvm, "_TOLERANCE", 1e-9)
    monkeypatch.setattr(nbsvm, "_MAX_PASSES", 10_000)
    texts, gold = noisy_corpus(80)
    ours = fit("nbsvm_textcat", texts, gold, ngram=1, svm_share=1, cost=0.5, smoothing="add_one")
    counts = counter(1, True).fit_transform(texts).toarray()
    no, yes = MultinomialNB().fit(counts, gold).feature_log_prob_
    scaled = counts * (yes - no)
    expected = LinearSVC(C=0.5, tol=1e-10, dual=False).fit(scaled, gold).decision_function(scaled)
    actual = log_odds(ours, texts) / nbsvm._LOG_ODDS_AT_MARGIN
    np.testing.assert_allclose(actual, expected, atol=1e-5, rtol=0)


@pytest.mark.parametrize("averaged", [False, True])
def test_the_perceptron_matches_one_worked_step_by_step(averaged):
    texts, gold = noisy_corpus(40)
    ours = fit("perceptron_textcat", texts, gold, ngram=1, margin=0, epochs=3, averaged=averaged)
    rows = np.column_stack([counter(1, True).fit_transform(texts).toarray(), np.ones(len(gold))])
    weights, history, random = np.zeros(rows.shape[1]), [], np.random.default_rng(0)
    for i in np.concatenate([random.permutation(len(gold)) for _ in range(3)]):
        sign = 1 if gold[i] else -1
        if sign * rows[i] @ weights <= 0:
            weights = weights + sign * rows[i]
        history.append(weights)
    expected = rows @ (np.mean(history, axis=0) if averaged else weights)
    actual = log_odds(ours, texts)
    np.testing.assert_allclose(actual / actual.max(), expected / expected.max(), atol=1e-9, rtol=0)


@pytest.fixture(scope="module")
def hotels(data):
    folds = (data / f"hotel-reviews/*/*/fold{k}/*" for k in range(1, 6))
    labels = POLARITY + DECEPTION
    return [list(read_docs(fold, nlp, format="folders", labels=labels)) for fold in folds]


def macro_f(factory, folds, labels):
    scores = []
    for fold in folds:
        classifier = nlp.create_pipe(factory, config={"labels": labels})
        classifier.fit(doc for other in folds if other is not fold for doc in other)
        gold = [doc.cats for doc in fold]
        predicted = [doc.cats[labels[0]] > 0.5 for doc in classifier.pipe(fold)]
        for doc, cats in zip(fold, gold):
            doc.cats = cats
        truth = [cats[labels[0]] == 1 for cats in gold]
        scores.append(f1_score(truth, predicted, average="macro"))
    return 100 * np.mean(scores)


@pytest.mark.parametrize(
    ("factory", "polarity", "deception"),
    [("naive_bayes_textcat", 95.5, 88), ("nbsvm_textcat", 96, 89.5)],
)
def test_hotel_reviews(hotels, factory, polarity, deception):
    assert macro_f(factory, hotels, POLARITY) >= polarity
    assert macro_f(factory, hotels, DECEPTION) >= deception


def test_the_perceptron_on_hotel_reviews(hotels):
    both = [macro_f("perceptron_textcat", hotels, labels) for labels in (POLARITY, DECEPTION)]
    assert np.mean(both) >= 90


def test_default_smoothing_does_not_drown_a_small_label(hotels):
    docs = [doc for fold in hotels[1:] for doc in fold]
    train = [doc for i, doc in enumerate(docs) if doc.cats["positive"] or i % 8 == 0]
    negative = [doc for doc in hotels[0] if doc.cats["negative"]]

    def recall(**model):
        config = {"labels": POLARITY, "model": model}
        classifier = nlp.create_pipe("naive_bayes_textcat", config=config).fit(train)
        return np.mean([classifier(doc.copy()).cats["negative"] > 0.5 for doc in negative])

    assert recall() > recall(smoothing="add_one") + 0.4


def test_naive_bayes_matches_scikit_learn_on_long_texts(hotels):
    texts = [[token.text for token in doc] for doc in hotels[0] + hotels[1]]
    gold = [int(doc.cats["truthful"]) for doc in hotels[0]]
    train, test = texts[: len(gold)], texts[len(gold) :]
    ours = fit("naive_bayes_textcat", train, gold, ngram=1, binary=False, smoothing="add_one")
    vectorizer = counter(1, False)
    peer = MultinomialNB().fit(vectorizer.fit_transform(train), gold)
    expected = peer.predict_proba(vectorizer.transform(test))
    np.testing.assert_allclose(probabilities(ours, test), expected, atol=1e-9, rtol=0)


def test_nbsvm_on_movie_reviews(data):
    files = (data / f"movie-reviews/*/cv{k}*" for k in range(10))
    folds = [list(read_docs(fold, nlp, format="folders")) for fold in files]
    assert macro_f("nbsvm_textcat", folds, ["neg", "pos"]) >= 89
