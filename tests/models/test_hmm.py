import numpy as np
import pytest
import spacy

TEXTBOOK = {"ngram": 2, "smoothing": "add_one", "unknown": "uniform"}
CORPUS = [
    [("they", "N"), ("fish", "V")],
    [("fish", "N"), ("swim", "V")],
    [("they", "N"), ("eat", "V"), ("fish", "N")],
]


def fitted(corpus=CORPUS, **model):
    return spacy.blank("xx").add_pipe("hmm_tagger", config={"model": model}).fit(corpus)


def test_the_textbook_model_worked_by_hand():
    # Add-one over N, V and the end. fish is 2 of the 4 Ns and 1 of the 3 Vs.
    start, fish = {"N": 4 / 6, "V": 1 / 6}, {"N": 2 / 4, "V": 1 / 3}
    step = {"NN": 1 / 7, "NV": 4 / 7, "VN": 2 / 6, "VV": 1 / 6}
    end = {"N": 2 / 7, "V": 3 / 6}
    joint = {ab: start[ab[0]] * fish[ab[0]] * step[ab] * end[ab[1]] for ab in step}
    found = fitted(**TEXTBOOK).n_best(["fish", "unseen"], 10)
    assert {"".join(tagging.tags): np.exp(tagging.log_probability) for tagging in found} == (
        pytest.approx({tags: p / sum(joint.values()) for tags, p in joint.items()}, rel=1e-5)
    )


@pytest.mark.parametrize("ngram", [2, 3])
@pytest.mark.parametrize("smoothing", ["witten_bell", "add_one"])
@pytest.mark.parametrize("unknown", ["suffix", "uniform"])
def test_every_setting_gives_distributions_and_learns_its_corpus(ngram, smoothing, unknown):
    tagger = fitted(CORPUS * 20, ngram=ngram, smoothing=smoothing, unknown=unknown)
    np.testing.assert_allclose(np.exp(tagger.learnt.transitions.log_scores).sum(1), 1, rtol=1e-5)
    for sentence in CORPUS:
        words, tags = zip(*sentence)
        assert tagger.n_best(words, 1)[0].tags == list(tags)
    assert len(tagger.n_best(["Never", "seen"], 1)[0].tags) == 2


def test_a_trigram_sees_two_tags_back():
    corpus = [[("a", "A"), ("m", "M"), ("x", "P")], [("b", "B"), ("m", "M"), ("x", "Q")]] * 50
    last_tags = {
        ngram: {fitted(corpus, ngram=ngram).n_best([w, "m", "x"], 1)[0].tags[2] for w in "ab"}
        for ngram in (2, 3)
    }
    assert len(last_tags[2]) == 1 and last_tags[3] == {"P", "Q"}


@pytest.mark.parametrize("unknown", ["suffix", "uniform"])
def test_lowercase_makes_the_model_blind_to_case(unknown):
    corpus = [[("may", "MD")], [("may", "MD")], [("May", "NNP")]]
    assert fitted(corpus, unknown=unknown).n_best(["May"], 1)[0].tags == ["NNP"]
    assert fitted(corpus, unknown=unknown, lowercase=True).n_best(["May"], 1)[0].tags == ["MD"]


@pytest.mark.parametrize(
    "model", [{"ngram": 4}, {"ngram": "2"}, {"smoothing": "laplace"}, {"lexical_words": -1}]
)
def test_a_wrong_setting_is_named(model):
    with pytest.raises(ValueError, match=next(iter(model))):
        fitted(**model)


@pytest.mark.parametrize("repeats", [1, 5, 20, 200])
def test_context_can_give_a_word_a_tag_that_it_never_had(repeats):
    verbs, nouns = "go run eat sing read swim".split(), "fish table dog boat tree".split()
    corpus = [[("they", "PRP"), ("can", "MD"), (verb, "VB"), (".", ".")] for verb in verbs]
    corpus += [[("the", "DT"), (noun, "NN"), ("sank", "VBD"), (".", ".")] for noun in nouns]
    tagger = fitted(corpus * repeats)
    assert tagger.n_best("they can fish .".split(), 1)[0].tags[2] == "VB"
    assert tagger.n_best("the fish sank .".split(), 1)[0].tags[1] == "NN"


@pytest.mark.parametrize("model", [{}, {"lowercase": True}, {"ngram": 2}, TEXTBOOK])
def test_a_saved_model_gives_the_same_probabilities(model):
    tagger = fitted(CORPUS * 20, **model)
    copy = spacy.blank("xx").add_pipe("hmm_tagger").from_bytes(tagger.to_bytes())
    words = ["They", "eat", "unseen", "FISH"]
    assert copy.n_best(words, 8) == tagger.n_best(words, 8)
