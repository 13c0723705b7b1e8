"""The head word of a phrase, by the parse or else by the parts of speech."""

from collections.abc import Sequence
from unicodedata import category

import numpy as np

from ..text.spans import Spans
from ..text.table import Table
from ..text.tagsets import builtin_tag_map
from .languages import head_side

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
_NEVER_HEADS = ("PUNCT", "SPACE")
# A noun before one of these depends on a noun after it, as in Japanese 私 の 本 or Hindi.
_POSTPOSITIONAL = frozenset("bn gu hi ja kn ko ml mr ne pa si ta te tr ur zh".split())


def chunk_heads(table: Table, chunks: Spans, language: str) -> np.ndarray:
    """The row of each chunk's head word, int64."""
    side, is_parsed = chunks.head or head_side(language), table.column("dep").ids.tolist()
    words, tags, pos = table.text.values(), *(table.column(x).values() for x in ("tag", "pos"))
    parents = [] if table.heads is None else (table.heads + np.arange(len(table))).tolist()
    governors, heads = set(parents), []
    for i, j, label in zip(chunks.starts.tolist(), chunks.ends.tolist(), chunks.labels.values()):
        if any(is_parsed[i:j]):
            heads.append(_highest(range(i, j), words, parents, governors))
        else:
            own = pos[i:j] if any(pos[i:j]) else pos_by_tags(words[i:j], tags[i:j])
            heads.append(i + head_index(own, label, side, language))
    return np.array(heads, np.int64)


def _highest(rows: range, words: list[str], parents: list[int], governors: set[int]) -> int:
    """The token nearest to the root, which is what spaCy's `Span.root` gives for a parse."""

    def rank(i: int) -> tuple[bool, int]:
        is_mark = words[i].isspace() or all(category(x)[0] == "P" for x in words[i])
        is_loose, depth = is_mark and i not in governors, 0
        while not is_loose and parents[i] != i and depth < len(parents):
            i, depth = parents[i], depth + 1
        return is_loose, depth

    tops = [i for i in rows if parents[i] == i or parents[i] not in rows] or [rows[0]]
    return min(tops, key=rank) if tops[1:] else tops[0]


def pos_by_tags(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    """The parts of speech of a phrase that has only tags, or "" if those are of no known set."""
    known = builtin_tag_map({tag for word, tag in zip(words, tags) if not word.isspace()})
    return ["SPACE" if word.isspace() else known.get(tag, "") for word, tag in zip(words, tags)]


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
    return next((i for i in ordered if pos[i] not in _NEVER_HEADS), ordered[0])


def _end_of_core(pos: Sequence[str]) -> int:
    """Where a preposition ends the part that holds the head: "the roof | of the house"."""
    seen_noun = False
    for i, part in enumerate(pos):
        # Not in a compound such as "a drive-in cinema".
        if seen_noun and part in ("ADP", "SCONJ") and pos[i - 1] != "PUNCT":
            return i
        seen_noun = seen_noun or part in (*_NOUNS, "PRON")
    return len(pos)
