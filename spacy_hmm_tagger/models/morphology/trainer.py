"""Training the morphologizer, after MarMoT (Müller, Schmid and Schütze 2013)."""

from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from ... import kernels
from ...errors import InputError, check_flag, check_range
from ...features.places import PlaceTemplates, TaggedWords
from ...progress import track
from ...serialize import Saved
from ...text.keys import KeyIndex
from ...text.ragged import list_items, whole_lists
from ...text.strings import Column, Strings
from ..base import Trainer
from ..linear.feature_weights import FeatureWeights
from ..linear.weights import Weights
from .bundles import NO_FEATURES, Bundles
from .model import Evidence, MorphologyModel

OWN = [
    *"pos tag lower suffix1 suffix2 suffix3 suffix4".split(),
    *(f"pos suffix{n}" for n in range(1, 8)),
    *(f"pos prefix{n}" for n in range(1, 5)),
    *("pos lower", "tag lower", "tag suffix2", "pos kinds"),
]
# Each of these costs a look-up for every word that has a choice.
CONTEXT = [
    *(f"pos lower[{place}]" for place in "-2 -1 +1 opener -noun -verb".split()),
    *("pos suffix2[-1]", "pos suffix2[+1]", "tag[-1] tag", "lower pos[+1]"),
    *("pos[-1] pos pos[+1]", "pos[-2] pos[-1] pos", "pos pos[-1] pos[-noun] pos[-verb]"),
    *("pos tag[-noun] tag[-noun-opener]", "pos pos[-1] lower[-verb-noun]"),
]

_MAX_BUNDLES = 60_000  # saved weights number their outputs in 16 bits
_MAX_CONTEXT_CELLS = 16_000_000
_MARGIN = 6.5  # wider than in use, so that near rivals are learnt too
_BATCH_WORDS = 200
_TAG_DROPOUT = 0.3  # so that the model also serves after a tagger that has other tags, or none
_SLICE_WORDS = 50_000
_UNIT = 1 / 64  # finished weights are multiples of this
_N_CLUES, _LEAST_SHOWN = 20, 5  # a rarer feature says little of the language
_CONTEXT_RATE, _LINK_RATE = 0.4, 0.6  # shares of the learning rate, since these overfit sooner
_DAMPING = 1.0  # AdaGrad's squared gradients start from this


@dataclass(frozen=True, kw_only=True)
class MorphCRF(Trainer[MorphologyModel]):
    """Maximises the probability of each bundle by its word alone, and in its sentence, by AdaGrad.

    agreement: whether neighbours' features count. Without it the model is quicker.
    epochs: None makes 4 passes over a large corpus, and up to 12 over a small one.
    dropout: the share of each word's features that each pass leaves out.
    prune: smaller weights are dropped.
    """

    agreement: bool = True
    epochs: int | None = None
    learning_rate: float = 0.3
    dropout: float = 0.3
    prune: float = 0.1
    seed: int = 0

    def __post_init__(self) -> None:
        check_flag("agreement", self.agreement)
        if self.epochs is not None:
            check_range("epochs", self.epochs, 1, 10_000, whole=True)
        check_range("learning_rate", self.learning_rate, 1e-6, 1)
        check_range("dropout", self.dropout, 0, 0.9)
        check_range("prune", self.prune, 0, 100)
        check_range("seed", self.seed, 0, 2**32 - 1, whole=True)

    def restore(self, saved: Saved) -> MorphologyModel:
        return MorphologyModel.restore(saved)

    def fit(self, words: TaggedWords, morph: Column) -> MorphologyModel:
        """Learn from the words that have a bundle, as `gold_bundles` gives them; some must."""
        known = morph.ids.nonzero()[0]
        names, gold = morph.take(known).renumbered(Strings([NO_FEATURES]))
        if len(names) > _MAX_BUNDLES:
            raise InputError(
                f"The corpus has {len(names):,} bundles of features, and the limit is "
                f"{_MAX_BUNDLES:,}. Remove the features whose values are words or numbers."
            )
        pos_names, pos_ids = words.pos.take(known).renumbered(Strings())
        allowed = {name: np.unique(gold[pos_ids == i]) for i, name in enumerate(pos_names)}
        bundles = Bundles(list(names), allowed)
        pos = bundles.number_pos(words.pos)[known]
        # A word without annotation breaks the chain.
        is_linked = (np.diff(known, prepend=-2) == 1) & ~np.isin(known, words.offsets)
        is_linked[::_BATCH_WORDS] = False  # or text without sentences would be one batch
        descent = _Descent(bundles, words, known, gold, self)
        pairs, offsets = (
            bundles.pairs(pos, is_linked & bool(self.agreement)),
            np.append((~is_linked).nonzero(), len(gold)),
        )

        random = np.random.default_rng(self.seed)
        epochs = self.epochs or min(max(1_000_000 // len(gold), 4), 12)
        for epoch in track(range(epochs), "Training morphology", unit="passes", total=epochs):
            chains = random.permutation(len(offsets) - 1)
            order = list_items(chains, offsets)[1]
            bounds = np.append(0, np.diff(offsets)[chains].cumsum())
            for batch, _ in whole_lists(bounds, min(_BATCH_WORDS, len(gold) // 100 + 1)):
                at = order[batch]
                # Falling to 0, or the last batches would leave their bias on the common features.
                descent.rate = self.learning_rate * (1 - (epoch + batch.start / len(gold)) / epochs)
                descent.step(at, pos[at], pairs[at], gold[at], random)
        return descent.finish()


class _Learning:
    """Evidence during training. `rows` holds the features of each word of the corpus."""

    def __init__(
        self, templates: list[str], words: TaggedWords, known: np.ndarray, settings: MorphCRF
    ) -> None:
        self._templates, self._settings = PlaceTemplates(templates), settings
        index = KeyIndex.of(np.zeros(1, np.uint64))
        slices = np.array_split(known, len(known) // _SLICE_WORDS + 1)
        self.rows = np.concatenate(
            [index.add(self._templates.keys(words, at)) - 1 for at in slices]
        )
        self._keys, self._words, self._known = index.keys[1:].copy(), words, known
        self._counts = np.bincount(self.rows.ravel() + 1)[1:]
        # Features are numbered as they turn up, so each first stands where the maximum rises.
        self._firsts = np.diff(
            np.maximum.accumulate(self.rows.ravel()), prepend=np.int32(-1)
        ).nonzero()[0]

    def start(self, n_outputs: int, cells: np.ndarray, dense: np.ndarray | bool = False) -> None:
        zeros = np.zeros(len(cells), np.float32)
        self.weights = Weights.of_cells(len(self._keys), n_outputs, cells, zeros, dense)
        self._squares = np.full_like(self.weights.values, _DAMPING)

    def start_as_seen(self, bundles: Bundles, gold: np.ndarray) -> None:
        """Give each feature a weight for each output that it was seen with."""
        offsets, outputs = bundles.outputs
        n, cells = bundles.n_outputs, []
        for rows in self.rows.T:
            seen = _distinct((rows.astype(np.int64) * n + gold)[rows >= 0])
            owners, items = list_items(seen % n, offsets)
            cells.append(_distinct((seen // n * n)[owners] + outputs[items]))
        self.start(n, _distinct(np.concatenate(cells)))

    def start_dense(self, n_outputs: int) -> None:
        """Give the commonest features a weight for every output, and the others none."""
        counts, dense = self._counts, np.zeros(len(self._keys), bool)
        dense[np.argsort(-counts, kind="stable")[: _MAX_CONTEXT_CELLS // max(n_outputs, 1)]] = True
        self.start(n_outputs, np.empty(0, np.int64), dense & (counts > 1))

    def sample(
        self, at: np.ndarray, untagged: np.ndarray, random: np.random.Generator
    ) -> np.ndarray:
        """The rows of some words, with some left out."""
        rows = self.rows[at]
        dropped = random.random(rows.shape, np.float32) < self._settings.dropout
        return rows | -(dropped | untagged[:, None] & self._templates.reads_tag).view(np.int8)

    def learn(
        self,
        rows: np.ndarray,
        listed: np.ndarray,
        errors: np.ndarray,
        bundles: Bundles,
        rate: float,
    ) -> None:
        weights = self.weights
        cells = weights.row_offsets, weights.columns, weights.values, self._squares
        kernels.morphology.learn(
            rows, listed, errors, *bundles.outputs, weights.n_outputs, *cells, rate
        )

    def finish(self, clues: list[list[tuple[float, str]]]) -> Evidence:
        """Prune and round the weights, and add the heaviest to each single feature's `clues`."""
        scale, counts = 1 - self._settings.dropout, self._counts
        # A weight matters as much as it is large and its feature is common.
        floors = np.maximum(self._settings.prune / counts**0.25, _UNIT / 2)
        rows, columns, values = self.weights.larger_than(floors / scale)
        values = (values * (scale / _UNIT)).round().clip(-1000, 1000) * _UNIT
        for output, own_clues in enumerate(clues):
            cells = ((columns == output) & (values > 0) & (counts[rows] >= _LEAST_SHOWN)).nonzero()[
                0
            ]
            for cell in cells[np.argsort(-values[cells], kind="stable")[:_N_CLUES]]:
                word, template = divmod(self._firsts[rows[cell]], self.rows.shape[1])
                name = self._templates.name(self._words, self._known[word], template)
                own_clues.append((values[cell], name))
        outputs, steps = np.arange(max(self.weights.n_outputs, 1)), values / kernels.linear.STEP
        weights = FeatureWeights.of_cells(outputs, self._keys[rows], columns, steps)
        return Evidence(self._templates, weights)


def _distinct(values: np.ndarray) -> np.ndarray:
    values.sort()
    return values[np.diff(values, prepend=-1) > 0]


class _Descent:
    """All the weights during training."""

    def __init__(
        self,
        bundles: Bundles,
        words: TaggedWords,
        known: np.ndarray,
        gold: np.ndarray,
        settings: MorphCRF,
    ) -> None:
        self._bundles, self.rate = bundles, settings.learning_rate
        self.own = _Learning(OWN, words, known, settings)
        self.own.start_as_seen(bundles, gold)
        self.context = _Learning(CONTEXT, words, known, settings)
        self.context.start_dense(len(bundles.features))
        self.links = np.zeros(bundles.links_shape, np.float32)
        self._squares = np.full_like(self.links, _DAMPING)

    def step(
        self,
        at: np.ndarray,
        pos: np.ndarray,
        pairs: np.ndarray,
        gold: np.ndarray,
        random: np.random.Generator,
    ) -> None:
        bundles, untagged = self._bundles, random.random(len(at)) < _TAG_DROPOUT
        own_rows = self.own.sample(at, untagged, random)
        lists = bundles.shortlist(self.own.weights.scores(own_rows), pos, _MARGIN)
        listed, scores = lists
        # A right bundle that is missing takes the last place, with the lowest score.
        missed = (listed != gold[:, None]).all(axis=1).nonzero()[0]
        places = (listed[missed, :-1] >= 0).sum(axis=1)
        listed[missed, places] = gold[missed]
        scores[missed, places] = np.maximum(scores[missed, places], -_MARGIN)

        choices = (listed[:, 1] >= 0).nonzero()[0]
        rows = self.context.sample(at[choices], untagged[choices], random)
        is_gold, odds, gradient = listed == gold[:, None], np.exp(scores), np.zeros_like(self.links)
        context = self.context.weights.scores(rows)
        errors = bundles.chain(lists, context, pairs, self.links, gold, gradient) - is_gold
        own_errors = odds / odds.sum(axis=1, keepdims=True) - is_gold
        self.own.learn(own_rows, listed, errors + own_errors, bundles, self.rate)
        self.context.learn(
            rows, listed[choices], errors[choices], bundles, _CONTEXT_RATE * self.rate
        )
        self._squares += gradient**2
        self.links -= _LINK_RATE * self.rate * gradient / np.sqrt(self._squares)

    def finish(self) -> MorphologyModel:
        clues: list[list[tuple[float, str]]] = [[] for _ in self._bundles.features]
        own, context = self.own.finish(clues), self.context.finish(clues)
        heaviest = (nlargest(_N_CLUES, of_feature) for of_feature in clues)
        lines = ["\n".join(f"{name} {weight:+.1f}" for weight, name in some) for some in heaviest]
        return MorphologyModel(self._bundles, own, context, self.links, lines)
