"""`tag` and `distill` on large inputs, as whole commands with their start-up. Needs Linux."""

import argparse
import filecmp
import lzma
import os
import re
import shutil
import subprocess
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from common import data_folder, header, rate, ratio, row

from spacy_hmm_tagger.corpora import read_sentences

SENTENCES_PER_PARAGRAPH = 5
LETTERS = str.maketrans("0123456789", "aeioulmnrt")
COMMAND = ["-m", "spacy_hmm_tagger"]
STOCK_TOKENIZER = """
import sys, spacy
text = open(sys.argv[1], encoding="utf-8").read()
for doc in spacy.blank("en").tokenizer.pipe(text.split("\\n\\n")):
    pass
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def python(*args):
    """Run Python in a new process. This one stays small, since a child's peak starts from it."""
    start = perf_counter()
    with subprocess.Popen([sys.executable, *args], stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {args}")
    return Run(perf_counter() - start, usage.ru_maxrss / 1024, output)


def as_typed(words):
    """A sentence of Brown with its punctuation joined to the words again."""
    text = re.sub(r" ([.,;:?!)]|'')", r"\1", " ".join(words))
    return text.replace("`` ", '"').replace("''", '"').replace("( ", "(")


def brown_paragraphs():
    """Brown as raw text, over and over."""
    while True:
        sentences = (as_typed(s.words) for s in read_sentences(data_folder() / "brown"))
        while paragraph := " ".join(islice(sentences, SENTENCES_PER_PARAGRAPH)):
            yield paragraph


def new_word_paragraphs():
    """Text in which no word comes twice."""
    for start in range(10**7, 10**9, 100):
        yield " ".join(map(str, range(start, start + 100))).translate(LETTERS) + "."


def write_text(path, paragraphs, n_words):
    with path.open("w") as file:
        for paragraph in paragraphs:
            file.write(paragraph + "\n\n")
            n_words -= paragraph.count(" ") + 1
            if n_words <= 0:
                return path


def tag(text, jobs=1):
    return python(*COMMAND, "tag", text, "-o", text.with_suffix(f".{jobs}.conllu"), f"-j{jobs}")


def novels(folder):
    """The novels as a plain file, its first tenth, and the number of words in each."""
    (packed,) = (data_folder() / "novels").glob("*.xz")
    small, large = folder / "small.txt", folder / "large.txt"
    with lzma.open(packed) as source, large.open("wb") as file:
        shutil.copyfileobj(source, file)
    with large.open("rb") as file:
        small.write_bytes(b"".join(file.readlines(large.stat().st_size // 10)))
    return small, large, [count_words(small), count_words(large)]


def count_words(path):
    with path.open("rb") as file:
        return sum(len(line.split()) for line in file)


def tagging(folder, n_new_words):
    small, large, sizes = novels(folder)
    n_words = sizes[1]
    tag(write_text(folder / "warm.txt", brown_paragraphs(), 1000))  # fills Numba's cache
    stock, one, two = python("-c", STOCK_TOKENIZER, large), tag(large), tag(large, jobs=2)
    if not filecmp.cmp(folder / "large.1.conllu", folder / "large.2.conllu", shallow=False):
        sys.exit("--jobs 2 gave other bytes than --jobs 1.")
    header(f"{n_words:,} words of novels", "Seconds", "Words a second", "Comparison")
    for name, run, comparison in [
        ("spaCy's tokenizer alone", stock, ""),
        ("`tag` to CoNLL-U", one, f"{stock.seconds / one.seconds:.2f}× the tokenizer's speed"),
        ("`tag --jobs 2`", two, f"{one.seconds / two.seconds:.2f}× as fast as one job"),
    ]:
        row(name, f"{run.seconds:.1f}", rate(n_words, run.seconds), comparison)

    header("Peak memory of `tag`", "Words", "MB", "Words", "MB", "Growth")
    memory_row("Natural text", sizes, (tag(small), one))
    sizes = (n_new_words // 10, n_new_words)
    runs = [tag(write_text(folder / "new.txt", new_word_paragraphs(), size)) for size in sizes]
    memory_row("Every word new", sizes, runs)


def memory_row(name, sizes, runs):
    cells = [cell for size, run in zip(sizes, runs) for cell in (f"{size:,}", round(run.megabytes))]
    row(name, *cells, f"{runs[1].megabytes / runs[0].megabytes:.2f}×")


def distilling(folder, n_words):
    text = write_text(folder / "lessons.txt", brown_paragraphs(), n_words)
    run = python(*COMMAND, "distill", "en_core_web_sm", text, folder / "student")
    header(f"`distill en_core_web_sm`, {n_words:,} words of Brown", "On held-out text")
    for name, agreement in re.findall(r"^  (\S.*?) +([\d.]+%)$", run.output, re.MULTILINE):
        row(name, agreement)
    row("Speed against the teacher", ratio(float(re.search(r"([\d.]+) times", run.output)[1]), 1))
    row("The whole command", f"{run.seconds:.0f} s, {run.megabytes:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-tag", action="store_true", help="skips `tag`")
    parser.add_argument("--new-words", type=int, default=2_000_000, help="for memory on new words")
    # Brown has just over a million: more would repeat it, and leak into the held-out text.
    parser.add_argument("--distill-words", type=int, default=1_000_000, help="0 skips `distill`")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if not options.no_tag:
            tagging(Path(scratch), options.new_words)
        if options.distill_words:
            distilling(Path(scratch), options.distill_words)
