"""The backoff, tree, Gibbs and neural taggers: accuracy on EWT, and speed beside their peers.

--stock also trains spaCy's stock tagger, and --full-tree gives NLTK's decision tree all of Brown
news instead of a tenth. Each takes some minutes.
"""

import sys
import tempfile
from argparse import ArgumentParser
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from time import process_time

import nltk
import spacy
from common import data_folder, header, race, rate, ratio, row, seconds
from nltk.tag.sequential import ContextTagger
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.models.backoff.model import DEFAULT_CHAIN

FACTORIES = ["backoff", "decision_tree", "gibbs", "window", "conv"]


def upos_docs(part, nlp):
    """EWT's Docs of ten sentences, with UPOS as their only tags."""
    path = data_folder() / "ud-english-ewt" / f"{part}.conllu"
    docs = read_docs(path, nlp, multiword="words")
    sentences = [[(t.text, t.pos_) for t in sent] for doc in docs for sent in doc.sents]
    groups = (sentences[i : i + 10] for i in range(0, len(sentences), 10))
    return [
        Doc(
            nlp.vocab,
            words=[word for sentence in group for word, _ in sentence],
            tags=[tag for sentence in group for _, tag in sentence],
            sent_starts=[i == 0 for sentence in group for i in range(len(sentence))],
        )
        for group in groups
    ]


def train_stock_tagger(folder):
    """What `spacy init config --pipeline tagger` and `spacy train` make, and its CPU seconds."""
    paths = {f"paths.{part}": str(folder / f"{part}.spacy") for part in ("train", "dev")}
    for part in ("train", "dev"):
        DocBin(docs=upos_docs(part, spacy.blank("en"))).to_disk(paths[f"paths.{part}"])
    init_config(lang="en", pipeline=["tagger"]).to_disk(folder / "config.cfg")
    start = process_time()
    with redirect_stdout(sys.stderr):
        train(folder / "config.cfg", folder, overrides=paths)
    return spacy.load(folder / "model-best"), process_time() - start


def pairs(docs):
    return [[(t.text, t.tag_) for t in sentence] for doc in docs for sentence in doc.sents]


def accuracy(tags, gold):
    expected = [tag for sentence in gold for _, tag in sentence]
    return f"{100 * sum(a == b for a, b in zip(tags, expected)) / len(expected):.2f}"


def tags_of(docs):
    return [token.tag_ for doc in docs for token in doc]


def fit(nlp, name, corpus, **model):
    """A fitted tagger, and the CPU seconds that fitting took."""
    tagger = nlp.create_pipe(f"{name}_tagger", config={"model": model})
    start = process_time()
    tagger.fit(corpus)
    return tagger, process_time() - start


def tagging(tagger, docs):
    return lambda: list(tagger.pipe(docs))


def measure_defaults(nlp, training, docs, gold):
    """Print each tagger's row, and return it with its training time."""
    header("EWT test, UPOS", "Accuracy", "Training, CPU seconds", "Words a second")
    fitted = {}
    for name in FACTORIES:
        tagger, time = fitted[name] = fit(nlp, name, training)
        (best,) = race(tagging(tagger, docs), rounds=3)
        speed = rate(sum(map(len, docs)), best)
        row(f"`{name}_tagger`", accuracy(tags_of(docs), gold), f"{time:.1f}", speed)
    return fitted


class LowercaseTagger(nltk.UnigramTagger):
    def context(self, tokens, index, history):
        return tokens[index].lower()


class SuffixTagger(ContextTagger):
    """NLTK's AffixTagger, with a step's `previous` and `max_count`."""

    def __init__(self, step, sentences, counts, backoff):
        super().__init__(None, backoff)
        self.length, self.previous = step["length"], step.get("previous", 0)
        self.skipped = {word for word, count in counts.items() if count > step["max_count"]}
        self._train(sentences, step["cutoff"])
        self.skipped = ()

    def context(self, tokens, index, history):
        word = tokens[index]
        if len(word) < 2 - self.length or word in self.skipped:
            return None
        return word[self.length :], history[index - 1] if self.previous and index else None


def nltk_chain(sentences):
    """Our default chain, from NLTK's classes."""
    *_, regex = (step for step in DEFAULT_CHAIN if "patterns" in step)
    counts = Counter(word for sentence in sentences for word, _ in sentence)
    tagger = nltk.DefaultTagger("NOUN")
    for step in reversed([step for step in DEFAULT_CHAIN if "length" in step]):
        tagger = SuffixTagger(step, sentences, counts, tagger)
    tagger = nltk.RegexpTagger(list(zip(regex["patterns"], ["X", "NUM", "PUNCT", "PROPN"])), tagger)
    for kind in (LowercaseTagger, nltk.UnigramTagger):  # whole tables, which answer soonest
        tagger = kind(model=kind(sentences)._context_to_tag, backoff=tagger)
    tagger = nltk.BigramTagger(sentences, backoff=tagger)
    return nltk.TrigramTagger(sentences, backoff=tagger, cutoff=2)


def compare(task, n_words, peer_time, our_time, *accuracies):
    speeds = (f"{n_words / time:,.0f}" for time in (peer_time, our_time))
    row(task, *speeds, ratio(peer_time, our_time), " / ".join(accuracies))


def compare_backoff(ours, training, docs, gold):
    peer, words = nltk_chain(pairs(training)), [[word for word, _ in s] for s in gold]
    times = race(lambda: peer.tag_sents(words), tagging(ours, docs))
    theirs = [tag for sentence in peer.tag_sents(words) for _, tag in sentence]
    scores = accuracy(theirs, gold), accuracy(tags_of(docs), gold)
    compare("Backoff: NLTK, tagging", len(theirs), *times, *scores)


def compare_trees(nlp, full):
    """The suffix recipe. NLTK's training features are made before its clock starts."""
    news = list(read_docs(data_folder() / "brown", nlp, categories="news"))
    docs, training = news[: len(news) // 10], news[len(news) // 10 :: 1 if full else 10]
    gold, words = pairs(docs), [pair for sentence in pairs(training) for pair in sentence]
    counts = Counter(word.lower()[-n:] for word, _ in words for n in (1, 2, 3) if len(word) >= n)
    suffixes = [suffix for suffix, _ in counts.most_common(100)]

    def features(word):
        return {suffix: word.lower().endswith(suffix) for suffix in suffixes}

    examples = [(features(word), tag) for word, tag in words]
    start = process_time()
    peer = nltk.DecisionTreeClassifier.train(examples)
    peer_time = process_time() - start
    ours, our_time = fit(nlp, "decision_tree", training, features=["ending100"])
    compare("Suffix tree: NLTK, training", len(words), peer_time, our_time)
    texts = [word for sentence in gold for word, _ in sentence]
    items = list(map(features, texts))
    whole, classifying, our_time = race(
        lambda: [peer.classify(features(word)) for word in texts],
        lambda: peer.classify_many(items),
        tagging(ours, docs),
    )
    scores = accuracy(peer.classify_many(items), gold), accuracy(tags_of(docs), gold)
    compare("Suffix tree: NLTK, tagging", len(items), whole, our_time, *scores)
    compare("The same, with NLTK's features ready", len(items), classifying, our_time)


def compare_networks(fitted, stock, stock_time, training, gold):
    docs = upos_docs("test", stock)
    n_training = sum(map(len, training))
    stock.get_pipe("tagger").cfg["overwrite"] = True  # the Docs hold the gold tags
    theirs = accuracy(tags_of(stock.pipe(docs)), gold)
    for name in ("window", "conv"):
        ours, our_time = fitted[name]
        compare(f"`{name}_tagger`: spaCy's, training", n_training, stock_time, our_time)
        times = race(tagging(stock, docs), tagging(ours, docs), rounds=3)
        scores = theirs, accuracy(tags_of(docs), gold)
        compare(f"`{name}_tagger`: spaCy's, tagging", sum(map(len, docs)), *times, *scores)


def time_gibbs_recipe(nlp):
    training, docs = (
        list(read_docs(data_folder() / "brown-12" / f"{part}.txt", nlp, format="pairs"))
        for part in ("train", "test")
    )
    settings = {"samples": 5500, "burn_in": 3500, "lowercase": True}
    time = seconds(lambda: list(fit(nlp, "gibbs", training, **settings)[0].pipe(docs)))
    header("Brown-12", "Seconds to train and tag")
    row("`gibbs_tagger`, 5,500 samples", f"{time:.1f}")


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--stock", action="store_true")
    parser.add_argument("--full-tree", action="store_true")
    options = parser.parse_args()
    nlp = spacy.blank("en")
    training, docs = upos_docs("train", nlp), upos_docs("test", nlp)
    gold = pairs(docs)
    fitted = measure_defaults(nlp, training, docs, gold)
    header("Model: peer", "Peer's words a second", "Ours", "Speed-up", "Accuracy, peer / ours")
    compare_backoff(fitted["backoff"][0], training, docs, gold)
    compare_trees(nlp, options.full_tree)
    if options.stock:
        with tempfile.TemporaryDirectory() as folder:
            compare_networks(fitted, *train_stock_tagger(Path(folder)), training, gold)
    time_gibbs_recipe(nlp)


if __name__ == "__main__":
    main()
