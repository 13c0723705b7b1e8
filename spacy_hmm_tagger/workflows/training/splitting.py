"""Splits a corpus: into a part to train on and a part to score on, or into folds."""

from collections import defaultdict
from random import Random

import numpy as np

from ...corpora.origin import CONLLU, ORIGIN, Origin
from ...errors import InputError
from ...models.classifiers.gold import true_labels
from ...tasks import SENTENCES
from ...text.layers import covered, inner_sentence_starts
from ...text.reshaping import take_documents, take_parts
from ...text.sentences import PARAGRAPHS
from ...text.table import Table

_OF_THE_WHOLE = CONLLU, PARAGRAPHS
_PART_OF_A_FILE = {ORIGIN: tuple(Origin(line=1))}


def _sentences(table: Table, *, guess: bool = False) -> np.ndarray:
    """Three rows: each sentence's document, its first token, and the token after its last.

    guess: whether to cut a document that marks no sentences, which otherwise counts as one.
    """
    cuts = inner_sentence_starts(table)
    if not guess:
        cuts = cuts[covered(table, SENTENCES.writes[0])[cuts]]
    docs = np.sort(np.append(np.arange(table.n_docs), table.doc_of(cuts)))
    bounds = np.sort(np.append(table.doc_offsets, cuts))
    return np.array([docs, bounds[:-1], bounds[1:]])


def _take(table: Table, runs: np.ndarray) -> Table:
    """A document of each run of tokens, which is given as by `_sentences`."""
    parts = take_parts(table, *runs)
    is_whole = np.diff(parts.doc_offsets) == np.diff(table.doc_offsets)[runs[0]]
    # What a document's notes say of its source is not true of a part of it.
    parts.notes = [
        notes
        if whole
        else {key: notes[key] for key in notes if key not in _OF_THE_WHOLE} | _PART_OF_A_FILE
        for notes, whole in zip(parts.notes, is_whole)
    ]
    return parts


def count_sentences(table: Table) -> int:
    """The number of sentences, where a text without boundaries counts as one."""
    return _sentences(table).shape[1]


def hold_out(table: Table, size: float) -> tuple[Table, Table]:
    """The part to train on, and a seeded choice of the rest.

    size: below 1 a share, else a number, of the sentences (of the texts, where they have none).
    """
    docs, starts, _ = _sentences(table)
    wanted = max(round(size * len(docs)), 1) if 0 < size < 1 else size
    if not 0 < wanted < len(docs) or wanted % 1:
        raise InputError(
            f"Cannot hold out {size:g} of a corpus of {len(docs):,} sentences or texts. Give a "
            "share such as 0.1, or a number that leaves some to train on."
        )
    # Whole documents, and the end of one more: sentences of one document share too many words to
    # be a fair test.
    order, sizes = list(range(table.n_docs)), np.bincount(docs)
    Random(0).shuffle(order)
    n_held = np.zeros(table.n_docs, np.int64)
    n_held[order] = np.diff(np.minimum(np.cumsum(sizes[order]), int(wanted)), prepend=0)
    numbers, firsts, ends = np.arange(table.n_docs), table.doc_offsets[:-1], table.doc_offsets[1:]
    cuts = np.append(starts, len(table))[np.cumsum(sizes) - n_held]
    kept = np.array([numbers, firsts, cuts])[:, n_held < sizes]
    held = np.array([numbers, cuts, ends])[:, np.array(order)[n_held[order] > 0]]
    return _take(table, kept), _take(table, held)


def strata(table: Table, seed: int) -> list[list[int]]:
    """The documents of each combination of categories, in a random order."""
    docs, random = defaultdict(list), Random(seed)
    for doc, cats in enumerate(table.cats):
        docs[tuple(sorted(true_labels(cats, None)))].append(doc)
    return [random.sample(docs[labels], len(docs[labels])) for labels in sorted(docs)]


def deal_documents(table: Table, n_folds: int, seed: int) -> list[Table]:
    """Folds of whole documents, each with its share of every category."""
    _check_enough(table.n_docs, n_folds, "documents")
    order = [doc for stratum in strata(table, seed) for doc in stratum]
    return [take_documents(table, order[i::n_folds]) for i in range(n_folds)]


def deal_sentences(table: Table, n_folds: int, seed: int) -> list[Table]:
    """Folds of sentences, each of which becomes a document."""
    sentences = _sentences(table, guess=True)
    _check_enough(n_sentences := sentences.shape[1], n_folds, "sentences")
    order = Random(seed).sample(range(n_sentences), n_sentences)
    folds = [_take(table, sentences[:, sorted(order[i::n_folds])]) for i in range(n_folds)]
    for part in folds:  # categories belong to whole texts
        part.cats = [{}] * part.n_docs
    return folds


def _check_enough(n_units: int, n_folds: int, unit: str) -> None:
    if n_units < n_folds:
        raise InputError(
            f"The corpus has only {n_units:,} {unit}, too few for {n_folds:,} folds. "
            "Ask for fewer with --folds, or give a larger corpus."
        )
