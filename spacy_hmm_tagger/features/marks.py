"""What a token may mean for the layout of a text, as bits."""

import re
import unicodedata

import numpy as np

from ..text.sentences import FULL_STOPS

# A quotation mark has both OPENS and CLOSES, since German closes with “ and Danish with «.
OPENS, CLOSES, USUALLY_OPENS, USUALLY_CLOSES, STOPS, SMALL, BULLET, COUNTS, ENDS_COUNT, PAUSES = (
    1 << bit for bit in range(10)
)
ENCLOSES = OPENS | CLOSES

_COUNTER = re.compile(r"(\d{1,3}(\.\d{1,3})*|[a-z]|[ivx]{2,4})([.)]?)")
_BY_TOKEN = {
    **dict.fromkeys("-*+•◦▪●■►‣·–—", BULLET),
    **dict.fromkeys(["`", "``", "¿", "¡", "-LRB-"], OPENS),
    **dict.fromkeys(["''", "-RRB-"], CLOSES),
    **dict.fromkeys("\"'", ENCLOSES),
    **dict.fromkeys(",:،、，：", PAUSES),
    ")": CLOSES | ENDS_COUNT,
    ".": STOPS | ENDS_COUNT,
}
_BY_CATEGORY = {
    "Ps": OPENS,
    "Pe": CLOSES,
    "Pi": ENCLOSES | USUALLY_OPENS,
    "Pf": ENCLOSES | USUALLY_CLOSES,
}


def token_marks(tokens: list[str]) -> np.ndarray:
    """The bits of each token, int16."""
    return np.fromiter(map(_bits, tokens), np.int16, len(tokens))


def _bits(token: str) -> int:
    first = token[0]
    if first.isalnum():
        bits = SMALL if first.isalpha() and not first.isupper() else 0
        counter = (len(token) < 5 or not bits) and _COUNTER.fullmatch(token)
        return bits | (BULLET if counter[3] else COUNTS) if counter else bits
    if token in _BY_TOKEN:
        return _BY_TOKEN[token]
    if first in FULL_STOPS or first in ";…":
        return STOPS
    return _BY_CATEGORY.get(unicodedata.category(token), 0) if len(token) == 1 else 0
