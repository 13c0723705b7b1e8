import pytest
import spacy

from spacy_hmm_tagger import InputError, load
from spacy_hmm_tagger.workflows.ready_made import open_pipeline


def test_english_gives_sentences_tags_lemmas_and_chunks():
    doc = load("en")("The old ferry left a wake. The dogs barked.")
    assert len(list(doc.sents)) == 2
    assert (doc[3].tag_, doc[3].pos_, doc[3].lemma_) == ("VBD", "VERB", "leave")
    assert [chunk.text for chunk in doc.noun_chunks] == ["The old ferry", "a wake", "The dogs"]


def test_another_language_points_to_training():
    with pytest.raises(InputError, match="train"):
        load("it")


def test_a_damaged_pipeline_is_named(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    (tmp_path / "config.cfg").write_text("[nlp")
    with pytest.raises(InputError, match=tmp_path.name):
        open_pipeline(tmp_path)
