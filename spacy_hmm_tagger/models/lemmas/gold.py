"""A lemmatizer's training data: a corpus's lemmas, less those that belong to other words."""

from collections import Counter

import numpy as np

from ...errors import InputError
from ...text.combinations import combinations
from ...text.table import Table
from .lookup import Entry

CORRECTED = "spacy_hmm_tagger.corrected"
"""The key in a document's notes of each (word, lemma) that the corpus gives a `CorrectForm`."""


def count_gold_lemmas(table: Table, component: str) -> Counter[Entry]:
    """How often each word has each tag and lemma."""
    is_taught = (table.column("lemma").ids != 0) & ~_is_misspelt(table)
    rows = table.word_rows[is_taught[table.word_rows]]
    if not len(rows):
        raise InputError(
            f"'{component}' found no lemmas to learn from. "
            "Give it Docs with `lemma_`, such as those of a CoNLL-U file."
        )
    columns = [table.text, *map(table.column, ("tag", "pos", "lemma"))]
    entries, numbers = combinations(*(column.take(rows) for column in columns))
    return Counter(dict(zip(entries, np.bincount(numbers).tolist())))


def _is_misspelt(table: Table) -> np.ndarray:
    """The typos, and the parts of words that were split. Their lemma is the intended word's."""
    is_misspelt = table.column("morph").derived(_are_typos)
    if table.heads is not None:
        (parts,) = table.column("dep").derived(_are_parts).nonzero()
        is_misspelt[parts] = is_misspelt[parts + table.heads[parts]] = True
    for notes, start, end in zip(table.notes, table.doc_offsets, table.doc_offsets[1:]):
        if corrected := set(map(tuple, notes.get(CORRECTED, ()))):
            own = slice(start, end)
            pairs = zip(table.text.values(own), table.column("lemma").values(own))
            is_misspelt[own] |= np.array([pair in corrected for pair in pairs], bool)
    return is_misspelt


def _are_typos(bundles: list[str]) -> np.ndarray:
    return np.array(["Typo=Yes" in bundle.split("|") for bundle in bundles], bool)


def _are_parts(relations: list[str]) -> np.ndarray:
    return np.array([relation.partition(":")[0] == "goeswith" for relation in relations], bool)
