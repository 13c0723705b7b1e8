"""The speed of the corpus readers and writers, beside spaCy's and NLTK's."""

import subprocess
import sys
import tempfile
from pathlib import Path

import spacy
from common import data_folder, header, race, rate, ratio, row
from spacy.training.converters import conllu_to_docs

from spacy_hmm_tagger import load, read_docs, write_docs

OUR_BROWN = """
import sys
from collections import Counter
from spacy_hmm_tagger.corpora import read_sentences
counts = Counter()
for sentence in read_sentences(sys.argv[1]):
    counts.update(sentence.tags)
"""
NLTK_BROWN = """
import sys
from collections import Counter
import nltk
from nltk.corpus.reader import CategorizedTaggedCorpusReader
nltk.data.path.append(sys.argv[1])
brown = CategorizedTaggedCorpusReader(sys.argv[1], r"c[a-z]\\d\\d", cat_file="cats.txt")
counts = Counter(tag for sentence in brown.tagged_sents() for _, tag in sentence)
"""
BROWN_WORDS = 1_161_192


def consume(docs):
    return sum(map(len, docs))


def compare_readers(data):
    header("Reading", "Words a second", "Peer", "Its words a second", "Ratio")
    path = data / "ud-english-ewt" / "train.conllu"
    nlp = spacy.blank("en")
    n_words = consume(read_docs(path, nlp))
    blank = [spacy.blank("en") for _ in range(2)]
    warm, cold, theirs = race(
        lambda: consume(read_docs(path, nlp)),
        lambda: consume(read_docs(path, blank.pop())),
        lambda: consume(conllu_to_docs(path.read_text("utf-8"), n_sents=10, no_print=True)),
        rounds=2,
    )
    for state, ours in ("words known to the Vocab", warm), ("a new Vocab", cold):
        speeds = rate(n_words, ours), "spaCy's `conllu_to_docs`", rate(n_words, theirs)
        row(f"CoNLL-U into Docs with noun phrases, {state}", *speeds, ratio(theirs, ours))

    def run(code):
        return lambda: subprocess.run([sys.executable, "-c", code, data / "brown"], check=True)

    ours, theirs = race(run(OUR_BROWN), run(NLTK_BROWN), rounds=2)
    speeds = rate(BROWN_WORDS, ours), "NLTK's Brown reader", rate(BROWN_WORDS, theirs)
    row("Counting Brown's tags, start-up included", *speeds, ratio(theirs, ours))


def time_formats(data, folder):
    header("Format, with tags, lemmas and chunks", "Words written a second", "Read into Docs")
    nlp = load("en")
    texts = [doc.text for doc in read_docs(data / "ud-english-ewt" / "dev.conllu", nlp)]
    docs = list(nlp.pipe(texts * 2))
    n_words = consume(docs)
    for format in ("conllu", "tagged", "pairs", "iob", "jsonl", "csv", "chunks", "spacy"):
        path = folder / f"out.{format}"
        write, read = race(
            lambda path=path: write_docs(docs, path),
            lambda path=path: consume(read_docs(path, nlp)),
            rounds=3,
        )
        row(f"`{format}`", rate(n_words, write), "" if format == "chunks" else rate(n_words, read))


if __name__ == "__main__":
    compare_readers(data_folder())
    with tempfile.TemporaryDirectory() as scratch:
        time_formats(data_folder(), Path(scratch))
