"""The bundled pipelines beside en_core_web_sm, from raw text: accuracy, speed and start-up."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import spacy
from common import data_folder, header, novel_paragraphs, race, rate, row, seconds, use_one_core

from spacy_hmm_tagger import load, read_docs
from spacy_hmm_tagger.corpora import unannotated
from spacy_hmm_tagger.workflows.evaluate import compare

PEER, OURS = "en_core_web_sm", ["en", "en_full"]
SCORES = {
    "sents_f": "sentences, F",
    "tag_acc": "Penn tags",
    "pos_acc": "UPOS",
    "morph_acc": "morphology",
    "lemma_acc": "lemmas",
    "spans_chunks_f": "noun chunks, F",
    "ents_f": "entities, F",
}
COARSE_TYPES = {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC"}
SENTENCE = "The old ferry left a wake."
PARAGRAPHS_A_TURN = 4_000
PEER_TAKES_ONE_IN = 25  # paragraphs: it learns nothing from a longer run, and is slow


def accuracy():
    pipelines = [spacy.load(PEER), *map(load, OURS)]
    header("From raw text", *(f"`{name}`" for name in [PEER, *OURS]))

    def rows(title, corpus, keys=SCORES):
        results = [evaluation.scores for evaluation in compare(pipelines, corpus, raw=True)]
        for key in keys:
            if key in results[-1]:
                cells = (f"{100 * scores[key]:.2f}" if key in scores else "" for scores in results)
                row(f"{title}, {SCORES[key]}", *cells)

    rows("GUM dev", data_folder() / "ud-english-gum" / "dev.conllu")
    rows("EWT test", data_folder() / "ud-english-ewt" / "test.conllu")
    with TemporaryDirectory() as work:
        make = [sys.executable, "-m", "tools.english.corpus", data_folder().resolve(), work]
        subprocess.run(make, check=True, cwd=Path(__file__).parent.parent)
        rows("Held out, model-labelled", Path(work, "heldout.conllu"), ["spans_chunks_f", "ents_f"])
    row("`ner-english` test, on gold words, F", *map(entity_score, pipelines))


def coarse_entities(doc):
    """People, organizations and places, less the article and possessive that spaCy includes."""
    for entity in doc.ents:
        start = entity.start + (len(entity) > 1 and entity[0].lower_ == "the")
        end = entity.end - (len(entity) > 1 and entity[-1].lower_ in ("'s", "’s"))
        if entity.label_ in COARSE_TYPES:
            yield start, end, COARSE_TYPES[entity.label_]


def entity_score(nlp):
    gold_docs = list(read_docs(data_folder() / "ner-english" / "test.iob2", nlp))
    n_right = n_found = n_gold = 0
    for gold, doc in zip(gold_docs, nlp.pipe(map(unannotated, gold_docs))):
        found, wanted = set(coarse_entities(doc)), {(e.start, e.end, e.label_) for e in gold.ents}
        n_right += len(found & wanted)
        n_found += len(found)
        n_gold += len(wanted)
    return f"{200 * n_right / (n_found + n_gold):.2f}" if n_found else ""


def speed():
    """One pass over the novels. All take turns, so that a slow spell hits them alike."""
    pipelines = {
        f"`{PEER}` without entities": (spacy.load(PEER, exclude=["ner"]), PEER_TAKES_ONE_IN),
        f"`{PEER}` as it loads": (spacy.load(PEER), PEER_TAKES_ONE_IN),
        **{f'`load("{name}")`': (load(name), 1) for name in OURS},
    }
    for nlp, _ in pipelines.values():
        list(nlp.pipe([SENTENCE] * 2))
    times, counts = dict.fromkeys(pipelines, 0.0), dict.fromkeys(pipelines, 0)
    paragraphs = novel_paragraphs()
    for start in range(0, len(paragraphs), PARAGRAPHS_A_TURN):
        for name, (nlp, step) in pipelines.items():
            before = perf_counter()
            counts[name] += sum(map(len, nlp.pipe(paragraphs[start:][:PARAGRAPHS_A_TURN:step])))
            times[name] += perf_counter() - before
    calls = race(*(lambda n=n: [n(SENTENCE) for _ in range(100)] for n, _ in pipelines.values()))
    speeds = [counts[name] / times[name] for name in pipelines]
    header("", "`nlp.pipe`, tokens a second", "Against the first", "The second", "`nlp(text)`, µs")
    for name, own, call in zip(pipelines, speeds, calls):
        ratios = (f"{own / peer:.1f}×" for peer in speeds[:2])
        row(name, rate(own, 1), *ratios, f"{call / 100 * 1e6:,.0f}")


def start_up():
    def process(opening, **environment):
        command = [sys.executable, "-c", f"{opening}({SENTENCE!r})"]
        return lambda: subprocess.run(command, check=True, env=os.environ | environment)

    openings = {PEER: f"import spacy; spacy.load({PEER!r})"}
    openings |= {name: f"from spacy_hmm_tagger import load; load({name!r})" for name in OURS}
    times = race(*map(process, openings.values()))
    header("A new process to its first result", "Seconds", "Against the first", "The first time")
    for (name, opening), time in zip(openings.items(), times):
        with TemporaryDirectory() as empty:
            cold = f"{seconds(process(opening, NUMBA_CACHE_DIR=empty)):.1f}" if name in OURS else ""
        row(f"`{name}`", f"{time:.2f}", f"{time / times[0]:.2f}×", cold)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, speed, start_up)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    use_one_core()
    for part in [only] if only else parts:
        parts[part]()
