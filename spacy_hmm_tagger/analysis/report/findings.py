"""An evaluation as tables: the summary, then each task's labels, confusions and errors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...grids import Figure, Grid, count, percent
from ..scores import Evaluation
from ..scores.outcomes import Outcomes, prf
from .mistakes import NOTHING, error_tables, features


class Confusion(NamedTuple):
    """counts: by gold label (rows) and given label."""

    labels: list[str]
    counts: list[list[int]]


def measure(task: Outcomes) -> str:
    """What `task.micro()["f"]` is called."""
    is_accuracy = task.layer.kind in ("words", "texts") and task.gold.all() and task.given.all()
    return f"{task.title}, {'accuracy' if is_accuracy else 'F1'}"


def summary(evaluation: Evaluation) -> Grid:
    """One model's main figures."""
    scores, rows = evaluation.scores, []
    if evaluation.tokens:
        rows.append(["Words found, F1", percent(evaluation.tokens["f"]), ""])
    for task in evaluation.tasks.values():
        rows.append([measure(task), percent(task.micro()["f"]), interval(task)])
        rows += [[f"  {name}", percent(share), ""] for name, share in breakdown(task, scores)]
    columns = ["Measure", "Score", "95% interval"]
    return Grid(f"Scores of {evaluation.name}", columns, rows, description(evaluation))


def description(evaluation: Evaluation) -> str:
    """The size of the corpus, and the model's speed on it."""
    gold = evaluation.gold
    if len(gold):
        text = f"{len(gold.word_rows):,} words in {len(gold.sentences.offsets) - 1:,} sentences"
    else:
        text = f"{evaluation.n_words:,} words in {evaluation.n_texts:,} texts"
    if evaluation.is_known is not None:
        text += f", with {1 - evaluation.is_known.mean():.1%} of the words unknown to the model"
    return f"{text}; {evaluation.words_per_second:,.0f} words a second on this first pass."


def breakdown(task: Outcomes, scores: dict[str, Any]) -> Iterator[tuple[str, float]]:
    """The figures that stand under a task's main one."""
    names = {
        "known_acc": "known words",
        "unknown_acc": "unknown words",
        "p": "precision",
        "r": "recall",
        "macro_f": "macro F1",
    }
    for suffix, name in names.items():
        if f"{task.key}_{suffix}" in scores:
            yield name, scores[f"{task.key}_{suffix}"]
    if task.key == ("tag" if "tag_acc" in scores else "pos"):
        yield "whole sentences", scores["sent_acc"]


def interval(task: Outcomes) -> Figure:
    low, high = task.interval()
    return Figure(f"{100 * low:.2f} to {100 * high:.2f}")


def signed_lead(lead: float, margin: float) -> Figure:
    return Figure(f"{100 * lead:+.2f} ± {100 * margin:.2f}")


def comparison(evaluations: Sequence[Evaluation]) -> Grid:
    """Several models on one corpus, task by task."""
    rows = []
    for key in dict.fromkeys(key for evaluation in evaluations for key in evaluation.tasks):
        doers = [evaluation for evaluation in evaluations if key in evaluation.tasks]
        for evaluation in doers:
            task, is_first = evaluation.tasks[key], evaluation is doers[0]
            rows.append(
                [
                    measure(task) if is_first else "",
                    evaluation.name,
                    percent(task.micro()["f"]),
                    interval(task),
                    Figure() if is_first else signed_lead(*task.lead_over(doers[0].tasks[key])),
                    count(evaluation.words_per_second),
                ]
            )
    columns = ["Measure", "Model", "Score", "95% interval", "Lead", "Words a second"]
    note = "A lead over the first model that is within its margin may be chance."
    return Grid("Comparison", columns, rows, note)


def label_table(task: Outcomes, n: int) -> Grid | None:
    """Precision, recall and F1 of the `n` commonest labels or features, if the task has such."""
    if task.key != "morph" and not task.layer.has_label_set:
        return None
    kind, counts = (
        ("label", task.counts()) if task.key != "morph" else ("feature", _by_feature(task))
    )
    rows = [
        [label, *(percent(share, 1) for share in prf(*numbers).values()), count(numbers[2])]
        for label, numbers in list(counts.items())[:n]
    ]
    note = f"The commonest {len(rows)} of {len(counts)}." if len(rows) < len(counts) else ""
    columns = [kind.capitalize(), "Precision", "Recall", "F1", "Count"]
    return Grid(f"{task.title}: by {kind}", columns, rows, note) if rows else None


def _by_feature(task: Outcomes) -> dict[str, tuple[int, int, int]]:
    """As `Outcomes.counts`, for the features in the labels, such as Number."""
    right, given, gold = Counter[str](), Counter[str](), Counter[str]()
    for pair, n in Counter(zip(task.gold.tolist(), task.given.tolist())).items():
        wanted, said = (set(features(task.labels[label])) for label in pair)
        for counter, own in ((right, wanted & said), (given, said), (gold, wanted)):
            counter.update({feature.partition("=")[0]: n for feature in own})
    names = sorted(gold | given, key=lambda name: (-gold[name], name))
    return {name: (right[name], given[name], gold[name]) for name in names}


def has_matrix(task: Outcomes) -> bool:
    return task.layer.has_label_set and len(task.counts()) > 1


def confusion(task: Outcomes, n: int) -> Confusion:
    """The matrix of the `n` commonest labels, with one more row and column for the rest."""
    labels = list(task.counts())
    counts = task.confusion(labels[:n])
    if not (counts[-1].any() or counts[:, -1].any()):
        return Confusion(labels[:n], counts[:-1, :-1].tolist())
    return Confusion([*labels[:n], "(other)" if len(labels) > n else NOTHING], counts.tolist())


def confusion_table(task: Outcomes, n: int) -> Grid:
    labels, counts = confusion(task, n)
    rows = [
        [label, *(Figure(number or ".") for number in row)] for label, row in zip(labels, counts)
    ]
    note = "A row is a label in the corpus, and a column what the model gave."
    return Grid(f"{task.title}: confusion matrix", ["", *labels], rows, note)


def details(evaluation: Evaluation, n: int) -> Iterator[Grid]:
    """All tables but the summary, with up to `n` labels or errors in each."""
    for task in evaluation.tasks.values():
        if labels := label_table(task, n):
            yield labels
        if has_matrix(task):
            yield confusion_table(task, min(n, 10))
        yield from error_tables(task, evaluation.gold, n)
