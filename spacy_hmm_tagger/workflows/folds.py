"""Deals a corpus into folds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, LEMMA, MORPH, ORTH, POS, SENT_START, SPACY, TAG
from spacy.tokens import Doc

from ..bridge.chunks import get_chunks, set_chunks
from ..errors import InputError
from ..models.classifiers.gold import true_labels
from ..pipeline.batch import Batcher

_SENTENCES_PER_DOC = 10
_COPIED = [TAG, POS, LEMMA, MORPH, ENT_IOB, ENT_TYPE, SENT_START]
_NO = 2**64 - 1  # -1, as SENT_START has it

# A Doc, and the bounds of a sentence in it.
_Place = tuple[Doc, int, int]
# The columns of its tokens, and its spans by key.
_Sentence = tuple[np.ndarray, dict[str, list[tuple[int, int, str]]]]


def shuffled(docs: Sequence[Doc], random: Random) -> list[list[Doc]]:
    """The Docs of each combination of categories, in a random order."""
    strata = defaultdict(list)
    for doc in docs:
        strata[tuple(sorted(true_labels(doc.cats, None)))].append(doc)
    return [random.sample(strata[labels], len(strata[labels])) for labels in sorted(strata)]


def deal_documents(docs: Sequence[Doc], n_folds: int, seed: int) -> list[list[Doc]]:
    """Folds of whole Docs, each with its share of every category."""
    _check_enough(len(docs), n_folds, "documents")
    order = [doc for stratum in shuffled(docs, Random(seed)) for doc in stratum]
    return [order[fold::n_folds] for fold in range(n_folds)]


def deal_sentences(docs: Sequence[Doc], n_folds: int, seed: int) -> list[list[Doc]]:
    """Folds of sentences, as new Docs with the words' annotation, spans and entities."""
    batcher = Batcher()
    sentences = []
    for doc in docs:
        batch = batcher([doc])
        starts = batch.positions[batch.sentences.offsets[:-1]].tolist()
        sentences += [(doc, start, end) for start, end in pairwise([*starts, len(doc)])]
    _check_enough(len(sentences), n_folds, "sentences")
    order = Random(seed).sample(range(len(sentences)), len(sentences))
    return [
        list(_joined([sentences[i] for i in sorted(order[fold::n_folds])]))
        for fold in range(n_folds)
    ]


def _check_enough(n_units: int, n_folds: int, unit: str) -> None:
    if n_units < n_folds:
        raise InputError(
            f"The corpus has only {n_units:,} {unit}, too few for {n_folds:,} folds. "
            "Ask for fewer with --folds, or give a larger corpus."
        )


def _joined(sentences: list[_Place]) -> Iterator[Doc]:
    """Docs of a few sentences each, far quicker to make than one `Span.as_doc` for each."""
    current = None
    held: list[_Sentence] = []
    for doc, start, end in sentences:
        if doc is not current:
            current, columns = doc, doc.to_array([ORTH, SPACY, *_COPIED])
            groups = {key: _by_start(doc, key) for key in doc.spans}
        # A Doc either has a group or lacks it, so only sentences that agree can share one.
        if held and (len(held) == _SENTENCES_PER_DOC or held[0][1].keys() != groups.keys()):
            yield _make_doc(doc, held)
            held = []
        spans = {
            key: [
                (i - start, stop - start, label)
                for i in range(start, end)
                for stop, label in group.get(i, ())
                if stop <= end
            ]
            for key, group in groups.items()
        }
        held.append((columns[start:end], spans))
    yield _make_doc(doc, held)


def _by_start(doc: Doc, key: str) -> dict[int, list[tuple[int, str]]]:
    spans = defaultdict(list)
    for start, end, label in get_chunks(doc, key):
        spans[start].append((end, label))
    return spans


def _make_doc(like: Doc, sentences: list[_Sentence]) -> Doc:
    columns: Any = np.concatenate([rows for rows, _ in sentences])
    offsets = np.cumsum([0, *(len(rows) for rows, _ in sentences[:-1])]).tolist()
    columns[:, -1] = _NO
    columns[offsets, -1] = 1
    doc = Doc(like.vocab, columns[:, 0].tolist(), columns[:, 1].astype(bool).tolist())
    doc.from_array(_COPIED, columns[:, 2:])
    for key in sentences[0][1]:
        spans = [
            (start + offset, end + offset, label)
            for offset, (_, groups) in zip(offsets, sentences)
            for start, end, label in groups[key]
        ]
        set_chunks(doc, key, *(zip(*spans) if spans else ((), (), ())))
    return doc
