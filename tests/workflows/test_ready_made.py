import pytest
import spacy

from spacy_hmm_tagger import InputError, load
from spacy_hmm_tagger.workflows.ready_made import open_pipeline


def test_english_gives_sentences_tags_lemmas_and_chunks():
    doc = load("en")("The old ferry left a wake. The dogs barked.")
    assert len(list(doc.sents)) == 2
    assert (doc[3].tag_, doc[3].pos_, doc[3].lemma_) == ("VBD", "VERB", "leave")
    assert [chunk.text for chunk in doc.noun_chunks] == ["The old ferry", "a wake", "The dogs"]


def test_a_language_that_is_not_installed_gives_the_command(tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_HMM_TAGGER_HOME", str(tmp_path))
    with pytest.raises(InputError, match="spacy-hmm-tagger download it"):
        load("it")
    with pytest.raises(InputError, match="train"):
        load("tlh")


@pytest.mark.parametrize("name", ["en", "en_full"])
def test_components_can_be_disabled_or_excluded(name):
    nlp = load(name, disable=["sentencizer"], exclude="lookup_lemmatizer")
    assert nlp.disabled == ["sentencizer"] and "lookup_lemmatizer" not in nlp.component_names
    doc = nlp("Owls hunt. Mice hide.")
    assert doc.has_annotation("TAG") and not doc.has_annotation("LEMMA")
    nlp.enable_pipe("sentencizer")
    assert len(list(nlp("Owls hunt. Mice hide.").sents)) == 2
    assert load(name, enable="sentencizer").pipe_names == ["sentencizer"]


def test_a_damaged_pipeline_is_named(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    (tmp_path / "config.cfg").write_text("[nlp")
    with pytest.raises(InputError, match=tmp_path.name):
        open_pipeline(tmp_path)


def test_spacys_names_stand_for_our_components(tmp_path, monkeypatch):
    nlp = load("en_full", disable=["ner", "parser"], exclude=["senter", "lemmatizer", "tok2vec"])
    assert nlp.disabled == ["crf_ner"]
    assert nlp.pipe_names == ["crf_tagger", "crf_morphologizer", "crf_chunker"]
    nlp = load("en_full", enable=["tagger", "ner"])
    assert [entity.text for entity in nlp("The ferry left Dover.").ents] == ["Dover"]

    monkeypatch.setenv("SPACY_HMM_TAGGER_HOME", str(tmp_path))
    load("en", enable="tagger", exclude="morphologizer").to_disk(tmp_path / "cy")
    assert "hmm_tagger" in load("cy").component_names
    assert "hmm_tagger" not in load("cy", exclude="tagger").component_names
