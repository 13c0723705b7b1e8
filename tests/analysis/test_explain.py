import numpy as np
import pytest
import spacy
from spacy.language import Language

from spacy_hmm_tagger import InputError, load, read_docs
from spacy_hmm_tagger.analysis.explain import (
    explain_model,
    explain_text,
    hmm_probabilities,
    least_certain,
)
from spacy_hmm_tagger.grids import Grid
from spacy_hmm_tagger.pipeline.base import TableComponent
from spacy_hmm_tagger.registry.taggers import TAGGERS
from spacy_hmm_tagger.text.glosses import glosses, label_glosses
from spacy_hmm_tagger.text.table import Annotation

TEXT = "They can glorp fish.\n\nThe old ferry left a wake."


def trained(corpus, *factories):
    nlp = spacy.blank("en")
    for factory in factories:
        nlp.add_pipe(factory).fit(read_docs(corpus, nlp))
    return nlp


def table(tables, title):
    return next(found for found in tables if title in found.title)


def test_the_textbook_hmm_by_hand():
    settings = {"ngram": 2, "smoothing": "add_one", "unknown": "uniform"}
    tagger = spacy.blank("en").add_pipe("hmm_tagger", config={"model": settings})
    tagger.fit([[("owls", "N"), ("eat", "V"), ("mice", "N")], [("owls", "N")]])
    tags, start, transitions, emissions = hmm_probabilities(tagger.learnt)
    assert tags == ["N", "V"]
    np.testing.assert_allclose(start, [3 / 4, 1 / 4], rtol=1e-5)
    np.testing.assert_allclose(
        transitions, [[1 / 6, 2 / 6, 3 / 6], [2 / 4, 1 / 4, 1 / 4]], rtol=1e-5
    )
    assert emissions == {"N": {"owls": 2 / 3, "mice": 1 / 3}, "V": {"eat": 1}}


@pytest.mark.parametrize("factory", TAGGERS)
def test_every_tagger_explains_itself_and_a_text(factory, sample):
    nlp = trained(sample / "dev.conllu", factory)
    learnt = explain_model(nlp, 5)
    assert table(learnt, "suffixes").rows
    assert sum(len(str(found).splitlines()) for found in learnt) < 100
    tables, words = explain_text(nlp, TEXT), [token for token in nlp(TEXT) if not token.is_space]
    given = [[token.text, token.tag_] for token in words]
    assert [row[:2] for row in table(tables, "alternatives").rows if row[0]] == given
    why = table(tables, "what spoke").rows
    assert [row[:2] for row in why] == given
    assert sum(bool(row[3]) for row in why) > len(why) / 2


def test_the_viterbi_table_adds_up_and_leads_to_the_tags(english):
    rows = table(explain_text(english, "They can glorp fish."), "Viterbi").rows
    totals = {"start": 0.0}
    for _, node, tag, _, back, transition, score, total, _ in rows:
        totals[f"{node} {tag}"] = float(total)
        assert totals[back] + float(transition) + float(score) == pytest.approx(
            float(total), abs=0.03
        )
    path = [row for row in rows if row[-1]]
    assert [row[2] for row in path] == [token.tag_ for token in english("They can glorp fish.")]
    assert [row[4] for row in path[1:]] == [f"{row[1]} {row[2]}" for row in path[:-1]]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"unknown": "uniform"}, ["seen as N (2)", "seen as N (1)", "unknown, any tag may do"]),
        ({"unknown": "uniform", "lowercase": True}, ["seen as N (3)"] * 3),
        ({}, ["seen as N (2)", "seen as N (1)", "in another letter case, seen as N (3)"]),
    ],
)
def test_an_hmm_s_reason_gives_the_counts_that_it_used(settings, expected):
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("hmm_tagger", config={"model": settings})
    tagger.fit([[("see", "V"), (word, "N")] for word in ("owls", "owls", "Owls")])
    rows = table(explain_text(nlp, "see owls see Owls see OWLS"), "what spoke").rows
    assert [row[3].split("; ")[-1] for row in rows[1::2]] == expected


def test_the_winner_is_counted_and_the_runner_up_is_drawn():
    grids = explain_text(load("en"), "They can fish.")
    why = table(grids, "what spoke").rows
    assert why[2][1:3] == ["VB", "NN"] and " VB (" in why[2][3]
    drawn = {(row[1].split(".")[0], row[2]) for row in table(grids, "Viterbi").rows}
    assert ("3", "NN") in drawn
    starts = table(grids, "sentence starts")
    assert not starts.columns and "No gap" in starts.note


def test_the_rule_behind_each_chunk():
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger", config={"pretrained": "en"})
    nlp.add_pipe("regex_chunker", config={"grammar": "NP: {<DT><NN>} # short\n{<PRP>} # lone"})
    rules = table(explain_text(nlp, "They saw a ferry."), "rule")
    assert rules.rows == [["They", "NP", "2", "lone"], ["a ferry", "NP", "1", "short"]]
    assert "Line 2: {<PRP>}" in rules.note


def test_a_linear_model_names_the_feature_that_decides():
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("crf_tagger", config={"model": {"features": ["lower[-1]", "suffix2"]}})
    tagger.fit([[("to", "TO"), ("run", "VB")], [("a", "DT"), ("run", "NN")]] * 20)
    assert ["lower[-1]=to", "VB"] in [row[:2] for row in table(explain_model(nlp), "features").rows]
    assert "lower[-1]=to +" in table(explain_text(nlp, "to run"), "what spoke").rows[1][3]


def test_chunkers_entities_and_classifiers(sample):
    nlp = trained(sample / "dev.conllu", "hmm_tagger", "crf_chunker", "crf_ner")
    nlp.add_pipe("naive_bayes_textcat").fit(read_docs(sample / "reviews.csv", nlp))
    learnt, why = explain_model(nlp), explain_text(nlp, "The staff in Oslo were wonderful.")
    for name in nlp.pipe_names[1:]:
        assert table(learnt, name).rows and table(why, name).rows
        docs = read_docs(sample / "sample.txt", nlp)
        assert len(least_certain(nlp, docs, 2, component=name)) == 2


def test_the_least_certain_sentences_come_first_and_once(english, sample):
    tagger = english.get_pipe("hmm_tagger")
    docs = list(read_docs(sample / "sample.txt", english))
    sentences = [s for doc in docs for s in english(doc.text).sents]
    expected = sorted(
        min(row[tagger.labels.index(t.tag_)] for t, row in zip(s, tagger.probabilities(s)))
        for s in sentences
    )[:4]
    doubts = least_certain(english, docs * 60, 4)
    np.testing.assert_allclose([doubt.probability for doubt in doubts], expected, rtol=1e-6)
    assert doubts[0].text[doubts[0].start : doubts[0].end].isalpha()


def test_a_likelier_tag_that_the_search_dropped_is_shown():
    nlp, text = load("en"), "Blanch the greens and shock them in ice water."
    assert nlp(text)[4].tag_ == "NN"
    assert "dropped the likelier VB for 'shock'" in table(explain_text(nlp, text), "altern").note
    assert "dropped" not in table(explain_text(nlp, "They can fish."), "altern").note
    first, _ = least_certain(nlp, map(nlp.make_doc, ["Nurses chart vitals hourly.", text]))
    assert (first.text[first.start : first.end], first.labels) == ("shock", ["NN", "VB"])
    assert first.probability < 0.01


def test_glosses_follow_the_whole_tag_set():
    brown = glosses(["NP", "AT", "NN$-TL", "PPS+BEZ", "MD*"])
    assert brown["NP"] == "proper noun"
    assert brown["NN$-TL"] == "noun, singular or mass, possessive, in a title"
    assert glosses(["JJ", "NNP", "PRP"])["JJ"] == "adjective"
    italian = [("S", "NOUN"), ("SP", "PROPN"), ("RD", "DET"), ("FS", "PUNCT")]
    assert label_glosses(italian)["SP"] == "proper noun"


@pytest.mark.parametrize(("text", "cause"), [(" ", "empty"), ("word " * 5000, "--uncertain")])
def test_a_text_that_cannot_be_explained(english, text, cause):
    with pytest.raises(InputError, match=cause):
        explain_text(english, text)


def test_the_lemmatizer_explains_itself_and_a_text(english):
    assert table(explain_model(english), "changes").rows[0][:2] == ["-s > -", "NOUN"]
    _, saw, _, snorfles = table(explain_text(english, "They saw the snorfles"), "lemma").rows
    assert saw[2] == "see" and saw[3].startswith("seen as see VERB (")
    assert snorfles[2:] == ["snorfle", "unknown, guessed by the rule -s > -"]


def test_a_tagger_with_a_guide_shows_the_probabilities_that_it_tags_by(sample):
    nlp = trained(sample / "train.conllu", "hmm_tagger")
    tagger, text = nlp.get_pipe("hmm_tagger"), "They can glorp fish."
    assert tagger.learnt.guide
    doc = nlp(text)
    expected = tagger.probabilities(doc)
    rows = [row for row in table(explain_text(nlp, text), "alternatives").rows if row[0]]
    assert [row[2] for row in rows] == [
        f"{expected[token.i, tagger.labels.index(token.tag_)]:.1%}" for token in doc
    ]
    (doubt,) = least_certain(nlp, [nlp.make_doc(text)], 1)
    assert doubt.probability == pytest.approx(expected.max(axis=1).min())


class WordCounter(TableComponent):
    def annotate(self, table):
        return Annotation()

    def explain_model(self, detail):
        return [Grid("rows", note=str(detail.n_rows))]

    def explain_table(self, table, n_rows):
        return [Grid("words", note=str(len(table.word_rows)))]


def test_a_new_component_explains_itself():
    Language.factory("test_word_counter", func=lambda nlp, name: WordCounter(nlp.vocab, name))
    nlp = spacy.blank("en")
    nlp.add_pipe("test_word_counter", "counter")
    assert explain_model(nlp, 3) == [Grid("counter: rows", note="3")]
    assert explain_text(nlp, "Owls  hunt.") == [Grid("counter: words", note="3")]
