"""Grammars survive spaCy's config, whatever characters they hold."""

import pickle

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from spacy.util import load_config_from_str, load_model_from_config

GRAMMAR = """NP: {<PRP$><NN>$}  # 5% of "it's" ${paths.train} ${
# [section]

    {<PP$$|PP\\$|#><text="\\${2}|\\\\|é">}
"""


def grammar_of(nlp):
    return nlp.get_pipe("regex_chunker").grammar_text


def test_saving_loading_sourcing_and_training(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger")
    nlp.add_pipe("regex_chunker", config={"grammar": GRAMMAR})
    for _ in range(2):
        pickle.loads(pickle.dumps(nlp)).to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
        assert grammar_of(nlp) == GRAMMAR

    other = spacy.blank("en")
    other.add_pipe("regex_chunker", source=nlp)
    other.to_disk(tmp_path / "other")
    assert grammar_of(spacy.load(tmp_path / "other")) == GRAMMAR

    corpus = str(tmp_path / "corpus.spacy")
    DocBin(docs=[Doc(nlp.vocab, words=["our", "kettle"], tags=["PRP$", "NN"])]).to_disk(corpus)
    overrides = {"paths.train": corpus, "paths.dev": corpus, "training.max_steps": 1}
    train(tmp_path / "config.cfg", tmp_path / "out", overrides=overrides)
    trained = spacy.load(tmp_path / "out" / "model-last")
    assert grammar_of(trained) == GRAMMAR
    assert [chunk.text for chunk in trained("our kettle").noun_chunks] == ["our kettle"]


@pytest.mark.parametrize("written", ["PRP$", "PRP$$", "PRP\\\\u0024"])
def test_a_config_file_may_escape_the_dollar_or_not(written):
    nlp = spacy.blank("en")
    nlp.add_pipe("regex_chunker", config={"grammar": "NP: {<HERE>}"})
    config = load_config_from_str(nlp.config.to_str().replace("HERE", written))
    assert grammar_of(load_model_from_config(config)) == "NP: {<PRP$>}"
