"""The bundled pipeline on text and grammars as people type them."""

import pytest

from spacy_hmm_tagger import load


@pytest.fixture(scope="module")
def nlp():
    return load("en")


def test_curly_apostrophes_give_the_same_lemmas(nlp):
    text = "They're sure we'll go, and she'd come"
    straight, curly = ([t.lemma_ for t in nlp(form)] for form in (text, text.replace("'", "’")))
    assert curly == straight and "will" in curly
    assert nlp("O’Snorfle")[0].lemma_ == "O’Snorfle"


def test_no_chunk_joins_the_items_of_a_list(nlp):
    doc = nlp("Shopping list\n- red apples\n  - sugar\n- a well-\nknown cheese")
    expected = ["Shopping list", "red apples", "sugar", "a well-\nknown cheese"]
    assert [chunk.text for chunk in doc.noun_chunks] == expected


@pytest.mark.parametrize(
    ("grammar", "unknown"),
    [
        ("NP: {<DET>?<JJ>*<NOUM>}", "NOUM. Did you mean NOUN"),
        ("NP: {<dt><nn>}", "dt, nn"),
        ("X: {<ADP><Np>}", "Np"),
    ],
)
def test_a_grammar_that_cannot_match_the_taggers_tags_is_pointed_out(nlp, grammar, unknown):
    with pytest.warns(UserWarning, match=f"never gives {unknown}"):
        nlp.create_pipe("regex_chunker", config={"grammar": grammar})


def test_no_learnt_chunk_starts_with_a_bullet():
    nlp = load("en_full")
    for bullet in "-", "*", "•", "▪", "1.", "a)":
        items = f"{bullet} two eggs\n{bullet} some milk"
        for doc in nlp.pipe([items, "", f"Bring:\n{items}", f"Bring:\r\n\r\n  {items}\n"]):
            assert not any(chunk.text[0] == bullet[0] for chunk in doc.noun_chunks)
            assert not doc.text or list(doc.noun_chunks)[-1].text == "some milk"
    assert [chunk.text for chunk in nlp("2 eggs broke.").noun_chunks] == ["2 eggs"]
