"""What the morphologizer has learnt, and why it gave each word its bundle."""

from collections.abc import Iterator

import numpy as np

from ...features.places import TaggedWords
from ...grids import Grid, percent
from ..explaining.choices import LOG_ODDS_NOTE, strongest
from .model import MorphologyModel

_RIVALS = 3
_LEAST_PROBABILITY = 0.0005


def clue_grid(model: MorphologyModel, n_clues: int) -> Grid:
    rows = [
        [feature, ", ".join(clues.split("\n")[:n_clues])]
        for feature, clues in zip(model.bundles.features, model.clues)
    ]
    note = "Figures are weights, in log odds, for every bundle that has the feature."
    return Grid("the heaviest evidence for each feature", ["Feature", "Evidence"], rows, note)


def choice_grid(model: MorphologyModel, words: TaggedWords) -> Grid:
    best, near, listed, probabilities = model.weigh(words)
    names, row_of = model.bundles.names, {word: row for row, word in enumerate(near.tolist())}
    rows = []
    for word, (text, pos) in enumerate(zip(words.text.values(), words.pos.values())):
        if word not in row_of or listed[row_of[word], 1] < 0:
            why = "the word and its tags leave no other"
            rows.append([text, pos, names[best[word]], percent(1, 1), why])
            continue
        order = np.argsort(-probabilities[row_of[word]], kind="stable")
        bundles, shares = listed[row_of[word], order], probabilities[row_of[word], order]
        bundles, shares = bundles[bundles >= 0], np.maximum(shares[bundles >= 0], 1e-30)
        reasons = list(_reasons(model, words, word, *bundles[:2]))
        rest = np.log(shares[0] / shares[1]) - sum(weight for _, weight in reasons)
        why = strongest([*reasons, ("the neighbours' features", rest)])
        rows.append([text, pos, names[bundles[0]], percent(shares[0], 1), why])
        rows += [
            ["", "", names[rival], percent(share, 1), ""]
            for rival, share in zip(bundles[1 : _RIVALS + 1], shares[1:])
            if share >= _LEAST_PROBABILITY or rival == bundles[1]
        ]
    note = f"Each word's first bundle is the one given. {LOG_ODDS_NOTE}"
    return Grid("features", ["Word", "UPOS", "Bundle", "Probability", "Why"], rows, note)


def _reasons(
    model: MorphologyModel, words: TaggedWords, word: int, winner: int, rival: int
) -> Iterator[tuple[str, float]]:
    """What each of a word's features says for one bundle against another."""
    offsets, outputs = model.bundles.outputs
    signs = np.zeros(model.bundles.n_outputs)
    signs[outputs[offsets[winner] : offsets[winner + 1]]] += 1
    signs[outputs[offsets[rival] : offsets[rival + 1]]] -= 1
    for evidence in model.own, model.context:
        scores = evidence.weights.scores(evidence.rows(words, np.array([word])).reshape(-1, 1))
        for template, weight in enumerate(scores @ signs[: scores.shape[1]]):
            if weight:
                yield evidence.templates.name(words, word, template), weight
