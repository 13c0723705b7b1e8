"""An HMM's probabilities, by tag."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...grids import Figure, Grid
from ...models.gibbs import GibbsModel
from ...models.hmm import HiddenMarkovModel
from ...models.tagging import TagModel
from ...text.strings import Column

_SHOWN = 5


class HMMProbabilities(NamedTuple):
    """The tags come commonest first. Where a tag has several states, they are pooled.

    start: (n_tags,), P(tag | the start of a sentence), as smoothed.
    transitions: (n_tags, n_tags + 1), P(next tag | tag), as smoothed; the sentence's end is last.
    emissions: by tag, P(word | tag) as counted, before any guess for unknown words.
    """

    tags: list[str]
    start: np.ndarray
    transitions: np.ndarray
    emissions: dict[str, dict[str, float]]


def hmm_of(model: TagModel) -> HiddenMarkovModel | None:
    """The model itself, or the HMM inside it."""
    if isinstance(model, GibbsModel):
        return model.hmm
    return model if isinstance(model, HiddenMarkovModel) else None


def emission_counts(hmm: HiddenMarkovModel) -> Iterator[tuple[str, str, int]]:
    """Each training word with a tag and a count. A tag with two UPOS values may come twice."""
    for word, label, count in hmm.counts.emissions.tolist():
        yield hmm.counts.words[word], hmm.labels[label][0], count


def hmm_probabilities(model: TagModel) -> HMMProbabilities:
    """The probabilities of `tagger.learnt`, for an hmm_tagger or a gibbs_tagger."""
    hmm = hmm_of(model)
    if hmm is None:
        raise InputError("Only hmm_tagger and gibbs_tagger have an HMM's probabilities.")
    words: dict[str, Counter[str]] = defaultdict(Counter)
    for word, tag, count in emission_counts(hmm):
        words[tag][word] += count
    totals = {tag: counts.total() for tag, counts in words.items()}
    tags = sorted(totals, key=lambda tag: -totals[tag])
    tag_of_label = Column.of([*tags, *(tag for tag, _ in hmm.labels)])[1][len(tags) :]
    tag_of = np.append(tag_of_label, len(tags))[hmm.transitions.label_of]
    pooling = np.eye(len(tags) + 1, dtype=np.float32)[tag_of]
    # The first rows are those that follow one state; the last of them starts a sentence.
    by_state = np.exp(hmm.transitions.log_scores[: len(tag_of)]) @ pooling
    weights = np.append(np.maximum(hmm.counts.state_counts(), 1), 1)
    table = pooling.T @ (by_state * weights[:, None])
    table[-1, -1] = 0  # no sentence is empty
    table /= table.sum(axis=1, keepdims=True)
    emissions = {tag: {w: n / totals[tag] for w, n in words[tag].most_common()} for tag in tags}
    return HMMProbabilities(tags, table[-1, :-1], table[:-1], emissions)


def hmm_tables(name: str, hmm: HiddenMarkovModel, n: int) -> Iterator[Grid]:
    tags, start, transitions, emissions = hmm_probabilities(hmm)
    rows = [[tags[i], Figure(f"{start[i]:.4f}")] for i in np.argsort(-start, kind="stable")[:n]]
    yield Grid(f"{name}: start probabilities", ["Tag", "P(tag | start)"], rows)

    followers = [*tags, "(end)"]
    rows = [
        [tag, "  ".join(f"{followers[i]} {row[i]:.3f}" for i in np.argsort(-row)[:_SHOWN])]
        for tag, row in zip(tags[:n], transitions)
    ]
    note = f"The commonest {len(rows)} of {len(tags)} tags."
    if hmm.settings.ngram == 3:
        note += " Tagging also takes the tag before into account."
    yield Grid(f"{name}: transition probabilities", ["Tag", "P(next tag | tag)"], rows, note)

    rows = [
        [tag, "  ".join(f"{word} {p:.3f}" for word, p in list(emissions[tag].items())[:_SHOWN])]
        for tag in tags[:n]
    ]
    yield Grid(f"{name}: emission probabilities", ["Tag", "P(word | tag)"], rows)
