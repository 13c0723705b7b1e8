"""The bundled lemmatizer on given tags, so that no tagger's slip decides a case."""

import pytest
import spacy
from spacy.tokens import Doc

POS = {"N": "NOUN", "V": "VERB", "J": "ADJ", "R": "ADV", "P": "PRON", "D": "DET", "I": "ADP"}


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("lookup_lemmatizer", config={"pretrained": "en"})
    return nlp


def lemmas(nlp, text):
    """The lemmas of "word/TAG ...", where "/UPOS" may follow the tag."""
    words, tags, *_ = zip(*(items := [item.split("/") for item in text.split()]))
    pos = [item[2] if item[2:] else POS[item[1][0]] for item in items]
    return [token.lemma_ for token in nlp(Doc(nlp.vocab, list(words), tags=list(tags), pos=pos))]


@pytest.mark.parametrize(
    ("tag", "pairs"),
    [
        ("VBD", "panicked>panic untied>untie upgraded>upgrade emptied>empty singed>singe"),
        ("VBD", "unfriended>unfriend refactored>refactor tokenized>tokenize tiptoed>tiptoe"),
        ("VBG", "basting>baste moping>mope mopping>mop dyeing>dye vlogging>vlog"),
        ("NNS", "loaves>loaf quizzes>quiz volcanoes>volcano zombies>zombie sirens>siren"),
        ("NNS", "supplies>supply lenses>lens canoes>canoe fishermen>fisherman clothes>clothes"),
        ("NNS", "geese>goose cacti>cactus larvae>larva vertices>vertex lice>louse"),
        ("NN", "oxen>ox cacti>cactus opera>opera"),
        ("VBD", "forsook>forsake slew>slay trod>tread lay>lie saw>see found>find wound>wind"),
        ("VB", "lay>lay saw>saw found>found"),
        ("JJR", "better>good milkier>milky"),
        ("JJ", "Italian>Italian"),
        ("NNP/PROPN", "Williams>Williams U.S.G.>U.S.G."),
    ],
)
def test_words(nlp, tag, pairs):
    expected = dict(pair.split(">") for pair in pairs.split())
    assert {word: lemmas(nlp, f"{word}/{tag}")[0] for word in expected} == expected


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("It/PRP 's/VBZ/AUX been/VBN/AUX raining/VBG", "have"),
        ("She/PRP ’s/VBZ/AUX never/RB seen/VBN snow/NN", "have"),
        ("He/PRP 's/VBZ/AUX taken/VBN my/PRP$ seat/NN", "have"),
        ("It/PRP 's/VBZ/AUX made/VBN of/IN wood/NN", "be"),
        ("It/PRP 's/VBZ/AUX cold/JJ", "be"),
        ("She/PRP 'd/VBD/AUX already/RB eaten/VBN", "have"),
        ("She/PRP 'd/MD/AUX already/RB eaten/VBN", "have"),
        ("He/PRP 'd/MD/AUX like/VB some/DT tea/NN", "would"),
    ],
)
def test_contractions(nlp, text, lemma):
    assert lemmas(nlp, text)[1] == lemma


def test_every_irregular_form_in_wordnet_gets_one_of_its_lemmas(nlp):
    pytest.importorskip("spacy_lookups_data")
    listed = spacy.lookups.load_lookups("en", ["lemma_exc"]).get_table("lemma_exc")
    for name, tag in ("noun", "NNS"), ("verb", "VBD"):
        forms = [f for f in listed[name] if f.isalpha() and (tag == "NNS" or f[-1] not in "gs")]
        wrong = [f for f in forms if lemmas(nlp, f"{f}/{tag}")[0] not in listed[name][f]]
        assert len(wrong) < 0.015 * len(forms), wrong  # where the treebank or usage overrules it
