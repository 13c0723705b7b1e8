"""Puts back what a CoNLL-U file had and a Doc cannot hold: comments, ranges, DEPS, MISC."""

from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise

from spacy.tokens import Doc

from ...pipeline.chunks import get_chunks
from ..misc import parse_misc
from ..pieces import CHUNKS_KEY, CONLLU
from ..readers.conllu import DEPREL, DEPS, HEAD, LEMMA, MISC, N_COLUMNS, Rows, split_rows


def restore(rendered: str, doc: Doc) -> str:
    """The source's lines with the Doc's annotation, or `rendered` if the tokens have changed."""
    note = doc.user_data[CONLLU]
    source, ours = split_rows(note["text"], "", 1), split_rows(rendered, "", 1)
    starts = set(note["joined"])
    joined = [multiword for multiword in source.multiwords if multiword.start in starts]
    hidden = [i for multiword in joined for i in range(multiword.start + 1, multiword.stop)]
    if [offset - bisect_left(hidden, offset) for offset in source.offsets] != ours.offsets:
        return rendered
    # Chunks that the tree implies need not be spelt out.
    implied = note["is_gold"] and note["derived"] is not None and CHUNKS_KEY in doc.spans
    implied = implied and get_chunks(doc, CHUNKS_KEY) == list(map(tuple, note["derived"]))
    if not note["is_gold"]:
        for word in hidden:
            source.cells[word * N_COLUMNS + LEMMA : word * N_COLUMNS + HEAD] = "_" * (HEAD - LEMMA)
    lines = _word_lines(source, ours, set(hidden), implied)
    others: dict[int, str] = defaultdict(str)
    for n_words, line in source.others:
        others[n_words] += f"{line}\n"
    return "".join(others.get(i, "") + line for i, line in enumerate([*lines, ""]))


def _word_lines(source: Rows, ours: Rows, hidden: set[int], implied: bool) -> list[str]:
    lines, token = [], -1
    for start, stop in pairwise(source.offsets):
        is_renumbered = not hidden.isdisjoint(range(start, stop))
        for word in range(start, stop):
            token += word not in hidden
            old = source.cells[word * N_COLUMNS : (word + 1) * N_COLUMNS]
            new = ours.cells[token * N_COLUMNS : (token + 1) * N_COLUMNS]
            _update(old, new, word in hidden, is_renumbered)
            old[MISC] = _misc(old[MISC], new[MISC], word in hidden, implied)
            lines.append("\t".join([cell.strip(" ") or "_" for cell in old]) + "\n")
    return lines


def _update(old: list[str], new: list[str], is_hidden: bool, is_renumbered: bool) -> None:
    """Give a word its token's annotation. A later word of a joined token keeps its own."""
    if not is_hidden:
        old[LEMMA:HEAD] = new[LEMMA:HEAD]
    if new[HEAD] == "_":
        if old[HEAD] != "_":  # the tree was taken off
            old[HEAD] = old[DEPREL] = old[DEPS] = "_"
    elif not is_renumbered and (new[HEAD], new[DEPREL]) != (old[HEAD], "dep"):
        old[HEAD], old[DEPREL] = new[HEAD], new[DEPREL]


def _misc(old: str, new: str, is_hidden: bool, implied: bool) -> str:
    """The source's own items, after the Doc's chunks and entities."""
    items = [item for item in new.split("|") if item != "_" and not item.startswith("Space")]
    if implied:
        items = items[1:]
    if is_hidden:
        items = [item.replace("=B-", "=I-").replace(",B-", ",I-") for item in items]
    return "|".join([*items, *parse_misc(old).others])
