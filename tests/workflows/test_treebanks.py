"""Every sample treebank teaches a pipeline, and its XPOS costs next to no UPOS."""

import numpy as np
import pytest
import spacy

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.bridge.tokenizing import TableTokenizer
from spacy_hmm_tagger.corpora.tables import read_table
from spacy_hmm_tagger.text.table import Table
from spacy_hmm_tagger.workflows.training.splitting import hold_out
from spacy_hmm_tagger.workflows.training.tokenizers import blank_pipeline
from spacy_hmm_tagger.workflows.training.train import train


def upos_accuracy(tagger, gold):
    given = gold.annotated(tagger.annotate(gold.unannotated()))
    return np.mean(np.array(given.of_words("pos").values()) == gold.of_words("pos").values())


def test_xpos_costs_at_most_two_points_of_upos(data):
    nlp, costs = blank_pipeline("xx"), {}
    tagger, tokenize = nlp.add_pipe("hmm_tagger"), TableTokenizer(nlp.tokenizer)
    for path in (data / "treebanks/samples").glob("*.conllu.xz"):
        kept, held = hold_out(read_table(path, tokenize), 0.2)
        given = upos_accuracy(tagger.fit(kept), held)
        assert all(token.pos_ for token in nlp(held.spell(0, 100))), path.name
        columns = {name: column for name, column in kept.columns.items() if name != "tag"}
        without_xpos = Table(kept.text, kept.doc_offsets, columns)
        costs[path.name] = upos_accuracy(tagger.fit(without_xpos), held) - given
    assert len(costs) == 81
    assert {name: cost for name, cost in costs.items() if cost > 0.02} == {}


@pytest.mark.parametrize("name", ["hu", "naq"])
def test_train_on_a_treebank_with_few_xpos(data, tmp_path, name):
    path = data / f"treebanks/samples/{name}.conllu.xz"
    assert train(path, tmp_path, "xx", holdout=0.2).scores["pos_acc"] > 0.75
    nlp = spacy.load(tmp_path)
    text = " ".join(doc.text for doc in read_docs(path, nlp))
    assert len({token.pos_ for token in nlp(text[:2000])}) > 6
