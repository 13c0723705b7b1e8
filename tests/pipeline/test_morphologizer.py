import random
from itertools import product

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_hmm_tagger import InputError, read_docs, serialize
from spacy_hmm_tagger.analysis.explain import explain_model, explain_text
from spacy_hmm_tagger.bridge.reading import from_docs
from spacy_hmm_tagger.models.morphology import model
from spacy_hmm_tagger.models.morphology.bundles import Bundles, Shortlists

ENDINGS = {"o": "Gender=Masc|Number=Sing", "a": "Gender=Fem|Number=Sing"}
ENDINGS |= {"i": "Gender=Masc|Number=Plur", "e": "Gender=Fem|Number=Plur"}
POS = ["DET", "ADJ", "ADJ", "ADJ", "ADJ", "NOUN", "PUNCT"]


def phrase(nlp, ending, stem="zulk", **annotation):
    """Only the noun shows what the words before it agree with, and no template sees so far."""
    words = ["ti", "blu", "blu", "blu", "blu", stem + ending, "."]
    return Doc(nlp.vocab, words, **{"pos": POS, **annotation})


def toy_corpus(nlp):
    choose = random.Random(0).choice
    for _ in range(200):
        ending, stem = choose("oaie"), choose("bdgkl") + choose("aeiou") + choose("mnprst")
        yield phrase(nlp, ending, stem, tags=POS, morphs=[ENDINGS[ending]] * 6 + [""])


def features(doc):
    return [str(token.morph) for token in doc]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("xx")
    nlp.add_pipe("crf_tagger").fit(toy_corpus(nlp))
    nlp.add_pipe("crf_morphologizer").fit(toy_corpus(nlp))
    return nlp


@pytest.fixture
def morphologizer(nlp):
    return nlp.get_pipe("crf_morphologizer")


def test_the_chain_and_its_gradient_agree_with_brute_force():
    names = ["_", "A=1", "A=1|B=1", "A=2|B=1", "A=2|B=2"]
    bundles = Bundles(names, {"NOUN": np.arange(5), "ADJ": np.arange(5)})
    listed = np.array(
        [[1, 2, 3], [4, -1, -1], [2, -1, -1], [0, 3, -1], [2, 4, 1], [3, 1, -1]], "i4"
    )
    gold, normal = np.array([2, 4, 2, 3, 4, 1], "i4"), np.random.default_rng(0).normal
    scores = np.where(listed < 0, -np.inf, normal(size=listed.shape)).astype("f4")
    context, links = normal(size=(4, 4)).astype("f4"), normal(size=bundles.links_shape).astype("f4")
    pairs = bundles.pairs(np.array([1, 2, 1, 1, 2, 1]), np.array([0, 1, 1, 1, 1, 0], bool))
    has = np.array([[f in name.split("|") for f in bundles.features] for name in names], float)

    def links_used(path):
        used = np.zeros(links.shape)
        for t in (1, 3, 4):  # between two words without a choice, a link decides nothing
            used[:4] += np.outer(has[path[t - 1]], has[path[t]])
            used[pairs[t]] += has[path[t - 1]] * has[path[t]]
        return used

    marginals, expected, words = np.zeros(listed.shape), np.zeros(links.shape), np.arange(6)
    for places in product(*map(range, (listed >= 0).sum(axis=1))):
        path = listed[words, places]
        score = scores[words, places].sum() + (context * has[path[[0, 3, 4, 5]]]).sum()
        odds = np.exp(score + (links * links_used(path)).sum())
        marginals[words, places] += odds
        expected += odds * links_used(path)
    total, gradient = marginals[0].sum(), np.zeros_like(links)
    found = bundles.chain(Shortlists(listed, scores), context, pairs, links, gold, gradient)
    assert found == pytest.approx(marginals / total, abs=1e-5)
    assert gradient == pytest.approx(expected / total - links_used(gold), abs=1e-3)


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("tags", [POS, None, ["other"] * 7])
def test_words_agree_with_a_new_noun_whatever_the_tags(nlp, morphologizer, ending, tags):
    doc = morphologizer(phrase(nlp, ending, tags=tags))
    assert features(doc) == [ENDINGS[ending]] * 6 + [""]
    assert doc.has_annotation("MORPH", require_complete=True)


def test_the_links_alone_carry_agreement(nlp, monkeypatch):
    monkeypatch.setattr("spacy_hmm_tagger.models.morphology.trainer.CONTEXT", ["pos"])
    morphologizer = nlp.create_pipe("crf_morphologizer").fit(toy_corpus(nlp))
    for ending, bundle in ENDINGS.items():
        assert features(morphologizer(phrase(nlp, ending)))[0] == bundle


def test_whitespace_and_an_unknown_part_of_speech_get_no_features(nlp, morphologizer):
    doc = Doc(nlp.vocab, ["blu", "\n", "zulka", "zulka"], pos=["ADJ", "SPACE", "NOUN", "INTJ"])
    assert features(morphologizer(doc)) == [ENDINGS["a"], "", ENDINGS["a"], ""]


def test_it_needs_parts_of_speech(nlp, morphologizer):
    with pytest.raises(InputError, match=r"reads token\.pos_.*tagger"):
        morphologizer(nlp.make_doc("ti zulka"))
    for doc in phrase(nlp, "a"), phrase(nlp, "a", pos=None, morphs=["A=1"] * 7):
        with pytest.raises(InputError, match="FEATS and UPOS"):
            nlp.create_pipe("crf_morphologizer").fit([doc])


def test_words_without_annotation_teach_nothing(nlp):
    docs = list(toy_corpus(nlp))
    for doc in docs[::2]:
        doc[5].set_morph(None)
    morphologizer = nlp.create_pipe("crf_morphologizer").fit([*docs, *[phrase(nlp, "a")] * 300])
    assert features(morphologizer(phrase(nlp, "a")))[5] == ENDINGS["a"]


def test_documents_that_have_only_a_stray_feature_teach_nothing(nlp):
    bare = phrase(nlp, "a", tags=POS, morphs=[""] * 7)
    documents = [Doc.from_docs([bare] * 5) for _ in range(50)]
    for doc in documents:
        doc[0].set_morph("Polarity=Neg")
    morphologizer = nlp.create_pipe("crf_morphologizer").fit([*toy_corpus(nlp), *documents])
    assert features(morphologizer(bare))[:6] == [ENDINGS["a"]] * 6


def test_an_empty_corpus_is_refused(nlp):
    with pytest.raises(InputError, match="FEATS and UPOS"):
        nlp.create_pipe("crf_morphologizer").fit([])


@pytest.mark.parametrize("bundle", ["", "Case=Acc,Gen"])
def test_one_word_is_a_corpus(nlp, bundle):
    gold = Doc(nlp.vocab, ["x"], pos=["NOUN"])
    gold[0].set_morph(bundle)
    saved = nlp.create_pipe("crf_morphologizer").fit([gold]).to_bytes()
    morphologizer = nlp.create_pipe("crf_morphologizer").from_bytes(saved)
    assert features(morphologizer(phrase(nlp, "a"))) == [""] * 5 + [bundle, ""]


def test_thousands_of_bundles(nlp):
    values = ["".join(letters) for letters in product("abcdefghijklmnopq", repeat=3)]
    bundles = ["A={}|B={}|C={}".format(*value) for value in values]
    gold = Doc(nlp.vocab, values, pos=["NOUN"] * len(values), morphs=bundles)
    morphologizer = nlp.create_pipe("crf_morphologizer", config={"model": {"epochs": 3}})
    found = features(morphologizer.fit([gold])(gold.copy()))
    assert len(morphologizer.labels) > 4900
    assert np.mean(np.array(found) == bundles) > 0.9


def test_overwrite(nlp, morphologizer):
    keeping = nlp.create_pipe("crf_morphologizer", config={"overwrite": False})
    doc = phrase(nlp, "a")
    doc[0].set_morph("Mine=Yes")
    keeping.from_bytes(morphologizer.to_bytes())(doc)
    assert features(doc)[:2] == ["Mine=Yes", ENDINGS["a"]]
    assert features(morphologizer(doc))[0] == ENDINGS["a"]


def test_batches_and_a_full_cache_change_nothing(nlp, morphologizer, monkeypatch):
    gold = list(toy_corpus(nlp))
    monkeypatch.setattr(model, "MAX_STRINGS", 20)
    monkeypatch.setattr(model, "_WORDS_AT_ONCE", 3)
    for size in 1, 7, 200:
        found = morphologizer.pipe(toy_corpus(nlp), batch_size=size)
        assert list(map(features, found)) == list(map(features, gold))


@pytest.mark.parametrize(
    ("part", "field", "value"),
    [
        ("bundles", "names", ["_", "Gender"]),
        ("bundles", "allowed", dict.fromkeys(POS, np.array([5], "i4"))),
        ("bundles", "allowed", dict.fromkeys(POS, np.array([], "i4"))),
        ("own", "templates", ["lower[-1]"]),
        ("context", "templates", ["lower[elsewhere]"]),
    ],
)
def test_a_damaged_model_is_refused(nlp, morphologizer, part, field, value):
    fields = morphologizer.learnt.fields()
    fields[part][field] = value
    data = serialize.dumps(morphologizer.trainer.name, {"trained": True, "model": fields})
    with pytest.raises(InputError, match="damaged"):
        nlp.create_pipe("crf_morphologizer").from_bytes(data)


def test_explanations(nlp, morphologizer):
    clues = dict(explain_model(nlp, 5)[-1].rows)
    assert "suffix1=a" in clues["Gender=Fem"] or "suffix1=e" in clues["Gender=Fem"]
    text = "ti blu blu blu blu zulki ."
    given = [row for row in explain_text(nlp, text)[-1].rows if row[0]]
    assert [row[2] for row in given] == from_docs([nlp(text)]).column("morph").values()
    assert "the neighbours' features +" in given[1][-1]


@pytest.mark.parametrize("tagger", ["hmm_tagger", "crf_tagger"])
def test_the_bundled_model(tagger):
    nlp = spacy.blank("en")
    for factory in tagger, "crf_morphologizer":
        nlp.add_pipe(factory, config={"pretrained": "en"})
    for text, word, feature in [
        ("The dogs ran.", 2, "Number=Plur"),
        ("The dog ran.", 2, "Number=Sing"),
        ("I never saw it.", 2, "Person=1"),
        ("I never saw it.", 3, "Case=Acc"),
        ("It was written in May.", 0, "Case=Nom"),
        ("It was written in May.", 2, "Voice=Pass"),
        ("Please close the door.", 1, "Mood=Imp"),
        ("We will close the door.", 2, "VerbForm=Inf"),
    ]:
        assert feature in nlp(text)[word].morph, text


def test_accuracy_on_turkish(data):
    nlp = spacy.blank("tr")
    train, dev = (
        list(read_docs(data / "ud-turkish-imst" / f"{part}.conllu", nlp, multiword="words"))
        for part in ("train", "dev")
    )
    gold = [bundle for doc in dev for bundle in features(doc)]
    morphologizer = nlp.add_pipe("crf_morphologizer").fit(train)
    found = [bundle for doc in morphologizer.pipe(dev) for bundle in features(doc)]
    assert np.mean(np.array(found) == gold) > 0.90
