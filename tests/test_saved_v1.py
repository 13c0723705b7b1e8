"""What was saved in format version 1 must open, and annotate as it did, in every later release.

The components in saved_v1/ were trained on TEXT and one other sentence. The whole pipelines in
saved_v1/pipelines/ were trained on the sample corpus, and expected.json is what release 0.1.0 made
of some texts with them. Never rebuild any of these.
"""

import json
import tarfile
from pathlib import Path

import pytest
import spacy

from spacy_hmm_tagger.cli import main

SAVED = Path(__file__).parent / "saved_v1"
EXPECTED = json.loads((SAVED / "pipelines" / "expected.json").read_text(encoding="utf-8"))
TEXT = "Owls hunt in Wales"
GOLD = {
    "tagger": (lambda doc: [token.tag_ for token in doc], ["NNS", "VBP", "IN", "NNP"]),
    "lemmatizer": (lambda doc: [token.lemma_ for token in doc], ["owl", "hunt", "in", "Wales"]),
    "chunker": (lambda doc: [chunk.text for chunk in doc.noun_chunks], ["Owls", "Wales"]),
    "ner": (lambda doc: [(e.text, e.label_) for e in doc.ents], [("Wales", "LOC")]),
    "textcat": (lambda doc: max(doc.cats, key=doc.cats.get), "nature"),
}


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.msgpack")), ids=lambda path: path.stem)
def test_a_version_1_model_still_works(path):
    nlp = spacy.blank("en")
    nlp.add_pipe(path.stem).from_bytes(path.read_bytes())
    read, expected = GOLD[path.stem.rpartition("_")[2]]
    assert read(nlp(TEXT)) == expected


@pytest.fixture(params=EXPECTED)
def folder(request, tmp_path):
    with tarfile.open(SAVED / "pipelines" / f"{request.param}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / request.param


def annotation(doc):
    return {
        "tokens": [" ".join([token.text, token.tag_, token.pos_, token.lemma_]) for token in doc],
        "sentences": [sentence.text for sentence in doc.sents],
        "spans": {key: [f"{s.label_} {s.text}" for s in group] for key, group in doc.spans.items()},
        "ents": [f"{entity.label_} {entity.text}" for entity in doc.ents],
        "cats": {label: round(score, 4) for label, score in doc.cats.items()},
    }


def test_a_version_1_pipeline_opens_whole_and_can_be_saved_again(folder, tmp_path):
    opened = spacy.load(folder)
    opened.to_disk(tmp_path / "again")
    for nlp in opened, spacy.load(tmp_path / "again"):
        for text, expected in EXPECTED[folder.name].items():
            assert annotation(nlp(text)) == expected


def test_tag_runs_a_version_1_pipeline(folder, tmp_path):
    text, expected = next(iter(EXPECTED[folder.name].items()))
    source, output = tmp_path / "in.txt", tmp_path / "out.jsonl"
    source.write_text(text, encoding="utf-8")
    with pytest.raises(SystemExit) as stop:
        main(["tag", str(source), "--model", str(folder), "--output", str(output)])
    assert not stop.value.code
    tokens = json.loads(output.read_text(encoding="utf-8"))["tokens"]
    found = [" ".join(token[key] for key in ("text", "tag", "pos", "lemma")) for token in tokens]
    assert found == expected["tokens"]
