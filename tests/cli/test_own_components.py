"""A pipeline with the user's own code gives the same result in every copy of it."""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest
import spacy

CODE = """\
from spacy.language import Language


class Stamper:
    tag = "LOST"

    def __call__(self, doc):
        for token in doc:
            token.tag_ = self.tag
        return doc

    def to_disk(self, path, exclude=()):
        path.mkdir()
        (path / "tag").write_text(self.tag)

    def from_disk(self, path, exclude=()):
        self.tag = (path / "tag").read_text()
        return self


Language.factory("stamper", func=lambda nlp, name: Stamper())
"""
PACKAGE = """\
from pathlib import Path
from spacy.util import load_model_from_path
from . import code


def load(**overrides):
    return load_model_from_path(Path(__file__).parent / "data", **overrides)
"""
SPAWNING = """\
import multiprocessing, sys
from spacy_hmm_tagger.cli import main
multiprocessing.set_start_method("spawn")
main(sys.argv[1:])
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder in which `xx_stamps` is installed, laid out as by `spacy package --code`."""

    site = tmp_path_factory.mktemp("site")
    for name, text in [
        ("xx_stamps/__init__.py", PACKAGE),
        ("xx_stamps/code.py", CODE),
        ("xx_stamps-1.dist-info/METADATA", "Name: xx_stamps\nVersion: 1\n"),
    ]:
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        __import__("xx_stamps")
        nlp = spacy.blank("xx")
        nlp.add_pipe("stamper").tag = "KEPT"
        nlp.to_disk(site / "xx_stamps" / "data")
        yield site


def new_words(start, stop):
    return " ".join(f"w{i}" for i in range(start, stop))


def tags(text):
    return {item.partition("/")[2] for item in text.split()}


def test_data_that_is_only_on_disk_outlasts_many_new_words(run, site):
    text = "\n\n".join(new_words(i, i + 1000) for i in range(0, 125_000, 1000))
    assert tags(run("tag", "--model", "xx_stamps", "--to", "tagged", stdin=text).out) == {"KEPT"}


def test_so_it_does_in_the_server(site):
    testclient = pytest.importorskip("starlette.testclient")

    from spacy_hmm_tagger.web.app import create_app

    app = create_app({"own": spacy.load("xx_stamps")})
    with testclient.TestClient(app, base_url="http://127.0.0.1") as client:
        for text in new_words(0, 60_000), "once more":
            tokens = client.post("/api/annotate", json={"text": text}).json()["tokens"]
            assert {token["tag"] for token in tokens} == {"KEPT"}


def test_spawned_workers_get_the_code_and_the_data(site):
    command = ["tag", "--model", "xx_stamps", "--to", "tagged", "--jobs", "2"]
    path = os.pathsep.join([str(site), *sys.path])
    result = subprocess.run(
        [sys.executable, "-c", SPAWNING, *command],
        input="Owls hunt",
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": path},
    )
    assert result.stdout == "Owls/KEPT hunt/KEPT\n", result.stderr


def test_so_do_a_clusters(run, site, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("logging.disable", lambda level: None)
    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        command = ["--model", "xx_stamps", "--scheduler", cluster.scheduler_address]
        assert tags(run("tag", *command, "--to", "tagged", stdin="Owls hunt").out) == {"KEPT"}


def test_windows_gets_no_more_processes_than_it_allows(run, monkeypatch):
    expected, asked = run("tag", stdin="Owls hunt").out, []
    start, platform = ProcessPoolExecutor.__init__, sys.platform

    def start_one(pool, max_workers, **options):
        asked.append(max_workers)
        monkeypatch.setattr(sys, "platform", platform)
        start(pool, 1, **options)

    monkeypatch.setattr(ProcessPoolExecutor, "__init__", start_one)
    monkeypatch.setattr(sys, "platform", "win32")
    assert run("tag", "--jobs", "64", stdin="Owls hunt").out == expected and asked == [61]
