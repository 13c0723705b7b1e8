from pathlib import Path

import pytest
import spacy

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.bridge.reading import from_docs
from spacy_hmm_tagger.bridge.writing import to_docs
from spacy_hmm_tagger.workflows.training.splitting import count_sentences, hold_out

DEV = Path(__file__).parents[2] / "corpus" / "dev.conllu"


def annotation(docs):
    words = [(token.text, token.tag_, token.ent_type_) for doc in docs for token in doc]
    return sorted(words), sorted(span.text for doc in docs for span in doc.spans["chunks"])


@pytest.mark.parametrize(("size", "n_held"), [(0.1, 4), (0.001, 1), (10, 10), (23.0, 23)])
def test_the_size_is_exact_and_nothing_is_lost_or_doubled(size, n_held):
    docs = list(read_docs(DEV, spacy.blank("en")))
    kept, held = hold_out(from_docs(docs), size)
    assert (count_sentences(kept), count_sentences(held)) == (40 - n_held, n_held)
    assert annotation(
        [doc for part in (kept, held) for doc in to_docs(part, docs[0].vocab)]
    ) == annotation(docs)


def test_texts_sorted_by_label_are_held_out_from_all_over():
    nlp = spacy.blank("xx")
    _, held = hold_out(from_docs([nlp(label) for label in "a" * 50 + "b" * 50]), 0.2)
    assert set(held.texts()) == {"a", "b"}


def test_both_parts_of_a_cut_doc_keep_its_categories():
    doc = next(iter(read_docs(DEV, spacy.blank("en"))))
    doc.cats = {"news": 1.0}
    kept, held = hold_out(from_docs([doc]), 2)
    assert kept.cats == held.cats == [doc.cats]
