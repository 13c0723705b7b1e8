"""The CRFs against CRFsuite: accuracy, training time and speed; and the learnt tokenizer."""

import sys
import tempfile
from time import perf_counter

import pycrfsuite
import spacy
from common import data_folder, header, race, rate, ratio, row, use_one_core

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.bridge.reading import from_docs
from spacy_hmm_tagger.corpora import unannotated
from spacy_hmm_tagger.workflows.training.tokenizers import LEARNT, token_agreement


def read(path, nlp):
    return list(read_docs(data_folder() / path, nlp))


def usual_features(words, tags):
    """Those of CRFsuite's examples: the word, its affixes and case, its neighbours, tag n-grams."""
    lower, padded = ["", "", *map(str.lower, words), "", ""], ["", "", *tags, "", ""]
    for i, word in enumerate(words):
        w2, w1, w, n1, n2 = lower[i : i + 5]
        features = ["bias", "w=" + word, "l=" + w, "-2=" + w2, "-1=" + w1, "+1=" + n1, "+2=" + n2]
        features += [f"s{n}={w[-n:]}" for n in (1, 2, 3, 4)] + [f"p{n}={w[:n]}" for n in (1, 2, 3)]
        features += [f"-1,0={w1} {w}", f"0,+1={w} {n1}", "-1s=" + w1[-3:], "+1s=" + n1[-3:]]
        features.append(f"case={word.istitle()} {word.isupper()} {word.isdigit()} {'-' in word}")
        if tags:
            window = padded[i : i + 5]
            features += [
                f"t{start},{n}={' '.join(window[start : start + n])}"
                for n in (1, 2, 3)
                for start in range(6 - n)
            ]
        yield features


def iob(doc, spans):
    labels = ["O"] * len(doc)
    for span in spans:
        labels[span.start : span.end] = [f"B-{span.label_}"] + [f"I-{span.label_}"] * (
            len(span) - 1
        )
    return labels


TASKS = {
    "crf_tagger": ("ud-english-ewt/{}.conllu", lambda doc: [token.tag_ for token in doc]),
    "crf_chunker": ("conll2000/{}.txt", lambda doc: iob(doc, doc.spans["chunks"])),
    "crf_ner": ("ner-danish/{}.iob2", lambda doc: iob(doc, doc.ents)),
}


def plain(docs, factory):
    """Each sentence's words, its tags if the task reads them, and its labels."""
    return [
        (
            [token.text for token in sentence],
            [token.tag_ for token in sentence] if factory == "crf_chunker" else [],
            labels[sentence.start : sentence.end],
        )
        for doc in docs
        for labels in [TASKS[factory][1](doc)]
        for sentence in doc.sents
    ]


def quality(gold, found):
    """Accuracy for tags, and F for spans."""
    if "O" not in gold:
        return 100 * sum(map(str.__eq__, gold, found)) / len(gold)
    gold, found = (
        set(spacy.training.iob_utils.tags_to_entities(spacy.training.iob_to_biluo(labels)))
        for labels in (gold, found)
    )
    return 200 * len(gold & found) / (len(gold) + len(found))


def train_crfsuite(sentences, folder, iterations=100):
    settings = {"c1": 0.1, "c2": 0.01, "max_iterations": iterations}
    trainer = pycrfsuite.Trainer(params=settings, verbose=False)
    for words, tags, labels in sentences:
        trainer.append(list(usual_features(words, tags)), labels)
    trainer.train(f"{folder}/model")
    tagger = pycrfsuite.Tagger()
    tagger.open(f"{folder}/model")
    return tagger


def against_crfsuite(factory, folder, iterations):
    nlp = spacy.blank("en")
    train, test = (read(TASKS[factory][0].format(part), nlp) for part in ("train", "test"))
    train_sentences, test_sentences = plain(train, factory), plain(test, factory)

    component = nlp.add_pipe(factory).fit(train[:5])  # loads the kernels
    (fit_time,) = race(lambda: component.fit(train), rounds=2)
    start = perf_counter()
    peer = train_crfsuite(train_sentences, folder, iterations)
    peer_fit_time = perf_counter() - start

    def run_peer():
        return [peer.tag(list(usual_features(words, tags))) for words, tags, _ in test_sentences]

    docs = [unannotated(doc) for doc in test]
    if factory == "crf_chunker":
        docs = [doc.from_array(["TAG"], gold.to_array(["TAG"])) for doc, gold in zip(docs, test)]
    gold, found = (
        [label for doc in group for label in TASKS[factory][1](doc)]
        for group in (test, component.pipe([doc.copy() for doc in docs]))
    )
    # crf_ner keeps the entities that a Doc has, so each round needs Docs without them.
    rounds = [[doc.copy() for doc in docs] for _ in range(5)]
    peer_time, time = race(run_peer, lambda: list(component.pipe(rounds.pop())))
    peer_found = [label for labels in run_peer() for label in labels]
    row(
        f"`{factory}`, {TASKS[factory][0].partition('/')[0]}",
        f"{quality(gold, found):.2f} / {quality(gold, peer_found):.2f}",
        f"{fit_time:.1f} / {peer_fit_time:.0f}",
        ratio(peer_fit_time, fit_time),
        f"{rate(len(gold), time)} / {rate(len(gold), peer_time)}",
        ratio(peer_time, time),
    )
    if factory == "crf_chunker":
        noun_phrases = ([x if x.endswith("-NP") else "O" for x in y] for y in (gold, found))
        row("The same, NP alone", f"{quality(*noun_phrases):.2f}", "", "", "", "")


def tokenizers():
    header("Learnt tokenizer", "Token F", "Words a second")
    for name, train, test in [
        (
            "Japanese GSD dev",
            *(f"italian-japanese/ja_gsd_{x}_tagged.txt" for x in ("train", "dev")),
        ),
        ("Vietnamese VTB test", *(f"ud-vietnamese-vtb/{x}.conllu" for x in ("train", "test"))),
    ]:
        nlp = spacy.blank("xx", config={"nlp": {"tokenizer": LEARNT}})
        nlp.tokenizer.fit(read(train, nlp))
        docs = read(test, nlp)
        texts = [doc.text for doc in docs]
        (time,) = race(lambda nlp=nlp, texts=texts: list(nlp.pipe(texts)))
        row(
            name,
            f"{100 * token_agreement(nlp.tokenizer, from_docs(docs)):.1f}",
            rate(sum(map(len, docs)), time),
        )


if __name__ == "__main__":
    # CRFsuite's 100 iterations take minutes. Fewer are enough to compare tagging speed.
    use_one_core()
    n_iterations = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    header(
        "Ours / CRFsuite", "Accuracy or F", "Training, seconds", "Ratio", "Words a second", "Ratio"
    )
    with tempfile.TemporaryDirectory() as scratch:
        for task in TASKS:
            against_crfsuite(task, scratch, n_iterations)
    tokenizers()
