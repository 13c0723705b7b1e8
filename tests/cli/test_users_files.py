"""No command costs the user a file, and none cuts its output short in silence."""

import io
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from spacy_hmm_tagger.cli import main

DEV = Path(__file__).parents[2] / "corpus" / "dev.conllu"
posix = pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd, links or limits")


@pytest.fixture
def raw(tmp_path):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw" / "a.txt").write_text("The dogs barked.")
    (tmp_path / "raw" / "b.txt").write_text("The gate creaked.")
    return tmp_path / "raw"


def own_file(run, raw, target):
    target.parent.mkdir()
    target.write_text("mine")


def corrected_to_the_same_size(run, raw, target):
    run("tag", raw, "-o", target.parent)
    target.write_text(target.read_text().replace("NOUN", "VERB"))


def corrected_and_outdated(run, raw, target):
    corrected_to_the_same_size(run, raw, target)
    (raw / "a.txt").write_text("The dogs slept.")


def stamped_by_size_alone(run, raw, target):
    corrected_and_outdated(run, raw, target)
    stamp = target.parent / ".spacy-hmm-tagger" / "a.conllu.stamp"
    stamp.write_text(f"{'0' * 64} {target.stat().st_size}\n")


def made_after_a_failure(run, raw, target):
    (raw / "a.txt").write_bytes(b"caf\xe9")
    assert run("tag", raw, "-o", target.parent).status == 1
    target.write_text("mine")
    (raw / "a.txt").write_text("The dogs barked.")


@pytest.mark.parametrize(
    "prepare",
    [
        own_file,
        corrected_to_the_same_size,
        corrected_and_outdated,
        stamped_by_size_alone,
        made_after_a_failure,
    ],
)
def test_a_users_file_in_the_output_folder_is_kept(run, raw, tmp_path, prepare):
    gold = tmp_path / "gold"
    prepare(run, raw, gold / "a.conllu")
    before = (gold / "a.conllu").read_bytes()
    for source in raw, raw, raw / "a.txt":
        result = run("tag", source, "-o", gold)
        assert result.status == 1 and "a.conllu is kept" in result.err
        assert "--overwrite" in result.err and (gold / "a.conllu").read_bytes() == before
    assert "gate" in (gold / "b.conllu").read_text()
    assert run("tag", raw, "-o", gold, "--overwrite").status == 0
    assert (gold / "a.conllu").read_text() == run("tag", raw / "a.txt").out
    assert "Skipped 2 of 2" in run("tag", raw, "-o", gold).err


@posix
@pytest.mark.parametrize("through_link", [False, True])
def test_an_open_file_is_written_where_it_stands(run, raw, tmp_path, through_link):
    with (tmp_path / "all.txt").open("wb", buffering=0) as file:
        name = Path(f"/dev/fd/{file.fileno()}")
        (link := tmp_path / "link").symlink_to(name)
        file.write(b"before\n")
        run("tag", raw / "a.txt", "--to", "tagged", "-o", link if through_link else name)
        file.write(b"after\n")
    assert (tmp_path / "all.txt").read_text() == "before\nThe/DT dogs/NNS barked/VBD ./.\nafter\n"


@posix
def test_dev_stdout_appends(raw, tmp_path):
    (tmp_path / "all.txt").write_text("before\n")
    with (tmp_path / "all.txt").open("ab") as file:
        command = ["convert", raw / "a.txt", "/dev/stdout"]
        subprocess.run([sys.executable, "-m", "spacy_hmm_tagger", *command], stdout=file)
    assert (tmp_path / "all.txt").read_text().startswith("before\n# newdoc\n")


@posix
@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("b.conllu", "convert a.conllu b.conllu"),
        ("b.conllu", "tag a.conllu -o b.conllu"),
        ("out/a.conllu", "tag a.conllu -o out --overwrite"),
        ("r.html", "evaluate en a.conllu --report r.html"),
        ("r.html", "crossval a.conllu --report r.html"),
    ],
)
def test_an_input_under_another_name_is_refused(run, tmp_path, monkeypatch, link, name, command):
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir()
    Path("a.conllu").write_bytes(DEV.read_bytes())
    link(tmp_path / "a.conllu", name)
    result = run(*command.split())
    assert result.status == 1 and "is an input too" in result.err
    assert Path(name).read_bytes() == DEV.read_bytes()


@pytest.mark.parametrize("stream", ["stdin", "stdout"])
def test_an_input_behind_a_standard_stream_is_refused(raw, monkeypatch, stream):
    path = raw / "a.txt"
    with path.open("r" if stream == "stdin" else "a") as file, monkeypatch.context() as patch:
        patch.setattr(sys, stream, file)
        with pytest.raises(SystemExit, match="1"):
            main(["convert", *(["-", str(path)] if stream == "stdin" else [str(path), "-"])])
    assert path.read_text() == "The dogs barked."


@posix
@pytest.mark.parametrize("command", [["evaluate", "en"], ["crossval", "--folds=2", "-chmm_tagger"]])
def test_the_report_is_written_though_nobody_reads_on(tmp_path, monkeypatch, command):
    reader, writer = os.pipe()
    os.close(reader)
    pipe = os.fdopen(writer, "w", buffering=1)
    with suppress(BrokenPipeError), pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        patch.setattr(sys, "stderr", sys.stderr)  # Typer wraps it once a pipe breaks
        with pytest.raises(SystemExit, match="1"):
            main([*command, str(DEV), "--report", str(tmp_path / "r.html")])
    assert "</html>" in (tmp_path / "r.html").read_text("utf-8")


LIMITED = """\
import resource, sys
from spacy_hmm_tagger.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
main(sys.argv[1:])
"""


@posix
@pytest.mark.parametrize("command", [["convert", DEV, "-"], ["stats", DEV, "--json"]])
def test_unbuffered_output_that_is_cut_short_is_an_error(tmp_path, command):
    with (tmp_path / "out").open("wb") as file:
        result = subprocess.run(
            [sys.executable, "-uBc", LIMITED, *command], stdout=file, stderr=subprocess.PIPE
        )
    assert result.returncode == 1 and result.stderr.decode().count("File too large") == 1
    assert (tmp_path / "out").stat().st_size == 100


def test_redirected_output_is_utf8_whatever_the_locale(tmp_path, monkeypatch):
    (tmp_path / "a.tagged").write_text("Łódź/NNP śpi/VBZ\n", "utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    with pytest.raises(SystemExit, match="0"):
        main(["search", "<NNP>", str(tmp_path / "a.tagged")])
    assert "ódź" in written.getvalue().decode()
