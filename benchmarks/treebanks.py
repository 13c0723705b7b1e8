"""What XPOS costs in UPOS: `python benchmarks/treebanks.py [FACTORY]`.

`train` runs on the first four fifths of each sample treebank, as it is and with its XPOS column
blanked. Both pipelines are scored on the gold words of the last fifth.
"""

import lzma
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from common import data_folder, header, row

from spacy_hmm_tagger.workflows.training.train import train

XPOS = re.compile(r"^((?:[^\t\n]*\t){4})[^\t\n]*", re.MULTILINE)


def upos_accuracy(text, factory):
    sentences = text.strip().split("\n\n")
    cut = len(sentences) * 4 // 5
    with TemporaryDirectory() as folder:
        kept, held, model = (Path(folder, name) for name in ("a.conllu", "b.conllu", "model"))
        kept.write_text("\n\n".join(sentences[:cut]) + "\n\n", "utf-8")
        held.write_text("\n\n".join(sentences[cut:]) + "\n\n", "utf-8")
        scores = train(kept, model, "xx", components=[factory], dev=held).scores
        raw = " ".join(re.findall(r"^# text = (.*)", text, re.MULTILINE)[-20:])
        doc = spacy.load(model)(raw)
    assert len(doc) and all(token.pos_ for token in doc)
    return 100 * scores["pos_acc"]


def main(factory="hmm_tagger"):
    header("Treebank", "UPOS without XPOS", "With XPOS", "Cost")
    costs = {}
    for path in sorted((data_folder() / "treebanks/samples").glob("*.conllu.xz")):
        name, text = path.name.partition(".")[0], lzma.decompress(path.read_bytes()).decode()
        without, given = (upos_accuracy(t, factory) for t in (XPOS.sub(r"\1_", text), text))
        costs[name] = without - given
        row(name, f"{without:.1f}", f"{given:.1f}", f"{costs[name]:.1f}")
    worst = sorted(costs, key=costs.get, reverse=True)[:5]
    print("\nHighest costs:", ", ".join(f"{name} {costs[name]:.1f}" for name in worst))


if __name__ == "__main__":
    main(*sys.argv[1:])
