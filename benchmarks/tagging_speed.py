"""The HMM against its peers on EWT: tagging and training."""

import subprocess
import sys

import spacy
from common import (
    as_docs,
    ewt_sentences,
    header,
    race,
    rate,
    ratio,
    row,
    seconds,
    use_one_core,
)
from nltk.tag.tnt import TnT
from rustling.hmm import HiddenMarkovModel

from spacy_hmm_tagger.text.sentences import Sentences


def ours():
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger", config={"pretrained": "en"})
    return nlp


def column(sentences, index):
    return [[word[index] for word in sentence] for sentence in sentences]


def rustling(words, tags):
    # Labelled training sets the real number of states. This smoothing does best on EWT dev.
    model = HiddenMarkovModel(n_states=1, gamma=0.001)
    model.fit(words, tags)
    return model


def tagging(train, test):
    words, n_words = column(test, 0), sum(map(len, test))
    penn, upos = (rustling(column(train, 0), column(train, index)) for index in (1, 2))
    tagger = ours().get_pipe("hmm_tagger")
    tens, ones = as_docs(test, tagger.vocab, 10), as_docs(test, tagger.vocab, 1)
    # A model of its own, since a model remembers the words of one source at a time.
    model, sentences = ours().get_pipe("hmm_tagger").learnt, Sentences.of(words)
    works = {
        "rustling HMM on lists, UPOS": lambda: upos.predict(words),
        "rustling HMM on lists, Penn": lambda: penn.predict(words),
        "The HMM on the table, without Docs": lambda: model.predict(sentences),
        "`hmm_tagger`, ten-sentence Docs": lambda: list(tagger.pipe(tens)),
        "`hmm_tagger`, one-sentence Docs": lambda: list(tagger.pipe(ones)),
    }
    times = dict(zip(works, race(*works.values(), rounds=15)))
    first_times = []
    for _ in range(5):
        fresh = ours().get_pipe("hmm_tagger")
        fresh(tens[0][:1].as_doc())  # loads the model, and knows one word
        first_times.append(seconds(lambda fresh=fresh: list(fresh.pipe(tens))))
    times["`hmm_tagger`, first pass, every word new to it"] = min(first_times)
    upos_time, penn_time, *_ = times.values()
    header("Tagging EWT test", "Words a second", "Against rustling, UPOS", "Against rustling, Penn")
    for name, time in times.items():
        row(name, rate(n_words, time), ratio(upos_time, time), ratio(penn_time, time))


def training(train):
    tagger = spacy.blank("en").add_pipe("hmm_tagger")
    docs = as_docs(train, tagger.vocab, 10, annotated=True)
    words, tags = column(train, 0), column(train, 1)
    pairs = [[word[:2] for word in sentence] for sentence in train]
    times = race(
        lambda: TnT().train(pairs),
        lambda: rustling(words, tags),
        lambda: tagger.fit(docs),
        rounds=3,
    )
    header("Training on EWT", "Seconds", "Against TnT")
    for name, time in zip(["NLTK TnT", "rustling HMM", "`hmm_tagger.fit`"], times):
        row(name, f"{time:.2f}", ratio(times[0], time))


def import_cost():
    timer = "start = time(); import spacy_hmm_tagger.registry; print(time() - start)"
    command = [sys.executable, "-c", f"import spacy; from time import time; {timer}"]
    added = min(float(subprocess.check_output(command)) for _ in range(5))
    print(f"\nThe plugin adds {added:.3f} s to the first `spacy.blank`.")


if __name__ == "__main__":
    use_one_core()
    train_sentences, test_sentences = ewt_sentences("train"), ewt_sentences("test")
    tagging(train_sentences, test_sentences)
    training(train_sentences)
    import_cost()
