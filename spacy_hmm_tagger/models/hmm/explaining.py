"""An HMM's probabilities by tag, and its reasons for the tags of a text."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...grids import Figure, Grid, counted
from ...text.case import fold, lower
from ...text.sentences import Sentences
from ...text.strings import Column
from ..explaining.choices import LOG_ODDS_NOTE, runners_up
from ..explaining.suffixes import suffix_grid
from ..explaining.trellis import Trellis, label_names
from ..explaining.viterbi import viterbi_trellises
from ..lattice import LatticeModel
from ..tagging import Choice, Pins, Reasons
from .counts import Counts

if TYPE_CHECKING:
    from .model import HiddenMarkovModel

_SHOWN = 5
_SHOWN_TAGS = 3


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

    @classmethod
    def of(cls, hmm: LatticeModel, counts: Counts, by_upos: bool = False) -> "HMMProbabilities":
        names = label_names(hmm.labels) if by_upos else [tag for tag, _ in hmm.labels]
        words: dict[str, Counter[str]] = defaultdict(Counter)
        for word, label, count in counts.emissions.tolist():
            words[names[label]][counts.words[word]] += count
        totals = {tag: own.total() for tag, own in words.items()}
        tags = sorted(totals, key=lambda tag: -totals[tag])
        tag_of_label = Column.of([*tags, *names])[1][len(tags) :]
        tag_of = np.append(tag_of_label, len(tags))[hmm.transitions.label_of]
        pooling = np.eye(len(tags) + 1, dtype=np.float32)[tag_of]
        # The first rows are those that follow one state; the last of them starts a sentence.
        by_state = np.exp(hmm.transitions.log_scores[: len(tag_of)]) @ pooling
        weights = np.append(np.maximum(counts.state_counts(), 1), 1)
        by_tag = pooling.T @ (by_state * weights[:, None])
        by_tag[-1, -1] = 0  # no sentence is empty
        by_tag /= by_tag.sum(axis=1, keepdims=True)
        emissions = {tag: {w: n / totals[tag] for w, n in words[tag].most_common()} for tag in tags}
        return cls(tags, by_tag[-1, :-1], by_tag[:-1], emissions)


def _emission_counts(hmm: LatticeModel, counts: Counts) -> Iterator[tuple[str, str, int]]:
    """Each training word with a tag and a count. A tag with two UPOS values may come twice."""
    for word, label, count in counts.emissions.tolist():
        yield counts.words[word], hmm.labels[label][0], count


def hmm_grids(hmm: LatticeModel, counts: Counts, ngram: int, n: int) -> Iterator[Grid]:
    tags, start, transitions, emissions = HMMProbabilities.of(hmm, counts)
    rows = [[tags[i], Figure(f"{start[i]:.4f}")] for i in np.argsort(-start, kind="stable")[:n]]
    yield Grid("start probabilities", ["Tag", "P(tag | start)"], rows)

    followers = [*tags, "(end)"]
    rows = [
        [tag, "  ".join(f"{followers[i]} {row[i]:.3f}" for i in np.argsort(-row)[:_SHOWN])]
        for tag, row in zip(tags[:n], transitions)
    ]
    note = f"The commonest {len(rows)} of {len(tags)} tags."
    if ngram == 3:
        note += " Tagging also takes the tag before into account."
    yield Grid("transition probabilities", ["Tag", "P(next tag | tag)"], rows, note)

    rows = [
        [tag, "  ".join(f"{word} {p:.3f}" for word, p in list(emissions[tag].items())[:_SHOWN])]
        for tag in tags[:n]
    ]
    yield Grid("emission probabilities", ["Tag", "P(word | tag)"], rows)
    yield suffix_grid({(lower(word), tag) for word, tag, _ in _emission_counts(hmm, counts)}, n)


def hmm_reasons(hmm: "HiddenMarkovModel", choice: Choice) -> Reasons:
    """Split each word's log odds between its emission and the transitions."""
    as_spelt: dict[str, Counter[str]] = defaultdict(Counter)
    any_case: dict[str, Counter[str]] = {fold(word): Counter() for word in choice.words}
    for word, tag, count in _emission_counts(hmm, hmm.counts):
        if (by_tag := any_case.get(fold(word))) is not None:
            by_tag[tag] += count
            as_spelt[word][tag] += count
    lists, offsets, states, scores = hmm.candidates(choice.sentences, None)
    lines = []
    for i, word in enumerate(choice.words):
        winner = hmm.labels[choice.winners[i]][0]
        exact, merged = as_spelt[hmm.settings.spell(word)], any_case[fold(word)]
        if hmm.settings.unknown == "uniform":
            line = _seen_as(exact, winner) if exact else "unknown, any tag may do"
        elif not merged:
            line = "unknown, guessed from its spelling"
        elif lists[i] % 2 and exact != merged:  # a word's second list ignores its case
            line = f"in any letter case, {_seen_as(merged, winner)}"
        elif exact:
            line = _seen_as(exact, winner)
        else:
            line = f"guessed from its spelling; in another letter case, {_seen_as(merged, winner)}"
        own = slice(offsets[lists[i]], offsets[lists[i] + 1])
        emission = dict(zip(hmm.transitions.label_of[states[own]].tolist(), scores[own].tolist()))
        if choice.winners[i] in emission and choice.rivals[i] in emission:
            lead = emission[choice.winners[i]] - emission[choice.rivals[i]]
            line = f"word {lead:+.1f}, context {choice.log_odds(i) - lead:+.1f}; {line}"
        lines.append(line)
    note = f"{LOG_ODDS_NOTE} 'Word' is the emission's part, and 'context' the transitions'."
    return Reasons(lines, note)


def _seen_as(by_tag: Counter[str], winner: str) -> str:
    """A word's commonest tags, and the winner however rare."""
    shown = dict(by_tag.most_common(_SHOWN_TAGS)) | {winner: by_tag[winner]}
    return f"seen as {counted(shown.items())}"


def hmm_trellises(
    hmm: "HiddenMarkovModel", sentences: Sentences, pins: Pins | None
) -> Iterator[Trellis]:
    # Smoothing leaves a share for the empty sentence, which `HMMProbabilities.start` gives back.
    boundary = len(hmm.transitions.label_of) - 1
    opening = -np.log1p(-np.exp(float(hmm.transitions.log_scores[boundary, boundary])))
    note = " ".join(_trellis_notes(hmm, has_pins=pins is not None))
    lattice = hmm.with_rivals(sentences, pins)
    rivals = runners_up(hmm.labels, lattice.best_labels(), hmm.probabilities(sentences, pins))
    return viterbi_trellises(
        lattice, hmm.labels, sentences, note, float(opening), reach=hmm.beam, rivals=rivals
    )


def _trellis_notes(hmm: "HiddenMarkovModel", has_pins: bool) -> Iterator[str]:
    """What the figures are, and wherever they are not the textbook's."""
    settings = hmm.settings
    if settings.ngram == 2:
        yield "A transition is ln P(tag | the tag before); the start and the end count as tags."
    else:
        yield (
            "A transition is ln P(tag | the two tags before); the start and the end count as tags. "
            'So a box is a pair, such as "NN after DT". One with no "after" stands for all the '
            "pairs that are too rare to have transitions of their own."
        )
    if settings.unknown == "uniform":
        yield "A word score is ln P(word | tag), or 0 under every tag for an unknown word."
    else:
        yield (
            "A word score stands in for ln P(word | tag), and may be above 0: it is "
            "ln P(tag | word), from the word's counts and spelling, less most of ln P(tag). "
            "An unknown word has only its spelling to go by."
        )
    if has_pins:
        yield "A tag that is forced on a word that could not have it scores 0."
    if settings.smoothing != "add_one":
        yield "Capitalised and common words have states of their own within a tag."
    if (settings.ngram, settings.smoothing, settings.unknown) != (2, "add_one", "uniform"):
        yield "So these figures differ from the plain tables of probabilities by tag."
    elif any(name != tag for name, (tag, _) in zip(label_names(hmm.labels), hmm.labels)):
        yield "A tag counts apart with each UPOS, as in hmm_probabilities(model, by_upos=True)."
