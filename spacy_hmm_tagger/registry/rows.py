"""Turns a row of a factory table into a registered factory."""

from collections.abc import Callable, Mapping
from typing import Any

from spacy.language import Language
from spacy.util import registry

from ..models.base import Trainer

FACTORIES: dict[str, Callable[..., Any]] = {}
"""Every factory name of this package, with the function that makes its component."""


def add_factory(
    name: str,
    make: Callable[..., Any],
    *,
    settings: Mapping[str, Any],
    assigns: list[str],
    model: type[Trainer] | None = None,
    scorer: str | None = None,
    score_weights: Mapping[str, float | None] | None = None,
) -> None:
    """Register a factory, and its model under the name that the model gives itself."""
    config = dict(settings)
    if model:
        registry.misc.register(model.name, func=model)
        config["model"] = {"@misc": model.name}
    if scorer:
        config["scorer"] = {"@scorers": scorer}
    FACTORIES[name] = make
    Language.factory(
        name,
        func=make,
        default_config=config,
        assigns=assigns,
        default_score_weights=dict(score_weights or {}),
    )
