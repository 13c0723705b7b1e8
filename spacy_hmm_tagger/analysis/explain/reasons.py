"""What spoke for each word's label, in the terms of the model that chose it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...grids import counted
from ...models.backoff.model import BackoffModel
from ...models.hmm import HiddenMarkovModel
from ...models.linear.model import LinearModel
from ...models.tagging import Pins, TagModel
from ...models.tree.model import TreeModel
from ...text.case import fold
from ...text.sentences import Sentences
from .hmm import emission_counts, hmm_of

_SHOWN = 3
_WINDOW = 2
_CONTEXT = 8
_MASK = "qzxqzx"  # a word that no model knows
_FLOOR = 1e-12


class Choice(NamedTuple):
    """A model's labels for some words.

    winners: each word's label. rivals: its likeliest label with another tag, or -1 for none.
    probabilities: (n_words, n_labels).
    """

    sentences: Sentences
    winners: np.ndarray
    rivals: np.ndarray
    probabilities: np.ndarray

    @classmethod
    def of(cls, model: TagModel, sentences: Sentences, pins: Pins | None) -> "Choice":
        winners, table = model.predict(sentences, pins), model.probabilities(sentences, pins)
        tags = np.array([tag for tag, _ in model.labels])
        others = table * (tags != tags[winners, None])
        return cls(
            sentences, winners, np.where(others.any(axis=1), others.argmax(axis=1), -1), table
        )

    @property
    def words(self) -> list[str]:
        return [self.sentences.words[i] for i in self.sentences.ids.tolist()]

    def log_odds(self, word: int, probabilities: np.ndarray | None = None) -> float:
        """Of the word's winner against its rival, or against all other labels."""
        row = self.probabilities[word] if probabilities is None else probabilities
        winner, rival = row[self.winners[word]], self.rivals[word]
        return float(
            np.log(winner + _FLOOR) - np.log((row[rival] if rival >= 0 else 1 - winner) + _FLOOR)
        )


def reasons(model: TagModel, choice: Choice) -> tuple[list[str], str]:
    """A line for each word, and how to read the lines."""
    odds = "Figures are log odds for the winner against the runner-up."
    if hmm := hmm_of(model):
        note = f"{odds} 'Word' is the emission's part, and 'context' the transitions'."
        return list(_from_counts(hmm, choice)), note
    if isinstance(model, LinearModel):
        return list(_from_features(model, choice)), odds
    if isinstance(model, TreeModel):
        return list(_from_tree(model, choice)), "The tests on the way to the word's leaf."
    if isinstance(model, BackoffModel):
        return list(_from_chain(model, choice)), "The step that answered, and what it saw."
    note = f"{odds} Each is what is lost when that word is replaced by an unknown one."
    return list(_from_masking(model, choice)), note


def _weighed(items: Iterable[tuple[str, float]]) -> str:
    """The few that count most for the winner, and the one that counts most against."""
    ranked = sorted(items, key=lambda item: -item[1])
    shown = [item for item in ranked[:_SHOWN] if item[1] >= 0.05]
    shown += [item for item in ranked[-1:] if item[1] <= -0.05]
    return ", ".join(f"{name} {weight:+.1f}" for name, weight in shown)


def _from_counts(hmm: HiddenMarkovModel, choice: Choice) -> Iterator[str]:
    seen: dict[str, Counter[str]] = {fold(word): Counter() for word in choice.words}
    for word, tag, count in emission_counts(hmm):
        if (counts := seen.get(fold(word))) is not None:
            counts[tag] += count
    guess = "guessed from its spelling" if hmm.settings.unknown == "suffix" else "any tag may do"
    lists, offsets, states, scores = hmm.candidates(choice.sentences, None)
    for i, word in enumerate(choice.words):
        tags = seen[fold(word)].most_common(_SHOWN)
        line = f"seen as {counted(tags)}" if tags else f"unknown, {guess}"
        own = slice(offsets[lists[i]], offsets[lists[i] + 1])
        emission = dict(zip(hmm.transitions.label_of[states[own]].tolist(), scores[own].tolist()))
        if choice.winners[i] in emission and choice.rivals[i] in emission:
            lead = emission[choice.winners[i]] - emission[choice.rivals[i]]
            line = f"word {lead:+.1f}, context {choice.log_odds(i) - lead:+.1f}; {line}"
        yield line


def _from_features(model: LinearModel, choice: Choice) -> Iterator[str]:
    sentences, extractor = choice.sentences, model.extractor
    keys = extractor.keys(sentences)
    keys[(model.cased_ids(sentences) % 2 == 1)[:, None] & extractor.case_sensitive] = 0
    for i, names in enumerate(extractor.names(sentences)):
        scores, rival = model.feature_scores(keys[i]), choice.rivals[i]
        leads = scores[:, choice.winners[i]] - (scores[:, rival] if rival >= 0 else scores.mean(1))
        items = list(zip(names, leads.tolist()))
        if rival >= 0 and model.decoding.search != "none":
            items.append(("neighbouring labels", choice.log_odds(i) - leads.sum()))
        yield _weighed(items)


def _from_tree(model: TreeModel, choice: Choice) -> Iterator[str]:
    nodes = model.fields()["nodes"]
    for node in model.candidates(choice.sentences, None).lists.tolist():
        tests = []
        while node:
            parent = np.searchsorted(nodes["child_offsets"], node, "right") - 1
            template = model.extractor.templates[nodes["questions"][parent]]
            is_else = node == nodes["child_offsets"][parent]
            tests.append(
                f"any other {template}" if is_else else f"{template}={nodes['values'][node]}"
            )
            node = parent
        yield ", ".join(reversed(tests)) or "the commonest tag"


def step_name(step: Any) -> str:
    """A step of a backoff chain, as the config gives it, in short."""
    if isinstance(step, str):
        return step
    shown = [f"{key}={step[key]}" for key in ("length", "lowercase", "tag") if key in step]
    return " ".join([step["step"], *shown])


def _from_chain(model: BackoffModel, choice: Choice) -> Iterator[str]:
    contexts, chain = model.fields()["contexts"], model.settings.chain or []
    lists = model.candidates(choice.sentences, None).lists
    forms = np.searchsorted(contexts["form_offsets"], lists, "right") - 1
    steps = np.searchsorted(contexts["step_offsets"], forms, "right") - 1
    for form, step in zip(forms.tolist(), steps.tolist()):
        if step < len(chain):
            yield f"{step_name(chain[step])}: {contexts['forms'][form]}".removesuffix(": ")
        else:
            yield "no step answered"


def _from_masking(model: TagModel, choice: Choice) -> Iterator[str]:
    """For a model that cannot be read: ask it again, with one word at a time hidden."""
    words = choice.words
    for first, last in pairwise(choice.sentences.offsets.tolist()):
        losses = defaultdict(list)
        for hidden in range(first, last):
            low, high = max(first, hidden - _CONTEXT), min(last, hidden + _CONTEXT + 1)
            masked = [*words[low:hidden], _MASK, *words[hidden + 1 : high]]
            table = model.probabilities(Sentences.of([masked]))
            for i in range(max(first, hidden - _WINDOW), min(last, hidden + _WINDOW + 1)):
                name = "the word" if i == hidden else f"word[{hidden - i:+}]={words[hidden]}"
                losses[i].append((name, choice.log_odds(i) - choice.log_odds(i, table[i - low])))
        yield from (_weighed(losses[i]) for i in range(first, last))
