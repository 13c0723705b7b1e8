"""Draws docs/images/taggers.svg: each tagger's accuracy against its speed, all raced in one run."""

from collections import Counter
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import spacy
from common import as_docs, ewt_sentences, header, race, rate, row, seconds, use_one_core
from crfs import train_crfsuite, usual_features
from nltk.tag.tnt import TnT
from tagging_speed import column, rustling

from spacy_hmm_tagger.registry.taggers import TAGGERS

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "taggers.svg"
# Where a name would cover a neighbour's: its offset in points, and its alignment.
PLACES = {"memm": (0, -13, "center"), "perceptron": (-7, -3, "right"), "window": (-7, -3, "right")}


def ours(name, train, test):
    tagger = spacy.blank("en").add_pipe(name)
    gold, docs = as_docs(train, tagger.vocab, 10, annotated=True), as_docs(test, tagger.vocab, 10)
    tagger.fit(gold[:5])  # loads the kernels
    time = seconds(lambda: tagger.fit(gold))
    found = [token.pos_ for doc in tagger.pipe(docs) for token in doc]
    return lambda: list(tagger.pipe(docs)), found, f"{time:.1f}"


def peers(train, test, folder):
    words = column(test, 0)
    hmm, tnt = rustling(column(train, 0), column(train, 2)), TnT()
    tnt.train([[word[::2] for word in sentence] for sentence in train])
    crf = train_crfsuite([(w, [], t) for w, t in zip(column(train, 0), column(train, 2))], folder)
    works = {
        "rustling HMM": lambda: hmm.predict(words),
        "NLTK TnT": lambda: column(map(tnt.tag, words), 1),
        "CRFsuite": lambda: [crf.tag(list(usual_features(sentence, []))) for sentence in words],
    }
    found = {name: list(chain(*work())) for name, work in works.items()}
    # rustling answers with numbers: each stands for the tag that it meets most in training.
    met = Counter(zip(chain(*hmm.predict(column(train, 0))), chain(*column(train, 2))))
    tag_of = dict(pair for pair, _ in reversed(met.most_common()))
    found["rustling HMM"] = [tag_of.get(state, "") for state in found["rustling HMM"]]
    return {name: (work, found[name], "") for name, work in works.items()}


def draw(points):
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "taggers"})
    figure, axes = plt.subplots(figsize=(8, 4.5), layout="constrained")
    for name, (speed, accuracy) in points.items():
        colour, marker = ("#0b62a4", "o") if name in TAGGERS else ("#666666", "s")
        short = name.removesuffix("_tagger")
        *offset, alignment = PLACES.get(short, (7, -3, "left"))
        axes.plot(speed, accuracy, marker, color=colour)
        axes.annotate(
            short, (speed, accuracy), offset, textcoords="offset points", ha=alignment, color=colour
        )
    axes.set(xscale="log", xlabel="Words a second, one core", ylabel="UPOS accuracy, EWT test")
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.0f}")
    axes.margins(x=0.12)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PICTURE, metadata={"Date": None})


if __name__ == "__main__":
    use_one_core()
    training, testing = ewt_sentences("train"), ewt_sentences("test")
    expected = [pos for sentence in testing for _, _, pos in sentence]
    with TemporaryDirectory() as scratch:
        entries = {name: ours(name, training, testing) for name in TAGGERS}
        entries |= peers(training, testing, scratch)
        times = race(*(work for work, _, _ in entries.values()))
    results = {}
    header("EWT test", "UPOS", "Words a second", "Training, seconds")
    for (name, (_, found, training_time)), time in zip(entries.items(), times):
        right = 100 * sum(map(str.__eq__, found, expected)) / len(expected)
        results[name] = len(expected) / time, right
        row(name, f"{right:.1f}", rate(len(expected), time), training_time)
    draw(results)
