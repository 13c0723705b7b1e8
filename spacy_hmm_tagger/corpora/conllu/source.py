"""Puts back what a CoNLL-U file had and a Doc cannot hold: comments, ranges, DEPS, MISC."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ...text.spans import CHUNKS_KEY
from ...text.table import Table
from ..origin import CONLLU, origin_of
from .misc_column import parse_misc
from .reader import (
    DEPREL,
    DEPS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    N_COLUMNS,
    POS,
    Rows,
    split_rows,
)

# What describes the text itself. Anything else may be annotation, and would pass for a model's.
_PLAIN_COMMENT = re.compile(
    r"(?i)#\s*(new(doc|par)\b|(sent_id|text(_\w{2,3})?|translit|source|url|title|author|speaker)\s*=)"
)
_PLAIN_ITEM = re.compile(r"(?i)(SpaceAfter|SpacesAfter|SpacesBefore|NewPar|TokenRange) *=")
_SENT_ID, _TEXT = (re.compile(rf"#\s*{key}\s*=\s*") for key in ("sent_id", "text"))

_Row = list[str]


@dataclass
class _Sentence:
    """The lines of a sentence.

    extras: its ranges and empty nodes, each with the number of words before it.
    joined: the words that are in one token with the word before.
    """

    words: list[_Row]
    comments: list[str] = field(default_factory=list)
    extras: list[tuple[int, _Row]] = field(default_factory=list)
    joined: set[int] = field(default_factory=set)

    def tokens(self) -> list[list[_Row]]:
        starts = [i for i in range(len(self.words) + 1) if i not in self.joined]
        return [self.words[start:stop] for start, stop in pairwise(starts)]

    def token_rows(self) -> list[_Row]:
        """Of a sentence that we wrote: its lines as they would be if each token were one word."""
        if not self.joined:
            return self.words
        forms, rows = {str(i + 1): row[FORM] for i, row in self.extras}, []
        numbers = {row[ID]: str(i) for i, token in enumerate(self.tokens(), 1) for row in token}
        for first, *_ in self.tokens():
            rows.append(row := first.copy())
            row[FORM], row[HEAD] = forms.get(row[ID], row[FORM]), numbers.get(row[HEAD], row[HEAD])
        return rows

    def text(self) -> str:
        places = [*self.extras, *enumerate(self.words)]
        rows = (row for _, row in sorted(places, key=lambda pair: pair[0]))
        lines = ("\t".join([cell or "_" for cell in row]) for row in rows)
        return "".join(f"{line}\n" for line in [*self.comments, *lines]) + "\n" * bool(self.words)


def implied_chunks(table: Table) -> list[bool]:
    """Whether each document's chunks are those that its tree implies, and so need no items."""
    if (chunks := table.chunks) is None or chunks is not table.spans.get(CHUNKS_KEY):
        return [False] * table.n_docs
    shifts = table.doc_offsets[table.doc_of(chunks.starts)]
    starts, ends = (chunks.starts - shifts).tolist(), (chunks.ends - shifts).tolist()
    phrases = list(zip(starts, ends, chunks.labels.values()))
    sources = (notes.get(CONLLU, {}) for notes in table.notes)
    derived = (source["derived"] if source.get("is_gold") else None for source in sources)
    return [
        own is not None and list(map(tuple, own)) == phrases[first:last]
        for own, (first, last) in zip(derived, pairwise(chunks.doc_bounds(table.doc_offsets)))
    ]


def restore(rendered: str, notes: Mapping[Any, Any], implied: bool) -> str:
    """The source's lines with the Doc's annotation; the Doc's own where its tokens have changed."""
    note = notes[CONLLU]
    source = _sentences(split_rows(note["text"], "", 1), set(note["joined"]))
    rows = split_rows(rendered, "", 1)
    ours = _sentences(rows, {multiword.start for multiword in rows.multiwords})
    if len(source) != len(ours):
        return rendered
    for old, new in zip(source, ours):
        if not note["is_gold"]:
            _drop_annotation(old)
            _complete_comments(old, new, origin_of(notes).prefix)
        tokens = new.token_rows()
        if _has_tokens(old, [row[FORM] for row in tokens]):
            _update_tree(old, tokens)
            _update_words(old, new.tokens(), implied)
        else:
            kept = [line for line in old.comments if not _TEXT.match(line)]
            old.comments = [*kept, *filter(_TEXT.match, new.comments)]
            old.words, old.extras = new.words, new.extras
    return "".join(sentence.text() for sentence in source)


def _sentences(rows: Rows, joined: set[int]) -> list[_Sentence]:
    """The sentences, and then one without words for any closing comments."""
    words = [rows.cells[i : i + N_COLUMNS] for i in range(0, len(rows.cells), N_COLUMNS)]
    later = {i for m in rows.multiwords if m.start in joined for i in range(m.start + 1, m.stop)}
    sentences = [
        _Sentence(words[start:stop], joined={i - start for i in range(start, stop) if i in later})
        for start, stop in pairwise([*rows.offsets, len(words)])
    ]
    i = 0
    for n_words, line in rows.others:
        if not line:
            i += 1
        elif line.startswith("#"):
            sentences[i].comments.append(line)
        else:
            sentences[i].extras.append((n_words - rows.offsets[i], line.split("\t")))
    return sentences


def _drop_annotation(sentence: _Sentence) -> None:
    sentence.comments = list(filter(_PLAIN_COMMENT.match, sentence.comments))
    _drop_graph(sentence)
    for row in [*sentence.words, *(row for _, row in sentence.extras)]:
        row[LEMMA:MISC] = "_" * (MISC - LEMMA)
        row[MISC] = "|".join(filter(_PLAIN_ITEM.match, parse_misc(row[MISC]).others))


def _drop_graph(sentence: _Sentence) -> None:
    """Take off the enhanced dependencies, with their empty nodes."""
    sentence.extras = [(i, row) for i, row in sentence.extras if "-" in row[ID]]
    for row in sentence.words:
        row[DEPS] = "_"


def _complete_comments(old: _Sentence, new: _Sentence, prefix: str) -> None:
    """Give a sentence its text, and an id that no other input of the same output has."""
    old.comments = [
        f"# sent_id = {prefix}{line[found.end() :]}" if (found := _SENT_ID.match(line)) else line
        for line in old.comments
    ]
    for wanted in _SENT_ID, _TEXT:
        if not any(map(wanted.match, old.comments)):
            old.comments += filter(wanted.match, new.comments)


def _has_tokens(sentence: _Sentence, forms: list[str]) -> bool:
    """Whether `forms` are the tokens that the reader made of this sentence."""
    tokens = sentence.tokens()
    if len(tokens) != len(forms):
        return False
    left = iter(forms)
    found = ["" if i in sentence.joined else next(left) for i in range(len(sentence.words))]
    words = [row[FORM] for row in sentence.words]
    for start, row in sentence.extras:
        if "-" in row[ID]:
            part = slice(start, int(row[ID].partition("-")[2]))
            if "".join(found[part]) == row[FORM]:
                found[part] = words[part]
    return found == words


def _update_tree(sentence: _Sentence, ours: list[_Row]) -> None:
    """Write the Doc's tree, unless it is the one that was read."""
    tokens = sentence.tokens()
    numbers = {row[ID]: str(i) for i, token in enumerate(tokens, 1) for row in token}

    def is_same(old: _Row, new: _Row) -> bool:
        is_unnamed = new[HEAD] in ("0", "_") or (old[DEPREL], new[DEPREL]) == ("_", "dep")
        has_head = numbers.get(old[HEAD], old[HEAD] or "_") == new[HEAD]
        return has_head and (is_unnamed or old[DEPREL].lower() == new[DEPREL].lower())

    if all(any(is_same(old, new) for old in token) for token, new in zip(tokens, ours)):
        return
    _drop_graph(sentence)
    ids = {str(i): token[0][ID] for i, token in enumerate(tokens, 1)}
    for (first, *later), new in zip(tokens, ours):
        first[HEAD], first[DEPREL] = ids.get(new[HEAD], new[HEAD]), new[DEPREL]
        for row in later:
            row[HEAD], row[DEPREL] = ("_", "_") if new[HEAD] == "_" else (first[ID], "dep")


def _update_words(sentence: _Sentence, ours: list[list[_Row]], implied: bool) -> None:
    """Give each word its annotation. A later word that our token lacks keeps its own."""
    for (first, *later), (new, *new_later) in zip(sentence.tokens(), ours):
        for row, own in zip(later, new_later):
            row[LEMMA:HEAD] = own[LEMMA:HEAD]
        items = [x for x in new[MISC].split("|") if x != "_" and not x.startswith("Space")]
        items = items[1:] if implied else items
        first[LEMMA:HEAD] = new[LEMMA:HEAD]
        first[MISC] = "|".join([*items, *parse_misc(first[MISC]).others])
        for row in later:
            inside = [item.replace("=B-", "=I-").replace(",B-", ",I-") for item in items]
            row[MISC] = "|".join([*inside, *parse_misc(row[MISC]).others])
            if row[POS] == "_" and new[POS] != "_":  # the format wants one for every word
                row[POS] = "X"
