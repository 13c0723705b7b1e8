import json

import pytest

REVIEWS = "text,happy,fake\nlovely stay,1,0\nbest ever,1,1\ndirty room,0,0\nno idea,#N/A,#N/A\n"


@pytest.fixture
def trained(run, tmp_path):
    options = ["--lang", "en", "--label-column", "happy", "--label-column", "fake"]
    return run("train", "-", tmp_path / "model", *options, stdin=REVIEWS)


def test_train_shows_the_labels_of_repeated_columns(trained):
    lines = [" ".join(line.split()) for line in trained.out.splitlines()]
    assert lines[-3:] == ["happy 2", "fake 1", "Texts without a label, left out: 1."]


def test_a_blank_text_gets_no_label(run, trained, tmp_path):
    rows = '{"text": "lovely"}\n{"text": " "}\n{"text": null}\n'
    table = run("tag", "--model", tmp_path / "model", stdin=rows).out.splitlines()
    assert table[1].startswith("lovely,happy,") and table[2:] == [" ,,,", ",,,"]
    lines = run("tag", "--model", tmp_path / "model", "--to", "jsonl", stdin=rows).out.splitlines()
    assert [len(json.loads(line)["cats"]) for line in lines] == [2, 0, 0]


def test_a_table_needs_a_classifier(run, tmp_path):
    result = run("tag", "-o", tmp_path / "out.csv", stdin="Rain fell.")
    assert result.status == 1 and not (tmp_path / "out.csv").exists()
    assert all(remedy in result.err for remedy in ("--model", "--to chunks", "jsonl"))


def test_tag_keeps_what_follows_a_slash(run):
    text = "TCP/IP\nHTTP/HTTPS\nCI/CD\n"
    tokens = run("tag", "--to", "tagged", stdin=text).out.split()
    assert "".join(token.rpartition("/")[0] for token in tokens) == "".join(text.split())
