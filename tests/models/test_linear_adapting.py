from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, Span

from spacy_hmm_tagger import InputError, read_docs
from spacy_hmm_tagger.models.linear import adapting
from spacy_hmm_tagger.models.linear.feature_weights import FeatureWeights
from spacy_hmm_tagger.models.tagging import Detail

SAVED = Path(__file__).parent.parent / "saved_v1"
TAGGERS = ["crf_tagger", "perceptron_tagger", "memm_tagger", "naive_bayes_tagger"]
NEWS = "Maria Lopez flew to Paris on Monday and paid $ 300 to Air France ."


@pytest.fixture
def nlp():
    return spacy.blank("en")


@pytest.fixture
def brief(monkeypatch):
    """Less rehearsal, for tiny models."""
    monkeypatch.setattr(adapting, "_MADE_UP_WORDS", 2000)


def bare(nlp, text):
    return Doc(nlp.vocab, text.split())


def corrected(nlp, text, word, **attributes):
    doc = bare(nlp, text)
    for name, value in attributes.items():
        setattr(doc[text.split().index(word)], name, value)
    return doc


def marked(nlp, text, name, label, **options):
    doc, words = bare(nlp, text), name.split()
    start = text.split().index(words[0])
    doc.set_ents([Span(doc, start, start + len(words), label)], **options)
    return doc


def tags(tagger, nlp, text):
    return [token.tag_ for token in tagger(bare(nlp, text))]


def entities(ner, nlp, text):
    return [(entity.text, entity.label_) for entity in ner(bare(nlp, text)).ents]


def test_added_weights_are_summed_with_the_old_ones():
    outputs_of = np.array([[0], [1]], np.int32)
    keys = np.array([1, 2, 3], np.uint64) << np.uint64(40)
    old = FeatureWeights.of_cells(outputs_of, keys[:2], np.array([0, 1]), np.array([256, 32000]))
    wider = np.array([[0, 2], [1, 1]], np.int32)
    new = old.plus(wider, keys, np.array([0, 1, 2]), np.array([-256, 32000, 512], np.int32))
    scores = new.scores(new.rows(keys[:, None]))
    np.testing.assert_array_equal(scores, [[0, 0, 0], [0, 32767 / 256, 0], [0, 0, 2]])
    assert old.scores(old.rows(keys[:, None])).tolist() == [[1, 0], [0, 125], [0, 0]]


@pytest.mark.parametrize("factory", TAGGERS)
def test_a_tagger_learns_new_tags_twice_and_keeps_the_rest(factory, nlp, sample, brief):
    gold = list(read_docs(sample / "dev.conllu", nlp))
    tagger = nlp.add_pipe(factory).fit(gold)
    old, saved = tagger.learnt, tagger.to_bytes()
    text = " ".join(token.text for doc in gold for token in doc if not token.is_space)
    before = tags(tagger, nlp, text)

    tagger.adapt([corrected(nlp, "We like #rust a lot", "#rust", tag_="HASH", pos_="X")])
    tagger.adapt([corrected(nlp, "Ask @ann now", "@ann", tag_="USER")])
    again = spacy.blank("en").add_pipe(factory).from_bytes(tagger.to_bytes())
    assert tags(again, nlp, "We like #rust a lot")[2] == "HASH"
    assert tags(again, nlp, "Ask @ann now")[1] == "USER"
    assert np.mean(np.array(before) == tags(again, nlp, text)) > 0.99
    assert list(again.explain_model(Detail(5, 1)))
    assert list(again.explain_table(again.read([bare(nlp, "Ask @ann now")]), 5))
    tagger._use(old)
    assert tagger.to_bytes() == saved


@pytest.mark.parametrize("factory", TAGGERS)
def test_a_version_1_tagger_adapts(factory, nlp, brief):
    tagger = nlp.add_pipe(factory).from_bytes((SAVED / f"{factory}.msgpack").read_bytes())
    tagger.adapt([corrected(nlp, "Owls hunt in Wales", "Wales", tag_="PLACE")])
    assert tags(tagger, nlp, "Owls hunt in Wales") == ["NNS", "VBP", "IN", "PLACE"]


def test_a_part_of_speech_alone_leaves_the_tag_to_the_model(nlp):
    tagger = nlp.add_pipe("crf_tagger", config={"pretrained": "en"})
    labels, news = tagger.labels, tags(tagger, nlp, NEWS)
    text = "We compared the Widgets in June ."
    assert tags(tagger, nlp, text)[3].startswith("NNP")
    tagger.adapt([corrected(nlp, text, "Widgets", pos_="NOUN")])
    assert tags(tagger, nlp, text) == ["PRP", "VBD", "DT", "NNS", "IN", "NNP", "."]
    assert (tagger.labels, tags(tagger, nlp, NEWS)) == (labels, news)


def test_a_corpus_of_one_new_type_says_nothing_of_the_others(nlp):
    ner = nlp.add_pipe("crf_ner", config={"pretrained": "en"})
    before = entities(ner, nlp, NEWS)
    frames = ["Maria Lopez took {} on Monday .", "In Paris they prescribe {} .", "{} is safe ."]
    drugs = ["aspirin", "metformin", "valproic acid"]
    ner.adapt(marked(nlp, frame.format(d), d, "DRUG") for frame in frames for d in drugs)
    assert len(before) == 5 and entities(ner, nlp, NEWS) == before
    assert entities(ner, nlp, "Maria Lopez took valproic acid on Monday .") == [
        ("Maria Lopez", "PERSON"),
        ("valproic acid", "DRUG"),
        ("Monday", "DATE"),
    ]
    assert entities(ner, nlp, "We gave him metformin .") == [("metformin", "DRUG")]


def test_unknown_tokens_teach_nothing_and_outside_ones_deny(nlp, brief):
    ner = nlp.add_pipe("crf_ner").from_bytes((SAVED / "crf_ner.msgpack").read_bytes())
    text = "Owls hunt in Wales"
    ner.adapt([marked(nlp, text, "Owls", "LOC", default="missing")])
    assert entities(ner, nlp, text) == [("Owls", "LOC"), ("Wales", "LOC")]
    ner.adapt([marked(nlp, text, "Owls", "LOC")])
    assert entities(ner, nlp, text) == [("Owls", "LOC")]
    nothing = bare(nlp, text)
    nothing.set_ents([])
    assert entities(ner.adapt([nothing]), nlp, text) == []
    with pytest.raises(InputError, match="nothing to adapt to"):
        ner.adapt([bare(nlp, text)])


def test_a_chunker_learns_a_new_label_from_tagged_docs(nlp):
    tagger = nlp.add_pipe("hmm_tagger", config={"pretrained": "en"})
    chunker = nlp.add_pipe("crf_chunker", config={"pretrained": "en"})
    doc = bare(nlp, "The old ferry has left a wake .")
    doc.spans["chunks"] = [Span(doc, 3, 5, "VP")]
    with pytest.raises(InputError, match="tagger on them first"):
        chunker.adapt([doc])
    chunker.adapt([tagger(doc)])
    found = nlp("The old ferry has left a wake.")
    assert [chunk.label_ for chunk in found.spans["chunks"]] == ["NP", "VP", "NP"]
    assert [chunk.text for chunk in found.noun_chunks] == ["The old ferry", "a wake"]


def test_the_learnt_tokenizer_adapts(brief):
    tokenizer = {"@tokenizers": "spacy_hmm_tagger.LearntTokenizer.v1"}
    nlp = spacy.blank("xx", config={"nlp": {"tokenizer": tokenizer}})
    old, new = ["猫 が 東京 に 行く 。", "犬 は 学校 で 走る 。"], "猫 は 東京大学 で 走る 。"

    def docs(texts):
        return [Doc(nlp.vocab, text.split(), [False] * len(text.split())) for text in texts]

    nlp.tokenizer.fit(docs(old * 10)).adapt(docs([new]))
    for text in *old, new:
        assert [token.text for token in nlp(text.replace(" ", ""))] == text.split()
