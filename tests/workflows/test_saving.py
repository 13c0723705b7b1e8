from pathlib import Path

import pytest
import spacy

from spacy_hmm_tagger import InputError
from spacy_hmm_tagger.workflows.training.saving import save_pipeline


def pipeline(name):
    nlp = spacy.blank("xx")
    nlp.add_pipe("sentencizer", name)
    return nlp


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_new_pipeline_replaces_the_old_one_and_keeps_other_files(tmp_path):
    save_pipeline(pipeline("old"), tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    save_pipeline(pipeline("new"), tmp_path)
    assert spacy.load(tmp_path).pipe_names == ["new"]
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"config.cfg", "meta.json", "new.json", "notes.txt", "tokenizer", "vocab"}


@pytest.mark.parametrize("target", [".", "config.cfg"])
def test_what_is_no_pipeline_is_left_alone(tmp_path, target):
    (tmp_path / "config.cfg").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="not a pipeline"):
        save_pipeline(pipeline("new"), tmp_path / target)
    assert contents(tmp_path) == before


def test_a_failure_to_write_leaves_the_old_pipeline(tmp_path):
    save_pipeline(pipeline("old"), tmp_path / "model")
    before = contents(tmp_path)
    nlp = pipeline("new")
    nlp.get_pipe("new").to_disk = lambda path, **_: (path / "no" / "folder").write_text("")
    for folder in ("model", "fresh"):
        with pytest.raises(OSError):
            save_pipeline(nlp, tmp_path / folder)
    assert contents(tmp_path) == before


def test_an_interrupted_swap_is_undone(tmp_path, monkeypatch):
    save_pipeline(pipeline("old"), tmp_path)
    before = contents(tmp_path)
    rename = Path.rename

    def interrupted(source, target):
        if target == tmp_path / "new.json":
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save_pipeline(pipeline("new"), tmp_path)
    assert contents(tmp_path) == before
