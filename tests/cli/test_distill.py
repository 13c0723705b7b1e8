import re
from pathlib import Path

import pytest
import spacy

from spacy_hmm_tagger import load, read_docs

CORPUS = Path(__file__).parents[2] / "corpus"


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    nlp = load("en")
    nlp.tokenizer.add_special_case("gimme", [{"ORTH": "gim"}, {"ORTH": "me"}])
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "LOC", "pattern": "Paris"}])
    folder = tmp_path_factory.mktemp("teacher")
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="module")
def text():
    docs = read_docs(CORPUS / "train.conllu", spacy.blank("en"))
    return "\n\n".join(doc.text for doc in docs)


def test_the_student_keeps_the_tokenizer_and_reports_agreement(run, teacher, text, tmp_path):
    result = run("distill", teacher, "-", tmp_path, "--component", "hmm_tagger", stdin=text)
    assert 70 < float(re.search(r"UPOS +([\d.]+)%", result.out)[1]) < 100
    assert "times as fast" in result.out
    assert [token.text for token in spacy.load(tmp_path)("gimme")] == ["gim", "me"]


def test_by_default_it_learns_all_that_the_teacher_does(run, teacher, text, tmp_path):
    run("distill", teacher, "-", tmp_path, stdin=text)
    expected = "sentencizer crf_tagger crf_morphologizer lookup_lemmatizer crf_chunker crf_ner"
    assert spacy.load(tmp_path).pipe_names == expected.split()


def test_the_teacher_is_never_overwritten(run, teacher, text):
    assert "is the teacher" in run("distill", teacher, "-", teacher, stdin=text).err


def test_a_teacher_that_says_nothing_is_refused(run, text, tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    result = run("distill", tmp_path / "blank", "-", tmp_path / "student", stdin=text)
    assert result.status == 1 and "gives no tags" in result.err
