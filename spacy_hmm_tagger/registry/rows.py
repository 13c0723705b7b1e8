"""Turns a row of a factory table into a registered factory."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from typing import Any

from spacy.util import registry

from ..errors import InputError
from ..models.base import Trainer, registered_name
from ..tasks import Task
from .short_names import register

FACTORIES: dict[str, Callable[..., Any]] = {}
"""Every factory name of this package, with the function that makes its component."""
TASK_OF: dict[str, Task] = {}
"""The task of each factory that has one."""


class _Deferred:
    """Stands in the registry for a trainer's class, whose module it imports on first use."""

    def __init__(self, path: str) -> None:
        self._module, _, self.__name__ = path.rpartition(".")

    @property
    def __wrapped__(self) -> type[Trainer]:  # where `inspect.signature` finds the settings
        return getattr(import_module(f"..models.{self._module}", __package__), self.__name__)

    def __call__(self, **settings: Any) -> Trainer:
        return self.__wrapped__(**settings)


def add_model(path: str) -> str:
    """Register a trainer by its path under `models`, such as "hmm.HMM". Returns its name."""
    trainer = _Deferred(path)
    name = registered_name(trainer.__name__)
    registry.misc.register(name, func=trainer)
    return name


def check_model(name: str, model: object, kind: type) -> Any:
    """Refuse a model that is made for another task.

    Factories annotate `model` as `object`: before version 1, confection rebuilds any dataclass
    that an annotation names, and refuses ours.
    """
    if not isinstance(model, kind):
        given = model.name if isinstance(model, Trainer) else repr(model)
        raise InputError(f"'{name}' cannot use {given}. Leave `@misc` out of its `model`.")
    return model


def _score(task: Task, examples: Any, **settings: Any) -> dict[str, Any]:
    from ..analysis.scores.examples import score_examples

    return score_examples(task, examples, **settings)


def add_factory(
    name: str,
    make: Callable[..., Any],
    *,
    settings: Mapping[str, Any],
    task: Task | None = None,
    model: str | None = None,
    **meta: Any,
) -> None:
    """Register a factory, and its model, which is given as for `add_model`.

    task: gives `make` a `scorer`, and spaCy the `assigns`, `requires` and score weights.
    meta: other arguments of `Language.factory`, or ones that differ from the task's.
    """
    config = dict(settings)
    if model:
        config["model"] = {"@misc": add_model(model)}
    if task:
        scorer = f"spacy_hmm_tagger.{task.name}_scorer.v1"
        registry.scorers.register(scorer, func=lambda: partial(_score, task))
        config["scorer"] = {"@scorers": scorer}
        meta = {"assigns": task.assigns, "requires": task.requires, **meta}
        meta["default_score_weights"] = task.score_weights
        TASK_OF[name] = task
    FACTORIES[name] = make
    register(name, make, default_config=config, **meta)
