"""What `adapt` gains and costs, and what `train --unlabelled` gains.

python benchmarks/adapting.py [adapt] [unlabelled]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import spacy
from common import data_folder, header, row

from spacy_hmm_tagger import load
from spacy_hmm_tagger.analysis.scores import score
from spacy_hmm_tagger.workflows.gold import read_gold, stream_gold
from spacy_hmm_tagger.workflows.training.adapt import adapt
from spacy_hmm_tagger.workflows.training.train import train

N_SENTENCES = 200


def first_sentences(treebank, folder):
    """A file with the start of a treebank's training file."""
    sentences = (data_folder() / treebank / "train.conllu").read_text("utf-8").split("\n\n")
    path = folder / f"{treebank}.conllu"
    path.write_text("\n\n".join(sentences[:N_SENTENCES]) + "\n\n", "utf-8")
    return path


def percent(nlp, path, *keys):
    """Accuracies on gold words."""
    scores = score(nlp, read_gold(path, nlp, {"exact_words": True}))
    return [f"{100 * scores[f'{key}_acc']:.2f}" for key in keys]


def adapting(folder):
    corrections = first_sentences("ud-english-atis", folder)
    test = data_folder() / "ud-english-atis" / "test.conllu"
    gum = data_folder() / "ud-english-gum" / "dev.conllu"

    def figures(nlp):
        on_atis = percent(nlp, test, "pos") + percent(nlp, corrections, "pos")
        return on_atis + percent(nlp, gum, "pos", "tag")

    header("Pipeline", "ATIS test UPOS", "The corrections", "GUM UPOS", "GUM Penn", "Seconds")
    for name in "en", "en_full":
        row(name, *figures(load(name)), "")
        adapt(name, folder / name, corpus=corrections)  # Numba may have to compile
        start = perf_counter()
        adapt(name, folder / name, corpus=corrections)
        seconds = perf_counter() - start
        row(f"{name}, adapted", *figures(spacy.load(folder / name)), f"{seconds:.1f}")


def unlabelled(folder):
    corpus, text = first_sentences("ud-english-ewt", folder), folder / "raw.txt"
    with text.open("w", encoding="utf-8") as stream:
        for table in stream_gold(data_folder() / "english-model-labelled", load("en"), {}):
            stream.writelines(f"{document}\n\n" for document in table.texts())
    header(f"`train --full` on {N_SENTENCES} sentences", "EWT test UPOS", "Penn", "Seconds")
    for name, raw in ("alone", None), ("with `--unlabelled`", text):
        start = perf_counter()
        train(corpus, folder / "trained", "en", full=True, unlabelled=raw)
        seconds = perf_counter() - start
        test = data_folder() / "ud-english-ewt" / "test.conllu"
        row(name, *percent(spacy.load(folder / "trained"), test, "pos", "tag"), f"{seconds:.1f}")


if __name__ == "__main__":
    parts = {"adapt": adapting, "unlabelled": unlabelled}
    with TemporaryDirectory() as work:
        for part in sys.argv[1:] or parts:
            parts[part](Path(work))
