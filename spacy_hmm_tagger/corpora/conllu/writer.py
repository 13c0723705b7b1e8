"""CoNLL-U."""

import re
from collections.abc import Sequence

import numpy as np
from spacy.attrs import DEP, ENT_IOB, HEAD, LEMMA, MORPH, ORTH, POS, SPACY, TAG
from spacy.tokens import Doc

from ..joining import Numerals, Words, join, strings
from ..origin import origin_of
from ..pieces import CONLLU
from .misc_column import CHUNK, ENTITY, escape_label, escape_spaces
from .source import restore

_NOT_ONE_SPACE = re.compile(r"\s{2,}|[^\S \xa0\u2000-\u200a\u202f\u3000]")
# A line break leads each row, which saves a column.
_numbers, _line_starts = Numerals(), Numerals("\n")
_SPACE_AFTER = strings(["SpaceAfter=No", ""])
_GAPS = strings(["", " "])


def render(docs: Sequence[Doc]) -> str:
    if not any(CONLLU in doc.user_data for doc in docs):
        return _render(docs)
    return "".join(
        restore(_render([doc]), doc) if CONLLU in doc.user_data else _render([doc]) for doc in docs
    )


def _one_line(value: str) -> str:
    """A merged token may hold a tab, a line break or several spaces, and a cell may not."""
    return value if value.isalpha() else _NOT_ONE_SPACE.sub(" ", value).strip()


def _cell(value: str) -> str:
    return f"\t{_one_line(value) or '_'}"


def _features(value: str) -> str:
    """spaCy puts capitals before small letters; Universal Dependencies ignores case."""
    return _cell("|".join(sorted(value.split("|"), key=lambda x: x.partition("=")[0].lower())))


def _relation(value: str) -> str:
    return _cell("root" if value == "ROOT" else value)


def _entity(label: str) -> str:
    return label and f"{ENTITY}={escape_label(label)}"


def _chunk(label: str) -> str:
    return f"{CHUNK}={escape_label(label)}"


def _render(docs: Sequence[Doc]) -> str:
    words = Words(docs)
    if not len(words):
        return ""
    firsts = np.repeat(words.offsets[:-1], np.diff(words.offsets))
    has_gap, spacing = _spacing(words)
    ids = _line_starts(np.arange(len(words)) - firsts + 1)
    ids[words.offsets[:-1]] = _sentence_starts(words, has_gap)
    columns: list = [ids, *(words.spell(attr, _cell) for attr in (ORTH, LEMMA, POS, TAG))]
    if words.has(DEP) or words.has(MORPH):
        columns += [words.spell(MORPH, _features), *_tree(words, firsts), "\t_\t"]
    else:
        columns += ["\t_\t_\t_\t_\t"]
    return join([*columns, *_misc(words, spacing)], len(words))[2:] + "\n\n"


def _sentence_starts(words: Words, has_gap: np.ndarray) -> list[str]:
    """Each sentence's blank line and comments, and the number of its first word."""
    gaps = _GAPS[has_gap.astype(np.intp)]
    gaps[words.offsets[1:] - 1] = "\n"
    texts = join([words.spell(ORTH, _one_line), gaps], len(words)).split("\n")
    counts = np.diff(np.searchsorted(words.offsets, words.doc_offsets)).tolist()
    marks = [mark for doc, count in zip(words.docs, counts) for mark in _marks(doc, count)]
    return [f"\n\n{mark}# text = {text}\n1" for mark, text in zip(marks, texts)]


def _marks(doc: Doc, n_sentences: int) -> list[str]:
    """The comments that say where each sentence of a Doc is from."""
    origin = origin_of(doc)
    id = origin.id
    marks = [f"# sent_id = {id}-{i}\n" if id else "" for i in range(1, n_sentences + 1)]
    if marks:
        marks[0] = (f"# newdoc id = {id}\n" if origin.row else "# newdoc\n") + marks[0]
    return marks


def _tree(words: Words, firsts: np.ndarray) -> list:
    """HEAD and DEPREL. A word whose head is whitespace takes the next head up."""
    batch = words.batch
    n_tokens = len(batch.columns)
    parents = batch.columns[:, batch.attrs.index(HEAD)].astype(np.int64) + np.arange(n_tokens)
    word_of_token = np.full(n_tokens, -1)
    word_of_token[batch.positions] = np.arange(len(words))
    heads = parents[batch.positions]
    for _ in range(8):
        heads = np.where(word_of_token[heads] < 0, parents[heads], heads)
    heads = word_of_token[heads]
    is_root = (heads == np.arange(len(words))) | (heads < 0) | (firsts[heads] != firsts)
    numbers = _numbers(np.where(is_root, 0, heads - firsts + 1))
    numbers[batch.column(DEP) == 0] = "_"
    return ["\t", numbers, words.spell(DEP, _relation)]


def _spacing(words: Words) -> tuple[np.ndarray, np.ndarray]:
    """Whether whitespace follows each word, and what MISC says of that."""
    batch, bounds = words.batch, words.doc_offsets
    has_space = batch.column(SPACY) != 0
    items = _SPACE_AFTER[has_space.astype(np.intp)]
    has_words = bounds[1:] > bounds[:-1]
    firsts, lasts = bounds[:-1][has_words], bounds[1:][has_words] - 1
    # A Doc ends with its last word unless we say otherwise.
    items[lasts] = strings(["", r"SpacesAfter=\s"])[has_space[lasts].astype(np.intp)]
    if len(words) == len(batch.columns):
        return has_space, items
    token_bounds = np.array(batch.doc_offsets)
    stops = np.roll(batch.positions, -1)
    stops[lasts] = token_bounds[1:][has_words]
    wide = np.flatnonzero(stops > batch.positions + 1)
    gaps = _whitespace(words, batch.positions[wide] + 1, stops[wide])
    items[wide] = [
        f"SpacesAfter={escape_spaces(' ' * space + gap)}"
        for space, gap in zip(has_space[wide].tolist(), gaps)
    ]
    leading = _whitespace(words, token_bounds[:-1][has_words], batch.positions[firsts])
    for i, gap in zip(firsts.tolist(), leading):
        if gap:
            items[i] = f"{items[i]}|SpacesBefore={escape_spaces(gap)}".lstrip("|")
    has_space[wide] = True
    return has_space, items


def _whitespace(words: Words, starts: np.ndarray, stops: np.ndarray) -> list[str]:
    """The text of each run of whitespace tokens."""
    batch, spellings = words.batch, words.docs[0].vocab.strings
    lengths = stops - starts
    runs = np.repeat(np.arange(len(starts)), lengths)
    tokens = np.arange(len(runs)) + (stops - np.cumsum(lengths))[runs]
    orths, spaces = (batch.columns[tokens, batch.attrs.index(x)].tolist() for x in (ORTH, SPACY))
    spelt = {orth: spellings[orth] for orth in set(orths)}
    texts = [""] * len(starts)
    for run, orth, space in zip(runs.tolist(), orths, spaces):
        texts[run] += spelt[orth] + " " * space
    return texts


def _misc(words: Words, spacing: np.ndarray) -> list[np.ndarray]:
    """The parts of the MISC column, with the bars between them."""
    (chunks, *deeper), has_chunks = words.chunk_layers(_chunk)
    for depth, layer in enumerate(deeper):
        inner = np.flatnonzero(layer != _chunk("O"))
        # Overlapping chunks may leave a word outside in one layer and inside in the next.
        chunks[inner] = [
            cell + ",O" * (depth - cell.count(",")) + "," + label.partition("=")[2]
            for cell, label in zip(chunks[inner].tolist(), layer[inner].tolist())
        ]
    chunks[~has_chunks] = ""
    parts, is_filled = [chunks], has_chunks
    for items in [words.entities(_entity), spacing] if words.has(ENT_IOB) else [spacing]:
        is_item = items.astype(bool)
        items[is_item & is_filled] = "|" + items[is_item & is_filled]
        parts.append(items)
        is_filled = is_filled | is_item
    chunks[~is_filled] = "_"
    return parts
