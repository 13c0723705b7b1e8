"""Every sample treebank teaches a pipeline, and its XPOS costs next to no UPOS."""

import numpy as np
import pytest
import spacy
from spacy.attrs import POS

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.bridge.reading import from_docs
from spacy_hmm_tagger.bridge.writing import to_docs
from spacy_hmm_tagger.corpora import unannotated
from spacy_hmm_tagger.workflows.training.splitting import hold_out
from spacy_hmm_tagger.workflows.training.train import train


def upos_accuracy(tagger, docs):
    return np.concatenate(
        [tagger(unannotated(doc)).to_array(POS) == doc.to_array(POS) for doc in docs]
    ).mean()


def test_xpos_costs_at_most_two_points_of_upos(data):
    nlp, costs = spacy.blank("xx"), {}
    tagger = nlp.add_pipe("hmm_tagger")
    for path in (data / "treebanks/samples").glob("*.conllu.xz"):
        parts = hold_out(from_docs(list(read_docs(path, nlp))), 0.2)
        kept, held = (to_docs(part, nlp.vocab) for part in parts)
        given = upos_accuracy(tagger.fit(kept), held)
        assert all(token.pos_ for token in nlp(held[0].text)), path.name
        for doc in kept:
            doc.from_array(["TAG"], np.zeros((len(doc), 1), np.uint64))
        costs[path.name] = upos_accuracy(tagger.fit(kept), held) - given
    assert len(costs) == 81
    assert {name: cost for name, cost in costs.items() if cost > 0.02} == {}


@pytest.mark.parametrize("name", ["hu", "naq"])
def test_train_on_a_treebank_with_few_xpos(data, tmp_path, name):
    path = data / f"treebanks/samples/{name}.conllu.xz"
    assert train(path, tmp_path, "xx", holdout=0.2).scores["pos_acc"] > 0.75
    nlp = spacy.load(tmp_path)
    text = " ".join(doc.text for doc in read_docs(path, nlp))
    assert len({token.pos_ for token in nlp(text[:2000])}) > 6
