"""Tells by its neighbours how many words a token has, where it has several readings."""

import numpy as np

from ...text.ragged import range_items
from ...text.sentences import Sentences
from ..linear.crf import CRF
from ..tagging import UNLABELLED, Corrections, LabelledSentences, Pins, TagModel

_REACH = 2
_MAX_EXAMPLES = 12_000
FEATURES = [
    *"bias word lower lower[-1] lower[+1] suffix2[-1] suffix2[+1]".split(),
    *(f"lower {name}[-1]" for name in ("lower", "suffix1", "suffix2", "suffix3", "shape")),
    *(f"lower {name}[+1]" for name in ("lower", "suffix1", "suffix2", "prefix2", "shape")),
    "lower lower[-2]",
    "lower lower[+2]",
]


def _windows(sentences: Sentences, places: np.ndarray) -> tuple[Sentences, np.ndarray]:
    """A short sentence around each place, and where the places are in those."""
    owners = sentences.offsets.searchsorted(places, "right")
    starts = np.maximum(places - _REACH, sentences.offsets[owners - 1])
    ends = np.minimum(places + _REACH + 1, sentences.offsets[owners])
    offsets = np.append(0, np.cumsum(ends - starts))
    ids = sentences.ids[range_items(starts, ends)[1]]
    return Sentences(sentences.words, ids, offsets), offsets[:-1] + places - starts


def likely_counts(
    model: TagModel, sentences: Sentences, places: np.ndarray
) -> list[dict[str, float]]:
    """For the token at each place, the probability of each number of words."""
    windows, centres = _windows(sentences, places)
    counts = [count for count, _ in model.labels]
    return [dict(zip(counts, row)) for row in model.probabilities(windows)[centres].tolist()]


def learn_counts(
    sentences: Sentences, places: np.ndarray, counts: np.ndarray, seed: int
) -> TagModel:
    """Learn the numbers of words of the tokens at some places."""
    return _trainer(seed).fit(_examples(sentences, places, counts, seed))


def adapt_counts(
    model: TagModel | None, sentences: Sentences, places: np.ndarray, counts: np.ndarray, seed: int
) -> TagModel:
    """As `learn_counts`, but keep what a model knows, if there is one."""
    if model is None:
        return learn_counts(sentences, places, counts, seed)
    examples = _examples(sentences, places, counts, seed)
    labels = list(dict.fromkeys([*model.labels, *examples.labels]))
    allowed = np.array([[own == label for label in labels] for own in examples.labels])
    corrections = Corrections(examples.sentences, labels, Pins(examples.gold, allowed))
    return _trainer(seed).adapt(model, corrections)


def _trainer(seed: int) -> CRF:
    return CRF(features=FEATURES, epochs=6, case_dropout=0, seed=seed)


def _examples(
    sentences: Sentences, places: np.ndarray, counts: np.ndarray, seed: int
) -> LabelledSentences:
    sample = np.random.default_rng(seed).permutation(len(places))[:_MAX_EXAMPLES]
    windows, centres = _windows(sentences, places[sample])
    used, windows.ids[:] = np.unique(windows.ids, return_inverse=True)
    windows.words = [sentences.words[i] for i in used.tolist()]
    found, index = np.unique(counts[sample].astype(str), return_inverse=True)
    gold = np.full(len(windows.ids), UNLABELLED, np.int32)
    gold[centres] = index
    return LabelledSentences(windows, gold, [(n, "") for n in found.tolist()])
