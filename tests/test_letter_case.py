"""Grammars, counts, lemmas and classifiers fold case as the taggers do."""

import pytest
import spacy
from spacy.tokens import Doc

from spacy_hmm_tagger import serialize
from spacy_hmm_tagger.analysis.search import search
from spacy_hmm_tagger.analysis.stats import Stats
from spacy_hmm_tagger.grammar.engine import Grammar
from spacy_hmm_tagger.workflows.tagged_corpus import read_tagged
from tests.grammar.plain_sentences import find_matches


@pytest.mark.parametrize(
    ("regex", "words"),
    [
        ("iyi", "iyi İyi İYİ"),
        ("iy.+", "İyi İYİLİK"),
        ("ılık", "ılık Ilık ILIK"),
        (".+l[ıu]", "atlı ATLI tuzlu"),
        ("straße", "Straße STRASSE STRAẞE"),
        (".*straßen?", "Hauptstraße HAUPTSTRASSEN"),
        ("gro[ßb]", "Groß GROB"),
        ("café", "CAFÉ cafe\u0301"),
        ("-lrb-", "-LRB-"),
    ],
)
def test_a_test_on_lower_matches_a_word_in_any_case(regex, words):
    sentence = [(word, "X") for word in ["other", *words.split()]]
    for sign, starts in (("=", list(range(1, len(sentence)))), ("!=", [0])):
        [matches] = find_matches(Grammar.of_pattern(f'<lower{sign}"{regex}">'), [sentence])
        assert [match.start for match in matches] == starts


def test_counts_join_the_cases_and_show_the_usual_spelling(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("İyi/JJ iyi/JJ ILIK/JJ ILIK/JJ ılık/JJ STRASSE/NN straße/NN\n", "utf-8")
    corpus = read_tagged(path, format="tagged")
    counts = {"iyi": 2, "ılık": 3, "straße": 2}
    assert Stats(corpus).words() == search("<.*>", corpus).counts() == counts
    assert Stats(corpus).tags("İYİ") == {"JJ": 2}


def test_a_word_in_capitals_has_its_usual_lemma():
    nlp = spacy.blank("xx")
    gold = Doc(nlp.vocab, ["Füße", "aß"], lemmas=["Fuß", "essen"])
    nlp.add_pipe("lookup_lemmatizer").fit([gold])
    assert [token.lemma_ for token in nlp("FÜSSE ASS")] == ["Fuß", "essen"]


def test_a_classifier_folds_unless_its_file_says_nothing_of_that():
    nlp = spacy.blank("xx")
    docs = [nlp("iyi"), nlp("ılık")]
    docs[0].cats, docs[1].cats = {"good": 1}, {"bad": 1}
    classifier = nlp.add_pipe("naive_bayes_textcat").fit(docs)
    classifier.from_bytes(classifier.to_bytes())
    assert nlp("İYİ").cats == nlp("iyi").cats != nlp("unseen").cats
    assert [item.feature for item in classifier.explain(nlp.make_doc("ILIK"))] == ["ılık"]
    fields = classifier.learnt.fields()
    del fields["folds"]
    older = serialize.dumps(classifier.trainer.name, {"trained": True, "model": fields})
    classifier.from_bytes(classifier.from_bytes(older).to_bytes())
    assert nlp("İYİ").cats == nlp("unseen").cats != nlp("IYI").cats
