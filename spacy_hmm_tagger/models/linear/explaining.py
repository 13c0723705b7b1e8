"""The features that tell a linear model most, in general and in one text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Protocol

import numpy as np

from ...features.extractor import Extractor
from ...grids import Figure, Grid
from ...text.sentences import Sentences
from ...text.strings import Column, Strings
from ..explaining.choices import LOG_ODDS_NOTE, strongest
from ..tagging import Choice, Label, Reasons

_MIN_PROBES = 20_000
_PROBE_SENTENCE = 20
_SLICE_KEYS = 5_000
_MIN_LABELS = 10
_SUFFIX = re.compile(r"(suffix|ending)\d+$")


class Weighted(Protocol):
    """A model that sums the weights of features, as `LinearModel` does."""

    labels: list[Label]
    extractor: Extractor

    def known_words(self) -> set[str]: ...

    def feature_scores(self, keys: np.ndarray) -> np.ndarray: ...


def feature_reasons(
    model: Weighted, choice: Choice, is_caseless: np.ndarray, has_transitions: bool
) -> Reasons:
    """Each word's strongest features. Case-sensitive ones do not count where `is_caseless`."""
    keys, lines = model.extractor.keys(choice.sentences), []
    keys[is_caseless[:, None] & model.extractor.case_sensitive] = 0
    for i, names in enumerate(model.extractor.names(choice.sentences)):
        scores, rival = model.feature_scores(keys[i]), choice.rivals[i]
        leads = scores[:, choice.winners[i]] - (scores[:, rival] if rival >= 0 else scores.mean(1))
        weights = list(zip(names, leads.tolist()))
        if rival >= 0 and has_transitions:
            weights.append(("neighbouring labels", choice.log_odds(i) - leads.sum()))
        lines.append(strongest(weights))
    return Reasons(lines, LOG_ODDS_NOTE)


def trellis_note(is_local: bool) -> str:
    """What the figures of a trellis are. is_local: as in `Decoding`."""
    note = (
        "The figures are sums of learnt weights, not log probabilities, so only their differences "
        "matter. A word score is that of the word's features, less that of its best label"
    )
    return note + (", and less what normalises the next word's scores." if is_local else ".")


class HeaviestFeatures:
    """A linear model's features by weight. `tags` are those that it may find on the words."""

    def __init__(self, model: Weighted, tags: Sequence[Label] = ()) -> None:
        self._model, self._probes = model, _probes(model, tags)
        keys, places = np.unique(model.extractor.keys(self._probes), return_index=True)
        self._words, self._templates = np.divmod(places, len(model.extractor.templates))
        self._labels, self._weights = map(np.concatenate, zip(*_favourites(model, keys)))

    def grids(self, n: int) -> Iterator[Grid]:
        templates = self._model.extractor.templates
        is_suffix = np.array([bool(_SUFFIX.search(str(template))) for template in templates])
        note = "What a feature adds to this label's log score, over the average label's."
        pairs = " Features of two words together show only when a text is explained."
        for kind, chosen, more in (("features", ~is_suffix, pairs), ("suffixes", is_suffix, "")):
            if rows := self._rows(chosen[self._templates] & (self._weights > 0), n):
                columns = ["Feature", "For", "Weight"]
                yield Grid(f"most informative {kind}", columns, rows, note + more)

    def _rows(self, chosen: np.ndarray, n: int) -> list[list[str]]:
        """Each label gets only its share of the rows, or the comma's features would fill them."""
        candidates = np.flatnonzero(chosen)
        n_labels = len(np.unique(self._labels[candidates]))
        limit = ceil(n / max(min(n_labels, _MIN_LABELS), 1))
        rows: list[list[str]] = []
        used = Counter[int]()
        for i in candidates[np.argsort(-self._weights[candidates], kind="stable")].tolist():
            label = self._labels[i]
            used[label] += 1
            if used[label] <= limit:
                feature = _feature_name(
                    self._model, self._probes, self._words[i], self._templates[i]
                )
                rows.append(
                    [feature, self._model.labels[label][0], Figure(f"{self._weights[i]:+.2f}")]
                )
                if len(rows) == n:
                    break
        return rows


def _probes(model: Weighted, tags: Sequence[Label]) -> Sentences:
    """Random sentences of all the known words. A model keeps only hashes, and these name them."""
    known = sorted(model.known_words())
    words = [*known, *(word.capitalize() for word in known), *map(str.upper, known[::50])]
    random = np.random.default_rng(0)
    ids = np.resize(np.arange(len(words), dtype=np.int32), max(len(words), _MIN_PROBES))
    random.shuffle(ids)
    offsets = np.append(np.arange(0, len(ids), _PROBE_SENTENCE), len(ids))
    columns = zip(*(tags or [("", "")]))
    drawn = random.integers(max(len(tags), 1), size=len(ids), dtype=np.int32)
    annotations = {
        name: Column.of(column).take(drawn) for name, column in zip(("tag", "pos"), columns)
    }
    annotations["gap"] = Column(Strings(["space"]), np.zeros(len(ids), np.int32))
    return Sentences(words, ids, offsets, annotations)


def _favourites(model: Weighted, keys: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each key, the label that it favours most and by how much; a slice at a time."""
    for first in range(0, len(keys), _SLICE_KEYS):
        scores = model.feature_scores(keys[first : first + _SLICE_KEYS])
        yield scores.argmax(axis=1), scores.max(axis=1) - scores.mean(axis=1)


def _feature_name(model: Weighted, probes: Sentences, word: int, template: int) -> str:
    first = word - word % _PROBE_SENTENCE
    part = slice(first, first + _PROBE_SENTENCE)
    ids = probes.ids[part]
    others = {name: column.take(part) for name, column in probes.annotations.items()}
    sentence = Sentences(probes.words, ids, np.array([0, len(ids)]), others)
    return model.extractor.names(sentence)[word - first][template]
