"""Trains the bundled HMM."""

from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import spacy

from spacy_hmm_tagger.registry.short_names import full_name
from spacy_hmm_tagger.text.strings import Column, annotation_strings
from spacy_hmm_tagger.text.table import Table, sentence_starts

from . import treebank
from .corpus import EWT, LABELLED
from .treebank import sentences_of, words_of
from .variants import PREFIX

# The HMM ignores case in these itself, and would learn from them that capitals mean nothing.
_LEFT_OUT = (f"{PREFIX}headline", f"{PREFIX}capitals")
_TREEBANK_REPEATS = 2  # people made its labels, and it has most of the informal writing


def train_hmm(work: Path) -> Any:
    """The fitted component."""
    corpus = [d for d in treebank.read(work / LABELLED) if not d.name.startswith(_LEFT_OUT)]
    corpus += _TREEBANK_REPEATS * treebank.read(work / EWT)
    words = list(words_of(corpus))
    offsets = np.array([0, *accumulate(len(s.words) for s in sentences_of(corpus))])
    columns = {
        "sent_start": sentence_starts(len(words), offsets[:-1]),
        "tag": Column.of((word.tag for word in words), annotation_strings()),
        "pos": Column.of((word.pos for word in words), annotation_strings()),
    }
    config = {"model": {"lexical_words": 500}}
    tagger: Any = spacy.blank("en").add_pipe(full_name("hmm_tagger"), config=config)
    return tagger.fit(Table(Column.of(word.form for word in words), offsets, columns))
