import csv
import gzip
import io
import json
import os
from pathlib import Path

import pytest

CORPUS = Path(__file__).parents[2] / "corpus"
BAD = b"Rain fell.\n\n" * 20_000 + b"caf\xe9\n"


@pytest.fixture
def texts(tmp_path):
    folder = tmp_path / "texts"
    (folder / "deep").mkdir(parents=True)
    (folder / "a.txt").write_text("The dogs barked.")
    (folder / "deep" / "c.txt.gz").write_bytes(gzip.compress(b"The gate creaked."))
    return folder


def names_in(folder):
    files = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in files if not name.startswith(".spacy-hmm-tagger/"))


def test_standard_input_becomes_conllu(run):
    result = run("tag", stdin="The old ferry left a wake.")
    assert "3\tferry\tferry\tNOUN\tNN\tNumber=Sing\t_\t_\t_\tChunk=I-NP\n" in result.out


def test_tokenized_text_keeps_its_words(run):
    result = run("tag", "--tokenized", "--to", "tagged", stdin="I don't know\nRain fell .\n")
    lines = [[item.rpartition("/")[0] for item in s.split()] for s in result.out.splitlines()]
    assert lines == [["I", "don't", "know"], ["Rain", "fell", "."]]


def test_gold_tags_do_not_reach_the_output(run):
    result = run("tag", "--format", "tagged", "--to", "tagged", stdin="The/X dogs/X barked/X\n")
    assert result.out == "The/DT dogs/NNS barked/VBD\n"


def test_rows_keep_their_other_fields(run):
    row = {"id": 7, "text": "Owls hunt."}
    written = json.loads(run("tag", "--to", "jsonl", stdin=json.dumps(row)).out)
    assert written["id"] == 7 and written["tokens"][0]["lemma"] == "owl"


def test_a_classifier_writes_csv_with_a_row_per_text(run, tmp_path):
    run("train", CORPUS / "reviews.csv", tmp_path / "model", "--lang", "en")
    (tmp_path / "new.csv").write_text("id,text\n7,Great and friendly\n8,Rude and dirty\n")
    result = run("tag", tmp_path / "new.csv", "--model", tmp_path / "model")
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert [row["id"] for row in rows] == ["7", "8"]
    assert "positive" in rows[0].values() and "negative" in rows[1].values()


def test_a_line_past_spacys_limit_loses_no_word(run):
    result = run("tag", "--to", "tagged", stdin="Extraordinary circumstances continued. " * 27_000)
    assert len(result.out.split()) == 4 * 27_000


def test_a_bad_file_is_named_and_left_out_of_one_output(run, texts, tmp_path):
    (texts / "b.txt").write_bytes(BAD)
    result = run("tag", texts, "--output", tmp_path / "all.tagged")
    assert result.status == 1 and "b.txt, line 40001" in result.err
    lines = (tmp_path / "all.tagged").read_text().splitlines()
    assert [line.split()[1] for line in lines] == ["dogs/NNS", "gate/NN"]


def test_a_bad_file_leaves_an_earlier_output_as_it_was(run, tmp_path):
    (tmp_path / "b.txt").write_bytes(BAD)
    (tmp_path / "out.conllu").write_text("earlier")
    assert run("tag", tmp_path / "b.txt", "--output", tmp_path / "out.conllu").status == 1
    assert (tmp_path / "out.conllu").read_text() == "earlier"
    assert names_in(tmp_path) == ["b.txt", "out.conllu"]


def test_a_folder_gets_a_file_per_good_input(run, texts, tmp_path):
    (texts / "b.txt").write_bytes(BAD)
    (texts / "empty.txt").touch()
    (texts / "a.md").write_text("Rain fell.")
    result = run("tag", texts, "--output", tmp_path / "out")
    assert result.status == 1 and "1 of 5 files" in result.err
    expected = ["a.md.conllu", "a.txt.conllu", "deep/c.conllu", "empty.conllu"]
    assert names_in(tmp_path / "out") == expected


def test_a_rerun_redoes_only_what_has_changed(run, texts):
    out = texts / "out"  # within the input, where it must not become input itself
    tag = ("tag", texts, "--output", out, "--to", "tagged")
    run(*tag)
    assert "Skipped 2 of 2" in run(*tag).err

    before = (texts / "a.txt").stat()
    (texts / "a.txt").write_text("The cats barked.")
    os.utime(texts / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "Skipped 1 of 2" in run(*tag).err
    assert "cats/NNS" in (out / "a.tagged").read_text()

    (out / "a.tagged").write_text("cut")
    assert "Skipped 1 of 2" in run(*tag).err
    assert "Skipped" not in run(*tag, "--tokenized").err
    assert names_in(out) == ["a.tagged", "deep/c.tagged"]


def test_a_rerun_with_a_retrained_model_redoes_everything(run, texts, tmp_path):
    model = tmp_path / "model"
    tag = ("tag", texts, "--output", tmp_path / "out", "--model", model)
    for corpus in ("dev.conllu", "train.conllu"):
        run("train", CORPUS / corpus, model, "--lang", "en", "--component", "hmm_tagger")
        assert run(*tag) == (0, "", "")


@pytest.mark.parametrize("output", [".", "a.conllu"])
def test_an_input_is_never_overwritten(run, tmp_path, output):
    gold = (CORPUS / "dev.conllu").read_text()
    (tmp_path / "a.conllu").write_text(gold)
    result = run("tag", tmp_path, "--output", tmp_path / output)
    assert result.status == 1 and "input too" in result.err
    assert (tmp_path / "a.conllu").read_text() == gold


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "no-such-model"], "neither a pipeline's folder"),
        (["--to", "xml"], "conllu"),
        (["--jobs", "0"], "jobs"),
    ],
)
def test_bad_options_get_a_message(run, arguments, message):
    result = run("tag", *arguments, stdin="Rain fell.")
    assert result.status == 1 and message in result.err
