"""Lets a user's component take a name such as `merge_chunks`, though this package is installed.

spaCy has one namespace for factories, refuses a second use of a name, and imports us with the
first `spacy.blank`. So each of our factories has a full name that is always ours, and a short
name that it holds only while nobody else wants it.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import catalogue
from spacy.language import Language
from spacy.util import registry

_held: set[str] = set()
_spacy_factory = vars(Language)["factory"].__func__


def full_name(name: str) -> str:
    """The name that means our factory in any program. The pipelines that we assemble use it."""
    return f"spacy_hmm_tagger_{name}"


def register(name: str, make: Callable[..., Any], **meta: Any) -> None:
    """Register a factory under its full name and, if that is free, under its short one."""
    Language.factory(full_name(name), func=make, **meta)
    Language.get_factory_meta(full_name(name)).factory = name
    if name not in registry.factories:
        Language.factory(name, func=make, **meta)
        _held.add(name)


@wraps(_spacy_factory)
def _factory(cls: type[Language], name: str, **options: Any) -> Any:
    # spaCy offers no hook before it refuses a name. `Language.component` comes this way too.
    if cls.lang is None and isinstance(name, str) and name in _held:
        _held.remove(name)
        del catalogue.REGISTRY[(*registry.factories.namespace, name)]
    return _spacy_factory(cls, name, **options)


Language.factory = classmethod(_factory)  # type: ignore[method-assign,assignment]
