"""Training, and raw text to CoNLL-U, against UDPipe 1 without its parser, on Italian ParTUT.

Times are CPU seconds on one core. Tagging leaves out the loading of either model.
"""

import argparse
import lzma
import re
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from common import data_folder, header, ratio, row, use_one_core
from languages import COLUMNS, official_scores, raw_text, run
from ufal import udpipe

from spacy_hmm_tagger.corpora import read_sentences
from spacy_hmm_tagger.corpora.output import render_table
from spacy_hmm_tagger.corpora.reading import read_pieces
from spacy_hmm_tagger.workflows.ready_made import open_pipeline
from spacy_hmm_tagger.workflows.running import Runner


def timed(work, *arguments):
    start = process_time()
    result = work(*arguments)
    return result, process_time() - start


def peer_sentences(conllu):
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(conllu)
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    return sentences


def train_peer(corpus, path, iterations):
    """With its default settings, unless `iterations` cuts them short."""
    options = [f"{key}={iterations}" if iterations else "" for key in ("epochs", "iterations")]
    sentences, error = peer_sentences(corpus.read_text("utf-8")), udpipe.ProcessingError()
    model = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), *options, udpipe.Trainer.NONE, error
    )
    if error.occurred():
        raise SystemExit(error.message)
    path.write_bytes(model)


def long_text():
    """ISDT's training sentences, with their punctuation joined to the words again."""
    path = data_folder() / "italian-japanese/it_isdt_train_tagged.txt"
    sentences = [
        re.sub(r" (?=[.,;:?!)])|(?<=['(]) ", "", " ".join(s.words)) for s in read_sentences(path)
    ]
    return "\n\n".join(" ".join(sentences[i : i + 5]) for i in range(0, len(sentences), 5))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, help="train the peer briefly, to try the script")
    args = parser.parse_args()
    use_one_core()
    treebank = data_folder() / "ud-2.5/it-partut"
    corpus, gold = treebank / "train.conllu", (treebank / "dev.conllu").read_text("utf-8")
    sample = lzma.decompress((data_folder() / "treebanks/samples/it.conllu.xz").read_bytes())
    texts = [raw_text(sample.decode()), long_text()]

    def measure(tag):
        """The scores on the dev file, which is also the warm-up, and the time of each text."""
        scores = official_scores(gold, tag(raw_text(gold)))
        return scores, [timed(tag, text)[1] for text in texts]

    with TemporaryDirectory() as name:
        folder = Path(name)
        _, seconds = timed(train_peer, corpus, folder / "peer", args.iterations)
        model = udpipe.Model.load(str(folder / "peer"))
        peer = udpipe.Pipeline(model, "tokenize", "", udpipe.Pipeline.NONE, "conllu")
        results = {"UDPipe": (seconds, *measure(peer.process))}
        for options in [], ["--full"]:
            _, seconds = timed(run, "train", corpus, folder / "ours", "--lang", "it", *options)
            tag = partial(our_conllu, Runner(open_pipeline(folder / "ours")), folder / "text.txt")
            results[" ".join(["train", *options])] = seconds, *measure(tag)

    header("", "Training", "A short text", "A long text", *(f"{x}, dev" for x in COLUMNS))
    peer_training, _, peer_tagging = results["UDPipe"]
    for name, (training, scores, tagging) in results.items():
        times = zip([training, *tagging], [peer_training, *peer_tagging])
        cells = (f"{own:.3g} s ({ratio(peer, own)})" for own, peer in times)
        row(name, *cells, *(f"{score:.1f}" for score in scores))


def our_conllu(runner, path, text):
    """What `tag` does once it has opened the pipeline."""
    path.write_text(text, "utf-8")
    tables = map(runner.table, read_pieces(path, format="text"))
    return b"".join(render_table(table, "conllu", "it").body for table in tables).decode()


if __name__ == "__main__":
    main()
