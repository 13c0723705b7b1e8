import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example

from spacy_hmm_tagger import InputError, load, read_docs, serialize


def gold(nlp, text):
    """A Doc from "word/POS/lemma ..."."""
    words, pos, lemmas = zip(*(item.split("/") for item in text.split()))
    return Doc(nlp.vocab, words=list(words), pos=list(pos), lemmas=list(lemmas))


def fitted(text, **config):
    nlp = spacy.blank("xx")
    nlp.add_pipe("lookup_lemmatizer", config=config).fit([gold(nlp, text)])
    return nlp


def lemmas(nlp, text):
    """The lemmas of "word/POS ..."; the part of speech may be left out."""
    words, _, pos = zip(*(item.partition("/") for item in text.split()))
    return " ".join(t.lemma_ for t in nlp(Doc(nlp.vocab, words=list(words), pos=list(pos))))


def bundled(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("lookup_lemmatizer", config={"pretrained": "en", **config})
    return nlp


@pytest.fixture(scope="module")
def english():
    return bundled()


@pytest.fixture(scope="module")
def ready_made():
    return load("en")


SMALL = """saw/VERB/see saw/VERB/see saw/NOUN/saw walked/VERB/walk talked/VERB/talk
jumped/VERB/jump cats/NOUN/cat hats/NOUN/hat bats/NOUN/bat"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("saw/NOUN saw/VERB", "saw see"),
        ("saw/ADJ saw", "see see"),
        ("barked/VERB rats/NOUN barked rats", "bark rat bark rat"),
        ("quickly/ADV ?", "quickly ?"),
        ("ed/VERB s/NOUN", "ed s"),
    ],
)
def test_backs_off_from_part_of_speech_to_word_to_rules_to_the_word_itself(text, expected):
    assert lemmas(fitted(SMALL), text) == expected


def test_plain_lookup_ignores_tags_case_and_endings():
    nlp = fitted(SMALL, model={"plain": True})
    assert lemmas(nlp, "saw/NOUN barked/VERB Cats cats") == "see barked Cats cat"


def test_tags_tell_apart_what_parts_of_speech_do_not():
    nlp = spacy.blank("en")
    tagged = {"words": ["found"] * 3, "tags": ["VBD", "VBD", "VB"]}
    doc = Doc(nlp.vocab, **tagged, pos=["VERB"] * 3, lemmas=["find", "find", "found"])
    nlp.add_pipe("lookup_lemmatizer").fit([doc])
    assert [t.lemma_ for t in nlp(Doc(nlp.vocab, **tagged))] == ["find", "find", "found"]


@pytest.mark.parametrize(
    ("corpus", "text", "expected"),
    [
        ("लड़कों/NOUN/लड़का कमरों/NOUN/कमरा गया/VERB/जाना", "गया घोड़ों", "जाना घोड़ा"),
        ("книги/NOUN/книга Руки/NOUN/рука", "Реки", "река"),
        ("Işıklar/NOUN/ışık İşler/NOUN/iş atlar/NOUN/at", "Irmaklar İpler", "ırmak ip"),
        ("gemacht/VERB/machen gelacht/VERB/lachen", "gekocht/VERB", "kochen"),
        ("Hunde/NOUN/Hund TAGE/NOUN/Tag", "HUNDE/NOUN BERGE/NOUN", "Hund Berg"),
    ],
)
def test_other_scripts_cases_and_prefixes(corpus, text, expected):
    assert lemmas(fitted(corpus), text) == expected


@pytest.mark.parametrize("text", ["THE DOGS BARKED", "The Dogs Barked"])
def test_capitals_do_not_hide_lemmas(ready_made, text):
    assert [token.lemma_ for token in ready_made(text)] == ["the", "dog", "bark"]


def test_works_without_a_tagger(english):
    assert lemmas(english, "THE DOGS BARKED") == "the dog bark"
    assert lemmas(english, "The children were glorping") == "the child be glorp"


def test_names_keep_their_case(english):
    assert lemmas(english, "Kettle/PROPN McSnorf/PROPN Kettles/NOUN") == "Kettle McSnorf kettle"


@pytest.mark.parametrize("text", ["", "   ", "\n\n"])
def test_whitespace_is_its_own_lemma(english, text):
    assert "".join(token.lemma_ for token in english(text)) == text


@given(words=st.lists(st.text("aIıİsSßΣǅﬁ\u0307'- ", min_size=1), min_size=1, max_size=12))
def test_any_word_gets_a_lemma_and_a_seen_word_its_own(english, words):
    assert all(token.lemma_ for token in english(Doc(english.vocab, words=words)))
    answers = {word: other for word, other in zip(words, reversed(words)) if word.strip()}
    if answers:
        doc = Doc(english.vocab, words=list(answers), lemmas=list(answers.values()))
        component = english.create_pipe("lookup_lemmatizer").fit([doc])
        assert [token.lemma_ for token in component(doc)] == list(answers.values())


def test_overwrite_false_keeps_existing_lemmas():
    nlp = bundled(overwrite=False)
    doc = nlp(Doc(nlp.vocab, words=["dogs", "barked"], lemmas=["hound", ""]))
    assert [token.lemma_ for token in doc] == ["hound", "bark"]


def test_cached_lemmas_outlive_a_memory_zone_and_reach_another_vocab(english):
    for _ in range(2):
        with english.memory_zone():
            assert [token.lemma_ for token in english("snorfled")] == ["snorfle"]
    other = english.get_pipe("lookup_lemmatizer")(spacy.blank("en")("snorfled"))
    assert other[0].lemma_ == "snorfle"


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr("spacy_hmm_tagger.text.combinations.MAX_STRINGS", 50)
    nlp = fitted(SMALL)
    for i in range(300):
        assert lemmas(nlp, f"cats/NOUN x{i}ked/VERB") == f"cat x{i}k"
    assert len(nlp.get_pipe("lookup_lemmatizer")._lemmas._strings) <= 53


def test_refitting_forgets_cached_lemmas():
    nlp = fitted(SMALL)
    assert lemmas(nlp, "saw") == "see"
    nlp.get_pipe("lookup_lemmatizer").fit([gold(nlp, "saw/NOUN/saw")])
    assert lemmas(nlp, "saw") == "saw"


@pytest.mark.parametrize("plain", [False, True])
def test_survives_saving_and_pickling(tmp_path, plain):
    nlp = fitted(SMALL, model={"plain": plain})
    text = "saw/NOUN Barked/VERB rats"
    expected = lemmas(nlp, text)
    nlp.to_disk(tmp_path)
    assert lemmas(spacy.load(tmp_path), text) == expected
    assert lemmas(pickle.loads(pickle.dumps(nlp)), text) == expected


def test_a_damaged_model_is_refused():
    component = fitted(SMALL).get_pipe("lookup_lemmatizer")
    fields = component.learnt.fields()
    fields["entries"][0, 0] = 10**6
    with pytest.raises(InputError, match="damaged"):
        component.from_bytes(
            serialize.dumps(component.trainer.name, {"trained": True, "model": fields})
        )


def test_a_corpus_without_lemmas_is_refused():
    nlp = spacy.blank("en")
    with pytest.raises(InputError, match="no lemmas"):
        nlp.add_pipe("lookup_lemmatizer").fit([nlp.make_doc("No lemmas here")])


def accuracy(nlp, docs, *, with_tags):
    def unlemmatized(doc):
        copy = Doc(
            nlp.vocab, words=[t.text for t in doc], spaces=[bool(t.whitespace_) for t in doc]
        )
        attrs = ["SENT_START", "POS"] if with_tags else ["SENT_START"]
        return copy.from_array(attrs, doc.to_array(attrs))

    return nlp.evaluate([Example(unlemmatized(doc), doc) for doc in docs])["lemma_acc"]


@pytest.mark.parametrize(
    ("language", "corpus", "floor"),
    [("en", "ud-english-ewt", 0.98), ("tr", "ud-turkish-imst", 0.915)],
)
def test_accuracy_with_gold_parts_of_speech(data, language, corpus, floor):
    nlp = spacy.blank(language)
    train, test = (
        read_docs(data / corpus / f"{part}.conllu", nlp, multiword="words")
        for part in ("train", "test")
    )
    nlp.add_pipe("lookup_lemmatizer").fit(train)
    assert accuracy(nlp, test, with_tags=True) >= floor


def test_accuracy_of_bundled_english_with_predicted_tags(data, ready_made):
    test = read_docs(data / "ud-english-ewt/test.conllu", ready_made, multiword="words")
    assert accuracy(ready_made, test, with_tags=False) >= 0.967


def test_a_guess_that_is_no_plausible_word_loses():
    words = "parte arte corte monte dente ponte".split()
    plurals = " ".join(f"{word[:-1]}i/NOUN/{word}" for word in words)
    nlp = fitted(f"{plurals} negozi/NOUN/negozio vizi/NOUN/vizio gatti/NOUN/gatto porta/NOUN/porta")
    assert lemmas(nlp, "fonti/NOUN spazi/NOUN") == "fonte spazio"
    letters = nlp.get_pipe("lookup_lemmatizer").learnt.guesser.letters
    assert letters.log_prob("porte") > letters.log_prob("portae") + 2


def test_the_start_of_a_word_changes_whatever_its_end():
    mutated = "bhád/NOUN/bád bhean/NOUN/bean bhord/NOUN/bord chapall/NOUN/capall chnoc/NOUN/cnoc"
    nlp = fitted(f"{mutated} fuinneoga/NOUN/fuinneog spúnóga/NOUN/spúnóg cuileoga/NOUN/cuileog")
    assert lemmas(nlp, "bhróga/NOUN chrann/NOUN") == "bróg crann"


def test_the_parts_of_a_new_compound_are_marked_as_in_the_corpus():
    compounds = "öömaja/NOUN/öö_maja raudtee/NOUN/raud_tee kohvitass/NOUN/kohvi_tass"
    assert lemmas(fitted(compounds), "kohvimaja/NOUN lamp/NOUN") == "kohvi_maja lamp"


def test_context_chooses_between_the_lemmas_of_a_word_and_is_saved(tmp_path):
    being, following = "suis/VERB/être là/ADV/là ", "suis/VERB/suivre le/DET/le "
    nlp = fitted(being * 10 + following * 9)
    nlp.to_disk(tmp_path)
    for own in nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp)):
        assert lemmas(own, "Suis/VERB là/ADV suis/VERB le/DET") == "être là suivre le"
    component = nlp.get_pipe("lookup_lemmatizer")
    words = [["suis", "\n", "le"], ["suis"], ["le"], ["suis"], ["là"]]
    pos = {"suis": "VERB", "le": "DET", "là": "ADV"}
    docs = [Doc(nlp.vocab, own, pos=[pos.get(word, "") for word in own]) for own in words]
    firsts = [doc[0].lemma_ for doc in component.pipe(docs)]
    assert firsts[0] == "suivre" and firsts[1] == firsts[3]
    (grid,) = component.explain_table(component.read(docs[:1]), 5)
    assert grid.rows[0][2:] == [
        "suivre",
        "seen as être VERB (10), suivre VERB (9), and chosen by context",
    ]


def test_one_token_of_another_part_of_speech_does_not_outweigh_the_rules():
    nlp = fitted(f"{SMALL} charger/VERB/charge tiger/NOUN/tiger")
    assert lemmas(nlp, "charger/NOUN charger/VERB charger") == "charger charge charge"
