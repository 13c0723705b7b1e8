"""No bundled file says how to reach anyone."""

import re

import pytest
import srsly

from spacy_hmm_tagger import load
from spacy_hmm_tagger.models.pretrained import BUNDLED
from tools.english.contacts import replace_contacts
from tools.english.treebank import Word

# Digits inside a longer code, such as a gene's or an article's, are no telephone number.
# Nor is a round amount, the lemma of 1,100,000.
CONTACT = re.compile(r"\w@\w|(?<!\d)\d{3}[-. ]\d{4}|(?<![\w./–-])\d{7,}(?<!000)(?!\w)")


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
    rows = [Word(word, word, "X", "ADD", "_", -1, "root", "_") for word in words]
    replace_contacts(rows)
    forms = [row.form for row in rows]
    assert [row.lemma for row in rows] == forms
    assert forms[len(private) :] == others
    assert not re.search(f"(?i)lee|example|{CONTACT.pattern}", " ".join(forms[: len(private)]))


def test_bundled_english_still_tags_addresses_and_keeps_names():
    nlp = load("en")
    doc = nlp("Write to ann.lee@example.com or see http://www.example.com/lee.html today.")
    assert [token.tag_ for token in doc if token.like_email or token.like_url] == ["ADD", "ADD"]
    assert [t.lemma_ for t in nlp("We met Daniel and Amanda.")[2:5]] == ["Daniel", "and", "Amanda"]
    doc = nlp("She leaned on the charger, wandering in a mellow and overt way.")
    assert {"lean", "charger", "wander", "mellow", "overt"} <= {token.lemma_ for token in doc}
