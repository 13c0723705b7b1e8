"""Replaces a corpus's addresses and telephone numbers, which a model would otherwise hold."""

import re
from collections.abc import Iterable
from functools import cache
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

from .treebank import Word

_LETTERS = (ascii_lowercase, ascii_uppercase)
_DOMAINS = "com|org|net|edu|gov|info|uk|ca"
_ADDRESS = re.compile(rf"@\w|://|^(www\.|mailto:)|\w\.({_DOMAINS})\b|^[a-z]+:\w+\?", re.IGNORECASE)
_TELEPHONE = re.compile(r"[-+(#]*(\d[-./() ]{0,2}){7,}#?|x-?\d[-\d]{3,}|\d-\d{4}", re.IGNORECASE)
_DATE_OR_AMOUNT = re.compile(r"(\d\d?[-./]){2}\d{4}|(1\d|20)\d\d(-\d\d?-\d\d?|-\d{4})|\d+\.\d\d?")
# What many addresses share tells a tagger that a word is one.
_SHARED = re.compile(rf"https?|www|mailto|html?|php|aspx?|jpg|co|{_DOMAINS}", re.IGNORECASE)


def replace_contacts(words: Iterable[Word]) -> None:
    """Put a made-up word of like shape in place of each, so that the kind is still learnt."""
    random = Random(0)
    replace = cache(lambda word: _made_up(word, random))
    for word in words:
        form = replace(word.form)
        word.lemma = replace(word.lemma) if form == word.form or word.lemma == "_" else form
        word.form = form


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
