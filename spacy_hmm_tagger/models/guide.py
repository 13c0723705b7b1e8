"""Tagging in two steps: a guide chooses the parts of speech, and the model a tag within each.

Tags that are fine or partly missing spread the evidence for a part of speech thinly. The guide
learns from the parts of speech alone, so they are as good as if the corpus had no tags.
"""

from collections.abc import Sequence

import numpy as np

from ..text.sentences import Sentences
from .tagging import Pins, TagModel


def guided_pins(model: TagModel, sentences: Sentences, pins: Pins | None) -> Pins | None:
    """Narrow `pins` to the parts of speech that the model's guide chooses, if it has one."""
    if model.guide is None:
        return pins
    agrees = _agreement(model.guide, model)
    return _within(model.guide.predict(sentences, _widened(pins, agrees)), agrees, pins)


def guide_pins(model: TagModel, pins: Pins | None) -> Pins | None:
    """The pins under which the model's guide chooses."""
    return _widened(pins, _agreement(model.guide, model)) if model.guide else None


def guided_probabilities(model: TagModel, sentences: Sentences, pins: Pins | None) -> np.ndarray:
    """P(label) = P(part of speech) P(label | part of speech), float64 (n_words, n_labels)."""
    by_label = model.probabilities(sentences, pins)
    if model.guide is None:
        return by_label
    agrees = _agreement(model.guide, model)
    by_pos = model.guide.probabilities(sentences, _widened(pins, agrees))
    # The model alone may rule out the part of speech that the guide chooses.
    by_label += model.probabilities(sentences, guided_pins(model, sentences, pins))
    totals = by_label @ agrees.T
    by_label *= np.divide(by_pos, totals, out=np.zeros_like(totals), where=totals > 0) @ agrees
    return by_label / by_label.sum(axis=1, keepdims=True)


def guided_n_best(
    model: TagModel, sentences: Sentences, n: int, pins: Pins | None
) -> Sequence[tuple[np.ndarray, float]]:
    """The labelling that is given, and then the likeliest others."""
    if model.guide is None:
        return model.n_best(sentences, n, pins)
    agrees = _agreement(model.guide, model)
    outlines = model.guide.n_best(sentences, n, _widened(pins, agrees))
    first, *others = (
        (labels, of_pos + of_labels)
        for rank, (pos, of_pos) in enumerate(outlines, 1)
        for labels, of_labels in model.n_best(sentences, n // rank, _within(pos, agrees, pins))
    )
    return [first, *sorted(others, key=lambda path: -path[1])[: n - 1]]


def _agreement(guide: TagModel, model: TagModel) -> np.ndarray:
    """Which of the model's labels each of the guide's allows: all, where none has its `pos_`."""
    coarse, fine = (np.array([pos for _, pos in each.labels]) for each in (guide, model))
    agrees = coarse[:, None] == fine
    return agrees | ~agrees.any(axis=1, keepdims=True)


def _widened(pins: Pins | None, agrees: np.ndarray) -> Pins | None:
    """The pins, as limits on the guide's labels."""
    if pins is None:
        return None
    allowed = pins.allowed @ agrees.T
    return Pins(pins.rows, allowed | ~allowed.any(axis=1, keepdims=True))


def _within(pos: np.ndarray, agrees: np.ndarray, pins: Pins | None) -> Pins:
    """Pin each word to its part of speech, as far as its own pin allows."""
    if pins is None:
        return Pins(pos, agrees)
    pairs, rows = np.unique(pins.rows.astype(np.int64) * len(agrees) + pos, return_inverse=True)
    pin_of_pair, pos_of_pair = np.divmod(pairs, len(agrees))
    own = pins.allowed[pin_of_pair] | (pin_of_pair < 0)[:, None]
    both = own & agrees[pos_of_pair]
    return Pins(rows.astype(np.int32), np.where(both.any(axis=1)[:, None], both, own))
