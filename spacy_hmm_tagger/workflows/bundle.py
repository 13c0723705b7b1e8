"""Rebuilds the bundled English models: `python -m spacy_hmm_tagger.workflows.bundle TRAIN`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy

from ..corpora import read_docs
from ..errors import InputError
from ..models.pretrained import write_bundled
from ..registry.short_names import full_name
from .contacts import without_contacts

BUNDLED_FACTORIES = ("hmm_tagger", "crf_tagger", "crf_chunker", "lookup_lemmatizer")


def rebuild_english(treebank: Path) -> Iterator[tuple[str, bool]]:
    """Train each model with default settings. Yields its factory, and whether its file changed."""
    nlp = spacy.blank("en")
    docs = list(without_contacts(read_docs(treebank, nlp)))
    for factory in BUNDLED_FACTORIES:
        component: Any = nlp.add_pipe(full_name(factory))
        data = component.fit(docs).to_bytes()
        yield factory, write_bundled("en", component.trainer.name, data, component.labels)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Give the path of the English Web Treebank's training file.")
    try:
        for name, changed in rebuild_english(Path(sys.argv[1])):
            print(f"{name}: {'rebuilt' if changed else 'unchanged'}")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
