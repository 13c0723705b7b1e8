"""Makes the English training corpus: `python -m tools.english.corpus DATA WORK`.

DATA holds `english-model-labelled/` and `ud-english-ewt/`. The same data gives the same files.
"""

import gc
import sys
from pathlib import Path

from . import treebank
from .contacts import replace_contacts
from .conventions import Conventions
from .treebank import Document, Sentence, words_of
from .variants import variants

LABELLED, EWT, HELD_OUT = "train-labelled.conllu", "train-ewt.conllu", "heldout.conllu"
_HELD_OUT_EVERY = 33  # documents


def make_corpus(data: Path, work: Path) -> None:
    """Write the model-labelled text, its held-out part and the treebank, in one convention."""
    train: list[Document] = []
    held_out: list[Document] = []
    for path in sorted((data / "english-model-labelled").glob("*.conllu.xz")):
        for i, document in enumerate(treebank.read(path), 1):
            _drop_unusable(document)
            if document.sentences:
                (train if i % _HELD_OUT_EVERY else held_out).append(document)
    ewt = treebank.read(data / "ud-english-ewt" / "train.conllu")

    conventions = Conventions(ewt, train)
    conventions.mend_labelled(train + held_out)
    conventions.mend_treebank(ewt)
    replace_contacts(words_of(ewt + train + held_out))

    work.mkdir(parents=True, exist_ok=True)
    treebank.write(work / LABELLED, [*train, *variants(train)])
    treebank.write(work / EWT, ewt)
    treebank.write(work / HELD_OUT, held_out)


def _drop_unusable(document: Document) -> None:
    kept: list[Sentence] = []
    starts_paragraph = False
    for sentence in document.sentences:
        starts_paragraph |= sentence.starts_paragraph
        # The teacher left markup and broken-off words untagged; "â€" is UTF-8 read as Latin.
        if all(word.tag != "_" and "â€" not in word.form for word in sentence.words):
            sentence.starts_paragraph, starts_paragraph = starts_paragraph, False
            kept.append(sentence)
    document.sentences = kept


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    gc.disable()  # it would walk millions of words again and again, and none is in a cycle
    make_corpus(Path(sys.argv[1]), Path(sys.argv[2]))
