"""No bundled file says how to reach anyone."""

import re

import pytest
import spacy
import srsly
from spacy.tokens import Doc

from spacy_hmm_tagger import load, read_docs
from spacy_hmm_tagger.bridge.chunks import get_chunks
from spacy_hmm_tagger.models.pretrained import BUNDLED
from spacy_hmm_tagger.workflows.contacts import without_contacts

CONTACT = re.compile(r"\w@\w|\d{3}\W\d{4}|\d{7}")


def strings_in(value):
    if isinstance(value, bytes):
        yield from re.findall(r"[ -~]{12,}", value.decode("latin-1"))
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from strings_in(item)
    elif isinstance(value, str):
        yield value


@pytest.mark.parametrize("path", sorted(BUNDLED.rglob("*.msgpack")), ids=lambda p: p.parent.name)
def test_no_bundled_file_holds_an_address_or_a_telephone_number(path):
    strings = list(strings_in(srsly.msgpack_loads(srsly.read_msgpack(path)["body"])))
    assert strings
    assert list(filter(CONTACT.search, strings)) == []


def test_contacts_are_replaced_and_other_words_stay():
    private = ["ann.lee@example.com", "Lee@WORK", "202-555-0143", "+12025550143", "example.org/lee"]
    others = ["@", "1,000,000", "11-20-2000", "1990-1995", "3.14", "Lee"]
    words = private + others
    [doc] = without_contacts([Doc(spacy.blank("en").vocab, words, lemmas=words)])
    assert [token.lemma_ for token in doc] == [token.text for token in doc]
    assert [token.text for token in doc[len(private) :]] == others
    assert not re.search(f"(?i)lee|example|{CONTACT.pattern}", doc[: len(private)].text)


def test_the_annotation_stays(sample):
    docs = list(read_docs(sample / "dev.conllu", spacy.blank("en")))
    attrs = ["TAG", "POS", "MORPH", "SENT_START"]
    for old, new in zip(docs, without_contacts(docs), strict=True):
        assert (old.to_array(attrs) == new.to_array(attrs)).all()
        assert get_chunks(old, "chunks") == get_chunks(new, "chunks")


def test_bundled_english_still_tags_addresses_and_keeps_names():
    nlp = load("en")
    doc = nlp("Write to ann.lee@example.com or see http://www.example.com/lee.html today.")
    assert [token.tag_ for token in doc if token.like_email or token.like_url] == ["ADD", "ADD"]
    assert [t.lemma_ for t in nlp("We met Daniel and Amanda.")[2:5]] == ["Daniel", "and", "Amanda"]
    doc = nlp("She leaned on the charger, wandering in a mellow and overt way.")
    assert {"lean", "charger", "wander", "mellow", "overt"} <= {token.lemma_ for token in doc}
