"""Trains the bundled morphologizer, on the treebank: the teacher's features are not UD's.

The model-labelled text adds what the treebank has too little of: past verbs after their subjects.
"""

from pathlib import Path
from typing import Any

import spacy

from spacy_hmm_tagger.bridge.tokenizing import TableTokenizer
from spacy_hmm_tagger.corpora.tables import read_table
from spacy_hmm_tagger.registry.short_names import full_name
from spacy_hmm_tagger.text.reshaping import join_tables
from spacy_hmm_tagger.text.strings import Column, annotation_strings
from spacy_hmm_tagger.text.table import Annotation, Table

from . import treebank
from .corpus import EWT, LABELLED
from .sentences import as_table
from .treebank import Sentence, sentences_of
from .variants import PREFIX

# English has little agreement, and the tags and words nearby show it.
_SETTINGS = {"agreement": False, "epochs": 6, "prune": 0.4}
_LABELLED_EVERY = 4  # documents
_PRONOUNS = {"i": ("Sing", 1), "we": ("Plur", 1), "they": ("Plur", 3)}
_PRONOUNS |= dict.fromkeys(["he", "she", "it"], ("Sing", 3))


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
    return morphologizer.fit(join_tables([gold, tagged, _by_parse(work)]))


def _by_parse(work: Path) -> Table:
    """Model-labelled sentences, with features only where their parse settles them."""
    documents = [d for d in treebank.read(work / LABELLED) if not d.name.startswith(PREFIX)]
    sentences = list(sentences_of(documents[::_LABELLED_EVERY]))
    columns = {
        "tag": [word.tag for sentence in sentences for word in sentence.words],
        "morph": [_features(s, i) for s in sentences for i in range(len(s.words))],
    }
    added = {name: Column.of(values, annotation_strings()) for name, values in columns.items()}
    return as_table([sentences]).annotated(Annotation(added))


def _features(sentence: Sentence, i: int) -> str:
    words, word = sentence.words, sentence.words[i]
    if word.tag == "WP" and i == 0 and words[-1].form == "?":
        return "PronType=Int"
    verb = word.head if word.dep in ("aux", "auxpass") else i
    subjects = [j for j, x in enumerate(words) if x.head == verb and x.dep.startswith("nsubj")]
    if word.tag != "VBD" or len(subjects) != 1:
        return ""
    (subject,) = subjects
    tag, is_joined = words[subject].tag, any(x.dep == "conj" for x in sentence.dependents(subject))
    of_noun = ("Plur" if tag.endswith("S") else "Sing", 3) if tag.startswith("NN") else None
    if not (agreement := of_noun or _PRONOUNS.get(words[subject].form.lower())):
        return ""
    number, person = agreement
    number = {"was": "Sing", "were": "Plur"}.get(word.form, "Plur" if is_joined else number)
    return f"Mood=Ind|Number={number}|Person={person}|Tense=Past|VerbForm=Fin"
