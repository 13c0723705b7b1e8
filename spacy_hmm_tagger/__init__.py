"""Fast classical taggers, chunkers and classifiers for spaCy.

Every `spacy.blank` imports this package, so the public names load on first use.
"""

from .lazy import lazy_names

__all__, __getattr__ = lazy_names(
    __name__,
    {
        "bridge.noun_chunks": "install_noun_chunks",
        "corpora": "read_docs write_docs",
        "errors": "InputError",
        "features.attributes": "register_feature",
        "pipeline.tagger": "Tagging",
        "workflows.glossary": "add_glossary",
        "workflows.ready_made": "load",
    },
)


def __dir__() -> list[str]:
    return __all__
