import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin, Span
from spacy.util import load_config, load_model, load_model_from_config

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.corpora import doc_to_dict
from spacy_hmm_tagger.workflows.training.train import train as our_train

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
def test_each_config_learns_what_holds_on_unseen_text(tmp_path, config, corpus, score):
    seen, unseen = ROOT / "corpus" / corpus, ROOT / "corpus/dev.conllu"
    if corpus.endswith(".csv"):
        header, *rows = seen.read_text(encoding="utf-8").splitlines(keepends=True)
        seen, unseen = tmp_path / "seen.csv", tmp_path / "unseen.csv"
        unseen.write_text("".join([header, *rows[::3]]), encoding="utf-8")
        seen.write_text("".join([header, *rows[1::3], *rows[2::3]]), encoding="utf-8")
    paths = {"paths.train": str(seen), "paths.dev": str(unseen)}
    train(ROOT / f"configs/{config}.cfg", tmp_path, overrides=paths)
    assert load_model(tmp_path / "model-last").meta["performance"][score] > 0.8


@pytest.mark.parametrize(
    ("corpus", "lang"), [("cop.conllu.xz", "xx"), ("vi.conllu.xz", "vi"), ("tags.tagged", "en")]
)
def test_the_treebank_config_gives_what_train_gives(data, tmp_path, corpus, lang):
    path = data / "treebanks/samples" / corpus
    if corpus.endswith(".tagged"):
        (path := tmp_path / corpus).write_text("Old/ADJ owls/NOUN hunt/VERB ./PUNCT\n" * 20)
    overrides = {"paths.train": str(path), "paths.dev": str(path), "nlp.lang": lang}
    train(ROOT / "configs/treebank.cfg", tmp_path, overrides=overrides)
    theirs, ours = load_model(tmp_path / "model-last"), our_train(path, tmp_path / "ours", lang).nlp
    assert [type(pipe) for _, pipe in theirs.pipeline] == [type(pipe) for _, pipe in ours.pipeline]
    for gold in list(read_docs(path, ours))[:3]:
        assert doc_to_dict(theirs(gold.text)) == doc_to_dict(ours(gold.text))


@pytest.fixture(scope="module")
def hundred_docs(tmp_path_factory):
    """Annotated in every way. `spacy debug data` fails a corpus of fewer."""
    vocab, docs = spacy.blank("en").vocab, DocBin()
    words, tags, pos = ["Ann", "left"], ["NNP", "VBD"], ["PROPN", "VERB"]
    for labels in [("negative", "deceptive"), ("positive", "truthful")] * 50:
        doc = Doc(vocab, words, tags=tags, pos=pos, lemmas=["Ann", "leave"], ents=["B-PER", "O"])
        doc.spans["chunks"] = [Span(doc, 0, 1, "NP")]
        doc.cats = dict.fromkeys(labels, 1.0)
        docs.add(doc)
    path = tmp_path_factory.mktemp("corpus") / "docs.spacy"
    docs.to_disk(path)
    return path


@pytest.mark.parametrize("config", sorted(ROOT.glob("configs/**/*.cfg")), ids=lambda p: p.stem)
def test_spacy_debugs_each_config(config, hundred_docs, capsys):
    debug_config(config)
    assert "Config is valid" in capsys.readouterr().out
    paths = dict.fromkeys(["paths.train", "paths.dev"], str(hundred_docs))
    debug_data(config, config_overrides=paths, silent=False)
    assert "Corpus is loadable" in capsys.readouterr().out


def test_a_config_takes_the_tokenizer_of_the_language_that_it_is_given(tmp_path):
    config = load_config(ROOT / "configs/tagger.cfg", overrides={"nlp.lang": "zh"})
    load_model_from_config(config, auto_fill=True).to_disk(tmp_path)
    assert [token.text for token in load_model(tmp_path).make_doc("下雨")] == ["下", "雨"]
