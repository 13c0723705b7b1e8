"""The formats that hold a word and its tag: `tagged`, `pairs` and `iob`."""

import re
from collections.abc import Sequence

import numpy as np
from spacy.attrs import ENT_IOB, ORTH
from spacy.tokens import Doc

from ...errors import InputError
from ..joining import Words, join, strings
from ..origin import origin_of

_WHITESPACE = re.compile(r"\s+")


def _item(value: str) -> str:
    """The value, or "" if a reader would take it for two."""
    return "" if _WHITESPACE.search(value) else value or "_"


def _tag_after_slash(value: str) -> str:
    return "" if "/" in value else _item(value)


def _cell(value: str) -> str:
    return _WHITESPACE.sub(" ", value).strip() or "_"


def _unspaced_cell(value: str) -> str:
    return _cell(value).replace(" ", "_")


def _has_space(value: str) -> str:
    return " " if " " in _cell(value) else ""


def render_tagged(docs: Sequence[Doc]) -> str:
    return _sentence_a_line(Words(docs), "tagged")


def render_pairs(docs: Sequence[Doc]) -> str:
    return _sentence_a_line(Words(docs), "pairs")


def _sentence_a_line(words: Words, format: str) -> str:
    if not len(words):
        return ""
    forms = words.spell(ORTH, _item)
    tags = words.tags(_tag_after_slash if format == "tagged" else _item)
    if len(wrong := np.flatnonzero(~(forms.astype(bool) & tags.astype(bool)))):
        raise _refusal(words, int(wrong[0]), format, is_word=not forms[wrong[0]])
    ends = strings([" "]).repeat(len(words))
    ends[words.offsets[1:] - 1] = "\n"
    return join([forms, "/" if format == "tagged" else " ", tags, ends], len(words))


def _refusal(words: Words, i: int, format: str, is_word: bool) -> InputError:
    origin = origin_of(words.docs[words.doc_of_word[i]])
    place = f"{origin.file}, from line {origin.line}: " if origin.file else ""
    value = (words.spell(ORTH) if is_word else words.tags(str))[i]
    problem = "has a space" if _WHITESPACE.search(value) else "has a slash"
    return InputError(
        f"{place}the {'word' if is_word else 'tag'} {value[:60]!r} {problem}, which the format "
        f"`{format}` cannot hold. Write `conllu` instead."
    )


def render_iob(docs: Sequence[Doc]) -> str:
    """Word, tag, outermost chunk and, if there are any, entities."""
    words = Words(docs)
    if not len(words):
        return ""
    gap = "\t" if words.spell(ORTH, _has_space).astype(bool).any() else " "
    (chunks, *_), has_chunks = words.chunk_layers(_unspaced_cell)
    chunks[~has_chunks] = "_"
    forms = words.spell(ORTH, _cell)
    columns: list = [forms, gap, words.tags(_unspaced_cell), gap, chunks]
    if words.has(ENT_IOB):
        columns += [gap, words.entities(_unspaced_cell)]
    mark = gap.join(["-DOCSTART-", "-X-", *["O"] * (len(columns) // 2 - 1)]) + "\n\n"
    for doc, start, stop in zip(docs, words.doc_offsets, words.doc_offsets[1:]):
        if start < stop and origin_of(doc).marked:
            forms[start] = mark + forms[start]
    ends = strings(["\n"]).repeat(len(words))
    ends[words.offsets[1:] - 1] = "\n\n"
    return join([*columns, ends], len(words))
