"""Fast classical taggers, chunkers and classifiers for spaCy.

Every `spacy.blank` imports this package, so the public names load on first use.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "InputError": "errors",
    "Tagging": "pipeline.tagger",
    "install_noun_chunks": "bridge.noun_chunks",
    "load": "workflows.ready_made",
    "read_docs": "corpora",
    "register_feature": "features.attributes",
    "write_docs": "corpora",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
