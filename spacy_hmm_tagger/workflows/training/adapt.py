"""Teaches a saved pipeline some corrections, and saves the result as another."""

from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from ...analysis.scores import assess
from ...analysis.scores.label_sets import label_mismatch, lacking_types
from ...errors import InputError
from ...pipeline.base import Learner
from ...pipeline.tagger import Tagger
from ...registry.rows import TASK_OF
from ...tasks import ENTITIES, TASKS, Layer
from ...text.layers import annotated_docs, covered, has_examples, span_layer
from ...text.table import Table
from ..glossary import add_glossary
from ..gold import not_annotated, read_gold
from ..ready_made import is_pipeline, open_pipeline, pipeline_folder
from .components import Note, sentence_scores
from .lessons import NOTHING_TO_CORRECT, lesson_for
from .saving import check_destination, save_pipeline

_SHOWN = 5


class Adaptation(NamedTuple):
    """An adapted pipeline, and what became of it.

    changed: the names of the components that learnt something.
    unchanged: for each of the others, a sentence that says why.
    before, after: the scores on the gold tokens of `dev`, under spaCy's keys; else empty.
    """

    nlp: Language
    changed: list[str]
    unchanged: dict[str, str]
    before: dict[str, Any]
    after: dict[str, Any]


def adapt(
    model: str | Path,
    output: str | Path,
    *,
    corpus: str | Path | None = None,
    lexicon: str | Path | None = None,
    dev: str | Path | None = None,
    note: Note = lambda _: None,
    **reading: Any,
) -> Adaptation:
    """Adapt a pipeline and save it to the folder `output`, as the `adapt` command does."""
    if corpus is None and lexicon is None:
        raise InputError("There is nothing to adapt to. Give --corpus, --lexicon or both.")
    _check_output(Path(output), model)
    nlp, reading = open_pipeline(model), {"exact_words": True, **reading}
    table = None if corpus is None else _read_corrections(corpus, nlp, reading)
    held = None if dev is None else read_gold(dev, nlp, reading)
    before = {} if held is None else _scores(nlp, held, note, is_adapted=False)
    if dev is not None and not before:
        raise InputError(f"{dev} has nothing to score {model} on. Give another --dev.")
    if table is None:
        unchanged = dict.fromkeys(nlp.component_names, "It takes no glossary.")
    else:
        _note_unused_layers(nlp, model, table, note)
        unchanged = adapt_components(nlp, table, note)
    if lexicon is not None:  # after the corpus, which may bring the glossary's tags
        for name in add_glossary(nlp, lexicon, encoding=reading.get("encoding") or "utf-8"):
            unchanged.pop(name, None)
    changed = [name for name in nlp.component_names if name not in unchanged]
    if not changed:
        reasons = "".join(f"\n  {name}: {reason}" for name, reason in unchanged.items())
        raise InputError(f"No component of {model} changed, so nothing was saved.{reasons}")
    nlp.meta["performance"] = {}  # those were the old models' scores
    save_pipeline(nlp, Path(output))
    after = {} if held is None else _scores(nlp, held, note, is_adapted=True)
    return Adaptation(nlp, changed, unchanged, before, after)


def _read_corrections(corpus: str | Path, nlp: Language, reading: dict[str, Any]) -> Table:
    table = read_gold(corpus, nlp, reading)
    if not annotated_docs(table, sentences=True).any() and not any(table.cats):
        raise not_annotated(corpus, "adapt to")
    return table


def _note_unused_layers(nlp: Language, model: str | Path, corpus: Table, note: Note) -> None:
    assigned = {a for name in nlp.component_names for a in nlp.get_pipe_meta(name).assigns}
    for task in TASKS:
        layers = [layer for layer in task.writes if has_examples(corpus, layer)]
        if layers and assigned.isdisjoint(task.assigns):
            remedy = (
                "en_full has one" if task is ENTITIES and model == "en" else "`train` makes one"
            )
            title = layers[0].title.lower()
            note(f"{model} has no component to learn the corpus's {title}. {remedy}.")


def adapt_components(nlp: Language, corpus: Table, note: Note = lambda _: None) -> dict[str, str]:
    """Adapt each component that can learn from a corpus. Returns why each other one did not."""
    table, reasons = lesson_for(nlp, corpus, note)
    unchanged = {}
    for name, component in nlp.components:
        if reason := _try_adapting(nlp, name, table, reasons, note):
            unchanged[name] = reason
        if isinstance(component, Tagger):  # later components will see tags on every word
            table = table.annotated(component.fill(table))
    return unchanged


def _try_adapting(
    nlp: Language, name: str, table: Table, reasons: dict[str, str], note: Note
) -> str | None:
    """Adapt one component, or say why not. `reasons` says why a layer is not to be learnt."""
    component, task = nlp.get_pipe(name), TASK_OF.get(nlp.get_pipe_meta(name).factory)
    if not isinstance(component, Learner) or task is None:
        return "It has no model that can adapt."
    key = getattr(component, "spans_key", None)
    layers = task.writes if key is None else [span_layer(key)]
    left_out = " ".join(reasons[layer.key] for layer in layers if layer.key in reasons)
    taught = [layer for layer in layers if layer.key not in reasons and _teaches(table, layer)]
    if not taught:
        return left_out or f"The corpus has no {layers[0].title.lower()} for it."
    old, old_labels = component.learnt, set(component.labels)
    try:
        component.adapt(table)
    except InputError as error:
        return str(error)
    if left_out:
        note(f"{name} learns from {taught[0].title} alone. {left_out}")
    if new := [label for label in component.labels if label not in old_labels]:
        more = f" and {len(new) - _SHOWN:,} more" if new[_SHOWN:] else ""
        note(f"New labels of {name}: {', '.join(new[:_SHOWN])}{more}.")
    return NOTHING_TO_CORRECT if component.learnt is old else None


def _teaches(table: Table, layer: Layer) -> bool:
    """A single sentence is no example to train on, but may correct a split."""
    if layer.kind == "sentences":
        return bool(covered(table, layer).any())
    return has_examples(table, layer)


def _check_output(output: Path, model: str | Path) -> None:
    check_destination(output)
    source = pipeline_folder(model)
    # An installed package keeps its pipeline in a folder within it.
    own = [output] if is_pipeline(source) else [output, output.resolve().parent]
    if is_pipeline(output) and any(map(source.samefile, own)):
        raise InputError(f"{output} is the model to adapt, and would be lost. Give another output.")


def _scores(nlp: Language, held: Table, note: Note, *, is_adapted: bool) -> dict[str, Any]:
    evaluation = assess(nlp, held)
    for task in list(evaluation.tasks.values()):
        if message := label_mismatch(task, nlp):
            del evaluation.tasks[task.key]
            if not is_adapted:
                note(f"--dev: {message} {task.title} are not scored.")
        # Adapting may bring the types that the model lacked.
        elif is_adapted and (message := lacking_types(task, nlp)):
            note(f"--dev: {message}")
    return sentence_scores(nlp, held) | evaluation.scores
