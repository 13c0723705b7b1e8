import re
from itertools import pairwise
from math import log
from xml.etree import ElementTree

import pytest
import spacy
from spacy.tokens import Doc, Span

from spacy_hmm_tagger import load, read_docs
from spacy_hmm_tagger.analysis.explain import hmm_probabilities
from spacy_hmm_tagger.analysis.report.trellis import MAX_WORDS, drawings, trellis_html
from spacy_hmm_tagger.models.explaining.trellis import MAX_NODES

TEXTBOOK = {"ngram": 2, "smoothing": "add_one", "unknown": "uniform"}
OWLS = [
    [("owls", "N"), ("fish", "V")],
    [("owls", "N"), ("eat", "V"), ("fish", "N")],
    [("fish", "N")],
    [("fish", "V")],
]


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


@pytest.fixture(scope="module")
def gold(nlp, sample):
    return list(read_docs(sample / "train.conllu", nlp))


def make(nlp, factory, docs, **config):
    return nlp.create_pipe(factory, config=config).fit(docs)


def seen(component, doc):
    return component.as_seen(component.read([doc]))


def pictures(component, doc):
    html = trellis_html(component, seen(component, doc))
    return ElementTree.fromstring(f"<all>{html}</all>").findall(".//svg")


def texts(svg, kind):
    return [[text.text for text in g.iter("text")] for g in svg.findall(f"g[@class='{kind}']")]


def marked(svg):
    return [lines[0].split("/")[0] for lines in texts(svg, "node best")[1:-1]]


def test_the_picture_of_a_sentence_worked_by_hand(nlp):
    (svg,) = pictures(make(nlp, "hmm_tagger", OWLS, model=TEXTBOOK), nlp("owls fish"))
    steps = [log(4 / 6), log(3 / 7), log(3 / 6)]  # start to N, N to V, V to the end
    owls, fish = log(2 / 4), log(2 / 3)

    def shown(score):
        return f"{score:.2f}".replace("-", "−")

    assert texts(svg, "node best") == [
        ["start", "0.00"],
        ["N", f"word {shown(owls)}", f"total {shown(steps[0] + owls)}"],
        ["V", f"word {shown(fish)}", f"total {shown(sum(steps[:2]) + owls + fish)}"],
        ["end", shown(sum(steps) + owls + fish)],
    ]
    edges = [shown(step) for step in (*steps[:2], log(1 / 7), steps[2])]
    assert [score for (score,) in texts(svg, "edge")] == edges


def test_each_node_follows_from_hmm_probabilities(nlp, gold):
    tagger = make(nlp, "hmm_tagger", gold, model=TEXTBOOK)
    doc = nlp("The glorp has that water to drink in the morning")
    (found,) = drawings(tagger, seen(tagger, doc), 1)
    assert "by_upos=True" in found[1].trellis.note
    for model, drawing in zip([tagger.learnt.guide, tagger.learnt], found, strict=True):
        tags, start, transitions, emissions = hmm_probabilities(model, by_upos=True)
        index = {tag: i for i, tag in enumerate([*tags, "end"])}
        words, columns, _, _ = drawing.trellis
        for word, before, column in zip([*words, None], columns, columns[1:]):
            for node in column:
                rows = [start if b.name == "start" else transitions[index[b.name]] for b in before]
                best = max(b.total + log(row[index[node.name]]) for b, row in zip(before, rows))
                emission = emissions.get(node.name, {}).get(word, 1)
                assert node.total == pytest.approx(best + log(emission), abs=1e-4)


@pytest.mark.parametrize("factory", ["hmm_tagger", "crf_tagger", "memm_tagger"])
def test_the_marked_path_is_what_is_given_under_a_guide_and_pins(factory, nlp, gold):
    model = {} if factory == "hmm_tagger" else {"epochs": 1}
    tagger = make(nlp, factory, gold, overwrite=False, model=model)
    assert tagger.learnt.guide
    for tags in ([""] * 5, ["", "NN", "", "DT", ""], ["", "", "NOVEL", "", ""]):
        doc = Doc(nlp.vocab, ["They", "can", "glorp", "fish", "."], tags=tags)
        parts_of_speech, own = pictures(tagger, doc)
        tagger(doc)
        assert marked(own) == [token.tag_ for token in doc]
        assert marked(parts_of_speech) == [token.pos_ for token in doc]


def test_the_trigram_model_shows_pairs_and_the_decoder_s_totals(english, gold):
    tagger = english.get_pipe("hmm_tagger")
    table = seen(tagger, english.make_doc("The old man can fish"))
    _, columns, path, note = drawings(tagger, table, 1)[0][0].trellis
    assert "two tags before" in note and "differ" in note
    assert columns[2][path[2]].after == "DT/DET"
    for before, column in pairwise(columns):
        for node in column:
            ways = [before[i].total + step for i, step in node.transitions.items()]
            assert node.total == pytest.approx(max(ways) + node.score)
            assert not node.after or {before[i].name for i in node.transitions} == {node.after}
    for sentence in list(gold[0].sents)[:20]:
        doc = Doc(english.vocab, [token.text for token in sentence])
        (svg,) = pictures(tagger, doc)
        assert marked(svg) == [token.tag_ for token in tagger(doc)]


def test_entities_have_a_trellis_that_keeps_those_already_set():
    nlp = load("en_full")
    doc = nlp("Mary Smith sailed to Oslo on Zork", disable=["crf_ner"])
    doc.set_ents([Span(doc, 6, 7, "VESSEL")], default="unmodified")
    (svg,) = pictures(nlp.get_pipe("crf_ner"), doc)
    types = [token.ent_type_ or "O" for token in nlp.get_pipe("crf_ner")(doc)]
    assert [name.split("-")[-1] for name in marked(svg)] == types
    assert marked(svg)[:2] == ["B-PERSON", "L-PERSON"] and types[-1] == "VESSEL"


def test_long_sentences_and_many_candidates_are_cut_and_it_says_so(nlp):
    tagger = make(nlp, "hmm_tagger", [[(f"w{i}", f"T{i}")] for i in range(30)], model=TEXTBOOK)
    doc = nlp("unknown " * 500)
    html = trellis_html(tagger, seen(tagger, doc))
    assert f"first {MAX_WORDS} of 500 words" in html and f"At most {MAX_NODES} " in html
    assert len(re.findall('class="node', html)) == 1 + MAX_WORDS * MAX_NODES
    assert len(html) < 350_000 and "viewBox" not in html


def test_text_stays_text_and_there_is_no_style_or_script(nlp):
    word, tag = '<b a="1">&', '"><script>'
    tagger = make(nlp, "hmm_tagger", [[(word, tag)]])
    doc = Doc(nlp.vocab, [word, "x" * 5000])
    (svg,) = pictures(tagger, doc)
    assert svg.find("text").text == word and marked(svg) == [tag, tag]
    assert int(svg.get("width")) < 900
    assert not re.search("<script|<style|style=", trellis_html(tagger, seen(tagger, doc)))


def test_there_is_none_without_a_search_or_without_words(nlp, english):
    doc = nlp("owls fish")
    for factory in ("naive_bayes_tagger", "backoff_tagger"):
        tagger = make(nlp, factory, OWLS)
        assert trellis_html(tagger, seen(tagger, doc)) is None
    tagger = english.get_pipe("hmm_tagger")
    assert trellis_html(english.get_pipe("regex_chunker"), seen(tagger, doc)) is None
    assert trellis_html(tagger, seen(tagger, nlp(" "))) is None
