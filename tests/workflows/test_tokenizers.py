import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc

from spacy_hmm_tagger.bridge.reading import from_docs
from spacy_hmm_tagger.workflows.training.tokenizers import (
    blank_pipeline,
    choose_tokenizer,
    token_agreement,
)
from spacy_hmm_tagger.workflows.training.train import train

JAPANESE = ["猫/N が/P 魚/N を/P 食べ/V た/A 。/S", "先生/N は/P 学校/N へ/P 行っ/V た/A 。/S"]


def test_agreement_is_the_f_score_of_whole_words():
    nlp = spacy.blank("en")
    gold = Doc(nlp.vocab, ["a", "well-known", "\n", "fact"], [True, False, False, False])
    assert token_agreement(nlp.tokenizer, from_docs([gold])) == pytest.approx(2 * 2 / (3 + 5))


def test_a_corpus_without_its_spacing_keeps_the_languages_tokenizer():
    nlp, notes = blank_pipeline("en"), []
    docs = [Doc(nlp.vocab, ["I", "don't", "know", "Mary's", "half-brother", "."])] * 20
    assert choose_tokenizer(nlp, from_docs(docs), notes.append) < 0.6
    assert not notes and len(nlp("Well, no.")) == 4


@pytest.mark.parametrize("lang", ["xx", "ja"])
def test_text_without_spaces_gets_a_learnt_tokenizer(tmp_path, lang):
    if lang == "ja" and spacy.util.is_package("sudachipy"):
        pytest.skip("spaCy's own Japanese tokenizer is installed")
    (tmp_path / "ja.tagged").write_text("\n".join(JAPANESE * 30), "utf-8")
    notes = []
    train(tmp_path / "ja.tagged", tmp_path / "model", lang, note=notes.append)
    assert "learnt from the corpus" in notes[0]
    doc = spacy.load(tmp_path / "model")("猫が魚を食べた。")
    assert " ".join(f"{token.text}/{token.tag_}" for token in doc) == JAPANESE[0]


def test_a_learnt_tokenizer_loads_in_a_process_that_imports_only_spacy(tmp_path):
    (tmp_path / "ja.tagged").write_text("\n".join(JAPANESE * 30), "utf-8")
    train(tmp_path / "ja.tagged", tmp_path / "model", "xx")
    script = "import spacy; print(type(spacy.load('model').tokenizer).__name__)"
    assert b"Learnt" in subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)


@pytest.mark.parametrize(("word", "is_learnt"), [("not", True), ("n't", False)])
def test_a_small_lead_counts_unless_only_rules_can_split_a_word(word, is_learnt):
    nlp, notes = blank_pipeline("en"), []
    start = ["we", "left", ","] * 50
    spaces = [True, False, True] * 50

    def doc(words, own):
        return Doc(nlp.vocab, start + words, spaces + own)

    verb = doc(["do", word, "half-day", "."], [word == "not", True, False, False])
    plain = doc(["half-day", "half-day", "."], [True, False, False])
    choose_tokenizer(nlp, from_docs([verb, verb, verb, plain] * 20), notes.append)
    assert bool(notes) == is_learnt
