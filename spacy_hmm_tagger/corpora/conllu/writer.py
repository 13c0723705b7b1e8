"""Writes CoNLL-U."""

import re

import numpy as np

from ...text.multiword import WORDS, WRITTEN, count_words, later_words, split_words
from ...text.ragged import range_items
from ...text.strings import Column, annotation_strings, overlaid
from ...text.table import Annotation, Table
from ..joining import Cells, Rendered, doc_bounds, encode, join, marking, numerals, only, spell
from ..labels import NO_SPAN, NOT_ANNOTATED, chunk_labels, entity_labels
from ..origin import CONLLU, origin_of
from .misc_column import CHUNK, ENTITY, escape_label, escape_spaces
from .source import implied_chunks, restore

_NOT_ONE_SPACE = re.compile(r"\s{2,}|[^\S \xa0\u2000-\u200a\u202f\u3000]")
_MAX_WHITESPACE_HEADS = 8


def write(table: Table) -> Rendered:
    """The documents that have words. One that came from CoNLL-U keeps its source's lines."""
    if not len(table.word_rows):
        return Rendered(b"", b"")
    tokens, table = table, split_words(table)
    lines = _lines(table, tokens)
    if not any(CONLLU in notes for notes in table.notes):
        return Rendered(b"", lines.data.tobytes())
    docs = zip(lines.merged(doc_bounds(table)).strings(), table.notes, implied_chunks(tokens))
    texts = (restore(text, notes, x) if CONLLU in notes else text for text, notes, x in docs)
    return Rendered(b"", encode("".join(texts)))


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
    return f"{ENTITY}={escape_label(label)}"


def _chunk(label: str) -> str:
    return label and f"{CHUNK}={escape_label(label)}"


def _inner_chunk(label: str) -> str:
    return f",{escape_label(label)}"


def _lines(table: Table, tokens: Table) -> Cells:
    """Each word's line, with any comments and range before it and any blank line after it."""
    n_words, offsets = len(table.word_rows), table.sentences.offsets
    firsts, is_last = offsets[:-1].repeat(np.diff(offsets)), marking(n_words, offsets[1:] - 1)
    numbers, (has_gap, spacing) = np.arange(1, n_words + 1) - firsts, _spacing(table)
    texts, ranges = [spell(table, "text", _one_line)], []
    if table is not tokens:
        is_later = later_words(table)[table.word_rows]
        is_plain = ~is_later & (table.of_words(WORDS).ids == 0)
        texts = [texts[0].where(is_plain), spell(table, WRITTEN, _one_line)]
        ranges = [_ranges(tokens, numbers, np.flatnonzero(~is_later))]
        # The spacing of a multiword token is on its range's line.
        spacing = [[_within(part, is_plain) for part in item] for item in spacing]
        table = _with_every_pos(table)
    columns: list[Cells | str] = [
        _comments(table, [*texts, only(" ", has_gap & ~is_last)]).at(offsets[:-1]),
        *ranges,
        numerals(numbers),
        *(spell(table, name, _cell) for name in ("text", "lemma", "pos", "tag")),
    ]
    if table.has("dep"):
        columns += [spell(table, "morph", _features), *_tree(table, firsts), "\t_\t"]
    elif table.has("morph"):
        columns += [spell(table, "morph", _features), "\t_\t_\t_\t"]
    else:
        columns += ["\t_\t_\t_\t_\t"]
    return join([*columns, *_misc(table, spacing), "\n", only("\n", is_last)], n_words)


def _within(cells: Cells, is_kept: np.ndarray) -> Cells:
    assert cells.rows is not None
    (kept,) = is_kept[cells.rows].nonzero()
    return cells.take(kept).at(cells.rows[kept])


def _with_every_pos(words: Table) -> Table:
    """X for a later word without a part of speech, since the format wants one for every word."""
    pos = words.column("pos")
    if not (pos.ids.any() and (is_missing := later_words(words) & (pos.ids == 0)).any()):
        return words
    unknown = Column(annotation_strings("X"), is_missing.astype(np.int32))
    return words.annotated(Annotation({"pos": overlaid(pos, unknown, is_missing)}))


def _ranges(tokens: Table, numbers: np.ndarray, firsts: np.ndarray) -> Cells:
    """The line of each multiword token, at its first word. firsts: that of each token."""
    counts, is_filled = tokens.of_words(WORDS).derived(count_words), np.zeros(len(firsts), bool)
    misc = join(_items(_spacing(tokens)[1], is_filled), len(firsts))
    (rows,) = (counts > 1).nonzero()
    starts, form = numbers[firsts[rows]], spell(tokens, "text", _cell).take(rows)
    ids: list[Cells | str] = [numerals(starts), "-", numerals(starts + counts[rows] - 1)]
    return join([*ids, form, "\t_" * 7 + "\t", misc.take(rows), "\n"], len(rows)).at(firsts[rows])


def _comments(table: Table, texts: list[Cells]) -> Cells:
    """For each sentence, the lines that say where it is from, and its text."""
    offsets, origins = table.sentences.offsets, list(map(origin_of, table.notes))
    ids = [origin.id for origin in origins]
    marks = [f"# newdoc id = {id}\n" if x.row else "# newdoc\n" for id, x in zip(ids, origins)]
    bounds = offsets.searchsorted(doc_bounds(table))
    docs, sentences = range_items(bounds[:-1], bounds[1:])
    numbers, has_id = sentences - bounds[docs] + 1, np.array(list(map(bool, ids)))[docs]
    words = join(texts, len(table.word_rows))
    columns: list[Cells | str] = [
        Cells.of(marks, docs).where(numbers == 1),
        Cells.of([id and f"# sent_id = {id}-" for id in ids], docs),
        numerals(numbers).where(has_id),
        only("\n", has_id),
    ]
    return join([*columns, "# text = ", words.merged(offsets), "\n"], len(docs))


def _tree(table: Table, firsts: np.ndarray) -> list[Cells | str]:
    """HEAD and DEPREL. A word whose head is whitespace takes the next head up."""
    assert table.heads is not None
    words, parents = np.arange(len(firsts)), table.heads + np.arange(len(table))
    word_of_token, heads = table.spread(words, -1), parents[table.word_rows]
    for _ in range(_MAX_WHITESPACE_HEADS):
        heads = np.where(word_of_token[heads] < 0, parents[heads], heads)
    heads = word_of_token[heads]
    is_root = (heads == words) | (heads < 0) | (firsts[heads] != firsts)
    has_head = table.of_words("dep").ids != 0
    numbers = numerals(np.where(is_root, 0, heads - firsts + 1)).where(has_head)
    return ["\t", numbers, only("_", ~has_head), spell(table, "dep", _relation)]


def _spacing(table: Table) -> tuple[np.ndarray, list[list[Cells]]]:
    """Whether whitespace follows each word, and the items of MISC that say so."""
    rows, bounds = table.word_rows, doc_bounds(table)
    has_words = bounds[1:] > bounds[:-1]
    firsts, lasts = bounds[:-1][has_words], bounds[1:][has_words] - 1
    has_space, is_last = table.of_words("space").ids != 0, marking(len(rows), lasts)
    stops = np.roll(rows, -1)
    stops[lasts] = table.doc_offsets[1:][has_words]
    is_wide = stops > rows + 1
    is_spelt = is_wide | (is_last & has_space)  # a document ends with its last word otherwise
    after = [
        only("SpacesAfter=", is_spelt),
        only(r"\s", is_spelt & has_space),
        _whitespace(table, rows[is_wide] + 1, stops[is_wide]).at(is_wide.nonzero()[0]),
    ]
    starts = table.doc_offsets[:-1][has_words]
    indented = starts < rows[firsts]
    before = [
        only("SpacesBefore=", marking(len(rows), firsts[indented])),
        _whitespace(table, starts[indented], rows[firsts[indented]]).at(firsts[indented]),
    ]
    has_gap = has_space | is_wide
    return has_gap, [[only("SpaceAfter=No", ~(has_gap | is_last))], after, before]


def _escaped(token: str) -> str:
    return escape_spaces(token) if token.isspace() else ""


def _whitespace(table: Table, starts: np.ndarray, stops: np.ndarray) -> Cells:
    """Each run of whitespace tokens, escaped."""
    _, rows = range_items(starts, stops)
    spaces = only(r"\s", table.column("space").ids[rows])
    tokens = join([spell(table, "text", _escaped, rows), spaces], len(rows))
    return tokens.merged(np.append(0, np.cumsum(stops - starts)))


def _misc(table: Table, spacing: list[list[Cells]]) -> list[Cells]:
    """The parts of the MISC column. The first part of an item is in every row that has the item."""
    outer, *inner = chunk_labels(table)
    parts, is_filled = [outer.spelt(_chunk)], outer.codes != NOT_ANNOTATED
    # Overlapping chunks may leave a word outside in one layer and inside in the next.
    is_deeper, deeper = np.zeros_like(is_filled), []
    for layer in reversed(inner):
        is_deeper = is_deeper | (layer.codes > NO_SPAN)
        deeper.append(layer.spelt(_inner_chunk).where(is_deeper))
    parts += reversed(deeper)
    items = spacing
    if table.has("ent_iob"):
        entities = entity_labels(table)
        items = [[entities.spelt(_entity).where(entities.codes != NOT_ANNOTATED)], *items]
    return [*parts, *_items(items, is_filled)]


def _items(items: list[list[Cells]], is_filled: np.ndarray) -> list[Cells]:
    """The items with bars between, after what `is_filled` says that each row has already."""
    parts: list[Cells] = []
    for item in items:
        has_item = marking(len(is_filled), item[0].rows)
        parts += [only("|", has_item & is_filled), *item]
        is_filled |= has_item
    return [*parts, only("_", ~is_filled)]
