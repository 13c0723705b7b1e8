"""A quick pass over every factory and command. CI also runs it on the lowest dependencies."""

import json
import re
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest
import spacy
from spacy.cli.train import train

from spacy_hmm_tagger import load
from spacy_hmm_tagger.cli import COMMANDS, main
from spacy_hmm_tagger.registry.rows import FACTORIES

TEXT = "Ann and Bob Lee saw the old ferry."
# The arguments of each command, and something that it then prints.
RUNS = {
    "tag": ("{corpus}/sample.txt --lines --to tagged -j 2", "ferry/NN"),
    "train": ("{corpus}/dev.conllu {out} --lang en -c hmm_tagger --holdout 0.2", "held-out"),
    "adapt": ("en {out} --corpus {corpus}/dev.conllu", "hmm_tagger"),
    "evaluate": ("en {corpus}/dev.conllu --raw --json --report {out}.html", '"tag_acc"'),
    "convert": ("{corpus}/dev.conllu - --to tagged", "/NN"),
    "crossval": ("{corpus}/dev.conllu -c hmm_tagger --folds 2", "2 folds"),
    "explain": ("en ferry", "NN"),
    "stats": ("{corpus}/dev.conllu --top 3", "NN"),
    "search": ("<ADJ><NOUN> {corpus}/sample.txt", "ferry"),
    "phrases": ("{corpus}/reviews.csv --by label --top 3", "Keyness"),
    "distill": ("en {corpus}/sample.txt {out} -c hmm_tagger", "hmm_tagger"),
    "download": ("--list", "German"),
    "names": ("{out}.txt", "Ann Lee"),
}


def run(capfd, *args, status=0):
    with pytest.raises(SystemExit) as stop:
        main([str(arg) for arg in args])
    out, err = capfd.readouterr()
    assert (stop.value.code or 0) == status, err
    return err if status else out


def annotation(doc):
    return doc.to_json(), [chunk.text for chunk in doc.noun_chunks]


@pytest.mark.parametrize("factory", FACTORIES)
def test_each_factory_is_made_trained_saved_and_loaded(factory, gold_for, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger", "first_tagger", config={"pretrained": "en"})
    nlp.add_pipe("regex_chunker", "first_chunker")
    component = nlp.add_pipe(factory)
    if hasattr(component, "fit"):
        component.fit(gold_for(factory, nlp))
    doc = nlp(TEXT)
    assert all(token.tag_ for token in doc)
    assert bool(doc.cats) == factory.endswith("_textcat")
    nlp.to_disk(tmp_path)
    assert annotation(spacy.load(tmp_path)(TEXT)) == annotation(doc)


def test_spacy_train_learns_a_tokenizer_and_a_tagger(sample, tmp_path):
    paths = dict.fromkeys(["paths.train", "paths.dev"], str(sample / "dev.conllu"))
    train(sample.parent / "configs/learnt_tokenizer.cfg", tmp_path, overrides=paths)
    assert spacy.load(tmp_path / "model-last")(TEXT)[-1].pos_ == "PUNCT"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_and_a_wrong_option(command, capfd):
    assert f"  {command} " in run(capfd, "--help")
    assert "Arguments:" in run(capfd, command, "--help")
    assert "--nonsense" in run(capfd, command, "--nonsense", status=2)


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "serve"])
def test_each_command(command, sample, tmp_path, capfd):
    arguments, expected = RUNS[command]
    (tmp_path / "out.txt").write_text("Ann AND Bob Lee\n")
    filled = [part.format(corpus=sample, out=tmp_path / "out") for part in arguments.split()]
    assert expected.lower() in run(capfd, command, *filled).lower()


def test_a_memory_zone_leaves_the_pipeline_whole():
    nlp = load("en")
    for _ in range(2):
        with nlp.memory_zone():
            assert nlp(TEXT)[-2].morph.get("Number") == ["Sing"]


def test_tag_on_a_cluster(sample, capfd):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        options = "--to", "tagged", "--scheduler", cluster.scheduler_address
        assert "ferry/NN" in run(capfd, "tag", sample / "sample.txt", *options)


def test_serve():
    command = [sys.executable, "-m", "spacy_hmm_tagger", "serve", "en", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            direct = build_opener(ProxyHandler({}))
            with direct.open(url) as page:
                assert b"<html" in page.read()
            with direct.open(f"{url}/api/annotate", b'{"text": "Owls hunt"}') as response:
                assert json.load(response)["tokens"][0]["lemma"] == "owl"
        finally:
            server.kill()
