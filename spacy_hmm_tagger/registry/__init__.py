"""The entry point. Importing it registers every factory, model, reader and scorer with spaCy.

Every `spacy.blank` and `spacy.load` imports it, so a factory imports its component
when it is called, and a model is imported when a config names it.
"""

from . import (
    classifiers,
    expanders,
    grammars,
    names,
    readers,
    senters,
    span_finders,
    taggers,
    tokenizers,
    word_annotators,
)

__all__ = [
    "classifiers",
    "expanders",
    "grammars",
    "names",
    "readers",
    "senters",
    "span_finders",
    "taggers",
    "tokenizers",
    "word_annotators",
]
