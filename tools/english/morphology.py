"""Trains the bundled morphologizer, on the treebank: the teacher's features are not UD's."""

from pathlib import Path
from typing import Any

import spacy

from spacy_hmm_tagger.bridge.tokenizing import TableTokenizer
from spacy_hmm_tagger.corpora.tables import read_table
from spacy_hmm_tagger.registry.short_names import full_name
from spacy_hmm_tagger.text.reshaping import join_tables

from .corpus import EWT, LABELLED

# English has little agreement, and the tags and words nearby show it.
_SETTINGS = {"agreement": False, "epochs": 6, "prune": 0.4}


def train_morphologizer(work: Path) -> Any:
    """The fitted component."""
    nlp = spacy.blank("en")
    tokenize = TableTokenizer(nlp.tokenizer)
    gold = read_table(work / EWT, tokenize, multiword="words")
    # A second copy has the tags of a tagger that never saw it, so that the model learns the
    # teacher's conventions and a tagger's usual slips.
    tagger: Any = nlp.add_pipe(full_name("hmm_tagger"))
    tagger.fit(read_table(work / LABELLED, tokenize))
    tagged = gold.annotated(tagger.annotate(gold.unannotated()))
    morphologizer: Any = nlp.add_pipe(full_name("crf_morphologizer"), config={"model": _SETTINGS})
    return morphologizer.fit(join_tables([gold, tagged]))
