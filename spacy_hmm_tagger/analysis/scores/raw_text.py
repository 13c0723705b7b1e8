"""The raw text of an annotated corpus, which must not give its sentence bounds away."""

import re

import numpy as np

from ...corpora.origin import CONLLU, ORIGIN, Origin
from ...text.sentences import YES
from ...text.table import Table

# spaCy's parser needs about a gigabyte for a text of this many characters.
_MAX_RUN_ON = 100_000
_PARAGRAPH_OR_SENTENCE = re.compile(r"(?m)^[ \t]*(?:(#\s*new(?:par|doc)\b)|0*1[\t ])")


def raw_texts(gold: Table) -> tuple[list[str], np.ndarray]:
    """The texts, and the gold document with which each starts.

    A reader cuts a file that marks no documents every few sentences. Those parts are run on again.
    """
    texts, firsts, joint = gold.texts(), [], _gap_between_sentences(gold)
    runs: list[list[str]] = []
    length = 0
    for doc, (text, notes) in enumerate(zip(texts, gold.notes)):
        if CONLLU in notes:
            text = _treebank_text(gold, doc, notes[CONLLU]["text"])
        if doc and length < _MAX_RUN_ON and _goes_on(gold, doc):
            is_spaced = runs[-1][-1][-1:].isspace() or text[:1].isspace()
            runs[-1].append(text if is_spaced else joint + text)
        else:
            runs.append([text.lstrip() if CONLLU in notes else text])
            firsts.append(doc)
            length = 0
        length += len(text)
    return list(map("".join, runs)), np.array(firsts, np.int64)


def _goes_on(gold: Table, doc: int) -> bool:
    """Whether the reader began this document, and not the file."""
    before, own = (Origin(*gold.notes[d].get(ORIGIN, ())) for d in (doc - 1, doc))
    is_apart = own.marked or own.row or gold.cats[doc] or gold.cats[doc - 1]
    return bool(own.line) and own.file == before.file and not is_apart


def _treebank_text(gold: Table, doc: int, source: str) -> str:
    """The sentences run on, with a blank line before each paragraph and no other break."""
    start, end = gold.doc_offsets[doc : doc + 2].tolist()
    sentences = start + np.flatnonzero(gold.column("sent_start").ids[start:end] == YES)
    cuts, n_sentences = [start], 0
    for is_paragraph in _PARAGRAPH_OR_SENTENCE.findall(source):
        if is_paragraph:
            cuts += sentences[n_sentences : n_sentences + 1].tolist()
        n_sentences += not is_paragraph
    paragraphs = (gold.spell(a, b) for a, b in zip(cuts, [*cuts[1:], end]))
    return re.sub(r"\n+", "\n\n", "\n".join(" ".join(text.split()) for text in paragraphs))


def _gap_between_sentences(gold: Table) -> str:
    """A space, unless the corpus mostly writes none there or, if that is unknown, between words."""
    rows = gold.word_rows
    is_spaced = (gold.column("space").ids[rows[:-1]] != 0) | (np.diff(rows) > 1)
    is_inside = np.diff(gold.doc_of(rows)) == 0
    lasts = gold.sentences.offsets[1:-1] - 1
    gaps = is_spaced[lasts[is_inside[lasts]] if is_inside[lasts].any() else is_inside]
    return " " if 2 * gaps.sum() >= len(gaps) else ""
