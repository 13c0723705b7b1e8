"""Chooses the components that a corpus can teach, and fits them."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language

from ...analysis.scores import score
from ...errors import InputError
from ...grammar.word_order import grammar_for
from ...pipeline.base import Learner
from ...pipeline.expander import Expander
from ...pipeline.senter import Senter
from ...pipeline.tagger import Tagger
from ...registry.rows import FACTORIES, TASK_OF
from ...registry.short_names import full_name
from ...tasks import CATEGORIES, LEMMAS, MORPHOLOGY, MULTIWORD, SENTENCES, TAGS, TASKS, Task
from ...text.layers import annotated_docs, has_examples
from ...text.multiword import WORDS
from ...text.reshaping import first_documents
from ...text.table import Table
from ..gold import not_annotated
from .unlabelled import add_word_classes

_SENTENCIZER = "sentencizer"
_WORD_ORDER_SAMPLE = 50_000
# Where a smaller share of the tokens has several words, those do not pay for an expander.
_LEAST_MULTIWORD = 0.002

Note = Callable[[str], None]
"""Takes a sentence that tells the user of a choice made for them."""


class _Plan(NamedTuple):
    """A component to be added."""

    factory: str
    name: str
    config: dict[str, Any]


def fit_components(
    nlp: Language,
    table: Table,
    *,
    factories: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    label_groups: Sequence[Sequence[str]] = (),
    full: bool = False,
    unlabelled: str | Path | None = None,
    note: Note = lambda _: None,
) -> Language:
    """Add trained components to a blank pipeline, and a sentencizer if none finds sentences.

    factories: by default, those that the table can teach.
    settings: values by "NAME.KEY", as in {"hmm_tagger.model.ngram": 2}.
    label_groups: each adds a classifier, named after its labels.
    full: prefer accuracy to speed, in the factories that are not given.
    unlabelled: raw text to learn word classes from.
    """
    if factories:
        chosen = _completed(factories, table, note, full)
    else:
        chosen = default_factories(table, accurate=full)
    plans = _plans(chosen, label_groups)
    for key, value in (settings or {}).items():
        _apply_setting(plans, key, value)
    if SENTENCES not in map(TASK_OF.get, chosen):
        nlp.add_pipe(_SENTENCIZER)
    # All are added first, so that a wrong setting is refused before any training.
    components = [_add(nlp, plan) for plan in plans]
    trained = [
        component
        for plan, component in zip(plans, components)
        if isinstance(component, Learner) and not plan.config.get("pretrained")
    ]
    if unlabelled is not None:
        add_word_classes(nlp, trained, unlabelled, note)
    for plan, component in zip(plans, components):
        if plan.factory == "regex_chunker" and "grammar" not in plan.config:
            _suit_grammar(nlp, plan, table, note, required=bool(factories))
        elif hasattr(component, "fit") and not plan.config.get("pretrained"):
            try:
                component.fit(table)
            except InputError:
                # As when each sentence has a line of its own. The rest can still be learnt.
                if plan.name != _SENTENCIZER or len(plans) == 1:
                    raise
                note(f"Left out {plan.factory}: the corpus shows it no sentence bounds to learn.")
                nlp.replace_pipe(plan.name, _SENTENCIZER)
    return nlp


def held_out_scores(nlp: Language, held: Table) -> dict[str, Any]:
    """The scores of what `fit_components` made: on gold tokens, but from raw text for sentences."""
    return sentence_scores(nlp, held) | score(nlp, held)


def sentence_scores(nlp: Language, held: Table) -> dict[str, Any]:
    """The scores of a pipeline's learnt senter on raw text; empty if it has none."""
    senters = [name for name, component in nlp.pipeline if isinstance(component, Senter)]
    if not senters:
        return {}
    with nlp.select_pipes(enable=senters):
        found = score(nlp, held, raw=True)
    return {key: found[key] for key in SENTENCES.score_weights if key in found}


def untrained_components(nlp: Language) -> dict[str, str]:
    """The components that `fit_components` added but did not train, and what each has instead."""
    return {
        name: "the bundled model" if hasattr(component, "fit") else "rules"
        for name, component in nlp.pipeline
        if not hasattr(component, "fit") or nlp.get_pipe_config(name).get("pretrained")
    }


def check_factories(factories: Sequence[str]) -> None:
    """Refuse a name that is none of this package's components."""
    for factory in factories:
        if factory not in FACTORIES and factory != _SENTENCIZER:
            raise InputError(
                f"There is no component '{factory}'. Use one of {', '.join(sorted(FACTORIES))}."
            )


def taught_tasks(table: Table) -> list[Task]:
    """The tasks that a corpus has examples of, and that have a factory to learn them."""
    tasks = [task for task in TASKS if task.factory in FACTORIES]
    if not annotated_docs(table).any():  # sentences alone are what any list of tokens has
        tasks = [task for task in tasks if task is not SENTENCES]
    return [task for task in tasks if any(has_examples(table, layer) for layer in task.writes)]


def default_factories(
    table: Table, corpus: str | Path = "The corpus", *, accurate: bool = False, rules: bool = True
) -> list[str]:
    """The factories that `train` picks for a corpus. `corpus` names it in an error.

    accurate: prefer accuracy to speed.
    rules: whether rules stand in for a task that the corpus has no examples of.
    """
    taught = taught_tasks(table)
    if not taught:
        raise not_annotated(corpus, "learn from")
    # A tagged corpus's genres are no reason for a classifier that nobody asked for.
    taught = [task for task in taught if task is not CATEGORIES] or taught
    if np.count_nonzero(table.column(WORDS).ids) < _LEAST_MULTIWORD * len(table):
        taught = [task for task in taught if task is not MULTIWORD] or taught
    factories = []
    for task in TASKS:
        if task in taught:
            factories.append(task.best(accurate))
        elif rules and task.untrained and any(map(table.has, task.reads)):
            factories.append(task.untrained)
    return factories


def _completed(factories: Sequence[str], table: Table, note: Note, accurate: bool) -> list[str]:
    """The user's components in working order, with those that they need on raw text."""
    check_factories(factories)
    chosen = [factory for factory in dict.fromkeys(factories) if factory != _SENTENCIZER]
    tasks = [TASK_OF[factory] for factory in chosen if factory in TASK_OF]
    read = {column for task in tasks for column in task.reads}
    for task in taught_tasks(table):
        if task not in tasks and (own := [layer for layer in task.writes if layer.key in read]):
            lacking, factory = own[0].title.lower(), task.best(accurate)
            note(f"Added {factory}, since raw text comes without the {lacking} of this corpus.")
            chosen.append(factory)
    return sorted(chosen, key=_place)


def _place(factory: str) -> int:
    """Factories without a task come last, as they were registered."""
    if factory in TASK_OF:
        return TASKS.index(TASK_OF[factory])
    return len(TASKS) + list(FACTORIES).index(factory)


def _plans(factories: list[str], label_groups: Sequence[Sequence[str]]) -> list[_Plan]:
    plans = [_Plan(f, (f in TASK_OF and TASK_OF[f].component) or f, {}) for f in factories]
    for plan in plans if MULTIWORD.factory in factories else ():
        if TASK_OF.get(plan.factory) in (TAGS, MORPHOLOGY, LEMMAS):
            plan.config["expanded"] = True
    if not label_groups:
        return plans
    classifiers = [factory for factory in factories if TASK_OF.get(factory) is CATEGORIES]
    if len(classifiers) > 1:
        raise InputError("With --labels, name one classifier: it is trained once for each group.")
    classifier = classifiers[0] if classifiers else CATEGORIES.factory
    # A name becomes a folder and a section of the config.
    names = ["_".join(re.findall(r"[\w-]+", " ".join(labels))) for labels in label_groups]
    return [plan for plan in plans if plan.factory != classifier] + [
        _Plan(classifier, name or classifier, {"labels": list(labels)})
        for name, labels in zip(names, label_groups)
    ]


def _apply_setting(plans: list[_Plan], key: str, value: Any) -> None:
    name, *path = key.split(".")
    matches = [plan for plan in plans if name in (plan.name, plan.factory)]
    if not matches or not path:
        raise InputError(
            f"--set {key} must have the form NAME.KEY, where NAME is one of this pipeline's "
            f"components: {', '.join(plan.name for plan in plans)}."
        )
    for plan in matches:
        block = plan.config
        for section in path[:-1]:
            block = block.setdefault(section, {})
            if not isinstance(block, dict):
                raise InputError(f"--set {key} conflicts with an earlier --set. Give only one.")
        block[path[-1]] = value


def _add(nlp: Language, plan: _Plan) -> Any:
    try:
        return nlp.add_pipe(full_name(plan.factory), plan.name, config=plan.config)
    except InputError:
        raise
    except (ValueError, TypeError) as error:
        # spaCy's message ends with the whole config.
        reason = " ".join(str(error).partition("\n{")[0].split())
        remedy = f"A model's own settings go under `model`: --set {plan.name}.model.KEY=VALUE."
        raise InputError(
            f"'{plan.name}' cannot take its settings: {reason.rstrip('.')}. "
            + ("Check what --set gives it." if "model" in plan.config else remedy)
        ) from error


def _suit_grammar(nlp: Language, plan: _Plan, table: Table, note: Note, *, required: bool) -> None:
    """Give the grammar chunker the corpus's word order, or drop it if no `pos_` will reach it."""
    # What the tagger says, since the corpus may have no UPOS itself.
    sample = first_documents(table, _WORD_ORDER_SAMPLE).unannotated()
    for _, component in nlp.pipeline:
        if isinstance(component, Expander | Tagger):
            sample = sample.annotated(component.annotate(sample))
    if sample.has("pos"):
        grammar = grammar_for(sample, nlp.vocab.lang)
        nlp.replace_pipe(
            plan.name, full_name(plan.factory), config={**plan.config, "grammar": grammar}
        )
        return
    reason = (
        "its built-in grammar needs UPOS, and no built-in map fits this corpus's tags. "
        "Give the tagger a `tag_map`, or the chunker a `grammar`, with --set."
    )
    if required:
        raise InputError(f"regex_chunker cannot work: {reason}")
    note(f"Left out regex_chunker: {reason}")
    nlp.remove_pipe(plan.name)
