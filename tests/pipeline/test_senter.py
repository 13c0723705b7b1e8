import textwrap

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_hmm_tagger import InputError, read_docs
from spacy_hmm_tagger.analysis.explain import explain_model, explain_text
from spacy_hmm_tagger.features.paragraphs import Paragraphs
from spacy_hmm_tagger.models.gap_scores import GapScorer

PROSE = (
    "When the ferry reached Oslo the crew were tired, and I could see that Captain Berg was too. "
    'He said: "We leave at 6." Nobody answered him - it had been a long night in the North Sea. '
    "In 1994. a misprint like this one would have been caught by Anna, who read everything."
)


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("learnt_senter", config={"pretrained": "en"})
    return nlp


def sentences(nlp, text):
    return [" ".join(sentence.text.split()) for sentence in nlp(text).sents]


@pytest.mark.parametrize(
    "marked",
    [
        *(
            f"The door was locked. |{a}Try the back,{b} said the cook."
            for a, b in ['""', "“”", "«»", "„“", "»«", "‘’", "''", "()", "[]", ("« ", " »")]
        ),
        '"Is it far?" he asked. |She shook her head.',
        'She said, "Go home." |He stayed.',
        "It rained (a lot.) |We stayed in.",
        "Ticket prices\n\n|Adults pay ten pounds.",
        "He left\n \n|and came back",
        "One.\n\n|***\n\n|Two.",
        "The food was cold\n|Service was slow\n|We left early",
        "the food was cold\n|service was slow",
        "Dear Tom,\n|Thanks for the book.\n|Ruth",
        "Pack these:\n|- two towels\n|- a hat",
        "Pack these:\r\n|  * two towels\r\n|  * a hat",
        "1. Lift the lid.\n|2. Add the water.\n|10. Wait.",
        "a) Lift the lid\n|b) Add the water",
        "The trip lasts approx. three days.",
        "It weighs approx. 40 kilos.",
        "As Fig. 2 shows, it grows.",
        "See pp. 12 to 14 of vol. 3 for more.",
        "We met Dr. Hall and Sgt. Price at 5 p.m. on Monday.",
        "He works in the U.K. |His sister does too.",
        "He joined the U.S. Army in May.",
        "The price rose 3.5 percent. |Nobody noticed.",
        "Really? |Yes! |It works.",
    ],
)
def test_english(nlp, marked):
    expected = [" ".join(part.split()) for part in marked.split("|")]
    assert sentences(nlp, marked.replace("|", "")) == expected


@pytest.mark.parametrize("width", range(24, 100, 3))
def test_wrapping_changes_nothing(nlp, width):
    assert sentences(nlp, textwrap.fill(PROSE, width)) == sentences(nlp, PROSE)


PIECES = [*"\"'«»()“”-.?1a", " ", " ", "\n", "\n\n", "The", "dog", "2.", "😀"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), max_size=5))
def test_any_text_splits_the_same_alone_and_in_a_batch(nlp, texts):
    for text, doc in zip(texts, nlp.pipe(texts)):
        assert [t.is_sent_start for t in doc] == [t.is_sent_start for t in nlp(text)]
        assert "".join(sentence.text_with_ws for sentence in doc.sents) == text
        assert all(sentence.text.strip() for sentence in doc.sents) or not text.strip()
        assert not any("\n\n" in sentence.text.strip() for sentence in doc.sents)


def test_what_the_doc_says_stays_unless_it_is_to_be_overwritten(nlp):
    def starts(component):
        doc = nlp.make_doc("It rained. We stayed in. Good")
        doc[3].is_sent_start, doc[4].is_sent_start = False, True
        return [token.text for token in component(doc) if token.is_sent_start]

    assert starts(nlp.get_pipe("learnt_senter")) == ["It", "stayed", "Good"]
    overwriting = nlp.create_pipe("learnt_senter", config={"pretrained": "en", "overwrite": True})
    assert starts(overwriting) == ["It", "We", "Good"]


def test_it_learns_a_language_without_punctuation():
    nlp = spacy.blank("xx")
    words = [w for i in range(60) for w in [*"ka mi to su".split()[i % 3 :], f"v{i}da"]]
    starts = [True, *(word.endswith("da") for word in words[:-1])]
    nlp.add_pipe("learnt_senter").fit([Doc(nlp.vocab, words, sent_starts=starts)])
    assert sentences(nlp, "mi to su newda ka su oldda") == ["mi to su newda", "ka su oldda"]


def test_greek_questions_end_with_a_semicolon(data):
    nlp = spacy.blank("el")
    nlp.add_pipe("learnt_senter").fit(read_docs(data / "treebanks/samples/el.conllu.xz", nlp))
    assert sentences(nlp, "Πού είναι το σπίτι; Δεν το βλέπω.") == [
        "Πού είναι το σπίτι;",
        "Δεν το βλέπω.",
    ]


def test_docs_without_sentences_are_refused():
    nlp = spacy.blank("en")
    with pytest.raises(InputError, match="no sentences to learn from"):
        nlp.add_pipe("learnt_senter").fit([nlp.make_doc("No marks here. None.")])


def test_it_explains_itself(nlp):
    (grid,) = explain_text(nlp, "Prices\n\nIt rained. We stayed in.")
    assert [(row[0].focus, row[1]) for row in grid.rows] == [("It", "yes"), ("We", "yes")]
    assert "lower[-1]=." in grid.rows[1][3]
    assert "start" in {row[1] for row in explain_model(nlp)[0].rows}


def test_a_start_that_a_paragraph_gives_teaches_nothing(tmp_path):
    def sentence(text):
        words = enumerate(text.split(), 1)
        return "".join(f"{i}\t{word}" + "\t_" * 8 + "\n" for i, word in words) + "\n"

    heading, body = sentence("Old Harbour"), sentence("Boats left .") + sentence("Nobody came .")
    inside = sentence("The Old Harbour Boats left .")
    corpus = f"# newdoc\n{heading}# newpar\n{body}" * 40 + f"# newdoc\n{inside}{body}" * 4
    (tmp_path / "a.conllu").write_text(corpus)
    nlp = spacy.blank("en")
    nlp.add_pipe("learnt_senter").fit(read_docs(tmp_path / "a.conllu", nlp))
    assert len(list(nlp("Old Harbour Boats left . Nobody came .").sents)) == 2


@pytest.mark.parametrize("features", [["lower[-1]"], ["gap"], None])
def test_sums_by_word_type_give_the_sum_of_all_features(features, sample):
    nlp = spacy.blank("en")
    senter = nlp.add_pipe("learnt_senter", config={"model": {"features": features}})
    model = senter.fit(read_docs(sample / "train.conllu", nlp)).learnt
    words = Paragraphs(senter.read([nlp.make_doc("Rain fell. We left.\n\nThe end")])).words
    scores = GapScorer(model.extractor, model.weights)(words, np.arange(len(words.ids)))
    expected = model.weights(model.extractor.keys(words)).sum(axis=1)
    np.testing.assert_allclose(scores, expected, atol=1e-5)
