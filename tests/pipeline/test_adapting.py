"""Adapting the HMM, lemmas, morphology, sentences and multiword tokens."""

from copy import copy
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from spacy_hmm_tagger import InputError, load, read_docs
from spacy_hmm_tagger.analysis.explain import explain_model, explain_text

SAVED = Path(__file__).parent.parent / "saved_v1"


@pytest.fixture(scope="module")
def english():
    nlp = load("en")
    nlp("Start up.")
    return nlp


def doc_with(nlp, text, attribute, **values):
    doc = nlp.make_doc(text)
    for token in doc:
        if token.text in values:
            setattr(token, attribute, values[token.text])
    return doc


def adapted(component, docs):
    """An adapted copy that has been saved and read, after a check that the old model stays."""
    old = component.to_bytes()
    new = copy(component).adapt(docs)
    assert component.to_bytes() == old
    return copy(component).from_bytes(new.to_bytes())


def test_the_bundled_hmm_learns_upos_alone_and_a_new_tag(english):
    text = "The ward gave her heparin drips overnight."
    doc = doc_with(english, text, "pos_", drips="NOUN")
    doc[4].tag_ = "DRUG"
    tagger = copy(english.get_pipe("hmm_tagger")).adapt([doc])
    assert [token.tag_ for token in tagger(english.make_doc(text))][4:6] == ["DRUG", "NNS"]
    other = "She said that the old ferry left a wake, and we can fish there."
    assert [t.tag_ for t in tagger(english.make_doc(other))] == [t.tag_ for t in english(other)]


@pytest.mark.parametrize(
    ("factory", "model"),
    [
        ("hmm_tagger", {}),
        ("hmm_tagger", {"ngram": 2, "smoothing": "add_one", "unknown": "uniform"}),
        ("hmm_tagger", {"lowercase": True, "unknown": "uniform"}),
        ("gibbs_tagger", {}),
        ("hmm_tagger", None),
        ("gibbs_tagger", None),
    ],
)
def test_counting_taggers_adapt_twice(factory, model, sample):
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe(factory, config={"model": model or {}})
    if model is None:
        tagger.from_bytes((SAVED / f"{factory}.msgpack").read_bytes())
    else:
        tagger.fit(read_docs(sample / "train.conllu", nlp))
    texts = {"Zorb": "We saw Zorb today.", "the": "Say the twice."}
    for word, text in texts.items():
        docs = [doc_with(nlp, text, "tag_", **{word: f"NEW-{word}"})]
        tagger.from_bytes(adapted(tagger, docs).to_bytes())
    for word, text in texts.items():
        assert f"NEW-{word}" in [token.tag_ for token in nlp(text)]
    assert explain_model(nlp, 3)
    assert explain_text(nlp, texts["Zorb"], 3)


def test_a_lemma_comes_out_as_corrected_and_other_readings_stay(english):
    doc = english("The data left by the mice were lost.")
    for token in doc:
        token.lemma_ = {"data": "DATUM", "left": "left"}.get(token.text, "")
    lemmatizer = adapted(english.get_pipe("lookup_lemmatizer"), [doc])
    again = lemmatizer(english(doc.text))
    assert [token.lemma_ for token in again][1:6] == ["DATUM", "left", "by", "the", "mouse"]
    assert lemmatizer(english("She leaves today."))[1].lemma_ == "leave"


def test_a_lemma_without_tags_reaches_the_tagged_word(english):
    doc = doc_with(english, "Two geese flew.", "lemma_", geese="gander")
    lemmatizer = copy(english.get_pipe("lookup_lemmatizer")).adapt([doc])
    assert [token.lemma_ for token in lemmatizer(english("The geese flew."))][1:3] == [
        "gander",
        "fly",
    ]


def test_a_lemma_that_context_chooses_is_corrected_in_its_context(english):
    doc = english("It's finished.")
    doc[1].lemma_ = wanted = {"be": "have", "have": "be"}[doc[1].lemma_]
    lemmatizer = copy(english.get_pipe("lookup_lemmatizer")).adapt([doc])
    assert lemmatizer(english(doc.text))[1].lemma_ == wanted
    assert lemmatizer(english("He's a doctor."))[1].lemma_ == "be"
    assert lemmatizer(english("She's been there."))[1].lemma_ == "have"


@pytest.mark.parametrize("model", [{"plain": True}, None])
def test_plain_and_released_lemmatizers_adapt(model, sample):
    nlp = spacy.blank("en")
    lemmatizer = nlp.add_pipe("lookup_lemmatizer", config={"model": model or {}})
    if model is None:
        lemmatizer.from_bytes((SAVED / "lookup_lemmatizer.msgpack").read_bytes())
    else:
        lemmatizer.fit(read_docs(sample / "dev.conllu", nlp))
    new = adapted(lemmatizer, [doc_with(nlp, "the oxen", "lemma_", the="ye", oxen="ox")])
    assert [token.lemma_ for token in new(nlp.make_doc("the oxen"))] == ["ye", "ox"]


def test_a_new_feature_on_one_word_leaves_the_others(english):
    text = "The ships were sold, and the cars were not."
    doc, expected = english(text), [str(token.morph) for token in english(text)]
    for token in doc:
        token.set_morph("")
    doc[1].set_morph("Animacy=Anim|Number=Plur")
    expected[1] = "Animacy=Anim|Number=Plur"
    morphologizer = adapted(english.get_pipe("crf_morphologizer"), [doc])
    assert [str(token.morph) for token in morphologizer(english(text))] == expected
    with pytest.raises(InputError, match=r"token\.morph"):
        morphologizer.adapt([english.make_doc(text)])


def test_a_trained_morphologizer_keeps_its_links_among_new_features(gold_for):
    nlp = spacy.blank("en")
    morphologizer = nlp.add_pipe("crf_morphologizer")
    docs = gold_for("crf_morphologizer", nlp)
    old = morphologizer.fit(docs).learnt
    doc = Doc(nlp.vocab, ["hm"], pos=["INTJ"], morphs=["Abbr=Yes"])
    new = adapted(morphologizer, [doc])
    assert str(new(Doc(nlp.vocab, ["hm"], pos=["INTJ"]))[0].morph) == "Abbr=Yes"
    n = len(old.bundles.features)
    assert old.links[:n].any()
    assert (new.learnt.links[1 : n + 1, 1:] == old.links[:n]).all()
    for gold in docs:
        assert new(gold.copy()).to_json() == morphologizer(gold.copy()).to_json()


def test_the_senter_learns_an_abbreviation_and_survives_bare_queries(english):
    def sentences(senter, text):
        return [sentence.text for sentence in senter(english.make_doc(text)).sents]

    senter, text = english.get_pipe("sentencizer"), "It was sent to the Admin. Office by post."
    usual = "We met at noon. Then we asked what flights go to Boston. Nobody knew."
    assert len(sentences(senter, text)) == 2
    queries = ["show me flights", "what flights go to boston", "list fares for flight 12"] * 20
    words = " ".join(queries).split()
    starts = [i == 0 for query in queries for i in range(len(query.split()))]
    docs = [doc_with(english, text, "is_sent_start", Office=False)]
    new = adapted(senter, [*docs, Doc(english.vocab, words, sent_starts=starts)])
    assert sentences(new, text) == [text]
    assert sentences(new, usual) == sentences(senter, usual)


def test_the_expander_learns_new_tokens_and_second_readings(tmp_path):
    nlp = spacy.blank("it")

    def corpus(*texts):
        lines = []
        for text in texts:
            n = 0
            for form, _, parts in (token.partition("=") for token in text.split()):
                if parts:
                    lines.append(f"{n + 1}-{n + 2}\t{form}" + "\t_" * 8)
                for word in (parts or form).split("+"):
                    n += 1
                    lines.append(f"{n}\t{word}\t_\tX" + "\t_" * 6)
            lines.append("")
        (tmp_path / "c.conllu").write_text("\n".join(lines) + "\n", "utf-8")
        return list(read_docs(tmp_path / "c.conllu", nlp))

    def split(expander, text):
        return [token.text for token in expander(nlp.make_doc(text)) if len(token._.words) > 1]

    expander = nlp.add_pipe("multiword_expander").fit(corpus("porta della=di+la casa dei=di+i re"))
    new = adapted(expander, corpus("va colla=con+la porta della casa"))
    assert split(new, "Colla porta della casa") == ["Colla", "della"]
    texts = ["colla=con+la porta della=di+la casa", "la colla della=di+la casa"] * 3
    new = adapted(new, corpus(*texts))
    assert split(new, "colla porta dei re") == ["colla", "dei"]
    assert split(new, "la colla della casa") == ["della"]
    assert split(new, "la colla madre") == []
    new = adapted(new, corpus("la colla=con+la madre della=di+la casa", *texts))
    assert split(new, "la colla madre della casa") == ["colla", "della"]
    assert split(new, "la colla della casa") == ["della"]
