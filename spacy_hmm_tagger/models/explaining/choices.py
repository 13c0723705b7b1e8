"""The label that a model chose for each word, the alternatives, and the reasons."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ...grids import Grid, percent
from ...text.glosses import label_glosses
from ...text.sentences import Sentences
from ..guide import guided_pins, guided_probabilities
from ..tagging import Choice, Label, Pins, Reasons, TagModel

LOG_ODDS_NOTE = "Figures are log odds for the winner against the runner-up."

_SHOWN = 3
_LEAST_PROBABILITY = 0.0005
_WINDOW = 2
_CONTEXT = 8
_MASK = "qzxqzx"  # a word that no model knows


def choose(model: TagModel, sentences: Sentences, pins: Pins | None) -> Choice:
    """What the model makes of some sentences, with the help of its guide if it has one."""
    narrowed = guided_pins(model, sentences, pins)
    winners = model.predict(sentences, narrowed)
    probabilities = guided_probabilities(model, sentences, pins)
    rivals = runners_up(model.labels, winners, probabilities)
    return Choice(sentences, narrowed, winners, rivals, probabilities)


def runners_up(labels: list[Label], winners: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Each word's likeliest label with another tag than the winner's, or -1."""
    tags = np.array([tag for tag, _ in labels])
    others = probabilities * (tags != tags[winners, None])
    return np.where(others.any(axis=1), others.argmax(axis=1), -1)


def alternatives_grid(model: TagModel, choice: Choice) -> Grid:
    """Each word's likeliest tags. Labels that differ only in UPOS are pooled."""
    tags, meanings = [tag or "_" for tag, _ in model.labels], label_glosses(model.labels)
    thorough = model.predict_thoroughly(choice.sentences, choice.pins)
    rows, dropped = [], []
    for word, winner, best, probabilities in zip(
        choice.words, choice.winners, thorough, choice.probabilities
    ):
        by_tag = Counter[str]()
        for label in np.flatnonzero(probabilities).tolist():
            by_tag[tags[label]] += probabilities[label].item()
        tag = tags[winner]
        if by_tag[tags[best]] > by_tag[tag]:
            dropped.append(f"{tags[best]} for '{word}'")
        rows.append([word, tag, percent(by_tag.pop(tag, 0), 1), meanings.get(tag, "")])
        rows += [
            ["", other, percent(p, 1), meanings.get(other, "")]
            for other, p in by_tag.most_common(_SHOWN)
            if p >= _LEAST_PROBABILITY
        ]
    note = "Each word's first tag is the one given."
    if dropped:
        note += f" The tagger's quick search dropped the likelier {', '.join(dropped)}."
    return Grid("alternatives", ["Word", "Tag", "Probability", "Meaning"], rows, note)


def reason_grid(model: TagModel, choice: Choice) -> Grid:
    lines, note = model.reasons(choice)
    if model.guide:
        note += " A model of the parts of speech chooses first; its reasons are not listed apart."
    tags = [*(tag for tag, _ in model.labels), ""]
    rows = [
        [word, tags[winner], tags[rival], line]
        for word, winner, rival, line in zip(choice.words, choice.winners, choice.rivals, lines)
    ]
    return Grid("what spoke for the winner", ["Word", "Winner", "Runner-up", "Why"], rows, note)


def strongest(weights: Iterable[tuple[str, float]]) -> str:
    """The few reasons that count most for the winner, and the one that counts most against."""
    ranked = sorted(weights, key=lambda item: -item[1])
    shown = [item for item in ranked[:_SHOWN] if item[1] >= 0.05]
    shown += [item for item in ranked[-1:] if item[1] <= -0.05]
    return ", ".join(f"{name} {weight:+.1f}" for name, weight in shown)


def masking_reasons(model: TagModel, choice: Choice) -> Reasons:
    """For a model whose weights cannot be read: ask it again, with one word at a time hidden."""
    words, losses = choice.words, defaultdict(list)
    for first, last in pairwise(choice.sentences.offsets.tolist()):
        for hidden in range(first, last):
            low, high = max(first, hidden - _CONTEXT), min(last, hidden + _CONTEXT + 1)
            masked = Sentences.of([[*words[low:hidden], _MASK, *words[hidden + 1 : high]]])
            without = guided_probabilities(model, masked, None)
            for i in range(max(first, hidden - _WINDOW), min(last, hidden + _WINDOW + 1)):
                name = "the word" if i == hidden else f"word[{hidden - i:+}]={words[hidden]}"
                losses[i].append((name, choice.log_odds(i) - choice.log_odds(i, without[i - low])))
    note = f"{LOG_ODDS_NOTE} Each is what is lost when that word is replaced by an unknown one."
    return Reasons([strongest(losses[i]) for i in range(len(words))], note)
