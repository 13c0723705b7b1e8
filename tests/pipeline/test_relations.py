import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_hmm_tagger import InputError

IN = {"label": "IN", "subject": "ORG", "between": '<.*>{,2}<lower="in">', "object": "LOC"}
ENTITIES = {"Acme Corp": "ORG", "Bolt": "ORG", "Oslo": "LOC", "Norway": "LOC", "Kim": "PER"}


def pipeline(*patterns, chunks=False):
    nlp = spacy.blank("en")
    if chunks:
        nlp.add_pipe("hmm_tagger", config={"pretrained": "en"})
        nlp.add_pipe("regex_chunker")
    ruler = nlp.add_pipe("entity_ruler")
    ruler.add_patterns([{"label": label, "pattern": text} for text, label in ENTITIES.items()])
    nlp.add_pipe("regex_relations", config={"patterns": list(patterns)})
    return nlp


def triples(doc):
    return [(r.subject.text, r.label, r.object.text) for r in doc._.relations]


def test_relations_stay_in_a_sentence_and_take_the_nearest_subject():
    expected = {
        "Acme Corp, based in  Oslo": [("Acme Corp", "IN", "Oslo")],
        "Acme Corp and Bolt in Oslo": [("Bolt", "IN", "Oslo")],
        "Bolt hired Kim in Oslo": [("Bolt", "IN", "Oslo")],
        "We saw Bolt. In Oslo it rained.": [],
        "Bolt\n\nin Oslo": [],
        "Oslo in Bolt": [],
        "": [],
    }
    nlp = pipeline(IN)
    assert [triples(doc) for doc in nlp.pipe(expected)] == list(expected.values())
    assert [triples(nlp(text)) for text in expected] == list(expected.values())


def test_chains_several_patterns_and_an_object_that_comes_first():
    based = {**IN, "label": "BASED", "between": '<text="-"><lower="based">', "object_first": True}
    nlp = pipeline({**IN, "subject": ["ORG", "LOC"]}, IN, based)
    assert triples(nlp("Oslo-based Bolt in Oslo in Norway")) == [
        ("Bolt", "BASED", "Oslo"), ("Bolt", "IN", "Oslo"), ("Oslo", "IN", "Norway"),
    ]  # fmt: skip


def test_chunks_and_entities_together():
    does = {"label": "SVO", "subject": "NP", "between": "<VERB>", "object": "NP"}
    sent = {"label": "TO", "subject": "PER", "between": "<VERB><NP><ADP>", "object": "LOC"}
    nlp = pipeline(does, sent, chunks=True)
    doc = nlp("Kim sent the old ferry to Oslo.")
    assert triples(doc) == [("Kim", "SVO", "the old ferry"), ("Kim", "TO", "Oslo")]
    assert doc._.relations[0].object.root.text == "ferry"
    assert [relation.subject.label_ for relation in doc._.relations] == ["NP", "PER"]


def test_a_tag_is_not_a_label():
    nlp = pipeline({"label": "R", "subject": "LOC", "between": "<IN>", "object": "LOC"})
    words, tags = ["Oslo", "in", "it", "in", "Norway"], ["NNP", "IN", "LOC", "IN", "NNP"]
    assert triples(nlp(Doc(nlp.vocab, words=words, tags=tags))) == []


def test_relations_survive_saving_processes_and_merging(tmp_path):
    nlp = pipeline({**IN, "between": '<text="$|in">'}, chunks=True)
    text, expected = "The old ferry left Acme Corp in Oslo.", [("Acme Corp", "IN", "Oslo")]
    nlp.to_disk(tmp_path)
    nlp = pickle.loads(pickle.dumps(spacy.load(tmp_path)))
    doc = nlp(text)
    docs = [
        *DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab),
        *nlp.pipe([text] * 2, n_process=2, batch_size=1),
        pickle.loads(pickle.dumps(doc)),
        Doc.from_docs([nlp("Rain fell."), doc]),
        nlp.create_pipe("merge_entities")(nlp(text)),
        nlp.create_pipe("merge_chunks")(nlp(text)),
    ]
    assert [triples(doc) for doc in docs] == [expected] * len(docs)


def test_one_long_sentence():
    nlp = pipeline({**IN, "between": '<.*>*<lower="in">'})
    doc = Doc(
        nlp.vocab,
        words=["Bolt", "x"] * 20_000 + ["in", "Oslo"],
        ents=["B-ORG", "O"] * 20_000 + ["O", "B-LOC"],
    )
    assert triples(nlp.get_pipe("regex_relations")(doc)) == [("Bolt", "IN", "Oslo")]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ({"label": "R"}, "no relation pattern"),
        ({**IN, "betwen": ""}, "no relation pattern"),
        ({**IN, "subject": []}, "`subject`"),
        ({**IN, "between": "<IN> of"}, "column 6: in `between` of the relation 'IN'"),
    ],
)
def test_bad_patterns(pattern, message):
    with pytest.raises(InputError, match=message):
        pipeline(pattern)


def test_a_doc_without_entities_or_chunks_is_an_error():
    nlp = pipeline(IN)
    nlp.remove_pipe("entity_ruler")
    with pytest.raises(InputError, match="has neither"):
        nlp("Bolt in Oslo")
