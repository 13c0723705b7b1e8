"""The examples in the docs run, and print what the docs say."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_hmm_tagger.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)


def run_command(command, capfd):
    """Its status and output. Where it needs no shell it runs in this process, which is quicker."""
    unquoted = re.sub(r"\"[^\"]*\"|'[^']*'", "", command)
    if command.startswith("spacy-hmm-tagger ") and not re.search("[|<>*&;$#]", unquoted):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(command)[1:])
        return stop.value.code or 0, *capfd.readouterr()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        command, shell=True, capture_output=True, text=True, env=os.environ | {"PATH": path}
    )
    return done.returncode, done.stdout, done.stderr


def run_commands(block, capfd):
    """Run each `$` line. The lines under it, if any, must be in its output."""
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *shown = entry.replace("\\\n", "").splitlines()
        status, out, err = run_command(command, capfd)
        assert status == 0, f"{command}\n{err}"
        for line in shown:
            assert " ".join(line.split()) in " ".join(out.split()), command


@pytest.mark.parametrize("page_path", PAGES, ids=lambda path: path.name)
def test_examples(page_path, tmp_path, monkeypatch, capfd):
    for folder in "corpus", "configs":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for language, code, printed in BLOCK.findall(page_path.read_text(encoding="utf-8")):
        if language == "python":
            exec(code, namespace)
            found = capfd.readouterr().out
            assert not printed or found == printed
        elif language == "console":
            run_commands(code, capfd)


@pytest.mark.parametrize("page_path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page_path):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page_path.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page_path.parent / file if file else page_path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
