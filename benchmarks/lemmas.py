"""The lemmatizer: accuracy on the treebanks' test files, and speed beside spaCy's lookup."""

from itertools import chain

import spacy
from common import data_folder, header, race, rate, ratio, row, seconds
from spacy.lookups import Lookups
from spacy.tokens import Doc

from spacy_hmm_tagger import load, read_docs

TREEBANKS = {"en": "ud-english-ewt", "tr": "ud-turkish-imst", "it": "ud-italian-partut"}


def read(nlp, part):
    file = data_folder() / TREEBANKS[nlp.lang] / f"{part}.conllu"
    return list(read_docs(file, nlp, multiword="words"))


def with_only(doc, attrs):
    attrs = ["SENT_START", "SPACY", *attrs]
    return Doc(doc.vocab, words=[t.text for t in doc]).from_array(attrs, doc.to_array(attrs))


def accuracy(annotator, gold, attrs):
    predicted = annotator.pipe(with_only(doc, attrs) for doc in gold)
    right = [a.lemma == b.lemma for a, b in zip(chain(*predicted), chain(*gold)) if b.lemma]
    return f"{100 * sum(right) / len(right):.1f}"


def accuracies():
    header("Lemma accuracy", "Plain lookup", "No tags", "Gold POS", "Gold POS and tags")
    for language, name in TREEBANKS.items():
        nlp = spacy.blank(language)
        train, test = read(nlp, "train"), read(nlp, "test")
        plain = nlp.create_pipe("lookup_lemmatizer", config={"model": {"plain": True}}).fit(train)
        full = nlp.create_pipe("lookup_lemmatizer").fit(train)
        by_input = (accuracy(full, test, attrs) for attrs in ([], ["POS"], ["POS", "TAG"]))
        row(name, accuracy(plain, test, []), *by_input)
    nlp = load("en")
    header("Lemma accuracy", "Predicted tags")
    row('`load("en")` on ud-english-ewt', accuracy(nlp, read(nlp, "test"), []))


def speed():
    nlp = spacy.blank("en")
    train = read(nlp, "train")
    lookups = Lookups()
    table = {t.text: t.lemma_ for t in chain(*train) if t.lemma and t.lemma != t.orth}
    lookups.add_table("lemma_lookup", table)
    peer = nlp.create_pipe("lemmatizer", config={"mode": "lookup", "overwrite": True})
    peer.initialize(lookups=lookups)
    sentences = [sentence for doc in read(nlp, "test") for sentence in doc.sents]
    ones = [with_only(sentence.as_doc(), ["TAG", "POS"]) for sentence in sentences]
    tens = [Doc.from_docs(ones[i : i + 10]) for i in range(0, len(ones), 10)]
    n_words = sum(map(len, ones))

    def new_lemmatizer():
        lemmatizer = nlp.create_pipe("lookup_lemmatizer", config={"pretrained": "en"})
        lemmatizer(nlp.make_doc("Load the model"))
        return lemmatizer

    def report(name, times):
        row(name, *(rate(n_words, time) for time in times), ratio(*times))

    def batches(component):
        return lambda: list(component.pipe(tens))

    ours = new_lemmatizer()
    header("Lemmas, words a second", "spaCy's lookup lemmatizer", "Ours", "Speed-up")
    peer_time, our_time = race(batches(peer), batches(ours))
    report("Ten-sentence Docs", (peer_time, our_time))
    cold_time = min(seconds(batches(new_lemmatizer())) for _ in range(3))
    report(f"The same, on the first {n_words:,} words after loading", (peer_time, cold_time))
    calls = race(lambda: list(map(peer, ones)), lambda: list(map(ours, ones)))
    report("A call for each sentence", calls)


if __name__ == "__main__":
    speed()
    accuracies()
