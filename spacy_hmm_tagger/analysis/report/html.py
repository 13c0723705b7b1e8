"""The HTML report: one file that loads nothing, runs no script, and shows text as text."""

from collections.abc import Sequence
from math import sqrt
from pathlib import Path
from typing import Any

from ...corpora.output import open_stream
from ...errors import InputError
from ...grids import percent
from ..scores import Evaluation
from ..scores.outcomes import Outcomes
from . import findings
from .crossval import CrossValidation, curve_table, fold_table, main_scores
from .curves import plot
from .rendering import render

_MAP_LABELS = 22
_TABLE_LABELS = 200
_ERRORS = 15


def check_report_path(path: str | Path) -> None:
    """Refuse a name that may be a corpus's: `--report *.conllu` must not cost a file."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, so give it a name such as {path}.html.")


def write_report(
    evaluations: Evaluation | Sequence[Evaluation], path: str | Path, *, corpus: str = ""
) -> None:
    """Write the scores, heat maps and errors of one model, or of several on one corpus."""
    listed = [evaluations] if isinstance(evaluations, Evaluation) else evaluations
    models = [
        {
            "name": evaluation.name,
            "notes": evaluation.notes,
            "description": findings.description(evaluation),
            "tokens": evaluation.tokens and percent(evaluation.tokens["f"]),
            "tasks": [_task(task, evaluation) for task in evaluation.tasks.values()],
        }
        for evaluation in listed
    ]
    comparison = findings.comparison(listed) if len(listed) > 1 else None
    _write("evaluation.html", path, corpus=corpus, models=models, comparison=comparison)


def write_crossval_report(
    results: Sequence[CrossValidation], path: str | Path, *, corpus: str = ""
) -> None:
    """Write each fold's scores and, where it was measured, the learning curve."""
    titles = main_scores(key for result in results for key in result.mean)
    curves = {key: [r for r in results if r.curve and key in r.mean] for key in titles}
    plots = [plot(titles[key], key, having) for key, having in curves.items() if having]
    tables = [fold_table(result) for result in results]
    tables += [curve_table(result) for result in results if result.curve]
    _write("crossval.html", path, corpus=corpus, plots=plots, tables=tables)


def _task(task: Outcomes, evaluation: Evaluation) -> dict[str, Any]:
    breakdown = findings.breakdown(task, evaluation.scores)
    has_labels = task.layer.has_label_set
    return {
        "title": task.title,
        "measure": findings.measure(task),
        "score": percent(task.micro()["f"]),
        "interval": findings.interval(task),
        "breakdown": [(name, percent(share)) for name, share in breakdown],
        "labels": findings.label_table(task, _TABLE_LABELS) if has_labels else None,
        "heat_map": _heat_map(task) if has_labels and len(task.counts()) > 1 else None,
        "errors": findings.error_tables(task, evaluation.gold, _ERRORS),
    }


def _heat_map(task: Outcomes) -> dict[str, Any]:
    """Right answers are shaded by their share of the row, and errors against the commonest."""
    labels, counts = findings.confusion(task, _MAP_LABELS)
    matrix = list(enumerate(counts))
    worst = max([1, *(n for i, row in matrix for j, n in enumerate(row) if i != j)])
    n_labels = min(len(task.counts()), _MAP_LABELS)

    def cell(i: int, j: int, n: int) -> dict[str, Any]:
        kind = "wrong" if i != j else "right" if i < n_labels else "mixed"
        heat = sqrt(n / worst) if i != j else n / max(sum(counts[i]), 1)
        return {"n": n, "kind": kind, "heat": round(heat, 2)}

    rows = [[cell(i, j, n) for j, n in enumerate(row)] for i, row in matrix]
    return {"labels": labels, "rows": rows}


def _write(template: str, path: str | Path, **values: Any) -> None:
    check_report_path(path)
    page = render(template, **values)
    with open_stream(Path(path)) as stream:
        stream.write(page.encode(errors="replace"))
