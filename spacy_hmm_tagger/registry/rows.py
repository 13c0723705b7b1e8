"""Turns a row of a factory table into a registered factory."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any

from spacy.util import registry

from ..errors import InputError
from ..models.base import Trainer, registered_name
from .short_names import register

FACTORIES: dict[str, Callable[..., Any]] = {}
"""Every factory name of this package, with the function that makes its component."""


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


def add_factory(
    name: str,
    make: Callable[..., Any],
    *,
    settings: Mapping[str, Any],
    assigns: list[str],
    requires: Sequence[str] = (),
    retokenizes: bool = False,
    model: str | None = None,
    scorer: str | None = None,
    score_weights: Mapping[str, float | None] | None = None,
) -> None:
    """Register a factory, and its model, which is given as for `add_model`.

    requires: what the component cannot do without, under its default settings.
    """
    config = dict(settings)
    if model:
        config["model"] = {"@misc": add_model(model)}
    if scorer:
        config["scorer"] = {"@scorers": scorer}
    FACTORIES[name] = make
    register(
        name,
        make,
        default_config=config,
        assigns=assigns,
        requires=list(requires),
        retokenizes=retokenizes,
        default_score_weights=dict(score_weights or {}),
    )
