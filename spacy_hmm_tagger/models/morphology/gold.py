"""The bundles of a corpus that can be learnt from."""

import numpy as np

from ...text.strings import Column
from ...text.table import Table
from .bundles import NO_FEATURES

_INFLECTED = 0.25  # a part of speech inflects if this share of its words have features
_ENOUGH_EXPECTED = 5
_LEAST_SHARE = 0.25


def gold_bundles(table: Table) -> Column:
    """Each word's bundle, or "" if it lacks a part of speech or its document is not annotated.

    Some treebanks give features in only some documents, but for a stray Polarity=Neg. The others
    show by having far fewer words with features than their parts of speech lead one to expect.
    """
    morph, pos = table.of_words("morph"), table.of_words("pos").ids
    is_known = (morph.ids != 0) & (pos != 0)
    has_features = is_known & morph.derived(_have_features)
    shares = np.bincount(pos, has_features) / np.maximum(np.bincount(pos, is_known), 1)
    counts = is_known & (shares[pos] >= _INFLECTED)
    docs = table.doc_of(table.word_rows)
    expected = np.bincount(docs, counts * shares[pos])
    found = np.bincount(docs, counts & has_features)
    is_bare = (expected >= _ENOUGH_EXPECTED) & (found < _LEAST_SHARE * expected)
    return Column(morph.strings, morph.ids * (is_known & ~is_bare[docs]))


def _have_features(bundles: list[str]) -> np.ndarray:
    return np.array([bundle != NO_FEATURES for bundle in bundles], bool)
