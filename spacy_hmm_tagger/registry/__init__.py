"""The entry point. Importing it registers every factory, model, reader and scorer with spaCy.

Every `spacy.blank` and `spacy.load` imports it, so nothing here may import Numba or read a file.
"""

from . import classifiers, grammars, lemmatizers, names, readers, span_finders, taggers

__all__ = ["classifiers", "grammars", "lemmatizers", "names", "readers", "span_finders", "taggers"]
