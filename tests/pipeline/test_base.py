import pytest
import spacy

from spacy_hmm_tagger.pipeline.base import Component


class FailsOnBatches(Component):
    def annotate_docs(self, docs):
        if len(docs) > 1:
            raise RuntimeError("only on a batch")
        docs[0].cats["seen"] = 1.0


def test_a_failure_on_a_batch_alone_is_raised_unless_there_is_an_error_handler():
    nlp = spacy.blank("xx")
    component, docs = FailsOnBatches(nlp.vocab, "fails"), [nlp("a"), nlp("b")]
    with pytest.raises(RuntimeError, match="only on a batch"):
        list(component.pipe(docs))
    component.set_error_handler(lambda *failure: pytest.fail("no Doc fails on its own"))
    assert [doc.cats for doc in component.pipe(docs)] == [{"seen": 1.0}] * 2
