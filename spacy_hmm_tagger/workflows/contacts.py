"""Replaces a corpus's addresses and telephone numbers, which a model would otherwise hold."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

from spacy.attrs import DEP, HEAD, LEMMA, MORPH, POS, SENT_START, TAG
from spacy.tokens import Doc, Span

from ..pipeline.batch import write_columns

_LETTERS = (ascii_lowercase, ascii_uppercase)
_DOMAINS = "com|org|net|edu|gov|info|uk|ca"
_ADDRESS = re.compile(rf"@\w|://|^(www\.|mailto:)|\w\.({_DOMAINS})\b|^[a-z]+:\w+\?", re.IGNORECASE)
_TELEPHONE = re.compile(r"[-+(#]*(\d[-./() ]{0,2}){7,}#?|x-?\d[-\d]{3,}|\d-\d{4}", re.IGNORECASE)
_DATE_OR_AMOUNT = re.compile(r"(\d\d?[-./]){2}\d{4}|(1\d|20)\d\d(-\d\d?-\d\d?|-\d{4})|\d+\.\d\d?")
# What many addresses share tells a tagger that a word is one.
_SHARED = re.compile(rf"https?|www|mailto|html?|php|aspx?|jpg|co|{_DOMAINS}", re.IGNORECASE)


def without_contacts(docs: Iterable[Doc]) -> Iterator[Doc]:
    """The Docs with a made-up word of like shape for each, so that the kind is still learnt."""
    random = Random(0)
    replace = cache(lambda word: _made_up(word, random))
    for doc in docs:
        words, lemmas = [replace(t.text) for t in doc], [replace(t.lemma_) for t in doc]
        copy = Doc(doc.vocab, words, [bool(token.whitespace_) for token in doc])
        bounds = [DEP, HEAD] if doc.has_annotation("DEP") else [SENT_START]
        attrs = [TAG, POS, LEMMA, MORPH, *bounds]
        write_columns([copy], [0, len(copy)], attrs, doc.to_array(attrs))
        for token, old, lemma in zip(copy, doc, lemmas):
            token.lemma_ = token.text if token.orth != old.orth and lemma else lemma
        copy.user_data.update(doc.user_data)
        for key, spans in doc.spans.items():
            copy.spans[key] = [Span(copy, span.start, span.end, span.label) for span in spans]
        yield copy


def _made_up(word: str, random: Random) -> str:
    def scramble(run: str, length: int) -> str:
        kinds = (digits if c.isdigit() else _LETTERS[c.isupper()] for c in run[:length])
        return run if _SHARED.fullmatch(run) else "".join(map(random.choice, kinds))

    if _ADDRESS.search(word):
        # An e-mail address loses its host, or else its user, so that it can be nobody's.
        word = re.sub(r"^.*@(?=\w)", "@", re.sub(r"@.*\.(?=\w)", "@.", word))
        word = re.sub(r"(\d{3})\d+", r"\1", word)
        return re.sub(r"[^\W_]+", lambda run: scramble(run[0], 6), word)
    if _TELEPHONE.fullmatch(word) and not _DATE_OR_AMOUNT.fullmatch(word):
        # Too few digits to be dialled.
        length = 2 if len(re.findall(r"\d+", word)) > 1 else 5
        return re.sub(r"\d+", lambda run: scramble(run[0], length), word)
    return word
