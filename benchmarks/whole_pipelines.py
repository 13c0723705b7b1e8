"""Every treebank teaches a whole pipeline: the samples, Welsh and Thai, and a generated large one.

`python benchmarks/whole_pipelines.py [samples|whole|large]`. Needs Linux, for the peak of memory.
"""

import lzma
import re
import resource
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
from common import data_folder, header, row
from languages import run, sentences_of

from spacy_hmm_tagger.workflows.download import spacy_code
from spacy_hmm_tagger.workflows.evaluate import evaluate

KEYS = ["token_f", "sents_f", "pos_acc", "morph_acc", "lemma_acc"]


def measure(name, lang, train, test, *options):
    """Train as `download` does, tag the raw text of `test`, and print the scores."""
    with TemporaryDirectory() as folder:
        corpus, gold, text, model = (
            Path(folder, x) for x in ("a.conllu", "b.conllu", "b.txt", "model")
        )
        corpus.write_text(train, "utf-8")
        gold.write_text(test, "utf-8")
        text.write_text(" ".join(re.findall(r"(?m)^# text = (.*)", test)), "utf-8")
        start = process_time()
        run("train", corpus, model, "--lang", spacy_code(lang), *options)
        seconds = process_time() - start
        run("tag", text, "--model", model, "--output", Path(folder, "out.conllu"))
        scores = evaluate(model, gold, raw=True).scores
    cells = (f"{100 * scores[key]:.1f}" if key in scores else "" for key in KEYS)
    row(" ".join([name, *options]), *cells, f"{seconds:.0f}")


def halves(sentences, share):
    cut = int(len(sentences) * share)
    return ("".join(f"{x}\n\n" for x in part) for part in (sentences[:cut], sentences[cut:]))


def samples():
    for path in sorted((data_folder() / "treebanks/samples").glob("*.conllu.xz")):
        lang, text = path.name.partition(".")[0], lzma.decompress(path.read_bytes()).decode()
        measure(lang, lang, *halves(sentences_of(text), 0.8))


def whole():
    for test in sorted((data_folder() / "treebanks").glob("Universal*/*/*/*-test.conllu")):
        lang = test.name.partition("_")[0]
        parts = (test.with_name(test.name.replace("-test", f"-{x}")) for x in ("train", "dev"))
        train = "".join(path.read_text("utf-8") for path in parts)
        for options in [], ["--full"]:
            measure(lang, lang, train, test.read_text("utf-8"), *options)


def large():
    """500,000 words whose four endings spell one of 4,096 bundles, which is also their XPOS."""
    random = np.random.default_rng(0)

    def made_up(n, length):
        return ["".join(x) for x in random.choice(list("abcdefghiklmnoprstu"), (n, length))]

    stems, endings, sentences = made_up(30_000, 5), made_up(32, 2), []
    for _ in range(34_000):
        rows = []
        for i, stem in enumerate(random.zipf(1.2, 15) % len(stems), 1):
            values = (random.geometric(0.2, 4) - 1) % 8
            form = stems[stem] + "".join(endings[8 * k + v] for k, v in enumerate(values))
            features = "A={}|B={}|C={}|D={}".format(*values)
            pos, tag = ["NOUN", "VERB", "ADJ", "PRON"][stem % 4], "".join(map(str, values))
            rows.append([str(i), form, stems[stem], pos, f"T{tag}", features])
        rows.append(["16", ".", ".", "PUNCT", ".", "_"])
        lines = ("\t".join([*cells, *"____"]) for cells in rows)
        sentences.append("\n".join([f"# text = {' '.join(x[1] for x in rows)}", *lines]))
    measure("generated", "xx", *halves(sentences, 0.98))
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    header("Treebank", "Words", "Sentences", "UPOS", "Morphology", "Lemmas", "Training, seconds")
    for part in samples, whole, large:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
