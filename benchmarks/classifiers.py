"""The text classifiers: macro F1 on the published folds, and speed beside scikit-learn."""

from itertools import pairwise

import numpy as np
import spacy
from common import data_folder, header, race, rate, ratio, row
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from spacy_hmm_tagger import read_docs

POLARITY, DECEPTION = ["negative", "positive"], ["deceptive", "truthful"]
MODELS = {
    "Naive Bayes": ("naive_bayes_textcat", {}),
    "Naive Bayes, word counts and add-one": (
        "naive_bayes_textcat",
        {"ngram": 1, "binary": False, "smoothing": "add_one"},
    ),
    "Perceptron": ("perceptron_textcat", {}),
    "Perceptron, plain": ("perceptron_textcat", {"averaged": False, "margin": 0}),
    "NBSVM": ("nbsvm_textcat", {}),
}

nlp = spacy.blank("en")


def best(cats, labels):
    return max(labels, key=lambda label: cats.get(label, 0))


def macro_f(factory, model, folds, labels):
    """The mean over the folds, each predicted by a model of the others."""
    scores = []
    for fold in folds:
        classifier = nlp.create_pipe(factory, config={"labels": labels, "model": model})
        classifier.fit(doc for other in folds if other is not fold for doc in other)
        gold = [doc.cats for doc in fold]
        predicted = [best(doc.cats, labels) for doc in classifier.pipe(fold)]
        for doc, cats in zip(fold, gold):
            doc.cats = cats
        scores.append(f1_score([best(cats, labels) for cats in gold], predicted, average="macro"))
    return f"{100 * np.mean(scores):.1f}"


def accuracy(hotels, movies):
    header("Macro F1", "Hotels, polarity", "Hotels, deception", "Movies")
    tasks = (hotels, POLARITY), (hotels, DECEPTION), (movies, ["neg", "pos"])
    for name, (factory, model) in MODELS.items():
        row(name, *(macro_f(factory, model, folds, labels) for folds, labels in tasks))


def speed(docs, ngram):
    """scikit-learn is given lists of tokens, already in lower case."""
    tokens = [[token.lower_ for token in doc if not token.is_space] for doc in docs]
    gold = [best(doc.cats, POLARITY) for doc in docs]
    if ngram == 1:
        vectorizer = CountVectorizer(analyzer=lambda words: words, binary=True)
    else:
        vectorizer = CountVectorizer(analyzer=with_bigrams, binary=True)
    peer = make_pipeline(vectorizer, MultinomialNB())
    config = {"labels": POLARITY, "model": {"ngram": ngram}}
    ours = nlp.create_pipe("naive_bayes_textcat", config=config)
    fit = race(lambda: peer.fit(tokens, gold), lambda: ours.fit(docs))
    copies = [doc.copy() for doc in docs]
    predict = race(lambda: peer.predict_proba(tokens), lambda: list(ours.pipe(copies)))
    n_words = sum(map(len, tokens))
    for task, times in {"fit": fit, "predict": predict}.items():
        features = "Words" if ngram == 1 else "Words and bigrams"
        row(f"{features}, {task}", *(rate(n_words, time) for time in times), ratio(*times))


def with_bigrams(words):
    """The least work that gives CountVectorizer these features."""
    return [*words, *map(" ".join, pairwise(words))]


def main():
    data = data_folder()
    hotels = [
        list(
            read_docs(
                data / f"hotel-reviews/*/*/fold{k}/*",
                nlp,
                format="folders",
                labels=POLARITY + DECEPTION,
            )
        )
        for k in range(1, 6)
    ]
    movies = [
        list(read_docs(data / f"movie-reviews/*/cv{k}*", nlp, format="folders")) for k in range(10)
    ]
    header("Naive Bayes on the hotel reviews, words a second", "scikit-learn", "Ours", "Speed-up")
    for ngram in (2, 1):
        speed([doc for fold in hotels for doc in fold], ngram)
    accuracy(hotels, movies)


if __name__ == "__main__":
    main()
