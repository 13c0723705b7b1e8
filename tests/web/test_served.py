import weakref

import pytest
import spacy

from spacy_hmm_tagger import load
from spacy_hmm_tagger.corpora import doc_to_dict
from spacy_hmm_tagger.errors import InputError
from spacy_hmm_tagger.web import served
from spacy_hmm_tagger.web.served import Served, open_pipelines
from spacy_hmm_tagger.web.views import view


def test_new_words_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(served, "MAX_NEW_STRINGS", 2000)
    pipeline = Served(load("en"))
    first, sizes = weakref.ref(pipeline.nlp), []
    for request in range(60):
        text = " ".join(f"w{request}x{i}" for i in range(50))
        with pipeline.reading(text) as nlp:
            view(nlp, text, "NP: {<NOUN>+}", 0)
            sizes.append(len(nlp.vocab.strings))
        del nlp
    assert max(sizes) < sizes[0] + 2300
    assert first() is None


def test_known_words_never_renew_the_pipeline(monkeypatch):
    monkeypatch.setattr(served, "MAX_NEW_STRINGS", 100)
    original, text = spacy.blank("en"), "Rain fell. " * 100
    pipeline = Served(original)
    for _ in range(50):
        with pipeline.reading(text) as nlp:
            nlp(text)
    assert nlp is original


@pytest.mark.parametrize("name", ["HMM", "CRF"])
def test_the_default_pipelines_answer_alike_once_renewed(name, monkeypatch):
    monkeypatch.setattr(served, "MAX_NEW_STRINGS", 0)
    pipeline, text, answers, copies = (
        Served(open_pipelines([])[name]),
        "The snorfle is old.",
        [],
        [],
    )
    for _ in range(2):
        with pipeline.reading(text) as nlp:
            answers.append(doc_to_dict(nlp(text)))
            copies.append(nlp)
    assert copies[0] is not copies[1] and answers[0] == answers[1]
    assert f"{name.lower()}_tagger" in nlp.pipe_names
    assert [chunk["text"] for chunk in answers[0]["spans"]["chunks"]] == ["The snorfle"]


@pytest.mark.parametrize(
    "text",
    ["-" * 80 + "\n", "https://example.org/" + "a=b&c/" * 20 + " ", "雨が降った" * 20 + "。\n"],
)
def test_ordinary_long_runs_are_read(text):
    with Served(spacy.blank("en")).reading(text * 1000) as nlp:
        assert nlp(text).text == text


def test_a_text_past_the_pipelines_own_limit_is_refused():
    nlp = spacy.blank("en")
    nlp.max_length = 5
    with pytest.raises(InputError, match="at most 5 characters"), Served(nlp).reading("Rain fell"):
        pass
