"""A lemma that corrects a typo or joins several words teaches nothing."""

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Corpus

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.workflows.convert import convert
from spacy_hmm_tagger.workflows.training.train import train

TREEBANK = """\
1 walked walk VERB _ _ 0 root _ _
2 talked talk VERB _ _ 1 conj _ _
3 leaned learn VERB _ Typo=Yes 1 conj _ _
4 panted paint VERB _ _ 1 conj _ CorrectForm=painted
5 parked parkway VERB _ _ 1 conj _ _
6 way _ X _ _ 5 goeswith _ _
7 went go VERB _ _ 1 conj _ _

""".replace(" ", "\t")


@pytest.fixture
def treebank(tmp_path):
    (tmp_path / "a.conllu").write_text(TREEBANK * 2, "utf-8")
    return tmp_path / "a.conllu"


@pytest.mark.parametrize("road", ["fit", "train", "our reader", "spaCy's reader"])
def test_corrections_teach_nothing(treebank, tmp_path, road):
    nlp = spacy.blank("xx")
    lemmatizer = nlp.add_pipe("lookup_lemmatizer")
    if road == "fit":
        lemmatizer.fit(read_docs(treebank, nlp))
    elif road == "train":
        lemmatizer = train(treebank, tmp_path / "model", "xx").nlp.get_pipe("lookup_lemmatizer")
    elif road == "our reader":
        read = spacy.registry.readers.get("spacy_hmm_tagger.Corpus.v1")(treebank)
        nlp.initialize(lambda: read(nlp))
    else:
        convert(treebank, tmp_path / "a.spacy")
        nlp.initialize(lambda: Corpus(tmp_path / "a.spacy")(nlp))
    doc = lemmatizer(Doc(nlp.vocab, ["leaned", "panted", "parked", "went"], pos=["VERB"] * 4))
    assert [token.lemma_ for token in doc] == ["lean", "pant", "park", "go"]


def test_reading_and_converting_keep_the_corrections(treebank, tmp_path):
    doc = next(read_docs(treebank, spacy.blank("xx")))
    assert [token.lemma_ for token in doc[2:5]] == ["learn", "paint", "parkway"]
    convert(treebank, tmp_path / "b.conllu")
    assert TREEBANK in (tmp_path / "b.conllu").read_text("utf-8")
