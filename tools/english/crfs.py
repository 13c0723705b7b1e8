"""Trains the bundled CRFs: the tagger, the chunker and the entity recogniser."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import spacy

from spacy_hmm_tagger.registry.short_names import full_name
from spacy_hmm_tagger.text.reshaping import join_tables
from spacy_hmm_tagger.text.spans import BEGIN, CHUNKS_KEY, ENTITY_PLACES, INSIDE, OUTSIDE, UNKNOWN
from spacy_hmm_tagger.text.strings import Column, annotation_strings
from spacy_hmm_tagger.text.table import Annotation, Table, sentence_starts

from . import templates, treebank
from .corpus import EWT, LABELLED
from .rare_uses import in_lower_case, mark_counted_phrases, nouns_as_verbs, touching_phrases
from .treebank import Sentence, Word, sentences_of
from .word_classes import word_classes

_TREEBANK_REPEATS = 5  # people made its labels, and it has most of the informal writing
_TOUCHING_SENTENCES = 5000
_NAMES = ("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP")
_LOWER_CASE_NAMES = 0.04


def train_crf_tagger(work: Path) -> Any:
    """The fitted component."""
    labelled, random = _read(work / LABELLED), Random(0)
    # Copies stand together, since the lexicon that a word trains on comes from the other tenths.
    ewt = [sentence for sentence in _read(work / EWT) for _ in range(_TREEBANK_REPEATS)]
    made_up = [*nouns_as_verbs(labelled, random, 0.6), *in_lower_case(labelled, random, 0.2)]
    return _fit(
        "crf_tagger",
        as_table([*labelled, *ewt, *made_up]),
        features=templates.TAGGING,
        word_classes=word_classes(work),
        epochs=6,
        prune=0.21,
    )


def train_crf_chunker(work: Path) -> Any:
    """The fitted component."""
    labelled = _read(work / LABELLED)
    mark_counted_phrases(labelled)
    touching = touching_phrases(labelled, Random(0), _TOUCHING_SENTENCES)
    table = as_table([*labelled, *touching], "Chunk")
    table = table.annotated(Annotation(spans={CHUNKS_KEY: table.entities}))
    return _fit("crf_chunker", table, features=templates.CHUNKING, epochs=5, prune=0.22)


def train_crf_ner(work: Path) -> Any:
    """The fitted component. It reads no tags."""
    random = Random(0)
    labelled = [_with_some_names_lowered(sentence, random) for sentence in _read(work / LABELLED)]
    table = join_tables([as_table(labelled, "NE"), _treebank_with_entities(work, labelled)])
    return _fit(
        "crf_ner",
        table,
        features=templates.ENTITIES,
        word_classes=word_classes(work),
        epochs=5,
        prune=0.18,
    )


def _treebank_with_entities(work: Path, labelled: list[Sentence]) -> Table:
    """The treebank, model-labelled by a recogniser that has the help of its gold tags.

    It is the only informal text at hand, where a capital says little about what is a name.
    """
    recogniser = _fit(
        "crf_ner",
        as_table(labelled[::2], "NE"),
        features=templates.ENTITIES_FROM_TAGS,
        word_classes=word_classes(work),
        epochs=3,
        tag_noise=0.0,
    )
    ewt = as_table(_read(work / EWT))
    ewt = ewt.annotated(recogniser.annotate(ewt))
    places = ewt.column("ent_iob").ids
    is_missed = (places == OUTSIDE) & (np.array(ewt.column("pos").values()) == "PROPN")
    places = np.where(is_missed, np.int32(UNKNOWN), places)
    return ewt.annotated(Annotation({"ent_iob": Column(ENTITY_PLACES, places)}))


def _with_some_names_lowered(sentence: Sentence, random: Random) -> Sentence:
    """The corpus is edited text, but people also write "I love paris"."""
    words, is_lowered = [], False
    for word in sentence.words:
        place, _, kind = _span_label(word, "NE").partition("-")
        if place != "I":
            is_lowered = kind in _NAMES and random.random() < _LOWER_CASE_NAMES
        words.append(replace(word, form=word.form.lower()) if is_lowered else word)
    return Sentence(words)


def _read(path: Path) -> list[Sentence]:
    return list(sentences_of(treebank.read(path)))


def _fit(factory: str, table: Table, **model: Any) -> Any:
    component: Any = spacy.blank("en").add_pipe(full_name(factory), config={"model": model})
    return component.fit(table)


def _span_label(word: Word, key: str) -> str:
    return word.misc.partition(f"{key}=")[2].partition("|")[0]


def as_table(corpus: list[Sentence], span_key: str | None = None) -> Table:
    """One document with tags, whose entities are the spans that MISC has under `span_key`."""
    words = [word for sentence in corpus for word in sentence.words]
    offsets = np.array([0, *accumulate(len(sentence.words) for sentence in corpus)])
    columns = {
        "sent_start": sentence_starts(len(words), offsets[:-1]),
        "tag": _column(word.tag for word in words),
        "pos": _column(word.pos for word in words),
    }
    if span_key:
        labels, ids = Column.of(_span_label(word, span_key) for word in words)
        number = {"B": BEGIN, "I": INSIDE, "O": OUTSIDE}
        places = np.array([number[label[0]] for label in labels], np.int32)
        columns["ent_iob"] = Column(ENTITY_PLACES, places[ids])
        columns["ent_type"] = _column(label[2:] for label in labels).take(ids)
    return Table(Column.of(word.form for word in words), offsets[[0, -1]], columns)


def _column(values: Iterable[str]) -> Column:
    return Column.of(values, annotation_strings())
