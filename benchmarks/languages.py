"""Accuracy from raw text in eight languages, by the official scorer of Universal Dependencies.

Runs `train` and `train --full` on each treebank, then `tag` on the text of its test file.
"""

import argparse
import re
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from time import process_time

from common import data_folder, header, row
from udtools import udeval

from spacy_hmm_tagger import cli

# Each with the language to give `train`.
TREEBANKS = {
    "it-partut": "it",
    "gl-treegal": "xx",
    "ga-idt": "ga",
    "ug-udt": "xx",
    "cop-scriptorium": "xx",
    "ko-gsd": "ko",
    "vi-vtb": "vi",
    "et-ewt": "et",
}
COLUMNS = ["Words", "Sentences", "UPOS", "UFeats", "Lemmas"]


def sentences_of(conllu):
    return conllu.strip("\n").split("\n\n")


def raw_text(conllu):
    """The sentences run on, with a blank line only before a paragraph or a document."""
    parts = []
    for sentence in sentences_of(conllu):
        parts.append("\n\n" if re.search(r"(?m)^# new(par|doc)\b", sentence) else " ")
        parts.append(re.search(r"(?m)^# text = (.*)", sentence)[1])
    return "".join(parts[1:]) + "\n"


def chained(conllu):
    """The official tools insist on trees, so each word gets the one before it as its head."""

    def link(word):
        head = int(word[1]) - 1
        return f"{word[1]}{word[2]}\t{head}\t{'dep' if head else 'root'}\t_"

    return re.sub(r"(?m)^(\d+)((?:\t[^\t]*){5})(?:\t[^\t]*){3}", link, conllu)


def official_scores(gold, given):
    """F for each of COLUMNS."""
    sides = (udeval.load_conllu(StringIO(chained(x)), "", {}) for x in (gold, given))
    scores = udeval.evaluate(*sides)
    return [100 * scores[column].f1 for column in COLUMNS]


def run(*arguments):
    """A command, quietly."""
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()) as errors:
        try:
            cli.main(list(map(str, arguments)))
        except SystemExit as stop:
            if stop.code:
                raise SystemExit(errors.getvalue()) from None


def corpora(folder, dev):
    """What to train on, and to score on. A tenth of the first stands in for a missing dev file."""
    train, held = (folder / f"{part}.conllu" for part in ("train", "dev" if dev else "test"))
    if held.exists():
        return train.read_text("utf-8"), held.read_text("utf-8")
    sentences = [f"{sentence}\n\n" for sentence in sentences_of(train.read_text("utf-8"))]
    cut = len(sentences) * 9 // 10
    return "".join(sentences[:cut]), "".join(sentences[cut:])


def measure(name, dev, options):
    """The scores, and the CPU seconds of training."""
    train, gold = corpora(data_folder() / "ud-2.5" / name, dev)
    with TemporaryDirectory() as folder:
        corpus, model, text, out = (Path(folder, x) for x in ("a.conllu", "m", "a.txt", "b.conllu"))
        corpus.write_text(train, "utf-8")
        text.write_text(raw_text(gold), "utf-8")
        start = process_time()
        run("train", corpus, model, "--lang", TREEBANKS[name], *options)
        seconds = process_time() - start
        run("tag", text, "--model", model, "--output", out)
        return [*official_scores(gold, out.read_text("utf-8")), seconds]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="*", default=list(TREEBANKS))
    parser.add_argument("--dev", action="store_true", help="score on development data")
    parser.add_argument("--only", choices=["fast", "full"], help="one of the two tables")
    args = parser.parse_args()
    for kind, options in ("full", ["--full"]), ("fast", []):
        if args.only in (None, kind):
            header(" ".join(["train", *options]), *COLUMNS, "Seconds")
            figures = []
            for name in args.treebanks:
                figures.append(measure(name, args.dev, options))
                row(name, *(f"{x:.1f}" for x in figures[-1]))
            row("Mean", *(f"{mean(column):.1f}" for column in zip(*figures)))


if __name__ == "__main__":
    main()
