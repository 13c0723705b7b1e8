"""The HMM against its peers on EWT: tagging, training, start-up, and raw text to noun chunks."""

import os
import subprocess
import sys
import tempfile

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

from spacy_hmm_tagger import load
from spacy_hmm_tagger.text.sentences import Sentences

SENTENCE = "The old ferry left a wake."


def ours():
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger", config={"pretrained": "en"})
    nlp.add_pipe("regex_chunker")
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


def raw_text(test):
    texts = [doc.text for doc in as_docs(test, spacy.blank("en").vocab, 10)]
    n_words = sum(map(len, test))
    peer = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    pipelines = {
        "en_core_web_sm, without NER and lemmas": peer,
        "en_core_web_sm, as it loads": spacy.load("en_core_web_sm"),
        "`hmm_tagger` and `regex_chunker`": ours(),
        '`load("en")`, with sentences and lemmas': load("en"),
    }

    def chunk_all(nlp):
        return lambda: [list(doc.noun_chunks) for doc in nlp.pipe(texts)]

    def call(nlp):
        return lambda: [nlp(SENTENCE) for _ in range(200)]

    piped = race(*map(chunk_all, pipelines.values()), rounds=3)
    called = race(*map(call, pipelines.values()), rounds=9)
    header(
        "Raw text to tags and noun chunks",
        "`nlp.pipe`, words a second",
        "Ratio",
        "`nlp(text)` on a short sentence",
        "Ratio",
    )
    for name, pipe_time, call_time in zip(pipelines, piped, called):
        row(
            name,
            rate(n_words, pipe_time),
            ratio(piped[0], pipe_time),
            f"{call_time / 200 * 1e6:.0f} µs",
            ratio(called[0], call_time),
        )


def start_up():
    def process(code, **environment):
        command = [sys.executable, "-c", f"import spacy; {code}"]
        return lambda: subprocess.run(command, check=True, env=os.environ | environment)

    hmm = "nlp = spacy.blank('en'); nlp.add_pipe('hmm_tagger', config={'pretrained': 'en'}); nlp"
    ready_made = f"import spacy_hmm_tagger; spacy_hmm_tagger.load('en')({SENTENCE!r})"
    works = {
        "Loading en_core_web_sm": process("spacy.load('en_core_web_sm')"),
        "Loading the bundled HMM, and tagging a sentence": process(f"{hmm}({SENTENCE!r})"),
        'The same with `load("en")`': process(ready_made),
    }
    times = race(*works.values())
    header("A new process", "Seconds", "Against en_core_web_sm's time")
    for name, time in zip(works, times):
        row(name, f"{time:.2f}", f"{time / times[0]:.2f}×")
    with tempfile.TemporaryDirectory() as empty:
        cold = seconds(process(ready_made, NUMBA_CACHE_DIR=empty))
    row("The same for the first time ever, which compiles the kernels", f"{cold:.1f}", "")
    timer = "start = time(); import spacy_hmm_tagger.registry; print(time() - start)"
    command = [sys.executable, "-c", f"import spacy; from time import time; {timer}"]
    added = min(float(subprocess.check_output(command)) for _ in range(5))
    row("What the plugin adds to the first `spacy.blank`", f"{added:.3f}", "")


if __name__ == "__main__":
    use_one_core()
    train_sentences, test_sentences = ewt_sentences("train"), ewt_sentences("test")
    tagging(train_sentences, test_sentences)
    training(train_sentences)
    raw_text(test_sentences)
    start_up()
