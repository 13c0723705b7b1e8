"""Lower case and other plain forms of a word, under which its variants agree."""

import unicodedata

_PLAIN_PUNCTUATION = {
    **dict.fromkeys(["``", "''", *"“”„«»"], '"'),
    **dict(zip("-lrb- -rrb- -lsb- -rsb- -lcb- -rcb-".split(), "()[]{}")),
}


def compose(word: str) -> str:
    """The word as corpora spell it: accents composed with their letters, apostrophes straight."""
    return word if word.isascii() else unicodedata.normalize("NFC", word).replace("’", "'")


def lower(word: str) -> str:
    """Lower case to be read, letter for letter: `str.lower` makes two of İ."""
    return word.replace("İ", "i").lower()


def fold_case(word: str) -> str:
    """Lower case to be compared: a word agrees with its capitals, in Turkish and German too."""
    folded = word.lower()
    if folded.isascii():
        return folded
    return compose(folded.replace("i\u0307", "i")).replace("ı", "i").replace("ß", "ss")


def fold(word: str) -> str:
    """`fold_case` for taggers, to which all double quotes are one, and `-LRB-` is a bracket."""
    folded = fold_case(word)
    return _PLAIN_PUNCTUATION.get(folded, folded)
