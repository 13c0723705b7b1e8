"""A user's component may have the name of one of ours."""

import subprocess
import sys

import pytest
import spacy

from spacy_hmm_tagger.registry.rows import FACTORIES

PROGRAM = """
import sys
import spacy
from spacy.lang.en import English
from spacy.language import Language

when, corpus, folder, *names = sys.argv[1:]
if when != "before":
    from spacy_hmm_tagger import load
    load("en").to_disk(f"{folder}/earlier")

def mine(doc):
    return doc

def make_mine(nlp, name):
    return mine

owner = English if when == "for English" else Language
for name in names[::2]:
    owner.component(name, func=mine)
for name in names[1::2]:
    owner.factory(name)(make_mine)
spacy.blank("de")
assert all(spacy.blank("en").add_pipe(name) is mine for name in names)
try:
    owner.factory(names[0], func=lambda nlp, name: mine)
    sys.exit("spaCy must still refuse a name that the user holds")
except ValueError as error:
    assert "E004" in str(error)

from pathlib import Path
from spacy_hmm_tagger import cli, load

load("en").to_disk(f"{folder}/later")
try:
    cli.main(["train", corpus, f"{folder}/trained", "--lang", "en"])
except SystemExit as stop:
    assert not stop.code
for saved in Path(folder).iterdir():
    assert spacy.load(saved)("The cities grew.")[1].lemma_ == "city"
"""


@pytest.mark.parametrize("when", ["before", "after", "for English"])
def test_theirs_keeps_the_name_and_our_pipelines_keep_ours(when, sample, tmp_path):
    program, folder = tmp_path / "program.py", tmp_path / "saved"
    program.write_text(PROGRAM)
    folder.mkdir()
    command = [sys.executable, program, when, sample / "train.conllu", folder, *FACTORIES]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for name in ("later", "trained"):  # here, where the user's components are not registered
        nlp = spacy.load(folder / name)
        assert nlp("The cities grew.")[1].lemma_ == "city"
        assert nlp.get_pipe_meta("lookup_lemmatizer").factory == "lookup_lemmatizer"
