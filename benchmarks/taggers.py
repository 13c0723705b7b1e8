"""Accuracy of the taggers with default settings, on test files that no setting was chosen on."""

import numpy as np
import spacy
from common import data_folder, header, row
from spacy.tokens import Doc

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.analysis.scores import score

TEXTBOOK = {"model": {"ngram": 2, "smoothing": "add_one", "unknown": "uniform"}}
FACTORIES = ["hmm_tagger", "naive_bayes_tagger", "perceptron_tagger", "memm_tagger", "crf_tagger"]


def read(path, nlp, **options):
    return list(read_docs(data_folder() / path, nlp, **options))


def trained(factory, path, lang="xx", config=None, **options):
    nlp = spacy.blank(lang)
    nlp.add_pipe("sentencizer")
    nlp.add_pipe(factory, "tagger", config=config or {}).fit(read(path, nlp, **options))
    return nlp


def percent(nlp, docs, *keys, raw=False):
    scores = score(nlp, docs, raw=raw)
    return " / ".join(f"{100 * scores[key]:.2f}" for key in keys)


def recased(docs, change):
    attrs = ["TAG", "POS", "SENT_START"]
    return [
        Doc(doc.vocab, [change(token.text) for token in doc]).from_array(attrs, doc.to_array(attrs))
        for doc in docs
    ]


def calibration(nlp, docs):
    tagger = nlp.get_pipe("tagger")
    probabilities = np.concatenate([tagger.probabilities(doc) for doc in docs])
    gold = np.array([token.tag_ for doc in docs for token in doc])
    sure, right = (
        probabilities.max(axis=1),
        np.array(tagger.labels)[probabilities.argmax(1)] == gold,
    )
    tenths = np.minimum(sure * 10, 9).astype(int)
    error = np.abs(np.bincount(tenths, sure - right)).sum() / len(sure)
    return f"{100 * error:.2f}", f"{100 * right[np.abs(sure - 0.9) < 0.05].mean():.1f}"


def english():
    header(
        "EWT test, UPOS / Penn",
        "As written",
        "In capitals",
        "In lower case",
        "Calibration error",
        "Right at 0.85–0.95",
    )
    for factory in FACTORIES:
        nlp = trained(factory, "ud-english-ewt/train.conllu", "en")
        test = read("ud-english-ewt/test.conllu", nlp, multiword="words")
        versions = test, recased(test, str.upper), recased(test, str.lower)
        cells = (percent(nlp, docs, "pos_acc", "tag_acc") for docs in versions)
        row(f"`{factory}`", *cells, *calibration(nlp, test))


def other_corpora():
    header("Corpus", "`hmm_tagger`", "`crf_tagger`", "Textbook HMM")
    corpora = [
        (f"{name}, UPOS", f"{folder}/train.conllu", f"{folder}/test.conllu", ["pos_acc"])
        for name, folder in [
            ("Turkish IMST", "ud-turkish-imst"),
            ("Vietnamese VTB", "ud-vietnamese-vtb"),
            ("Italian ParTUT", "ud-italian-partut"),
        ]
    ]
    corpora += [
        (f"{name} dev", f"{stem}_train_tagged.txt", f"{stem}_dev_tagged.txt", ["tag_acc"])
        for name, stem in [
            ("Italian ISDT", "italian-japanese/it_isdt"),
            ("Japanese GSD", "italian-japanese/ja_gsd"),
        ]
    ]
    brown = "brown-12/train.txt", "brown-12/test.txt", ["tag_acc", "sent_acc"]
    for name, train, test, keys in [*corpora, ("Brown, 12 tags, words / sentences", *brown)]:
        options = {"multiword": "words"} if train.endswith(".conllu") else {}
        cells = []
        for factory, config in ("hmm_tagger", {}), ("crf_tagger", {}), ("hmm_tagger", TEXTBOOK):
            nlp = trained(factory, train, config=config, **options)
            cells.append(percent(nlp, read(test, nlp, **options), *keys))
        row(name, *cells)


if __name__ == "__main__":
    english()
    other_corpora()
