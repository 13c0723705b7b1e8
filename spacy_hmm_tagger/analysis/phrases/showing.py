"""The ranked phrases as grids, as JSON, as a spreadsheet and as a web page."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...corpora.files import STANDARD_STREAM, extension
from ...corpora.formats.spreadsheet import write_rows
from ...corpora.output import open_stream
from ...errors import InputError
from ...grids import Cell, Figure, Grid, count
from ..report.html import write_page
from .ranking import Findings, Phrase, Ranking

MEASURE = "log-likelihood (Dunning 1993)"
_MAX_LABELS = 30
_DELIMITERS = {".csv": ",", ".tsv": "\t"}


def is_spreadsheet(path: str | Path) -> bool:
    """Whether an output is a spreadsheet, and not a web page. Any other name is refused."""
    if Path(path) == STANDARD_STREAM or extension(Path(path)) in _DELIMITERS:
        return True
    if Path(path).suffix.lower() in (".html", ".htm"):
        return False
    raise InputError(f"Give {path} the extension .csv, .tsv or .html. For JSON, use --json.")


def write_phrases(findings: Findings, path: str | Path, *, corpus: str = "") -> None:
    """Write a spreadsheet or a web page, as the extension says. "-" is CSV on standard output."""
    if not is_spreadsheet(path):
        shown = _shown(findings)
        phrases = [phrase for ranking in shown for phrase in ranking.phrases]
        longest = max((x.keyness if findings.by else x.count for x in phrases), default=0) or 1
        sections = [(_title(ranking), _size(ranking), ranking.phrases) for ranking in shown]
        values = {"by": findings.by, "notes": _notes(findings), "longest": longest}
        write_page("phrases.html", path, corpus=corpus, sections=sections, **values)
        return
    names = _columns(findings)
    rows = (
        [ranking.label] * bool(findings.by) + list(_fields(phrase, names).values())
        for ranking in findings.rankings
        for phrase in ranking.phrases
    )
    delimiter = _DELIMITERS.get(extension(Path(path)), ",")
    with open_stream(Path(path)) as stream:
        stream.writelines(write_rows(["label"] * bool(findings.by) + names, rows, delimiter))


def to_dict(findings: Findings) -> dict[str, Any]:
    """What `--json` prints."""
    names = _columns(findings)

    def described(ranking: Ranking) -> dict[str, Any]:
        phrases = [_fields(phrase, names) for phrase in ranking.phrases]
        return {"texts": ranking.n_texts, "words": ranking.n_words, "phrases": phrases}

    totals = {"texts": findings.n_texts, "words": findings.n_words}
    totals |= {"occurrences": findings.n_phrases, "distinct": findings.n_distinct}
    if not findings.by:
        return totals | described(findings.rankings[0])
    labels = {ranking.label: described(ranking) for ranking in findings.rankings}
    about = {"by": findings.by, "measure": MEASURE, "unlabelled": findings.n_unlabelled}
    return {**totals, **about, "labels": labels}


def _columns(findings: Findings) -> list[str]:
    return ["phrase", "count", *["elsewhere", "keyness"] * bool(findings.by), "example"]


def _fields(phrase: Phrase, names: list[str]) -> dict[str, Any]:
    fields = {
        "phrase": phrase.lemma,
        "count": phrase.count,
        "elsewhere": phrase.elsewhere,
        "keyness": round(phrase.keyness, 3),
        "example": "".join(phrase.example),
    }
    return {name: fields[name] for name in names}


def grids(findings: Findings) -> Iterator[Grid]:
    """A grid for each label that is shown, and then the notes."""
    columns = list(map(str.capitalize, _columns(findings)))
    for ranking in _shown(findings):
        rows: list[list[Cell]] = []
        for phrase in ranking.phrases:
            contrast = [count(phrase.elsewhere), Figure(f"{phrase.keyness:,.1f}")]
            figures = [count(phrase.count), *contrast * bool(findings.by)]
            rows.append([phrase.lemma, *figures, phrase.example])
        title = f"{_title(ranking)} ({_size(ranking)})"
        yield Grid(title, columns, rows) if rows else Grid(title, note="None.")
    summary, *others = _notes(findings)
    yield Grid(summary, note="\n".join(others))


def _shown(findings: Findings) -> list[Ranking]:
    """As many labels as a person would read: those with most words, in their usual order."""
    largest = sorted(findings.rankings, key=lambda ranking: -ranking.n_words)[:_MAX_LABELS]
    labels = {ranking.label for ranking in largest}
    return [ranking for ranking in findings.rankings if ranking.label in labels]


def _title(ranking: Ranking) -> str:
    return ranking.label or "The commonest phrases"


def _size(ranking: Ranking) -> str:
    return f"{_counted(ranking.n_texts, 'text')}, {_counted(ranking.n_words, 'word')}"


def _counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def _notes(findings: Findings) -> list[str]:
    notes = [f"{_counted(findings.n_phrases, 'phrase')}, {findings.n_distinct:,} different."]
    if findings.by:
        notes.append(
            f"Keyness is the {MEASURE} of a phrase that is more frequent in a label's texts than "
            "elsewhere. Below 10.8 it may well be chance."
        )
    if len(findings.rankings) > _MAX_LABELS:
        notes.append(
            f"These are the {_MAX_LABELS} largest of {len(findings.rankings):,} labels. "
            "CSV and JSON hold them all."
        )
    return notes + caveats(findings)


def caveats(findings: Findings) -> list[str]:
    """What a reader of the figures should know, in whatever form they are given."""
    notes = []
    if findings.n_unlabelled:
        notes.append(f"Left out {_counted(findings.n_unlabelled, 'text')} without a label.")
    if not findings.has_lemmas:
        notes.append("Words are counted as written. For lemmas, give a --model that has them.")
    return notes
