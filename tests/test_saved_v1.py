"""Models saved in format version 1 must open, and annotate as they did, in every later release.

The files in saved_v1/ were trained on TEXT and one other sentence. Never rebuild them.
"""

from pathlib import Path

import pytest
import spacy

SAVED = Path(__file__).parent / "saved_v1"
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
