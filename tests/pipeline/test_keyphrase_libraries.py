"""Libraries that need tags, lemmas, sentences and noun chunks run on the ready-made pipeline."""

import pytest

from spacy_hmm_tagger import load

TEXT = (
    "Solar panels turn sunlight into electric power. A solar panel loses power when dust covers "
    "it. Engineers clean the solar panels with small robots. The small robots run on electric "
    "power, and the engineers repair them in winter."
)
PHRASES = {"solar panel", "electric power", "small robot"}


@pytest.fixture(scope="module")
def nlp():
    return load("en")


def test_pytextrank():
    pytest.importorskip("pytextrank")
    nlp = load("en")
    nlp.add_pipe("textrank")
    doc = nlp(TEXT)
    best = doc._.phrases[:5]
    assert all(phrase.rank > 0 for phrase in best)
    assert {phrase.chunks[0].lemma_ for phrase in best} >= PHRASES


@pytest.mark.parametrize("method", ["textrank", "scake", "sgrank"])
def test_textacy_key_terms(nlp, method):
    keyterms = pytest.importorskip("textacy.extract.keyterms")
    terms = {term for term, _ in getattr(keyterms, method)(nlp(TEXT), topn=5)}
    assert terms >= PHRASES


def test_keyphrase_vectorizers(nlp):
    vectorizers = pytest.importorskip("keyphrase_vectorizers")
    # Its default stop words would be downloaded.
    vectorizer = vectorizers.KeyphraseCountVectorizer(spacy_pipeline=nlp, stop_words=None)
    counts = vectorizer.fit_transform([TEXT]).toarray()[0]
    found = dict(zip(vectorizer.get_feature_names_out(), counts))
    assert found["solar panels"] == found["electric power"] == found["small robots"] == 2
    assert not found.keys() & {"the", "into", "loses"}
