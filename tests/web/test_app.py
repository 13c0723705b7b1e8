import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.language import Language

from spacy_hmm_tagger import load
from spacy_hmm_tagger.corpora import doc_to_dict, write_docs
from spacy_hmm_tagger.web import served

FERRY = "The old ferry left a wake."


@pytest.fixture(scope="module")
def nlp():
    return load("en")


@pytest.mark.parametrize("text", [FERRY, "", " \n\n ", "😀 Owls\x00 hunt.\r\n\r\nשלום <b>&amp;"])
def test_annotate_gives_the_jsonl_object(site, nlp, text):
    assert site.annotate(text)[:2] == (200, doc_to_dict(nlp(text)))
    assert site.view(text, at=0, grammar="NP: {<NOUN>}").body["text"] == text


def test_model_chooses_the_pipeline(site):
    found = site.annotate(FERRY, model="toy").body
    assert [ent["text"] for ent in found["ents"]] == ["old ferry"]
    assert found["cats"]["land"] < 0.5
    assert [model["name"] for model in site.send("GET", "/api/models").body] == [
        "en",
        "toy",
        "blank",
    ]
    status, body, _ = site.annotate(FERRY, model="other")
    assert status == 400 and "'en', 'toy', 'blank'" in body["error"]


def test_eight_clients_get_the_answers_of_one_while_the_pipeline_is_renewed(site, nlp, monkeypatch):
    monkeypatch.setattr(served, "MAX_NEW_STRINGS", 300)
    texts = [f"The snorf{i}le was glorp{i}ing. {FERRY * (i % 7)}" for i in range(160)]
    with ThreadPoolExecutor(8) as clients:
        answers = [answer.body for answer in clients.map(site.annotate, texts)]
    assert answers == [doc_to_dict(nlp(text)) for text in texts]


def test_alternatives_are_the_taggers_probabilities(site, nlp):
    text = "😀 fell. They can fish."
    doc, tagger = nlp(text), nlp.get_pipe("hmm_tagger")
    expected = dict(zip(tagger.labels, tagger.probabilities(doc)[5]))
    found = site.view(text, at=doc[5].idx + 1).body
    (labels,), given = found["alternatives"], Counter()
    for label in labels:
        given[label["tag"]] += label["probability"]
    given = dict(given.most_common())
    assert given == pytest.approx({tag: expected[tag] for tag in given}, abs=1e-4)
    assert list(given)[:2] == sorted(expected, key=expected.get, reverse=True)[:2]


def test_tags_are_glossed_by_their_own_tag_set(start):
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger").fit([[("The", "AT"), ("Thames", "NP"), ("is", "BEZ")]])
    (model,) = start(brown=nlp).send("GET", "/api/models").body
    assert model["glosses"]["NP"] == "proper noun" and model["glosses"]["VERB"] == "verb"


@pytest.mark.parametrize(("model", "at"), [("en", -1), ("en", 10**30), ("blank", 0)])
def test_no_alternatives_without_a_word_or_a_tagger(site, model, at):
    assert site.view(FERRY, model=model, at=at).body["alternatives"] == []


def test_alternatives_survive_merged_words_and_kept_tags(start, site):
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger", config={"pretrained": "en", "overwrite": False})
    nlp.add_pipe("regex_chunker")
    nlp.add_pipe("merge_chunks")
    text = "The old ferry flies"
    found = start(merged=nlp).view(text, at=14).body
    assert found["tokens"][0]["text"].startswith("The old ferry")
    assert found["alternatives"] == site.view(text, at=14).body["alternatives"]
    assert len(found["alternatives"][0]) > 1


@Language.component("web_test_parser")
def parse_as_subject_and_verb(doc):
    doc[0].pos_, doc[0].dep_, doc[0].head, doc[1].dep_ = "NOUN", "nsubj", doc[1], "ROOT"
    return doc


def test_the_page_shows_a_parsers_noun_chunks(start):
    nlp = spacy.blank("en")
    nlp.add_pipe("web_test_parser")
    chunks = start(parsed=nlp).view("Owls hunt").body["spans"]["chunks"]
    assert chunks == [{"start": 0, "end": 4, "label": "NP"}]


def test_a_grammar_changes_its_own_request_only(site):
    before = site.annotate(FERRY).body
    found = site.view(FERRY, grammar="# verbs\nV: {<VERB>}").body
    assert found["spans"] == {"chunks": [{"start": 14, "end": 18, "label": "V", "line": 2}]}
    assert site.annotate(FERRY).body == before


@pytest.mark.parametrize(
    ("model", "grammar", "line", "cause"),
    [
        ("en", "NP: {<DET>}\nVP: {<VERB}", 2, "not closed"),
        ("en", "english", 1, ""),
        ("en", "X: {((<NN>{1000}){1000}){1000}}", 1, "limit of"),
        ("en", "X: {<.*>}\n" * 51, None, "50 stages"),
        ("toy", 'X: {<lemma="be">}', None, "reads lemmas"),
        ("blank", "X: {<NN>}", None, "reads tags"),
    ],
)
def test_a_grammar_that_cannot_be_used_leaves_the_rest(site, model, grammar, line, cause):
    found = site.view(FERRY, model=model, grammar=grammar).body
    error = found.pop("grammar_error")
    assert error.get("line") == line and cause in error["reason"]
    assert found == site.view(FERRY, model=model).body


def test_a_grammar_that_would_backtrack_is_answered(site):
    found = site.view("boat " * 5000, grammar="X: {(<NOUN>+)+<INTJ>}").body
    assert found["spans"] == {"chunks": []}


def test_the_page_refuses_more_than_it_can_draw(site):
    text = "Rain fell. " * 5000
    status, body, _ = site.view(text)
    assert status == 400 and "at most 50,000 characters" in body["error"]
    assert len(site.annotate(text).body["sents"]) == 5000
    found = site.view("a " * 2000, grammar="X: {<.*>}\n" * 26).body
    assert "50,000 chunks" in found["grammar_error"]["reason"]


def test_a_grammar_that_reads_what_the_model_lacks(site):
    found = site.view(FERRY, model="toy", grammar='X: {<lemma="leave">}').body
    assert "reads lemmas" in found["grammar_error"]["reason"]


@pytest.mark.parametrize("to", ["conllu", "jsonl", "chunks"])
def test_annotate_writes_what_a_pipeline_with_that_grammar_would(site, to, tmp_path):
    grammar, text = "NP: {<DET><NOUN>+}\nPP: {<IN><NP>}", "It left at a dock. =Owls hunt."
    own = load("en")
    own.replace_pipe("regex_chunker", "regex_chunker", config={"grammar": grammar})
    write_docs([own(text)], tmp_path / "out", format=to)
    expected, found = (tmp_path / "out").read_bytes(), site.annotate(text, grammar=grammar, to=to)
    assert b"PP" in expected and "Unmatched-Tags" not in found.headers
    assert found.body == (json.loads(expected) if to == "jsonl" else expected)


def test_annotate_names_what_is_wrong_with_a_grammar_or_a_format(site):
    assert site.annotate(FERRY, grammar="X: {<NOUM>}").headers["Unmatched-Tags"] == "NOUM"
    for fields, cause in [
        ({"grammar": "NP {<NN>}"}, "line 1, column 3: a colon"),
        ({"grammar": "X: {<NN>}", "model": "blank"}, "reads tags"),
        ({"to": "chunks", "model": "blank"}, "no chunker"),
        ({"to": "spacy"}, "'conllu'"),
    ]:
        status, body, _ = site.annotate(FERRY, **fields)
        assert status == 400 and cause in body["error"]


@pytest.mark.parametrize(("at", "word"), [(0, 0), (500, 30), (999, 59)])
def test_a_long_sentence_has_the_trellis_around_the_word(site, at, word):
    found = site.view("boat " * 199 + "boats", at=at, trellis=True).body["trellis"]
    assert found["is_excerpt"] and found["word"] == word
