import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from spacy.cli.train import train
from spacy.util import load_model

from spacy_hmm_tagger.pipeline import pretrained
from spacy_hmm_tagger.workflows.bundle import BUNDLED_FACTORIES, rebuild_english

ROOT = Path(__file__).parents[2]


def python(*args, cwd):
    done = subprocess.run([sys.executable, *args], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_whole_workflow_gives_a_package_that_installs_and_loads(tmp_path):
    project, site = tmp_path / "my project", tmp_path / "site"
    for folder in ("corpus", "configs"):
        shutil.copytree(ROOT / folder, project / folder)
    shutil.copy(ROOT / "project.yml", project)
    python("-m", "spacy", "project", "run", "all", cwd=project)
    assert "\tferry\tferry\tNOUN\t" in (project / "metrics/sample.conllu").read_text()

    package = project / "packages/en_tagger-0.1.0"
    assert "spacy-hmm-tagger" in (package / "meta.json").read_text().replace("_", "-")
    offline = ("--no-index", "--no-cache-dir", "--no-deps", "--no-build-isolation")
    python("-m", "pip", "install", *offline, "--target", site, package, cwd=tmp_path)
    script = "import spacy; print(*spacy.load('en_tagger')('The old ferry left.').noun_chunks)"
    assert python("-c", script, cwd=site) == "The old ferry\n"


@pytest.mark.parametrize(
    ("config", "corpus", "score"),
    [
        ("tagger", "train.conllu", "tag_acc"),
        ("learnt_tokenizer", "train.conllu", "tag_acc"),
        ("crf_chunker", "train.conllu", "spans_chunks_f"),
        ("crf_ner", "train.conllu", "ents_f"),
        ("textcat", "reviews.csv", "cats_macro_f"),
    ],
)
def test_each_config_learns_its_corpus(tmp_path, config, corpus, score):
    paths = {f"paths.{name}": str(ROOT / "corpus" / corpus) for name in ("train", "dev")}
    train(ROOT / f"configs/{config}.cfg", tmp_path, overrides=paths)
    assert load_model(tmp_path / "model-last").meta["performance"][score] > 0.8


def test_rebuilding_the_bundle_writes_only_what_changed(tmp_path, monkeypatch):
    monkeypatch.setattr(pretrained, "BUNDLED", tmp_path)
    for changed in (True, False):
        results = dict(rebuild_english(ROOT / "corpus/dev.conllu"))
        assert results == dict.fromkeys(BUNDLED_FACTORIES, changed)
