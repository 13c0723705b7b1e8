"""A task is a component and a row, and no command needs to hear of it."""

import json

import catalogue
import pytest
import spacy
from spacy.language import Language
from spacy.training import Example

from spacy_hmm_tagger import read_docs, tasks
from spacy_hmm_tagger.cli import main
from spacy_hmm_tagger.corpora import unannotated
from spacy_hmm_tagger.pipeline.base import TableComponent
from spacy_hmm_tagger.registry import rows
from spacy_hmm_tagger.text.strings import Column, annotation_strings
from spacy_hmm_tagger.text.table import Annotation
from spacy_hmm_tagger.workflows.gold import read_gold
from spacy_hmm_tagger.workflows.training.components import taught_tasks
from spacy_hmm_tagger.workflows.training.distill import distill
from spacy_hmm_tagger.workflows.training.train import train

SENTENCE = """\
1	The	the	DET	DT	_	2	det	_	_
2	owl	owl	NOUN	NN	_	3	nsubj	_	_
3	hunts	hunt	VERB	VBZ	_	0	root	_	SpaceAfter=No
4	.	.	PUNCT	.	_	3	punct	_	_

"""


class Labeller(TableComponent):
    """Gives a word the relation that its tag last had in training."""

    reads = ("tag",)

    def fit(self, table):
        self.by_tag = dict(zip(table.column("tag").values(), table.column("dep").values()))

    def annotate(self, table):
        labels = (self.by_tag.get(tag, "det") for tag in table.column("tag").values())
        return Annotation({"dep": Column.of(labels, annotation_strings())})


def make_labeller(nlp, name, scorer):
    return Labeller(nlp.vocab, name, scorer=scorer)


@pytest.fixture
def toy_task(monkeypatch):
    task = tasks.Task("toy", (tasks.Layer("dep", "Relations", "words"),), "toy", reads=("tag",))
    monkeypatch.setattr(catalogue, "REGISTRY", dict(catalogue.REGISTRY))
    monkeypatch.setattr(Language, "_factory_meta", dict(Language._factory_meta))
    tasks.TASKS.insert(tasks.TASKS.index(tasks.LEMMAS), task)
    rows.add_factory("toy", make_labeller, task=task, settings={})
    yield task
    tasks.TASKS.remove(task)
    for name in ("toy", "spacy_hmm_tagger_toy"):
        for registered in (rows.FACTORIES, rows.TASK_OF):
            registered.pop(name, None)


def test_every_command_takes_up_a_new_row(toy_task, tmp_path, capsys, monkeypatch):
    def run(*arguments):
        with pytest.raises(SystemExit, match="0"):
            main([*map(str, arguments)])
        return capsys.readouterr().out

    corpus, report = tmp_path / "owls.conllu", tmp_path / "report.html"
    corpus.write_text(SENTENCE * 20)
    said = run("train", corpus, tmp_path / "all", "--lang", "en", "--holdout", "5")
    assert said.index("hmm_tagger") < said.index("toy") < said.index("lookup_lemmatizer")
    assert "Relations" in said
    assert "Relations" in run("crossval", corpus, "-c", "toy", "--folds", "2")

    monkeypatch.setattr(Labeller, "by_tag", {}, raising=False)  # it saves nothing
    scores = json.loads(run("evaluate", tmp_path / "all", corpus, "--json", "--report", report))
    nlp = spacy.load(tmp_path / "all")
    docs = list(read_docs(corpus, nlp))
    assert scores["dep_acc"] == 1 / 4
    assert "Relations: commonest errors" in report.read_text("utf-8")
    assert nlp.evaluate([Example(unannotated(d), d) for d in docs])["dep_acc"] == scores["dep_acc"]
    assert nlp.get_pipe_meta("toy").assigns == ["token.dep"]

    (tmp_path / "raw.txt").write_text("\n\n".join(doc.text for doc in docs), "utf-8")
    assert (
        distill(tmp_path / "all", tmp_path / "raw.txt", tmp_path / "pupil").scores["dep_acc"] > 0.9
    )


def test_each_default_factory_does_its_task():
    for task in tasks.TASKS:
        for factory in {task.factory, task.accurate, task.untrained} & set(rows.FACTORIES):
            assert rows.TASK_OF[factory] is task


def test_documents_of_one_sentence_teach_no_sentence_bounds(tmp_path):
    for name, between in (("apart", "# newdoc\n"), ("together", "")):
        (tmp_path / f"{name}.conllu").write_text((between + SENTENCE) * 5)
        table = read_gold(tmp_path / f"{name}.conllu", spacy.blank("en"), {})
        assert (tasks.SENTENCES in taught_tasks(table)) == (name == "together")


def test_a_corpus_with_a_paragraph_for_each_sentence_gets_the_plain_sentencizer(tmp_path):
    (tmp_path / "a.conllu").write_text((SENTENCE[:-3] + "SpacesAfter=\\n\\n\n\n") * 5)
    nlp = train(tmp_path / "a.conllu", tmp_path / "model", "en").nlp
    assert nlp.get_pipe_meta("sentencizer").factory == "sentencizer"
    assert nlp("The owl hunts.")[1].tag_ == "NN"
