import json
import subprocess
import sys
from pathlib import Path

import pytest

CORPUS = Path(__file__).parents[2] / "corpus"
DEV = CORPUS / "dev.conllu"


def test_evaluate(run, tmp_path):
    scores = json.loads(run("evaluate", "en", DEV, "--json", "--report", tmp_path / "r.html").out)
    for key in ("tag_acc", "pos_acc", "lemma_acc", "spans_chunks_f", "sent_acc"):
        assert 0.5 < scores[key] <= 1
    assert f"{scores['tag_acc']:.2%}" in (tmp_path / "r.html").read_text(encoding="utf-8")
    shown = run("evaluate", "en", DEV, "--raw").out
    assert all(text in shown for text in ("Words found", "unknown words", "confusion", "missed"))


def test_evaluate_compares(run):
    assert "Words a second" in run("evaluate", "en", "en", DEV).out
    scores = json.loads(run("evaluate", "en", "en", DEV, "--json").out)
    assert [model["speed"] > 0 for model in scores.values()] == [True, True]


def test_crossval(run):
    arguments = ("crossval", DEV, "-c", "hmm_tagger", "--folds", 3)
    found = json.loads(run(*arguments, "--json").out)
    assert len(found["folds"]) == 3
    assert f"{found['mean']['tag_acc']:.2%}" in run(*arguments).out


def test_crossval_gives_the_lead_of_a_rival(run):
    shown = run("crossval", DEV, "-c", "hmm_tagger", "-c", "backoff_tagger", "--folds", 2).out
    assert shown.startswith("Comparison") and " ± " in shown


def test_explain_writes_a_report_but_not_over_its_input(run, tmp_path):
    report = tmp_path / "why.html"
    assert "Viterbi table" in run("explain", "en", "They can fish.", "--report", report).out
    written = report.read_text(encoding="utf-8")
    assert "Best path: They PRP, can MD" in written and "What spoke" in written
    assert "would be lost" in run("explain", "en", report, "--report", report).err
    assert ".html" in run("explain", "en", "Go.", "--report", tmp_path / "why.txt").err
    assert report.read_text(encoding="utf-8") == written
    run("explain", "en", CORPUS / "sample.txt", "--report", report)
    assert "To label next" in report.read_text(encoding="utf-8")


def test_explain(run):
    assert "transition probabilities" in run("explain", "en").out
    assert "verb, modal auxiliary" in run("explain", "en", "-", stdin="They can fish.").out
    listed = run("explain", "en", "--uncertain", CORPUS / "sample.txt", "-n", 3, "--json").out
    assert len(json.loads(listed)) == 3
    assert "To label next" in run("explain", "en", CORPUS / "sample.txt").out


def test_stats_and_search_show_text_as_text(run):
    text = "the/DT [bold]x\x1b[2J/NN :smile:/NN ran/VBD\n"
    for arguments in (["stats"], ["search", "<NN>+"], ["search", "<NN>+", "--concordance"]):
        shown = run(*arguments, "-", stdin=text).out
        assert "[bold]x" in shown and ":smile:" in shown and "\x1b" not in shown


def test_search_without_a_match_names_the_tags(run):
    result = run("search", "<nn>", DEV, "--json")
    assert (result.status, json.loads(result.out)["matches"]) == (0, 0)
    assert " NN " in result.err


def test_a_bad_pattern(run):
    result = run("search", "<NN><VB", DEV)
    assert result.status == 1 and "column 5" in result.err


@pytest.mark.parametrize(
    "command",
    [
        ["evaluate", "en"],
        ["crossval"],
        ["stats"],
        ["search", "<NN>"],
        ["explain", "en", "--uncertain"],
    ],
)
@pytest.mark.parametrize("name", ["empty.conllu", "empty.txt"])
def test_an_empty_corpus(run, tmp_path, command, name):
    (tmp_path / name).write_text("\n")
    result = run(*command, tmp_path / name)
    assert result.status == 1 and f"{name} is empty" in result.err


@pytest.mark.parametrize(
    ("command", "spared"), [(["stats"], {"spacy", "numba"}), (["search", "<NN>"], {"spacy"})]
)
def test_start_up_stays_light(command, spared):
    arguments = [sys.executable, "-X", "importtime", "-m", "spacy_hmm_tagger", *command, DEV]
    log = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numpy" in imported and not spared & imported


def test_explain_refuses_an_unknown_encoding(run):
    result = run("explain", "en", "-", "--encoding", "klingon", stdin="Rain fell.")
    assert result.status == 1 and "cp1252" in result.err


def test_search_says_that_tags_are_in_capitals(run, tmp_path):
    (file := tmp_path / "a.tagged").write_text("The/at cat/nn tried/vbd to/to fish/vb\n")
    assert "in capitals" in run("search", "<vb.*><to>", file).err
    assert "in capitals" not in run("search", '<lower="dog">', file).err


@pytest.mark.parametrize("command", [["stats"], ["search", "<NN>"], ["phrases"]])
def test_tags_that_a_model_supplied_are_noted(run, tmp_path, caplog, command):
    (path := tmp_path / "a.jsonl").write_text(
        '{"text": "Add oil.", "label": [[4, 7, "FOOD"]]}\n' * 2
    )
    done = run(*command, path, "--json")
    assert caplog.text.count("a.jsonl has words without tags, so the model en tagged") == 1
    if command == ["stats"]:
        assert json.loads(done.out)["entities"] == {"FOOD": 2}
