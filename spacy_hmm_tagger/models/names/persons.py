"""Reads "A and B" as two persons, without deciding which of their names are surnames."""

import re
import unicodedata
from typing import NamedTuple

from ...text.case import fold_case

MAX_LINE = 300
MAX_NAMES = 6


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FEMALE_TITLES = _words("mrs ms miss madam madame mme dame lady sister mother doña sra")
MALE_TITLES = _words("mr mister sir lord brother father fr monsignor msgr")
_OTHER_TITLES = _words("""
    mx dr drs doctor prof professor rev revd reverend pastor rabbi imam bishop deacon chaplain
    hon honorable honourable judge sen senator rep representative congressman congresswoman
    gov governor mayor president ambassador chancellor attorney atty officer detective sheriff
    gen general col colonel maj major capt cpt captain lt lieutenant sgt sergeant cpl corporal
    pvt private adm admiral cmdr cdr commander
""")
_TITLES = FEMALE_TITLES | MALE_TITLES | _OTHER_TITLES
# "Mrs. Bishop" is a title and a surname.
_SURNAME_TITLES = _words("bishop deacon judge lord major mayor pastor sergeant sheriff")
_SUFFIXES = _words("jr sr ii iii iv 2nd 3rd 4th phd md dds esq cpa rn")
_PARTICLES = _words("van von der den ter de del da das dos di du la las le los bin ibn st")
_NEVER_NAMES = _words("and the of or with for from is are was were it this that these not")
_CONJUNCTION = re.compile(r"(?<![^\s,])(?:and|&amp;|\+)(?!\S)|&", re.IGNORECASE)
_NAME_MARKS = frozenset(".-'’‐–\"“”()")


class Person(NamedTuple):
    """Words as they were written. A particle and its name, "van Dyke", are one of `names`."""

    titles: list[str]
    names: list[str]
    suffixes: list[str]


def plain(word: str) -> str:
    """A title, particle or suffix as the lists have it."""
    return fold_case(word).replace(".", "").rstrip(",")


def read_couple(line: str) -> tuple[Person, Person] | None:
    """The two persons, or None if the line is anything else."""
    line = line.strip()
    if len(line) > MAX_LINE or len(sides := _CONJUNCTION.split(line)) != 2:
        return None
    first, second = _read_person(sides[0].rstrip().removesuffix(",")), _read_person(sides[1])
    if not (first and second and second.names):
        return None
    if re.search(r"[^\W\d]{2}\.$", second.names[-1]):  # a full stop, not an initial's
        second.names[-1] = second.names[-1][:-1]
    return first, second


def _read_person(text: str) -> Person | None:
    words = re.sub(r"(?<=[^\W\d]{2})\.(?=[^\W\d]{2})", ". ", text).split()  # "Dr.Lee"
    titles: list[str] = []
    suffixes: list[str] = []
    if words and plain(words[0]) == "the" and _TITLES.intersection(map(plain, words[1:2])):
        titles.append(words.pop(0))
    while words and plain(words[0]) in _TITLES:
        titles.append(words.pop(0))
    while len(words) > 1 and plain(words[-1]) in _SUFFIXES:
        suffixes.insert(0, words.pop())
    if suffixes and words[-1].endswith(","):
        words[-1] = words[-1][:-1]
        suffixes.insert(0, ",")
    if not words and len(titles) > 1 and plain(titles[-1]) in _SURNAME_TITLES:
        words.append(titles.pop())
    names = _join_particles(words, has_title=bool(titles))
    valid = (titles or names) and len(names) <= MAX_NAMES and all(map(_is_name, words))
    return Person(titles, names, suffixes) if valid else None


def _join_particles(words: list[str], *, has_title: bool) -> list[str]:
    names: list[str] = []
    joins = False
    for i, word in enumerate(words):
        if joins:
            names[-1] += f" {word}"
        else:
            names.append(word)
        joins = plain(word) in _PARTICLES and (i > 0 or has_title)  # Van is a first name too
    return names


def _is_name(word: str) -> bool:
    return (
        any(map(str.isalpha, word))
        and all(unicodedata.category(c)[0] in "LM" or c in _NAME_MARKS for c in word)
        and fold_case(word) not in _NEVER_NAMES
    )
