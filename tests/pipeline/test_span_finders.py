import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_hmm_tagger import InputError, read_docs
from spacy_hmm_tagger.models.spans import OUTSIDE, SpanLabels
from spacy_hmm_tagger.text.sentences import Sentences

LABELS = sorted([OUTSIDE, *((f"{place}-{name}", name) for name in "XY" for place in "BILU")])


def chunked(nlp, text, chunks, key="chunks", **annotation):
    doc = Doc(nlp.vocab, words=text.split(), **annotation)
    if chunks is not None:
        doc.spans[key] = [Span(doc, *chunk) for chunk in chunks]
    return doc


def found(spans):
    return [(span.text, span.label_) for span in spans]


@given(st.lists(st.lists(st.integers(0, len(LABELS) - 1), min_size=1), max_size=3))
def test_any_labels_give_flat_spans_inside_sentences(labels):
    sentences = Sentences.of([["w"] * len(sentence) for sentence in labels])
    flat = np.array([label for sentence in labels for label in sentence], np.int32)
    spans = SpanLabels(LABELS).spans(sentences, flat)
    covered = [word for start, end, _ in spans for word in range(start, end)]
    assert covered == [word for word, label in enumerate(flat) if LABELS[label] != OUTSIDE]
    assert not any(start < edge < end for start, end, _ in spans for edge in sentences.offsets)


def test_the_bundled_chunker_feeds_noun_chunks_and_needs_tags():
    nlp = spacy.blank("en")
    nlp.add_pipe("crf_chunker", config={"pretrained": "en"})
    assert [len(nlp(text).spans["chunks"]) for text in ("", " ")] == [0, 0]
    with pytest.raises(InputError, match="tagger"):
        nlp("The old ferry")
    nlp.add_pipe("hmm_tagger", config={"pretrained": "en"}, first=True)
    doc = nlp("The old\nferry left a wake\n\nSales figures")
    assert [(chunk.text, chunk.root.text) for chunk in doc.noun_chunks] == [
        ("The old\nferry", "ferry"),
        ("a wake", "wake"),
        ("Sales figures", "figures"),
    ]


def test_any_labels_under_any_key_without_tags():
    nlp, text = spacy.blank("xx"), "ann bob ran far away"
    chunks = [(0, 1, "WHO"), (1, 2, "WHO"), (3, 5, "WHERE"), (3, 4, "NESTED")]
    # Docs without the key are not annotated, and must not teach that there are no chunks.
    docs = [chunked(nlp, text, chunks, "parts")] * 5 + [chunked(nlp, text, None)] * 50
    chunker = nlp.add_pipe("crf_chunker", config={"spans_key": "parts"}).fit(docs)
    doc = nlp(text)
    assert chunker.labels == ("WHERE", "WHO")
    assert found(doc.spans["parts"]) == [("ann", "WHO"), ("bob", "WHO"), ("far away", "WHERE")]


@pytest.mark.parametrize("annotation", ["tags", "pos"])
def test_a_chunker_learns_from_either_kind_of_tag_or_leaves_them_out(annotation):
    nlp = spacy.blank("xx")
    gold = [
        chunked(nlp, "a b", chunks, **{annotation: tags})
        for chunks, tags in [([(0, 2, "NP")], ["DET", "NOUN"]), ([], ["VERB", "ADV"])]
    ]
    chunker = nlp.create_pipe("crf_chunker").fit(gold * 30)
    assert [len(chunker(doc.copy()).spans["chunks"]) for doc in gold] == [1, 0]
    blind = nlp.create_pipe("crf_chunker", config={"model": {"use_tags": False}}).fit(gold)
    assert "chunks" in blind(nlp("a b")).spans


@pytest.mark.parametrize("factory", ["crf_chunker", "crf_ner"])
def test_a_corpus_without_spans_is_refused(factory):
    nlp = spacy.blank("xx")
    with pytest.raises(InputError, match="nothing to learn"):
        nlp.create_pipe(factory).fit([nlp("no spans")])


@pytest.fixture(scope="module")
def ner():
    nlp, words = spacy.blank("xx"), ["Visit", "New", "York", "with", "Acme"]
    known = Doc(nlp.vocab, words, ents=["O", "B-LOC", "I-LOC", "O", "B-ORG"])
    unknown = Doc(nlp.vocab, words, ents=["O", None, None, "O", None])
    nlp.add_pipe("crf_ner").fit([known] * 5 + [unknown] * 50)
    return nlp


def test_unknown_status_is_not_learnt_as_outside(ner):
    doc = ner("Visit New\nYork with Acme")
    assert found(doc.ents) == [("New\nYork", "LOC"), ("Acme", "ORG")]
    assert "".join(token.ent_iob_ for token in doc) == "OBIIOB"


@pytest.mark.parametrize("label", ["ORG", "NEVER_SEEN"])
def test_entities_that_are_set_stay(ner, label):
    doc = ner.make_doc("Visit New York with Acme")
    doc.ents = [Span(doc, 2, 3, label, kb_id="Q1")]
    entities = ner(doc).ents
    assert found(entities)[-2:] == [("York", label), ("Acme", "ORG")]
    assert entities[-2].kb_id_ == "Q1"


def test_blocked_tokens_stay_out(ner):
    doc = ner.make_doc("Visit New York with Acme")
    doc.set_ents([], blocked=[doc[4:5]], default="unmodified")
    assert found(ner(doc).ents) == [("New York", "LOC")]


def test_the_decoder_takes_only_legal_steps(sample):
    nlp = spacy.blank("en")
    chunker = nlp.add_pipe("crf_chunker").fit(read_docs(sample / "dev.conllu", nlp))
    model, table = chunker.learnt, chunker.read(list(read_docs(sample / "train.conllu", nlp)))
    places = "".join(model.labels[i][0][0] for i in model.predict(*chunker.model_input(table)))
    assert not places.replace("I", "").replace("BL", "").replace("U", "").replace("O", "")
