import re
from pathlib import Path

import pytest
import spacy

CORPUS = Path(__file__).parents[2] / "corpus"
TRAIN, DEV = CORPUS / "train.conllu", CORPUS / "dev.conllu"


@pytest.fixture
def train(run, tmp_path):
    """Trains into tmp_path/model on a corpus, or on standard input."""

    def train(corpus, *options, lang="en", stdin=""):
        return run("train", corpus, tmp_path / "model", "--lang", lang, *options, stdin=stdin)

    return train


def test_by_default_it_learns_all_that_the_corpus_holds(train, tmp_path):
    result = train(TRAIN, "--dev", DEV)
    nlp = spacy.load(tmp_path / "model")
    expected = ["sentencizer", "hmm_tagger", "lookup_lemmatizer", "crf_chunker", "crf_ner"]
    assert nlp.pipe_names == expected
    doc = nlp("The old ferry left the harbour.")
    assert [chunk.text for chunk in doc.noun_chunks] == ["The old ferry", "the harbour"]
    assert "Chunks, F" in result.out
    assert "agrees with the --dev corpus's words" in result.out


def test_it_reports_held_out_scores_and_the_tokenizer(train):
    result = train(TRAIN, "--component", "hmm_tagger", "--holdout", "10%")
    assert "agrees with the held-out words at F 100.00%" in result.out
    assert 70 < float(re.search(r"UPOS +([\d.]+)%", result.out)[1]) < 98


def test_the_grammar_takes_its_word_order_from_the_corpus(train, tmp_path):
    train("-", lang="xx", stdin="la/DET nave/NOUN vecchia/ADJ parte/VERB ./PUNCT\n" * 10)
    doc = spacy.load(tmp_path / "model")("la nave vecchia parte.")
    assert [chunk.text for chunk in doc.noun_chunks] == ["la nave vecchia"]


def test_an_unknown_tag_set_leaves_the_chunker_out(train, tmp_path):
    result = train("-", lang="it", stdin="la/RD nave/S parte/V ./FS\n" * 3)
    assert "Left out regex_chunker" in result.err
    assert spacy.load(tmp_path / "model").pipe_names == ["sentencizer", "hmm_tagger"]


def test_a_chunker_gets_the_tagger_that_it_needs(train, tmp_path):
    train(DEV, "--component", "regex_chunker", "--set", "hmm_tagger.model.ngram=2")
    nlp = spacy.load(tmp_path / "model")
    assert nlp.pipe_names == ["sentencizer", "hmm_tagger", "regex_chunker"]
    assert nlp.config["components"]["hmm_tagger"]["model"]["ngram"] == 2


def test_each_group_of_labels_adds_a_classifier(train, tmp_path):
    for mood, word in [("positive", "lovely"), ("negative", "awful")]:
        for truth, other in [("truthful", "floor"), ("deceptive", "luxury")]:
            folder = tmp_path / "reviews" / f"{mood}_polarity" / f"{truth}_source"
            folder.mkdir(parents=True)
            (folder / "1.txt").write_text(f"{word} {other}")
    train(tmp_path / "reviews", "--labels", "positive,negative", "--labels", "truthful,deceptive")
    nlp = spacy.load(tmp_path / "model")
    assert nlp.pipe_names == ["sentencizer", "positive_negative", "truthful_deceptive"]
    cats = nlp("awful floor").cats
    assert {label for label in cats if cats[label] > 0.5} == {"negative", "truthful"}


def test_italian_works_on_raw_text(train, tmp_path, data):
    from spacy.training import Example

    from spacy_hmm_tagger import read_docs

    train(data / "ud-italian-partut/train.conllu", "--component", "hmm_tagger", lang="it")
    nlp = spacy.load(tmp_path / "model")
    golds = read_docs(data / "ud-italian-partut/test.conllu", nlp)
    assert nlp.evaluate([Example(nlp.make_doc(g.text), g) for g in golds])["pos_acc"] > 0.95


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--component", "hmm"], "hmm_tagger"),
        (["--set", "hmm_tagger.ngram=2"], "hmm_tagger.model.KEY"),
        (["--set", "hmm_tagger.model.ngram=9"], "ngram"),
        (["--set", "tagger.model.ngram=2"], "components: hmm_tagger"),
        (["--set", "hmm_tagger.model.ngram"], "no value"),
        (["--holdout", "many"], "0.1"),
        (["--holdout", "100%"], "10%"),
        (["--holdout", "1000"], "Cannot hold out"),
        (["--holdout", "0.1", "--dev", DEV], "not both"),
        (["--lang", "klingon"], "xx"),
    ],
)
def test_bad_options_get_one_line_and_write_nothing(train, tmp_path, options, message):
    result = train(DEV, "--component", "hmm_tagger", *options)
    assert result.status == 1 and message in result.err and result.err.count("\n") == 1
    assert not any(tmp_path.iterdir())


def test_raw_text_is_no_corpus(train):
    assert "no tags, lemmas" in train(CORPUS / "sample.txt").err
