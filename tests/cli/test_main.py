import subprocess
import sys

import pytest

from spacy_hmm_tagger.cli import COMMANDS


def test_help_lists_every_command(run):
    result = run("--help")
    assert result.status == 0
    assert all(f"  {name} " in result.out for name in COMMANDS)


@pytest.mark.parametrize("command", ["tag", "train", "convert", "distill"])
def test_help_shows_an_example_and_the_reader_options(run, command):
    result = run(command, "--help")
    assert f"spacy-hmm-tagger {command} " in result.out.partition("Example")[2]
    assert "--encoding" in result.out


def test_help_does_not_import_spacy():
    command = [sys.executable, "-X", "importtime", "-m", "spacy_hmm_tagger", "tag", "--help"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"spacy", "numpy", "rich"}


def test_a_closed_pipe_ends_quietly(tmp_path):
    text = tmp_path / "long.txt"
    text.write_text("Rain fell all day.\n\n" * 20_000)
    command = [sys.executable, "-m", "spacy_hmm_tagger", "convert", text, "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
