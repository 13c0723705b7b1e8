"""Our pipelines give the same for a text as for its Doc, which each component reads."""

import pickle

import pytest
import spacy
from spacy.lang.en import English
from spacy.language import Language

from spacy_hmm_tagger import load
from spacy_hmm_tagger.pipeline.base import TableComponent
from spacy_hmm_tagger.workflows.training.train import train

TEXTS = [
    'Anna Lee can\'t sail to Dover on Monday.  "Go round," she said.\n\n- a hat\n- water',
    "",
    " \n",
    "I'm gonna miss the old ferries ❤️",
]


def described(docs):
    return [
        (doc.to_json(), [t.norm_ for t in doc], [(c.text, c.root.i) for c in doc.noun_chunks])
        for doc in docs
    ]


@pytest.mark.parametrize("name", ["en", "en_full"])
def test_texts_get_what_their_docs_get(name):
    nlp = load(name)
    assert isinstance(nlp, English)
    expected = described(nlp(nlp.make_doc(text)) for text in TEXTS)
    assert described(map(nlp, TEXTS)) == expected
    assert described(nlp.pipe(TEXTS)) == expected
    assert described(nlp.pipe(iter(TEXTS), batch_size=1)) == expected
    assert described(nlp.pipe([nlp.make_doc(TEXTS[0]), *TEXTS[1:]])) == expected
    assert described(doc for doc, _ in nlp.pipe(zip(TEXTS, TEXTS), as_tuples=True)) == expected
    assert list(nlp.pipe([])) == []


def test_pipe_in_a_memory_zone_and_after_pickling():
    nlp = load("en")
    expected = described(load("en").pipe(TEXTS))
    for _ in range(2):
        with nlp.memory_zone():
            assert described(nlp.pipe(TEXTS)) == expected
    assert described(pickle.loads(pickle.dumps(nlp)).pipe(TEXTS)) == expected


def test_pipe_heeds_other_components_and_limits():
    @Language.component("retag_first_word")
    def retag_first_word(doc):
        doc[0].tag_, doc[0].pos_ = "VBD", "VERB"
        return doc

    nlp = load("en")
    assert [next(nlp.pipe(["saw"], disable=["hmm_tagger", *nlp.pipe_names[2:]]))[0].tag_] == [""]
    nlp.max_length = 5
    with pytest.raises(ValueError, match="E088"):
        list(nlp.pipe(["Owls hunt."]))
    with pytest.raises(ValueError, match="E1041"):
        list(nlp.pipe([None]))
    nlp.max_length = 100
    nlp.add_pipe("retag_first_word", after="hmm_tagger")
    assert next(nlp.pipe(["Felt is soft."]))[0].lemma_ == "feel"


def test_a_trained_pipeline_reads_its_docs_once_after_loading(data, tmp_path, monkeypatch):
    train(data / "treebanks/samples/it.conllu.xz", tmp_path, "it")
    nlp, texts = spacy.load(tmp_path), ["Vado al mare. Parlami della città!", "", "Dell'acqua"]
    docs = [nlp(nlp.make_doc(text)) for text in texts]
    assert [word.text for word in docs[0][1]._.words] == ["a", "il"]
    monkeypatch.setattr(TableComponent, "read", None)
    found = list(nlp.pipe(texts))
    assert [[t._.words for t in doc] for doc in found] == [[t._.words for t in doc] for doc in docs]
    assert [doc.to_array("SENT_START").tolist() for doc in found] == [
        doc.to_array("SENT_START").tolist() for doc in docs
    ]


def test_several_processes():
    nlp = load("en")
    assert described(nlp.pipe(TEXTS, n_process=2)) == described(nlp.pipe(TEXTS))
