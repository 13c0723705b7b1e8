"""Trains the bundled HMM."""

from pathlib import Path
from typing import Any

import spacy

from spacy_hmm_tagger.registry.short_names import full_name

from . import treebank
from .corpus import EWT, LABELLED
from .crfs import as_table
from .treebank import sentences_of
from .variants import PREFIX

# The HMM ignores case in these itself, and would learn from them that capitals mean nothing.
_LEFT_OUT = (f"{PREFIX}headline", f"{PREFIX}capitals")
_TREEBANK_REPEATS = 2  # people made its labels, and it has most of the informal writing


def train_hmm(work: Path) -> Any:
    """The fitted component."""
    corpus = [d for d in treebank.read(work / LABELLED) if not d.name.startswith(_LEFT_OUT)]
    corpus += _TREEBANK_REPEATS * treebank.read(work / EWT)
    config = {"model": {"lexical_words": 500}}
    tagger: Any = spacy.blank("en").add_pipe(full_name("hmm_tagger"), config=config)
    return tagger.fit(as_table(list(sentences_of(corpus))))
