"""From the rows of a CoNLL-U document to the tokens, spacing and spans of a Doc."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, compress, zip_longest
from operator import attrgetter

import numpy as np

from ...models.lemmas.gold import CORRECTED
from ...text.multiword import LATER
from ...text.sentences import PARAGRAPHS
from ...text.spans import CHUNKS_KEY, Phrase
from ..labels import decode_spans
from ..origin import CONLLU
from ..pieces import Gold, Piece, Record
from .misc_column import Misc, parse_misc
from .noun_phrases import climb, noun_phrases
from .reader import DEPREL, HEAD, MISC, Multiword, Rows, split_rows, words_of

_NO_HEAD = -1
_NEW_PARAGRAPH = re.compile(r"#\s*newpar\b")


def parse_treebank(record: Record, piece: Piece, tokenize: Callable[[str], list[str]]) -> Gold:
    """A document with all that CoNLL-U says about it, and what the writer needs to restore it."""
    rows = split_rows(record.text, piece.file, record.line)
    gold = words_of(rows)
    if not gold.words:
        return gold
    depths = _read_tree(rows, gold)
    cells = rows.column(MISC)
    kinds = {cell: parse_misc(cell) for cell in {*cells, *(m.misc for m in rows.multiwords)}}
    miscs = list(map(kinds.__getitem__, cells))
    joined = []
    for multiword in rows.multiwords:
        _spread_misc(multiword, miscs)
        if piece.options.multiword == "words":
            _space_words(multiword, gold.words, miscs)
        elif not _split_as_written(
            multiword, gold.words, miscs, tokenize, piece.options.exact_words
        ):
            joined.append(multiword)
    if joined:
        miscs = _join(gold, miscs, joined, depths)
    if any(misc.chunks or misc.entity for misc in kinds.values()):
        _read_spans(gold, miscs)
    if "CorrectForm=" in record.text:
        gold.user_data[CORRECTED] = [
            (word, lemma)
            for word, lemma, misc in zip(gold.words, gold.strings.get("LEMMA", ()), miscs)
            if any(item.startswith("CorrectForm=") for item in misc.others)
        ]
    if paragraphs := _paragraphs(rows):
        gold.user_data[PARAGRAPHS] = paragraphs
    derived = _derive_chunks(gold)
    _read_spacing(gold, miscs, any(misc.before for misc in kinds.values()))
    gold.user_data[CONLLU] = {
        "text": record.text,
        "joined": [multiword.start for multiword in joined],
        "is_gold": True,
        "derived": gold.spans[CHUNKS_KEY] if derived else None,
    }
    return gold


def _paragraphs(rows: Rows) -> list[int]:
    """The numbers of the sentences that a comment puts first in a paragraph."""
    marked = {n_words for n_words, line in rows.others if _NEW_PARAGRAPH.match(line)}
    return [i for i, offset in enumerate(rows.offsets[:-1]) if offset in marked]


def _read_tree(rows: Rows, gold: Gold) -> list[int]:
    """Set the heads and relations, if there are any. Returns the words' depths."""
    cells = rows.column(HEAD)
    numbers = np.fromiter(map(_head_number, cells), np.int64, len(cells))
    if (numbers == _NO_HEAD).all():
        return []
    words, lengths = np.arange(len(cells)), np.diff(rows.offsets)
    heads = np.where(numbers > 0, np.repeat(rows.offsets[:-1], lengths) + numbers - 1, words)
    is_wrong = (numbers > np.repeat(lengths, lengths)) | ((numbers > 0) & (heads == words))
    if is_wrong.any():
        i = int(is_wrong.argmax())
        message = f"the head {cells[i][:40]!r} is no other word of this sentence. A root has 0."
        raise rows.error(i, message)
    tops, depths = climb(heads)
    if len(in_cycle := tops[heads[tops] != tops]):  # spaCy would hang
        message = "this word's heads go round in a circle. Give one of them the head 0."
        raise rows.error(int(in_cycle.min()), message)
    # spaCy takes a word without a relation for one without a head, and calls the root ROOT.
    deps = list(map(_relation, rows.column(DEPREL)))
    for i in np.flatnonzero(numbers <= 0).tolist():
        deps[i] = "" if numbers[i] == _NO_HEAD else "ROOT"
    gold.heads, gold.strings["DEP"] = heads.tolist(), deps
    return depths.tolist()


@lru_cache(4096)
def _head_number(cell: str) -> int:
    """The head's number; one that is in no sentence if the cell holds something else."""
    if cell in ("_", ""):
        return _NO_HEAD
    return int(cell) if cell.isdecimal() and len(cell) < 10 else 1 << 40


@lru_cache(4096)
def _relation(cell: str) -> str:
    return "dep" if cell in ("_", "") else cell.lower() if cell.isupper() else cell


def _spread_misc(multiword: Multiword, miscs: list[Misc]) -> None:
    """Move what a range's line says to its words."""
    own = parse_misc(multiword.misc)
    first, last = multiword.start, multiword.stop - 1
    if own.after is not None:
        miscs[last] = miscs[last]._replace(after=own.after)
    if own.before:
        miscs[first] = miscs[first]._replace(before=own.before)
    if own.entity and not miscs[first].entity:
        inside = own.entity[2:] and f"I-{own.entity[2:]}"
        opening = {"U": "B", "S": "B", "L": "I", "E": "I"}.get(own.entity[0], own.entity[0])
        for i in range(first, last + 1):
            label = opening + own.entity[1:] if i == first else inside or "O"
            miscs[i] = miscs[i]._replace(entity=label)


def _space_words(multiword: Multiword, words: list[str], miscs: list[Misc]) -> None:
    """Words that spell their token (do, n't) have no space between them; others (in, dem) do."""
    if "".join(words[multiword.start : multiword.stop]) == multiword.form:
        for i in range(multiword.start, multiword.stop - 1):
            miscs[i] = miscs[i]._replace(after="")


def _split_as_written(
    multiword: Multiword,
    words: list[str],
    miscs: list[Misc],
    tokenize: Callable[[str], list[str]],
    exact: bool,
) -> bool:
    """If the tokenizer finds a part for each word, spell the words as those parts.

    exact: only if the parts are the words, as d and el are not de and el.
    """
    start, stop, form = multiword[:3]
    # What follows matters: dell' is one token before a word, and may be two before a space.
    following = words[stop] if miscs[stop - 1].after == "" and stop < len(words) else ""
    parts = tokenize(form + following)[: stop - start]
    if len(parts) < stop - start or "".join(parts) != form:
        return False
    if exact and list(map(str.lower, parts)) != list(map(str.lower, words[start:stop])):
        return False
    words[start:stop] = parts
    _space_words(multiword, words, miscs)
    return True


def _join(gold: Gold, miscs: list[Misc], joined: list[Multiword], depths: list[int]) -> list[Misc]:
    """Make one token of each multiword token. Returns the tokens' `miscs`."""
    is_kept = [True] * len(gold.words)
    columns = {name: gold.strings[name.upper()] for name in LATER if name.upper() in gold.strings}
    if "morph" in columns:
        columns["morph"] = [features or "_" for features in columns["morph"]]
    for start, stop, form, *_ in joined:
        later = {name: values[start + 1 : stop] for name, values in columns.items()}
        gold.add_multiword(start, gold.words[start:stop], later)
        is_kept[start + 1 : stop] = [False] * (stop - start - 1)
        gold.words[start] = form
        miscs[start] = miscs[start]._replace(after=miscs[stop - 1].after)
        if gold.heads:  # the link of the highest word cannot close a cycle
            top = min(range(start, stop), key=depths.__getitem__)
            gold.heads[start] = gold.heads[top]
            gold.strings["DEP"][start] = gold.strings["DEP"][top]
    n_before = [0, *accumulate(is_kept)]
    gold.words = list(compress(gold.words, is_kept))
    gold.offsets = [n_before[offset] for offset in gold.offsets]
    gold.strings = {attr: list(compress(found, is_kept)) for attr, found in gold.strings.items()}
    if gold.heads:
        gold.heads = [n_before[head + 1] - 1 for head in compress(gold.heads, is_kept)]
    return list(compress(miscs, is_kept))


def _read_spans(gold: Gold, miscs: list[Misc]) -> None:
    chunks, entities = (list(map(attrgetter(name), miscs)) for name in ("chunks", "entity"))
    if any(chunks):
        layers = zip_longest(*chunks, fillvalue="O")
        spans = [span for layer in layers for span in decode_spans(layer)]
        gold.spans[CHUNKS_KEY] = sorted(spans, key=lambda span: (span[0], -span[1]))
    if any(entities):
        gold.ents = decode_spans(entities)
        gold.unknown_ents = [i for i, label in enumerate(entities) if not label]


def _derive_chunks(gold: Gold) -> bool:
    """Find noun phrases, if the file gives no chunks and every word is in a labelled tree."""
    pos, deps = gold.strings.get("POS"), gold.strings.get("DEP", [])
    if CHUNKS_KEY in gold.spans or not gold.heads or not pos or not all(deps):
        return False
    if set(deps) == {"ROOT", "dep"}:
        return False
    gold.spans[CHUNKS_KEY] = noun_phrases(pos, deps, gold.heads)
    return True


def _read_spacing(gold: Gold, miscs: list[Misc], has_before: bool) -> None:
    """Set the spaces. Any other whitespace becomes a token, as spaCy's tokenizer has it."""
    gaps = [" " if misc.after is None else misc.after for misc in miscs]
    gaps[-1] = miscs[-1].after or ""
    gold.spaces = list(map(bool, gaps))
    if set(gaps) <= {"", " "} and not has_before:
        return
    for i, misc in enumerate(miscs[1:]):
        if misc.before:
            gaps[i] = (miscs[i].after or "") + misc.before
    extras = [miscs[0].before, *(gap.removeprefix(" ") for gap in gaps)]
    _insert_whitespace(gold, [gap[:1] == " " for gap in gaps], extras)


def _insert_whitespace(gold: Gold, spaces: list[bool], extras: list[str]) -> None:
    """Put the token extras[i], unless it is empty, before word i."""
    places = [i + n for i, n in enumerate(accumulate(map(bool, extras)))]
    n_tokens = places.pop()

    def spread(values: list, blanks: list) -> list:
        for place, value in zip(places, values):
            blanks[place] = value
        return blanks

    def moved(spans: list[Phrase]) -> list[Phrase]:
        return [(places[start], places[end - 1] + 1, label) for start, end, label in spans]

    blanks = [""] * n_tokens
    for place, extra in zip([*places, n_tokens], extras):
        if extra:
            blanks[place - 1] = extra
    fillers = {"TAG": "_SP", "POS": "SPACE", "DEP": "dep"}
    for attr, values in gold.strings.items():
        filler = blanks.copy() if attr == "LEMMA" else [fillers.get(attr, "")] * n_tokens
        gold.strings[attr] = spread(values, filler)
    if gold.heads:
        neighbours = [1, *range(n_tokens - 1)]
        gold.heads = spread([places[head] for head in gold.heads], neighbours)
    gold.words = spread(gold.words, blanks)
    gold.spaces = spread(spaces, [False] * n_tokens)
    gold.offsets = [0, *(places[offset] for offset in gold.offsets[1:-1]), n_tokens]
    gold.spans = {key: moved(spans) for key, spans in gold.spans.items()}
    gold.ents = gold.ents and moved(gold.ents)
    gold.unknown_ents = [places[i] for i in gold.unknown_ents]
