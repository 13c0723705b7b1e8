"""Floors on real development data, a little under what the default settings reach."""

import pytest
import spacy

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.analysis.scores import score
from spacy_hmm_tagger.bridge.reading import from_docs
from spacy_hmm_tagger.workflows.training.tokenizers import LEARNT, token_agreement

EWT, TURKISH = "ud-english-ewt/{}.conllu", "ud-turkish-imst/{}.conllu"


@pytest.mark.parametrize(
    ("factory", "files", "key", "floor"),
    [
        ("hmm_tagger", EWT, "pos_acc", 0.948),
        ("hmm_tagger", "italian-japanese/ja_gsd_{}_tagged.txt", "tag_acc", 0.959),
        ("naive_bayes_tagger", EWT, "pos_acc", 0.937),
        ("perceptron_tagger", TURKISH, "pos_acc", 0.9),
        ("memm_tagger", TURKISH, "pos_acc", 0.905),
        ("crf_tagger", TURKISH, "pos_acc", 0.91),
        ("crf_ner", "ner-danish/{}.iob2", "ents_f", 0.74),
    ],
)
def test_trained_on_a_public_corpus(data, factory, files, key, floor):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory).fit(read_docs(data / files.format("train"), nlp))
    assert score(nlp, read_docs(data / files.format("dev"), nlp))[key] >= floor


def test_the_bundled_crfs(data):
    nlp = spacy.blank("en")
    for factory in "crf_tagger", "crf_chunker":
        nlp.add_pipe(factory, config={"pretrained": "en"})
    scores = score(nlp, read_docs(data / "ud-english-gum/dev.conllu", nlp))
    assert scores["pos_acc"] >= 0.969 and scores["spans_chunks_f"] >= 0.933


def test_the_learnt_tokenizer(data):
    nlp = spacy.blank("xx", config={"nlp": {"tokenizer": LEARNT}})
    nlp.tokenizer.fit(read_docs(data / "ud-vietnamese-vtb/train.conllu", nlp))
    dev = list(read_docs(data / "ud-vietnamese-vtb/dev.conllu", nlp))
    assert token_agreement(nlp.tokenizer, from_docs(dev)) >= 0.87
