"""An evaluation as tables: the summary, then each task's labels, confusions and errors."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...grids import Cell, Excerpt, Figure, Grid, count, counted, percent
from ...text.table import Table
from ..scores import Evaluation
from ..scores.outcomes import NONE, Outcomes, prf

_NOTHING = "(none)"
_CONTEXT_WORDS = 7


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


def comparison(evaluations: Sequence[Evaluation]) -> Grid:
    """Several models on one corpus, task by task."""
    rows = []
    for key in dict.fromkeys(key for evaluation in evaluations for key in evaluation.tasks):
        doers = [evaluation for evaluation in evaluations if key in evaluation.tasks]
        for evaluation in doers:
            task, is_first = evaluation.tasks[key], evaluation is doers[0]
            lead, margin = task.lead_over(doers[0].tasks[key])
            rows.append(
                [
                    measure(task) if is_first else "",
                    evaluation.name,
                    percent(task.micro()["f"]),
                    interval(task),
                    Figure("" if is_first else f"{100 * lead:+.2f} ± {100 * margin:.2f}"),
                    count(evaluation.words_per_second),
                ]
            )
    columns = ["Measure", "Model", "Score", "95% interval", "Lead", "Words a second"]
    note = "A lead over the first model that is within its margin may be chance."
    return Grid("Comparison", columns, rows, note)


def label_table(task: Outcomes, n: int | None = None) -> Grid:
    """Precision, recall and F1 of the `n` commonest labels."""
    counts = task.counts()
    rows = [
        [label, *(percent(share, 1) for share in prf(*numbers).values()), count(numbers[2])]
        for label, numbers in list(counts.items())[:n]
    ]
    note = f"The commonest {len(rows)} of {len(counts)}." if len(rows) < len(counts) else ""
    columns = ["Label", "Precision", "Recall", "F1", "Count"]
    return Grid(f"{task.title}: by label", columns, rows, note)


def confusion(task: Outcomes, n: int) -> Confusion:
    """The matrix of the `n` commonest labels, with one more row and column for the rest."""
    labels = list(task.counts())
    counts = task.confusion(labels[:n])
    if not (counts[-1].any() or counts[:, -1].any()):
        return Confusion(labels[:n], counts[:-1, :-1].tolist())
    return Confusion([*labels[:n], "(other)" if len(labels) > n else _NOTHING], counts.tolist())


def confusion_table(task: Outcomes, n: int) -> Grid:
    labels, counts = confusion(task, n)
    rows = [
        [label, *(Figure(number or ".") for number in row)] for label, row in zip(labels, counts)
    ]
    note = "A row is a label in the corpus, and a column what the model gave."
    return Grid(f"{task.title}: confusion matrix", ["", *labels], rows, note)


def error_tables(task: Outcomes, gold: Table, n: int) -> list[Grid]:
    """The `n` commonest kinds of error, each with an example."""
    if task.layer.kind not in ("words", "texts"):
        tables = [
            _span_errors(task, gold, n, task.gold, "missed"),
            _span_errors(task, gold, n, task.given, "wrong"),
        ]
    else:
        tables = [_label_errors(task, gold, n)]
    return [table for table in tables if table.rows]


def _commonest(errors: np.ndarray, group_of: Callable[[int], Hashable], n: int) -> list[Any]:
    """The `n` commonest kinds of the rows that are `errors`, each with its rows."""
    rows = defaultdict(list)
    for row in np.flatnonzero(errors).tolist():
        rows[group_of(row)].append(row)
    return sorted(rows.items(), key=lambda item: -len(item[1]))[:n]


def _label_errors(task: Outcomes, gold: Table, n: int) -> Grid:
    rows = []
    for pair, found in _commonest(~task.right, lambda i: (task.gold[i], task.given[i]), n):
        row: list[Cell] = [*(task.labels[label] or _NOTHING for label in pair), count(len(found))]
        if task.layer.kind == "words":
            words = [gold.sentences.words[i] for i in gold.sentences.ids[task.starts[found]]]
            commonest = Counter(words).most_common(3)
            start = task.starts[found[words.index(commonest[0][0])]]
            row += [counted(commonest), _excerpt(gold, start, start + 1)]
        else:
            row.append(Excerpt("", "", task.openings[task.groups[found[0]]]))
        rows.append(row)
    columns = ["Corpus", "Model", "Count", *["Words"] * (task.layer.kind == "words"), "Example"]
    return Grid(f"{task.title}: commonest errors", columns, rows)


def _span_errors(task: Outcomes, gold: Table, n: int, ids: np.ndarray, kind: str) -> Grid:
    """Group chunks by their tags, as a grammar sees them, and entities by their words.

    A sentence is shown by its last word, and only if it is the end that is wrong.
    """
    errors, starts, ends = ~task.right & (ids != NONE), task.starts, task.ends
    names = [name for name in ("pos", "tag") if task.layer.kind == "spans" and gold.has(name)]
    tags = gold.of_words(names[0]) if names else None
    if task.layer.kind == "sentences":
        errors, starts = errors & ~np.isin(ends, ends[task.right | (ids == NONE)]), ends - 1

    def group_of(row: int) -> tuple[str, str]:
        if tags is None:
            return task.labels[ids[row]], _text(gold, starts[row], ends[row])
        own = tags.values(slice(starts[row], ends[row]))
        return task.labels[ids[row]], " ".join(tag or "_" for tag in own)

    rows = [
        [*shown, count(len(found)), _excerpt(gold, starts[found[0]], ends[found[0]])]
        for shown, found in _commonest(errors, group_of, n)
    ]
    columns = ["Label", "Tags in corpus" if names else "Words", "Count", "Example"]
    if not task.layer.has_label_set:
        columns, rows = columns[1:], [row[1:] for row in rows]
    return Grid(f"{task.title}: {kind}", columns, rows, f"{errors.sum():,} in all.")


def _text(gold: Table, start: int, end: int) -> str:
    """Some words, with one space for any whitespace between them."""
    return " ".join(gold.spell(gold.word_rows[start], gold.word_rows[end - 1] + 1).split())


def _excerpt(gold: Table, start: int, end: int) -> Excerpt:
    """Some words, with those around them in their sentence."""
    offsets = gold.sentences.offsets
    first, last = (
        offsets[offsets.searchsorted(start, "right") - 1],
        offsets[offsets.searchsorted(end)],
    )
    low, high = max(first, start - _CONTEXT_WORDS), min(last, end + _CONTEXT_WORDS)
    focus = _text(gold, start, end)
    before = "… " * int(low > first) + _text(gold, low, end).removesuffix(focus)
    after = _text(gold, start, high).removeprefix(focus) + " …" * int(high < last)
    return Excerpt(before, focus, after)


def details(evaluation: Evaluation, n: int) -> Iterator[Grid]:
    """All tables but the summary, with up to `n` labels or errors in each."""
    for task in evaluation.tasks.values():
        if task.layer.has_label_set:
            yield label_table(task, n)
            if len(task.counts()) > 1:
                yield confusion_table(task, min(n, 10))
        yield from error_tables(task, evaluation.gold, n)
