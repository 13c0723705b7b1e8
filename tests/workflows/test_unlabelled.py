from collections import Counter
from random import Random

import pytest
import spacy

from spacy_hmm_tagger import InputError
from spacy_hmm_tagger.cli import main
from spacy_hmm_tagger.features import neighbours
from spacy_hmm_tagger.features.clustering import learn_word_classes
from spacy_hmm_tagger.features.neighbours import NeighbourCounts
from spacy_hmm_tagger.text.sentences import Sentences
from spacy_hmm_tagger.workflows.training.train import train


def counted(*batches):
    counts = NeighbourCounts()
    for batch in batches:
        counts.add(Sentences.of(sentence.split() for sentence in batch))
    counts.settle()
    return counts


def test_neighbours_are_counted_across_batches_in_any_case():
    counts = counted(["The owl", "the Owl"], [], ["the wren"])
    assert counts.words == ["", "the", "owl", "wren"]
    assert counts.tallies[:, 1:].tolist() == [[3, 2, 1], [0, 2, 1], [0, 1, 0]]
    cells = {(row, column): n for row, column, n in zip(*counts.contexts(2)) if row}
    # The columns: after an edge, after "the", before an edge, before "the".
    assert cells == {(1, 0): 3, (2, 1): 2, (2, 2): 2, (3, 1): 1, (3, 2): 1}


def test_rare_words_and_pairs_are_forgotten(monkeypatch):
    monkeypatch.setattr(neighbours, "MAX_WORDS", 10)
    monkeypatch.setattr(neighbours, "_MAX_PAIRS", 20)
    counts = NeighbourCounts()
    for i in range(200):
        counts.add(Sentences.of([["the", "owl", f"w{i}"]]))
        assert len(counts.words) <= 30
    counts.settle(10)
    rows, _, values = counts.contexts(11)
    assert len(rows) <= 40 and Counter(values.tolist())[200] == 4


@pytest.mark.parametrize("text", ["owl", ". . .", "The owl saw the wren"])
def test_the_least_text_gives_classes_and_always_the_same(text):
    first, second = (learn_word_classes(counted([text])) for _ in range(2))
    assert [c.values() for c in first.columns] == [c.values() for c in second.columns]
    assert first.rows([text.split()[-1], "unseen"]).clip(max=0).tolist() == [0, -1]


@pytest.fixture
def toy(tmp_path):
    """A language whose spelling says nothing, so only raw text tells its nouns from its verbs."""
    random = Random(0)
    words = ["".join(random.choices("bcdfghklmnprst", k=6)) for _ in range(120)]
    nouns, verbs = words[:60], words[60:]
    lines = [f"{n}/NOUN\n{v}/VERB\n" for n, v in zip(nouns[:40], verbs)]
    (tmp_path / "few.txt").write_text("".join(lines))
    raw = [f"The {n} is here. We will {v} it.\n" for n, v in zip(nouns, verbs)]
    (tmp_path / "raw.txt").write_text("".join(raw))
    return nouns[40:], verbs[40:]


def test_raw_text_teaches_the_tags_of_unseen_words(toy, tmp_path, capsys):
    corpus, model, raw = (str(tmp_path / name) for name in ("few.txt", "model", "raw.txt"))
    with pytest.raises(SystemExit) as stop:
        options = ["--lang", "en", "--format", "tagged", "--full", "--unlabelled", raw]
        main(["train", corpus, model, *options])
    assert not stop.value.code
    assert "for crf_tagger from 600 unlabelled words.\nThat is too few" in capsys.readouterr().err
    (tmp_path / "raw.txt").unlink()
    nlp = spacy.load(model)
    assert [{nlp(word)[0].tag_ for word in words} for words in toy] == [{"NOUN"}, {"VERB"}]


def test_the_hmm_never_ignores_the_text_in_silence(sample, tmp_path):
    corpus, notes = sample / "dev.conllu", []
    options = {"unlabelled": sample / "sample.txt", "note": notes.append}
    with pytest.raises(InputError, match="Add --full"):
        train(corpus, tmp_path / "model", "en", components=["hmm_tagger"], **options)
    assert not (tmp_path / "model").exists()
    train(corpus, tmp_path / "model", "en", components=["hmm_tagger", "crf_ner"], **options)
    assert any("hmm_tagger cannot use --unlabelled" in note for note in notes)
    assert spacy.load(tmp_path / "model").get_pipe("crf_ner").learnt.extractor.lexicon.word_classes


@pytest.mark.parametrize("name", ["blank.txt", "missing.txt"])
def test_text_without_words_is_refused(name, sample, tmp_path):
    (tmp_path / "blank.txt").write_text(" \n\n")
    with pytest.raises(InputError, match=name):
        train(sample / "dev.conllu", tmp_path / "m", "en", full=True, unlabelled=tmp_path / name)
