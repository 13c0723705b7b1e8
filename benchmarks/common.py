"""What the benchmark scripts share: the data folder, side-by-side timing and the printed table."""

import gc
import lzma
import os
import sys
from pathlib import Path
from time import perf_counter

from spacy.tokens import Doc

from spacy_hmm_tagger.corpora import read_sentences


def data_folder():
    if "SPACY_HMM_TAGGER_DATA" not in os.environ:
        sys.exit("Set SPACY_HMM_TAGGER_DATA to the folder of corpora; see docs/benchmarks.md.")
    return Path(os.environ["SPACY_HMM_TAGGER_DATA"])


def use_one_core():
    """Some peers start threads; rustling does."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def ewt_sentences(part):
    """Each sentence of one of EWT's files, as (word, Penn tag, UPOS) triples."""
    path = data_folder() / "ud-english-ewt" / f"{part}.conllu"
    return [list(zip(s.words, s.tags, s.pos)) for s in read_sentences(path)]


def novel_paragraphs():
    (path,) = (data_folder() / "novels").glob("*.xz")
    return lzma.decompress(path.read_bytes()).decode().split("\n\n")


def as_docs(sentences, vocab, n, *, annotated=False):
    """Docs of `n` such sentences each."""
    docs = []
    for first in range(0, len(sentences), n):
        group = sentences[first : first + n]
        words, tags, pos = map(list, zip(*(word for sentence in group for word in sentence)))
        starts = [i == 0 for sentence in group for i in range(len(sentence))]
        annotation = {"tags": tags, "pos": pos} if annotated else {}
        docs.append(Doc(vocab, words, sent_starts=starts, **annotation))
    return docs


def seconds(work):
    """The wall time of one call."""
    gc.collect()
    start = perf_counter()
    work()
    return perf_counter() - start


def race(*contestants, rounds=5):
    """Each contestant's best time. They take turns, so that a slow spell hits them alike."""
    times = [[seconds(work) for work in contestants] for _ in range(rounds)]
    return [min(column) for column in zip(*times)]


def header(*cells):
    """Start a Markdown table."""
    print()
    row(*cells)
    row(*["---"] * len(cells))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def rate(n_words, time):
    """Words a second, as 4.8M or 72k."""
    speed = n_words / time
    return f"{speed / 1e6:.1f}M" if speed >= 1e6 else f"{speed / 1e3:.0f}k"


def ratio(peer_time, our_time):
    return f"{peer_time / our_time:.1f}×"
