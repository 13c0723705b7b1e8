import pickle

import numpy as np
import pytest
import spacy

from spacy_hmm_tagger.errors import InputError
from spacy_hmm_tagger.models.neural.network import PADDING, Shape, WordRun, word_runs
from spacy_hmm_tagger.models.neural.optimizer import Optimizer

SHAPES = [Shape(4, 2, hidden=6), Shape(4, 1, depth=3)]
ANIMALS, DEEDS = "cat dog owl fox elk".split(), "ran sat hid ate won".split()


def make_network(shape):
    network = Optimizer(shape, 30, 3, np.random.default_rng(0)).network
    network.embeddings *= 30
    return network, np.arange(2, 32, dtype=np.int32)[:, None]


@pytest.mark.parametrize("shape", SHAPES)
def test_gradients_match_finite_differences(shape):
    network, rows = make_network(shape)
    run = WordRun(rows[:5], None, np.array([0, 0, 0, 1, 1]))
    weights = np.random.default_rng(1).standard_normal((5, 3), np.float32)
    d_words, d_padding = network(run)[1](weights)
    for row, expected in [(PADDING, d_padding), *zip(rows[:5, 0], d_words)]:
        losses = []
        for change in (1e-3, -2e-3):
            network.embeddings[row, 0] += change
            losses.append((network(run)[0] * weights).sum())
        network.embeddings[row, 0] += 1e-3
        assert (losses[0] - losses[1]) / 2e-3 == pytest.approx(expected[0], abs=0.02)


@pytest.mark.parametrize("shape", SHAPES)
def test_cutting_text_into_runs_changes_no_score(shape):
    network, rows = make_network(shape)
    sentence_of = np.repeat([0, 1, 2], [17, 1, 12])
    parts = [
        network(WordRun(rows[words], None, sentence_of[words]))[0][inner]
        for words, inner in word_runs(30, 4, shape.reach)
    ]
    assert np.array_equal(np.concatenate(parts), network(WordRun(rows, None, sentence_of))[0])


@pytest.mark.parametrize("factory", ["window_tagger", "conv_tagger"])
def test_word_vectors_tag_unseen_words(factory, tmp_path):
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe(factory, config={"model": {"vectors": True, "features": ["bias"]}})
    sentences = [[(w, tag)] for words, tag in ((ANIMALS, "NN"), (DEEDS, "VBD")) for w in words[:4]]
    with pytest.raises(InputError, match="no word vectors"):
        tagger.fit(sentences)
    for i, (animal, deed) in enumerate(zip(ANIMALS, DEEDS)):
        nlp.vocab.set_vector(animal, np.array([5, 0, i], "f"))
        nlp.vocab.set_vector(deed, np.array([0, 5, i], "f"))
    tagger.fit(sentences)
    nlp.to_disk(tmp_path)
    for copy in (nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert [copy(word)[0].tag_ for word in ("elk", "Won")] == ["NN", "VBD"]
    nlp.vocab.reset_vectors(width=7)
    with pytest.raises(InputError, match="vectors of 3 dimensions"):
        nlp("elk")


def test_training_leaves_numpys_global_seed_alone():
    before = np.random.get_state()[1].copy()
    spacy.blank("en").add_pipe("conv_tagger").fit([[("a", "DT"), ("cat", "NN")]])
    assert np.array_equal(np.random.get_state()[1], before)
