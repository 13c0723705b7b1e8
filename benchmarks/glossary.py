"""The bundled pipelines on a quarter of the novels, with and without a glossary of 100,000 words.

The glossary is of the text's own words, all but the 200 commonest, with the readings that
`en_full` gives them. One in ten gets another tag, and hyphenated words are listed whole. The
text has too few words, so pairs of them with a hyphen make up the number.
"""

import csv
import gc
import random
import re
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import spacy
from common import header, novel_paragraphs, rate, row, use_one_core

from spacy_hmm_tagger import add_glossary, load
from spacy_hmm_tagger.text.glossary import Glossary
from spacy_hmm_tagger.workflows.running import Runner

N_ENTRIES, N_COMMONEST = 100_000, 200
PARAGRAPHS_A_TURN = 200  # about 64 KB
OTHER_TAGS = [("NN", "NOUN"), ("NNP", "PROPN"), ("JJ", "ADJ"), ("VB", "VERB")]


def turns(paragraphs):
    starts = range(0, len(paragraphs), PARAGRAPHS_A_TURN)
    return [paragraphs[i : i + PARAGRAPHS_A_TURN] for i in starts]


def annotated_words(nlp, paragraphs):
    """How often each word has each tag, part of speech and lemma."""
    runner, counts = Runner(nlp), Counter()
    for texts in turns(paragraphs):
        table = runner.annotate(runner.tokenize(texts))
        columns = table.text, *map(table.column, ("tag", "pos", "lemma"))
        counts.update(zip(*(column.values(table.word_rows) for column in columns)))
    return counts


def make_entries(paragraphs):
    """Each word's readings, and how many of the words occur in the text."""
    choose, totals, entries = random.Random(0), Counter(), defaultdict(set)
    for (word, *reading), times in annotated_words(load("en_full"), paragraphs).items():
        if word.isalpha():
            totals[word.lower()] += times
            entries[word].add(tuple(reading))
    commonest = {word for word, _ in totals.most_common(N_COMMONEST)}
    entries = {word: own for word, own in entries.items() if word.lower() not in commonest}
    plain = list(entries)
    hyphenated = re.findall(r"\b[a-z]+(?:-[a-z]+)+\b", " ".join(paragraphs))
    for word in [*plain[::10], *hyphenated]:
        entries[word] = {(*choose.choice(OTHER_TAGS), word.lower())}
    n_occurring = len(entries)
    while len(entries) < N_ENTRIES:
        word = "-".join(choose.sample(plain, 2)).lower()
        entries.setdefault(word, {("NN", "NOUN", word)})
    return entries, n_occurring


def honoured(nlp, entries, paragraphs):
    """The listed tokens that have a listed reading, all listed tokens, and all tokens."""
    find = Glossary({word: word for word in entries}).find
    n_right = n_listed = n_tokens = 0
    for (word, *reading), times in annotated_words(nlp, paragraphs).items():
        n_tokens += times
        if listed := find(word):
            n_listed += times
            n_right += times * (tuple(reading) in entries[listed])
    return n_right, n_listed, n_tokens


def cpu_seconds(work, *arguments):
    gc.collect()
    start = process_time()
    result = work(*arguments)
    return process_time() - start, result


def to_tables(nlp):
    runner = Runner(nlp)
    return lambda texts: runner.annotate(runner.tokenize(texts))


def to_docs(nlp):
    return lambda texts: sum(map(len, nlp.pipe(texts)))


def one_pass(works, paragraphs):
    """Each one's CPU time. New words are much of the cost, so they take turns through one pass."""
    times = [0.0] * len(works)
    for texts in turns(paragraphs):
        for i, work in enumerate(works):
            start = process_time()
            work(texts)
            times[i] += process_time() - start
    return times


def opened(path):
    nlp = spacy.load(path)
    nlp("The first text prepares the tokenizer.")
    return nlp


def main(folder):
    use_one_core()
    paragraphs, file = novel_paragraphs()[::4], folder / "glossary.csv"
    entries, n_occurring = make_entries(paragraphs)
    with file.open("w", encoding="utf-8", newline="") as stream:
        rows = ((word, *reading) for word, own in entries.items() for reading in sorted(own))
        csv.writer(stream).writerows([("word", "tag", "pos", "lemma"), *rows])
    print(f"{len(entries):,} words, of which {n_occurring:,} occur in the text.")
    gc.freeze()  # or every search for cycles would go through the entries
    speeds, loads = [], []
    for name in "en", "en_full":
        nlp = load(name)
        nlp.to_disk(folder / "plain")
        adding, _ = cpu_seconds(add_glossary, nlp, file)
        nlp.to_disk(folder / "listed")
        n_right, n_listed, n_tokens = honoured(nlp, entries, paragraphs)
        print(f"{name}: {n_right:,} of {n_listed:,} listed tokens honoured, among {n_tokens:,}.")
        n_whole = sum(len(doc) == 3 for doc in nlp.tokenizer.pipe(f"({x})" for x in entries))
        print(f"{name}: {n_whole:,} of the words are one token between brackets.")
        times = [cpu_seconds(opened, folder / saved)[0] for saved in ("plain", "listed")]
        loads.append([name, *(f"{time:.2f} s" for time in (adding, *times))])
        for title, make, texts in [
            ("tables, as `tag`", to_tables, paragraphs),
            ("Docs, by `pipe`", to_docs, paragraphs[: len(paragraphs) // 4]),
        ]:
            plain, listed = load(name), load(name)
            add_glossary(listed, file)
            plain("Warm."), listed("Warm.")
            gc.collect()
            times = one_pass([make(plain), make(listed)], texts)
            n_words = sum(len(text.split()) for text in texts)
            rates = [rate(n_words, time) for time in times]
            speeds.append([name, title, *rates, f"{times[0] / times[1]:.2f}×"])
    for titles, lines in [
        (["Pipeline", "To", "Words a second", "With the glossary", "Ratio"], speeds),
        (["Pipeline", "`add_glossary`", "Loading", "With the glossary"], loads),
    ]:
        header(*titles)
        for line in lines:
            row(*line)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
