"""Results as HTML that loads nothing, runs no script, and shows text as text.

A template fills a page of its own (a report) or, with less in it, a notebook's cell.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...corpora.output import open_stream
from ...errors import InputError
from ...grids import Grid, percent
from ...models.explaining.viterbi import VITERBI_TABLE
from ...models.hmm.explaining import HMMProbabilities
from ..scores import Evaluation
from ..scores.outcomes import Outcomes
from . import findings
from .crossval import CrossValidation, crossval_tables, main_scores
from .curves import plot
from .heat_maps import confusion_map, transition_map
from .mistakes import error_tables
from .rendering import render
from .trellis import lay_out_all

if TYPE_CHECKING:
    from ..explain import Explanation


class _Limits(NamedTuple):
    """The most that is shown. drawn_words: in all the trellises of one component."""

    map_labels: int
    table_labels: int
    errors: int
    rows: int | None
    drawn_words: int


_REPORT = _Limits(map_labels=22, table_labels=200, errors=15, rows=None, drawn_words=300)
_NOTEBOOK = _Limits(map_labels=10, table_labels=10, errors=5, rows=30, drawn_words=30)
_HMM_TAGS = 17  # as many as UPOS has
_HMM_WORDS = 5


def check_report_path(path: str | Path) -> None:
    """Refuse a name that may be a corpus's: `--report *.conllu` must not cost a file."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, so give it a name such as {path}.html.")


def write_report(
    evaluations: Evaluation | Sequence[Evaluation], path: str | Path, *, corpus: str = ""
) -> None:
    """Write the scores, heat maps and errors of one model, or of several on one corpus."""
    listed = [evaluations] if isinstance(evaluations, Evaluation) else evaluations
    write_page("evaluation.html", path, corpus=corpus, **_evaluations(listed, _REPORT))


def write_crossval_report(
    results: Sequence[CrossValidation], path: str | Path, *, corpus: str = ""
) -> None:
    """Write each fold's scores and, where it was measured, the learning curve."""
    write_page("crossval.html", path, corpus=corpus, **_crossvals(results, _REPORT))


def write_explanation(explanation: "Explanation", path: str | Path, *, model: str = "") -> None:
    """Write what `explain_text` or `explain_model` gave, with any trellises."""
    values = _explanation(explanation, _REPORT)
    write_page("explanation.html", path, corpus="", model=model, text=explanation.text, **values)


def evaluations_cell(evaluations: Sequence[Evaluation]) -> str:
    return _cell("evaluation.html", **_evaluations(evaluations, _NOTEBOOK))


def crossval_cell(results: Sequence[CrossValidation]) -> str:
    return _cell("crossval.html", **_crossvals(results, _NOTEBOOK))


def explanation_cell(explanation: "Explanation") -> str:
    return _cell("explanation.html", text="", **_explanation(explanation, _NOTEBOOK))


def grids_cell(grids: Iterable[Grid], heat_maps: Sequence[dict[str, Any]] = ()) -> str:
    shown = [grid.shortened(_NOTEBOOK.rows) for grid in grids]
    return _cell("tables.html", heat_maps=heat_maps, tables=shown)


def hmm_cell(hmm: HMMProbabilities) -> str:
    rows = [
        [
            tag,
            ", ".join(f"{w} ({p:.4f})" for w, p in islice(hmm.emissions[tag].items(), _HMM_WORDS)),
        ]
        for tag in hmm.tags[:_HMM_TAGS]
    ]
    emissions = Grid(
        "Emission probabilities", ["Tag", "P(word | tag)"], rows, "The likeliest words."
    )
    return grids_cell([emissions], [transition_map(hmm, _HMM_TAGS)])


def _evaluations(evaluations: Sequence[Evaluation], limits: _Limits) -> dict[str, Any]:
    models = [
        {
            "name": evaluation.name,
            "notes": evaluation.notes,
            "description": findings.description(evaluation),
            "tokens": evaluation.tokens and percent(evaluation.tokens["f"]),
            "tasks": [_task(task, evaluation, limits) for task in evaluation.tasks.values()],
        }
        for evaluation in evaluations
    ]
    comparison = findings.comparison(evaluations) if len(evaluations) > 1 else None
    return {"models": models, "comparison": comparison}


def _task(task: Outcomes, evaluation: Evaluation, limits: _Limits) -> dict[str, Any]:
    breakdown = findings.breakdown(task, evaluation.scores)
    has_matrix = findings.has_matrix(task)
    return {
        "title": task.title,
        "measure": findings.measure(task),
        "score": percent(task.micro()["f"]),
        "interval": findings.interval(task),
        "breakdown": [(name, percent(share)) for name, share in breakdown],
        "labels": findings.label_table(task, limits.table_labels),
        "heat_map": confusion_map(task, limits.map_labels) if has_matrix else None,
        "errors": error_tables(task, evaluation.gold, limits.errors),
    }


def _crossvals(results: Sequence[CrossValidation], limits: _Limits) -> dict[str, Any]:
    titles = main_scores(key for result in results for key in result.mean)
    curves = {key: [r for r in results if r.curve and key in r.mean] for key in titles}
    plots = [plot(titles[key], key, having) for key, having in curves.items() if having]
    return {"plots": plots, "tables": crossval_tables(results, limits.rows)}


def _explanation(explanation: "Explanation", limits: _Limits) -> dict[str, Any]:
    """The trellises stand in for the Viterbi table."""
    sections = []
    for name, grids, sentences, n_sentences in explanation.sections:
        figures, n_drawn = lay_out_all(sentences, limits.drawn_words)
        tables = [
            grid.shortened(limits.rows)._replace(title=grid.title[:1].upper() + grid.title[1:])
            for grid in grids
            if grid.title != VITERBI_TABLE
        ]
        undrawn = n_sentences - n_drawn if figures else 0
        sections.append({"name": name, "figures": figures, "undrawn": undrawn, "tables": tables})
    return {"sections": sections}


def _cell(template: str, **values: Any) -> str:
    return render(template, layout="notebook.html", **values)


def write_page(template: str, path: str | Path, **values: Any) -> None:
    check_report_path(path)
    page = render(template, layout="base.html", **values)
    with open_stream(Path(path)) as stream:
        stream.write(page.encode(errors="replace"))
