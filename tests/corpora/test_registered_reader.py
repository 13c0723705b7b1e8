import pytest
import spacy
from spacy.cli.train import train
from spacy.util import registry

from spacy_hmm_tagger.errors import InputError

SENTENCES = "Don't VB B-VP B-X\ngo VB I-VP O\n\nRain NN B-NP O\n\n"


def corpus(**settings):
    return registry.resolve({"c": {"@readers": "spacy_hmm_tagger.Corpus.v1", **settings}})["c"]


def test_the_predicted_side_has_gold_tokens_and_nothing_to_score(save):
    nlp, read = spacy.blank("en"), corpus(path=str(save("a.iob", SENTENCES)))
    [example] = read(nlp)
    predicted = example.predicted
    assert [sent.text for sent in predicted.sents] == ["Don't go", "Rain"]
    assert not (predicted.has_annotation("TAG") or predicted.ents or predicted.spans)
    assert len(example.reference.spans["chunks"]) == 2 and len(predicted) == 3
    nlp.add_pipe("sentencizer")
    [example] = read(nlp)
    assert not example.predicted.has_annotation("SENT_START")


def test_a_missing_path_names_the_override(nlp):
    with pytest.raises(InputError, match=r"--paths\.train"):
        next(corpus(path=None)(nlp))


def test_spacy_train(save, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger")
    config = nlp.config
    path = str(save("a.txt", SENTENCES * 3))
    reader = {"@readers": "spacy_hmm_tagger.Corpus.v1", "path": path, "columns": ["word", "tag"]}
    config["corpora"] = {"train": reader, "dev": reader}
    config["training"]["max_steps"] = 1
    config.to_disk(tmp_path / "config.cfg")
    train(tmp_path / "config.cfg", tmp_path / "out")
    assert spacy.load(tmp_path / "out" / "model-last")("Rain")[0].tag_ == "NN"
