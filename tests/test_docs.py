"""The examples in the docs run, and print what the docs say."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)


def run_commands(block):
    """Run each `$` line. The lines under it, if any, must be in its output."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *shown = entry.replace("\\\n", "").splitlines()
        done = subprocess.run(
            command, shell=True, capture_output=True, text=True, env=os.environ | {"PATH": path}
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        for line in shown:
            assert " ".join(line.split()) in " ".join(done.stdout.split()), command


@pytest.mark.parametrize("page_path", PAGES, ids=lambda path: path.name)
def test_examples(page_path, tmp_path, monkeypatch, capsys):
    for folder in "corpus", "configs":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for language, code, printed in BLOCK.findall(page_path.read_text(encoding="utf-8")):
        if language == "python":
            exec(code, namespace)
            found = capsys.readouterr().out
            assert not printed or found == printed
        elif language == "console":
            run_commands(code)


@pytest.mark.parametrize("page_path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page_path):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page_path.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page_path.parent / file if file else page_path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
