"""Moves a morphologizer's weights until some corrections come out right.

A feature that names the word moves at once. Any other serves many words, and moves only as far
as many corrections agree.
"""

from typing import NamedTuple

import numpy as np

from ... import kernels
from ...features.places import TaggedWords
from ...text.case import fold
from ...text.ragged import list_items
from ...text.strings import Column, Strings
from .bundles import NO_FEATURES, Bundles
from .model import Evidence, MorphologyModel

_MAX_ROUNDS, _RATE = 40, 0.5
# A step is the mean over a feature's words, as if this many more had been right.
_DOUBT_OF_SHARED, _DOUBT_OF_OWN = 30, 0
_CORRECTION_WEIGHT = 3  # against a word that was right, which nobody may have looked at
_SURE = 0.9
_NEW_BUNDLE = -10.0  # or its single features would win it words that it was never meant for
# In a sentence with fewer than this share of the features expected, a lack of them says nothing.
_LEAST_ANNOTATED = 0.75


def adapt_morphology(model: MorphologyModel, words: TaggedWords, morph: Column) -> MorphologyModel:
    """A model that gives these bundles to these words; `model` itself if it does already."""
    names, before = Strings(model.bundles.names), model.predict(words)
    gold, is_meant = before.copy(), _is_meant(words, morph, before)
    gold[is_meant] = morph.take(is_meant).renumbered(names).ids
    if (gold == before).all():
        return model
    # The other words keep their bundles, or shared features would learn from errors alone.
    forms = Column.of(map(fold, words.text.strings)).ids[words.text.ids]
    at = np.flatnonzero(is_meant | ~np.isin(forms, forms[gold != before]) & (words.pos.ids != 0))
    gold, is_right = gold[at], (gold == before)[at]
    model = _with_bundles(model, list(names), words, at, gold)
    weights = np.where(is_right, 1, _CORRECTION_WEIGHT)
    parts = [_Features.of(evidence, words, at) for evidence in (model.own, model.context)]
    for _ in range(_MAX_ROUNDS):
        listed, probabilities = _beliefs(model, words, at)
        of_gold = (probabilities * (listed == gold[:, None])).sum(axis=1)
        if (of_gold > np.where(is_right, 0.5, _SURE)).all():
            break
        errors = _errors(model.bundles, listed, probabilities, gold, of_gold < _SURE)
        errors = errors._replace(sizes=errors.sizes * weights[errors.words])
        own = parts[0].moved(model.own, errors)
        context = parts[1].moved(model.context, errors)
        model = MorphologyModel(model.bundles, own, context, model.links, model.clues)
    return model


def _is_meant(words: TaggedWords, morph: Column, predicted: np.ndarray) -> np.ndarray:
    """Whether each word is annotated. Files spell "not annotated" as they do "no features"."""
    is_given = (morph.ids != 0) & (words.pos.ids != 0)
    has_features = is_given & (np.array(morph.strings, object) != NO_FEATURES)[morph.ids]
    sentences = np.arange(len(words.offsets) - 1).repeat(np.diff(words.offsets))
    found, expected = np.bincount(sentences, has_features), np.bincount(sentences, predicted != 0)
    is_thorough = (found > 0) & (found >= _LEAST_ANNOTATED * expected)
    return has_features | is_given & is_thorough[sentences]


def _with_bundles(
    model: MorphologyModel, names: list[str], words: TaggedWords, at: np.ndarray, gold: np.ndarray
) -> MorphologyModel:
    """The same model, in which each part of speech may also have the bundles given to it."""
    old, allowed = model.bundles, dict(model.bundles.allowed)
    pairs, firsts = np.unique(np.column_stack([words.pos.ids[at], gold]), axis=0, return_index=True)
    new = []
    for (pos, bundle), first in zip(pairs.tolist(), firsts.tolist()):
        listed = allowed.setdefault(words.pos.strings[pos], np.zeros(1, np.int32))
        if bundle not in listed:
            allowed[words.pos.strings[pos]] = np.append(listed, np.int32(bundle))
            new.append(first)
    bundles = Bundles(names, allowed)
    n_old, n_features = len(old.features), len(bundles.features)
    features = Strings(bundles.features).number(old.features)
    features[features >= n_features] = -1  # pushed out by commoner ones
    outputs = np.append(features, n_features + np.arange(len(old.names)))

    n_pos, kept = len(old.allowed) + 1, np.flatnonzero(features >= 0)
    firsts, seconds = np.divmod(np.arange(n_pos**2), n_pos)
    rows = np.append(features[kept], n_features + firsts * (len(allowed) + 1) + seconds)
    links = np.zeros(bundles.links_shape, np.float32)
    old_rows = np.append(kept, n_old + np.arange(n_pos**2))
    links[np.ix_(rows, features[kept])] = model.links[np.ix_(old_rows, kept)]
    clues = dict(zip(old.features, model.clues))

    own = model.own.renumbered(outputs, bundles.n_outputs)
    by_pos = own.templates.keys(words, at)[new, own.templates.templates.index("pos")]
    own = own.plus(by_pos, n_features + gold[new], np.full(len(new), _NEW_BUNDLE))
    context = model.context.renumbered(features, n_features)
    return MorphologyModel(
        bundles, own, context, links, [clues.get(name, "") for name in bundles.features]
    )


def _beliefs(
    model: MorphologyModel, words: TaggedWords, at: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The shortlists of some words, and the probabilities of their bundles."""
    best, near, bundles, odds = model.weigh(words)
    listed = np.zeros((len(best), bundles.shape[1]), np.int32)
    probabilities = np.zeros(listed.shape, np.float32)
    listed[:, 0], probabilities[:, 0] = best, 1
    listed[near], probabilities[near] = bundles, odds
    return listed[at], probabilities[at]


class _Errors(NamedTuple):
    """For some pairs of a word and an output, how much too low its probability is."""

    words: np.ndarray
    outputs: np.ndarray
    sizes: np.ndarray


def _errors(
    bundles: Bundles,
    listed: np.ndarray,
    probabilities: np.ndarray,
    gold: np.ndarray,
    is_unsure: np.ndarray,
) -> _Errors:
    sizes = np.column_stack([-probabilities, np.ones(len(gold))]) * is_unsure[:, None]
    words, places = sizes.nonzero()
    offsets, outputs = bundles.outputs
    owners, items = list_items(np.column_stack([listed, gold])[words, places], offsets)
    cells, index = np.unique(
        words[owners] * bundles.n_outputs + outputs[items], return_inverse=True
    )
    return _Errors(
        *np.divmod(cells, bundles.n_outputs), np.bincount(index, sizes[words, places][owners])
    )


class _Features(NamedTuple):
    """The distinct features of the corrected words, and each word's places among them."""

    keys: np.ndarray
    rates: np.ndarray
    rows: np.ndarray

    @classmethod
    def of(cls, evidence: Evidence, words: TaggedWords, at: np.ndarray) -> "_Features":
        found = evidence.templates.keys(words, at)
        keys, rows, counts = np.unique(found, return_inverse=True, return_counts=True)
        rows = rows.reshape(found.shape)
        parts = [template.split() for template in evidence.templates.templates]
        is_own = np.array(["lower" in own and len(own) > 1 for own in parts])
        doubts = np.full(len(keys), _DOUBT_OF_SHARED)
        doubts[rows[:, is_own]] = _DOUBT_OF_OWN
        return cls(keys, _RATE * (keys != 0) / (counts + doubts), rows)

    def moved(self, evidence: Evidence, errors: _Errors) -> Evidence:
        n_outputs = evidence.weights.n_outputs
        words, outputs, sizes = (own[errors.outputs < n_outputs] for own in errors)
        cells = self.rows[words] * n_outputs + outputs[:, None]
        cells, index = np.unique(cells.ravel(), return_inverse=True)
        rows, outputs = np.divmod(cells, n_outputs)
        steps = np.bincount(index, sizes.repeat(self.rows.shape[1]), len(cells)) * self.rates[rows]
        matters = np.abs(steps) > kernels.linear.STEP
        return evidence.plus(self.keys[rows[matters]], outputs[matters], steps[matters])
