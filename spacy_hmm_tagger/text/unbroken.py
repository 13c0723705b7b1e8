"""Finds what is one token in any language: a URL, an e-mail address or an emoji."""

import re
from collections.abc import Iterator
from functools import cache

# The older pictures are emoji only before a modifier or a joiner.
_OLDER = "\u00a9\u00ae\u203c\u2049\u2122-\u2b55\u3030\u303d\u3297\u3299"
_NEWER = "\U0001f000-\U0001faff"
_MODIFIER = "\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"
EMOJI = (
    "(?:[\U0001f1e6-\U0001f1ff]{2}|[0-9#*]\ufe0f?\u20e3"  # a flag; a keycap
    f"|(?:[{_NEWER}]|[{_OLDER}](?=[{_MODIFIER}\u200d]))[{_MODIFIER}]{{0,9}}"
    f"(?:\u200d[{_OLDER}{_NEWER}][{_MODIFIER}]{{0,2}}){{0,6}})"
)

# Scripts whose words touch an address, from Thai to Korean, and their punctuation.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef"
_LETTER = rf"[^\W{_UNSPACED}]"
# Every repeat that can fail is bounded, so that time is linear.
_LABEL = rf"{_LETTER}(?:{_LETTER}|-){{0,62}}\."
_MAILBOX = rf"(?:mailto:)?{_LETTER}(?:{_LETTER}|[.+%'-]){{0,63}}@"
_HOST = rf"(?:{_LABEL}){{1,8}}(?:[a-z]{{2,24}}|рф|укр|срб|бел)|\d{{1,3}}(?:\.\d{{1,3}}){{3}}"
_IN_PATH = rf'[^\s<>"“”«»—…{_UNSPACED}{_OLDER}{_NEWER}]'
# Such a script is part of a path after a slash, unless it runs on to its own punctuation.
_PATH = rf"(?:{_IN_PATH}|(?<=[/=#])(?:(?=\w)[{_UNSPACED}]){{1,64}}(?![{_UNSPACED}]))+"
_ADDRESS = (
    rf"(?<!{_LETTER})(?:[A-Za-z][A-Za-z+-]{{1,15}}://{_PATH}"
    rf"|(?:{_MAILBOX}(?:{_LABEL}){{1,8}}{_LETTER}{{2,24}}|{_HOST})"
    rf"(?!{_LETTER})(?::\d{{2,5}})?(?:[/?#]{_PATH}|/)?)"
)
_TRAILING = ".,;:!?'’)]}*।॥؟،؛۔"

# Each of them holds one of these, which are far quicker to look for.
_SIGN = re.compile(rf"[.:\u200d\u20e3{_MODIFIER}{_NEWER}](?:(?<![.:])|(?<=\.)\w|//)")
_NOT_SPACE = re.compile(r"\S*")


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(f"{EMOJI}|{_ADDRESS}")


def unbroken_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each starts and ends, without the punctuation that follows it."""
    done = 0
    while sign := _SIGN.search(text, done):
        start = max(done, text.rfind(" ", done, sign.start()) + 1)
        done = next(_NOT_SPACE.finditer(text, sign.start())).end()
        for match in _pattern().finditer(text, start, done):
            yield match.start(), match.start() + len(match[0].rstrip(_TRAILING))
