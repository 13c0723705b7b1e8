"""Rebuilds bundled English models: `python -m tools.english.bundle DATA [MODEL ...]`.

DATA is the folder of corpora that `tools.english.corpus` takes. Without names, it rebuilds all.
"""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy_hmm_tagger.models.pretrained import write_bundled

from .corpus import make_corpus
from .crfs import train_crf_chunker, train_crf_ner, train_crf_tagger
from .lemmas import train_lemmatizer
from .morphology import train_morphologizer
from .sentences import train_senter
from .tagger_hmm import train_hmm

TRAINERS: dict[str, Callable[[Path], Any]] = {
    "hmm_tagger": train_hmm,
    "learnt_senter": train_senter,
    "crf_morphologizer": train_morphologizer,
    "lookup_lemmatizer": train_lemmatizer,
    "crf_tagger": train_crf_tagger,
    "crf_chunker": train_crf_chunker,
    "crf_ner": train_crf_ner,
}
"""Each takes the folder of the training corpus, and returns a fitted component."""


def rebuild(work: Path, names: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Train and write each model. Yields its name, and whether its file changed."""
    for name in names:
        component = TRAINERS[name](work)
        data = component.to_bytes()
        yield name, write_bundled("en", component.trainer.name, data, component.labels)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(TRAINERS):
        sys.exit(f"{__doc__}The models are {', '.join(TRAINERS)}.")
    gc.set_threshold(100_000)  # it would walk millions of words again and again
    with TemporaryDirectory() as folder:
        make_corpus(Path(sys.argv[1]), Path(folder))
        for name, changed in rebuild(Path(folder), sys.argv[2:] or TRAINERS):
            print(f"{name}: {'rebuilt' if changed else 'unchanged'}")
