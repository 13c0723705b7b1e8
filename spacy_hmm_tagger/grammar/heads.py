"""The head word of a phrase, from its parts of speech alone."""

from collections.abc import Sequence

_NOUNS = ("NOUN", "PROPN")
# For each label, the parts of speech that can head it, likeliest first.
_NOMINAL = (_NOUNS, ("PRON",), ("NUM", "SYM"), ("ADJ",), ("VERB",), ("X",), ("DET",))
_HEADS_BY_LABEL: dict[str, tuple[tuple[str, ...], ...]] = {
    "VP": (("VERB",), ("AUX",)),
    "PP": (("ADP", "SCONJ"), ("PART",), ("VERB",)),
    "SBAR": (("SCONJ", "ADP"),),
    "ADJP": (("ADJ",), ("VERB",)),
    "ADVP": (("ADV",),),
    "CLAUSE": (("VERB",), ("AUX",)),
    "S": (("VERB",), ("AUX",)),
}
_NO_WORDS = ("PUNCT", "SPACE")
# A noun before one of these depends on a noun after it, as in Japanese 私 の 本 or Hindi.
_POSTPOSITIONAL = frozenset("bn gu hi ja kn ko ml mr ne pa si ta te tr ur zh".split())


def head_index(pos: Sequence[str], label: str, side: str, language: str) -> int:
    """The head among a phrase's words. `side` picks the "first" or "last" of several nouns."""
    candidates = range(len(pos))
    if label not in _HEADS_BY_LABEL and language not in _POSTPOSITIONAL:
        candidates = range(_end_of_core(pos))
    ranks = (*_HEADS_BY_LABEL.get(label, ()), *_NOMINAL)
    first = label in ("PP", "SBAR") or (side == "first" and label not in _HEADS_BY_LABEL)
    ordered = candidates if first else candidates[::-1]
    for rank in ranks:
        for i in ordered:
            if pos[i] in rank:
                return i
    return next((i for i in ordered if pos[i] not in _NO_WORDS), ordered[0])


def _end_of_core(pos: Sequence[str]) -> int:
    """Where a preposition ends the part that holds the head: "the roof | of the house"."""
    seen_noun = False
    for i, part in enumerate(pos):
        # Not in a compound such as "a drive-in cinema".
        if seen_noun and part in ("ADP", "SCONJ") and pos[i - 1] != "PUNCT":
            return i
        seen_noun = seen_noun or part in (*_NOUNS, "PRON")
    return len(pos)
