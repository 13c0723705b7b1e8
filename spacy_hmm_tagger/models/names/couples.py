"""The likeliest full name of the first person of a couple.

A person is a sex, some given names and some surnames, each name drawn from its census list.
Every way to divide a person's names is weighed by its prior and by those draws.
"""

import re
from math import prod

from .census import Census, census_key
from .persons import FEMALE_TITLES, MALE_TITLES, Person, plain, read_couple

# Priors by the number of names. There are no given names only after a title: "Dr. Lee".
_N_GIVEN = (0.3, 0.5, 0.48, 0.02)
_N_SURNAMES = (0.0, 0.9, 0.095, 0.005)
_FIRST_LACKS_SURNAME = 0.6
_JUNIOR_LACKS_SURNAME = 0.02  # "Jr." seldom follows a given name
_SECOND_LACKS_SURNAME = 1e-9  # only where nothing else is possible: "Tom Hill and Ann"
# The shares of middle names that are a family's name, and of names usual for the other sex.
_SURNAME_AS_GIVEN = 0.01
_OTHER_SEX = 0.002
_INITIAL = 0.01
_MAX_LETTERS = 24  # so that products of shares stay within floats

Shares = tuple[float, float, float]
"""The probability of a name as a woman's given name, as a man's, and as a surname."""


def full_name(line: str, census: Census) -> str | None:
    """The full name of A in "A and B", or None if the line is not two names."""
    if not (couple := read_couple(line)):
        return None
    first, second = couple
    words = [*first.titles, *first.names, *_borrowed(first, second, census), *first.suffixes]
    return " ".join(words).replace(" ,", ",")


def _borrowed(first: Person, second: Person, census: Census) -> list[str]:
    """The names of the second person that are the first's too."""
    if first.names:
        prior = _JUNIOR_LACKS_SURNAME if first.suffixes else _FIRST_LACKS_SURNAME
        own = _surname_weights(first, prior, census)
        if own[0] < sum(own[1:]):
            return []
    elif "mrs" in map(plain, second.titles) and _takes_husbands_name(second, census):
        return second.names
    weights = _surname_weights(second, _SECOND_LACKS_SURNAME, census)
    return second.names[len(second.names) - weights.index(max(weights)) :]


def _takes_husbands_name(wife: Person, census: Census) -> bool:
    """As in "Mr. and Mrs. John Smith"."""
    female, male, _ = _shares(wife.names[0], census)
    return male >= female


def _surname_weights(person: Person, lacks_surname: float, census: Census) -> list[float]:
    """The probability of the person's names together with 0, 1, 2... of them being surnames."""
    shares = [_shares(name, census) for name in person.names]
    titles = set(map(plain, person.titles))
    sexes = (0.01 if titles & MALE_TITLES else 1, 0.01 if titles & FEMALE_TITLES else 1)
    weights = []
    for n_surnames, prior in enumerate(_N_SURNAMES[: len(shares) + 1]):
        n_given = len(shares) - n_surnames
        prior = prior * (1 - lacks_surname) if n_surnames else lacks_surname
        prior *= _N_GIVEN[n_given] if n_given < len(_N_GIVEN) and (n_given or titles) else 0
        given = sum(p * prod(name[sex] for name in shares[:n_given]) for sex, p in enumerate(sexes))
        weights.append(prior * given * prod(name[2] for name in shares[n_given:]))
    return weights


def _shares(name: str, census: Census) -> Shares:
    if " " in name or name[0] in '("“':
        # A particle marks a surname, and brackets or quotes a nickname.
        return (1e-3, 1e-3, 1) if " " in name else (1, 1, 1e-3)
    if all(len(letters) <= 1 for letters in re.split("[.-]", name)):
        return _INITIAL, _INITIAL, _INITIAL * 1e-3
    keys = [key[:_MAX_LETTERS] for part in re.split("[-‐–]", name) if (key := census_key(part))]
    if not keys:  # another script, of which the census says nothing
        return 0.3, 0.3, 1
    female, male, surname = (prod(map(names.share, keys[:2])) for names in census)
    borrowed = _SURNAME_AS_GIVEN * surname
    return female + _OTHER_SEX * male + borrowed, male + _OTHER_SEX * female + borrowed, surname
