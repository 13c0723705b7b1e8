"""A lemmatizer's training data: a corpus's lemmas, less those that belong to other words."""

import numpy as np

from ...errors import InputError
from ...text.combinations import combinations
from ...text.sentences import WORD
from ...text.strings import Column
from ...text.table import Table
from .guessing import Entry

CORRECTED = "spacy_hmm_tagger.corrected"
"""The key in a document's notes of each (word, lemma) that the corpus gives a `CorrectForm`."""


def gold_lemmas(table: Table, component: str) -> Column:
    """The table's lemmas, left empty where they teach nothing."""
    strings, ids = table.column("lemma")
    ids = ids * ((table.layout.kinds >= WORD) & ~_is_misspelt(table))
    if not ids.any():
        raise InputError(
            f"'{component}' found no lemmas to learn from. "
            "Give it Docs with `lemma_`, such as those of a CoNLL-U file."
        )
    return Column(strings, ids)


def count_entries(table: Table, lemmas: Column) -> dict[Entry, int]:
    """How often each word has each tag and lemma, in sorted order."""
    columns = [table.text, table.column("tag"), table.column("pos"), lemmas]
    entries, numbers = combinations(*(column.take(lemmas.ids != 0) for column in columns))
    return dict(sorted(zip(entries, np.bincount(numbers).tolist())))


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
