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


@pytest.mark.parametrize(
    ("factory", "model"),
    [("hmm_tagger", {}), ("backoff_tagger", {"chain": [{"step": "default", "tag": "PRP$"}]})],
)
def test_a_tag_map_with_punctuation_for_tags_is_saved(factory, model, tmp_path):
    tag_map = dict.fromkeys([":", "#", ";", "[x]", "Case=Nom", "PRP$", "$$"], "SYM")
    nlp = spacy.blank("xx")
    tagger = nlp.add_pipe(factory, config={"tag_map": tag_map, "model": model})
    tagger.fit([[("a", tag) for tag in tag_map]])
    for _ in range(2):
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
        loaded = nlp.get_pipe(factory)
        assert (loaded.tag_map, loaded.trainer) == (tag_map, tagger.trainer)


def test_a_classifiers_labels_keep_their_dollars(tmp_path):
    labels = ("$", "$$", "${")
    nlp = spacy.blank("xx")
    nlp.add_pipe("naive_bayes_textcat", config={"labels": list(labels)})
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("naive_bayes_textcat").labels == labels


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("corrected", ["NP: {<PRP$><NN>}", "NP: {<DT><NN>}"])
def test_a_refused_grammar_is_not_saved_in_place_of_the_corrected_one(corrected, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger", config={"pretrained": "en"})
    with pytest.raises(UserWarning, match="never gives nn"):
        nlp.add_pipe("regex_chunker", config={"grammar": "NP: {<PRP$><nn>}"})
    nlp.add_pipe("regex_chunker", config={"grammar": corrected})
    nlp.to_disk(tmp_path)
    assert grammar_of(spacy.load(tmp_path)) == corrected
