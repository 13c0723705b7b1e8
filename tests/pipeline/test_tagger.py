import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_hmm_tagger import InputError, read_docs
from spacy_hmm_tagger.bridge.reading import DocReader
from spacy_hmm_tagger.registry.taggers import TAGGERS

OWLS = [[("Owls", "NNS"), ("hunt", "VBP")]]


def english(factory="hmm_tagger", **config):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, "tagger", config={"pretrained": "en", **config})
    return nlp


def tags(doc):
    return " ".join(token.tag_ for token in doc)


@pytest.fixture(scope="module", params=["hmm_tagger", "crf_tagger"])
def bundled(request):
    return english(request.param)


@pytest.fixture(scope="module", params=TAGGERS)
def trained(request, sample):
    """Each tagger, keeping the tags that a Doc has."""
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe(request.param, "tagger", config={"overwrite": False})
    tagger.fit(read_docs(sample / "dev.conllu", nlp))
    return nlp


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The old ferry left a wake.", "DT JJ NN VBD DT NN ."),
        ("The snorfle sat on the mat .", "DT NN VBD IN DT NN ."),
        ("She was glorping blickly .", "PRP VBD VBG RB ."),
        ("THE DOGS RAN AWAY.", "DT NNS VBD RB ."),
        ("The Dogs Ran Away.", "DT NNS VBD RB ."),
        ("i saw john in london", "PRP VBD NNP IN NNP"),
    ],
)
def test_bundled_english(bundled, text, expected):
    assert tags(bundled(text)) == expected


@pytest.mark.parametrize("text", ["THE DOGS BARKED", "The Dogs Barked"])
def test_capitals_make_no_names_of_unknown_words(text):
    assert tags(english()(text)) == "DT NNS VBD"
    assert tags(english("crf_tagger")(text)).startswith("DT NNS VB")


def test_whitespace_is_tagged_apart_and_changes_nothing(trained):
    assert len(trained("")) == 0
    assert [(t.tag_, t.pos_) for t in trained("   ")] == [("_SP", "SPACE")]
    spaced = trained("  the garden\ngate creaked")
    assert spaced.text == "  the garden\ngate creaked"
    assert (spaced[3].tag_, spaced[3].pos_) == ("_SP", "SPACE")
    assert tags(t for t in spaced if not t.is_space) == tags(trained("the garden gate creaked"))


def test_probabilities_and_n_best_leave_the_doc_alone(trained):
    tagger, doc = trained.get_pipe("tagger"), trained.make_doc("They can  fish")
    probabilities, best = tagger.probabilities(doc), tagger.n_best(doc, 4)
    assert not doc.has_annotation("TAG")
    assert probabilities.shape == (4, len(tagger.labels))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-6)
    assert probabilities[2, tagger.labels.index("_SP")] == 1
    scores = [tagging.log_probability for tagging in best]
    assert 1 <= len(best) <= 4 and scores == sorted(scores, reverse=True)
    assert np.exp(scores).sum() <= 1 + 1e-6
    assert tagger.probabilities(trained("")).shape == (0, len(tagger.labels))


def test_a_pin_stays_and_an_unknown_pin_constrains_nothing(trained):
    free = trained("the watch works")
    doc = trained.make_doc("the watch works")
    doc[1].tag_ = "VB"
    tagger = trained.get_pipe("tagger")
    assert tagger.probabilities(doc)[1, tagger.labels.index("VB")] == pytest.approx(1)
    assert trained(doc)[1].tag_ == "VB" and doc[1].pos_ in ("VERB", "AUX")
    doc = trained.make_doc("the watch works")
    doc[1].tag_ = "BRAND"
    assert tags(trained(doc)) == f"{free[0].tag_} BRAND {free[2].tag_}"


def test_a_long_sentence_and_a_batch_give_what_a_call_gives(trained, sample):
    texts = (sample / "sample.txt").read_text(encoding="utf-8").splitlines()
    assert [tags(doc) for doc in trained.pipe(texts)] == [tags(trained(text)) for text in texts]
    doc = Doc(trained.vocab, words=["the", "old", "man", "left"] * 5000)
    assert np.isfinite(trained.get_pipe("tagger").probabilities(doc)).all()
    assert trained(doc).has_annotation("TAG", require_complete=True)


@pytest.mark.parametrize("factory", ["hmm_tagger", "crf_tagger"])
def test_neighbours_are_decoded_around_a_pin(factory):
    nlp, found = english(factory, overwrite=False), []
    for pin in "MD", "NN":
        doc = nlp.make_doc("will work")
        doc[0].tag_ = pin
        found.append(nlp.get_pipe("tagger").probabilities(doc)[1])
    verb = nlp.get_pipe("tagger").labels.index("VB")
    assert found[0][verb] > found[1][verb]
    doc = nlp.make_doc("watch repairs")
    doc[0].tag_ = "NN"
    assert tags(nlp(doc)) == "NN NNS"
    doc[0].tag_ = "WRONG"
    assert english(factory)(doc)[0].tag_ != "WRONG"


def test_the_first_of_the_n_best_is_the_tagging(bundled, sample):
    tagger = bundled.get_pipe("tagger")
    for doc in read_docs(sample / "dev.conllu", bundled):
        for sentence in tagger(doc).sents:
            assert " ".join(tagger.n_best(sentence, 2)[0].tags) == tags(sentence)


@pytest.mark.parametrize(
    ("pairs", "config", "expected"),
    [
        (OWLS[0], {}, ["NOUN", "VERB"]),
        ([("the", "at"), ("Owl's", "np$-tl"), ("isn't", "bez*")], {}, ["DET", "PROPN", "AUX"]),
        ([("up", "PRT"), ("and", "CONJ"), ("!", ".")], {}, ["PART", "CCONJ", "PUNCT"]),
        ([("gufi", "S"), ("cacciano", "V"), ("Roma", "SP"), ("e", "CC")], {}, [""] * 4),
        ([("gufi", "S"), ("cacciano", "V")], {"tag_map": {"S": "NOUN"}}, ["NOUN", ""]),
    ],
)
def test_pos_comes_from_a_map_where_the_corpus_has_none(pairs, config, expected):
    tagger = spacy.blank("xx").add_pipe("hmm_tagger", config=config).fit([pairs])
    doc = tagger(Doc(tagger.vocab, words=[word for word, _ in pairs]))
    assert [(token.text, token.tag_) for token in doc] == pairs
    assert [token.pos_ for token in doc] == expected


@pytest.mark.parametrize("factory", ["hmm_tagger", "crf_tagger"])
def test_typed_text_finds_the_corpus_spelling(factory):
    words = ["-LRB-", "Việt", "l'", "``", "và", "-RRB-"]
    corpus = [[(word, f"T{i}")] for i, word in enumerate(words)] * 20
    tagger = spacy.blank("xx").add_pipe(factory).fit(corpus)
    typed = ["(", "Vie\u0323\u0302t", "l’", "“", "va\u0300", ")"]
    assert [tagger.n_best([word], 1)[0].tags for word in typed] == [[f"T{i}"] for i in range(6)]


def test_a_corpus_of_pos_alone_with_a_gap():
    nlp = spacy.blank("xx")
    gold = Doc(nlp.vocab, words=["owls", "often", "hunt"], pos=["NOUN", "", "VERB"])
    tagger = nlp.add_pipe("hmm_tagger").fit(iter([gold]))
    assert tagger.labels == ("NOUN", "VERB", "_SP")
    assert [(t.tag_, t.pos_) for t in nlp("owls hunt")] == [("NOUN", "NOUN"), ("VERB", "VERB")]


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ([], "no tagged words"),
        ([spacy.blank("xx")("no tags")], "no tagged words"),
        (OWLS[0], "Sentence 1"),
        ([[("w", f"t{i}") for i in range(2001)]], "swapped"),
        (
            [list(zip("DT JJ NN VBD DT NN .".split(), "the old ferry left a wake .".split()))],
            "swapped",
        ),
    ],
)
def test_a_bad_corpus_is_refused_and_the_model_stays(corpus, message):
    nlp = english()
    with pytest.raises(InputError, match=message):
        nlp.get_pipe("tagger").fit(corpus)
    assert tags(nlp("a dog")) == "DT NN"


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"model": {"ngram": 2}}, "model.ngram"),
        ({"tag_map": {"NN": "NOUN"}}, "tag_map"),
        ({"pretrained": "de"}, "Use 'en'"),
        ({"pretrained": None, "tag_map": {"NN": "noun"}}, "part of speech 'noun'"),
    ],
)
def test_a_wrong_config_is_refused(config, message):
    with pytest.raises(InputError, match=message):
        english(**config)


def test_the_bundled_model_is_read_once_and_never_by_a_saved_pipeline(tmp_path, monkeypatch):
    nlp, reads = english(), []
    read = type(nlp.get_pipe("tagger"))._read
    monkeypatch.setattr(
        type(nlp.get_pipe("tagger")), "_read", lambda *args: (reads.append(args[1]), read(*args))
    )
    assert "NN" in nlp.meta["labels"]["tagger"] and not reads
    for _ in range(1000):
        nlp("Rain fell.")
    assert len(reads) == 1
    nlp.get_pipe("tagger").fit(OWLS)
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("tagger").labels == ("NNS", "VBP", "_SP")
    assert reads[1:] == [tmp_path / "tagger" / "model.msgpack"]


def test_a_bare_initialize_keeps_the_model_and_a_cut_corpus_is_refused():
    nlp = english()
    nlp.initialize()
    assert tags(nlp("a dog")) == "DT NN"
    nlp.config["training"]["max_epochs"] = -1
    example = Example(nlp.make_doc("a dog"), nlp("a dog"))
    with pytest.raises(InputError, match="max_epochs"):
        nlp.initialize(lambda: [example] * 100)


def test_other_vocabs_and_memory_zones():
    tagger, other = english().get_pipe("tagger"), spacy.blank("en")
    for _ in range(2):
        with other.memory_zone():
            docs = tagger.pipe([other("a dog"), spacy.blank("en")("my dogs")])
            assert [tags(doc) for doc in docs] == ["DT NN", "PRP$ NNS"]


def test_threads_share_a_tagger(bundled):
    docs = [bundled.make_doc(f"The {i}th snorfle{i} sat.") for i in range(400)]
    tagger = bundled.get_pipe("tagger")
    with ThreadPoolExecutor(4) as pool:
        found = [tags(doc) for doc in pool.map(tagger, docs)]
    assert found == [tags(doc) for doc in pickle.loads(pickle.dumps(tagger)).pipe(docs)]


def test_the_error_handler_gets_only_the_doc_that_fails():
    nlp, failed = english(), []
    nlp.set_error_handler(lambda name, component, docs, error: failed.extend(docs))
    docs = [nlp.make_doc(text) for text in ("one", "two", "three")]
    docs[1].user_hooks["sents"] = lambda doc: 1 / 0
    assert [doc.text for doc in nlp.pipe(docs)] == ["one", "three"]
    assert failed == [docs[1]]


def test_caches_start_again_once_they_are_full(bundled):
    tagger = pickle.loads(pickle.dumps(bundled.get_pipe("tagger")))
    texts = [f"The snorfle{i} was glorping{i}ly" for i in range(300)]
    expected = [tags(bundled(text)) for text in texts]
    tagger._reader = DocReader(max_strings=50)
    assert [tags(tagger(bundled.make_doc(text))) for text in texts] == expected
    assert len(tagger.read([bundled.make_doc("The")]).text.strings) < 60


@pytest.mark.parametrize(
    ("text", "own", "expected"),
    [
        ('He left. "Why?" she asked...  no', None, ['He left . "', 'Why ? "', "she asked ... no"]),
        ("Title\r\n\r\nText\nmore", None, ["Title", "Text more"]),
        ("One. Two\n\nthree four", 4, ["One . Two three", "four"]),
        (" \n\n ", None, []),
    ],
)
def test_sentences_are_the_docs_own_or_end_at_full_stops_and_blank_lines(text, own, expected):
    doc = spacy.blank("en")(text)
    if own:
        doc[own + 1].is_sent_start = True
    found = DocReader().read([doc]).sentences
    sentences = np.split(found.ids, found.offsets[1:])[:-1]
    assert [" ".join(found.words[i] for i in ids) for ids in sentences] == expected


@pytest.mark.parametrize("factory", ["hmm_tagger", "naive_bayes_tagger", "crf_tagger"])
def test_two_thousand_labels(factory):
    corpus = [[(f"w{i}", f"t{i}") for i in range(start, 2000, 200)] for start in range(200)] * 2
    config = {"model": {"epochs": 2}} if factory == "crf_tagger" else {}
    tagger = spacy.blank("xx").add_pipe(factory, config=config).fit(corpus)
    assert len(tagger.labels) == 2001
    assert tagger.n_best(["w7", "w207", "unseen"], 1)[0].tags[:2] == ["t7", "t207"]
