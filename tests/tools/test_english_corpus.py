"""The English training corpus, made from a few sentences."""

import lzma
import re

import pytest

from spacy_hmm_tagger.models import pretrained
from tools.english import treebank
from tools.english.bundle import rebuild
from tools.english.corpus import EWT, HELD_OUT, LABELLED, make_corpus

# Each word is its form, lemma, UPOS, tag, head and relation.
TEACHER = """\
The the DET DT 2 det, storm storm NOUN NN 3 nsubj, hits hit VERB VBZ 0 root, \
towns town NOUN NNS 3 dobj, after after ADP IN 3 prep, dark dark NOUN NN 5 pobj
Owls owl NOUN NNS 2 nsubj, sleep sleep VERB VBP 0 root, after after ADP IN 2 prep, \
hunting hunt VERB VBG 3 pcomp
<p> <p> _ _ 0 root"""
GOLD = """\
The the DET DT 2 det, owl owl NOUN NN 3 nsubj, eats eat VERB VBZ 0 root, \
mice mouse NOUN NNS 3 obj, ; ; PUNCT , 3 punct, we we PRON PRP 7 nsubj, \
go go VERB VBP 3 parataxis, by by SCONJ IN 9 mark, walking walk VERB VBG 7 advcl"""


def conllu(name, text, n_documents):
    lines = []
    for sentence in text.splitlines():
        for i, word in enumerate(re.split(r"(?<=\w), ", sentence)):
            form, lemma, pos, tag, head, dep = word.split()
            lines.append(f"{i + 1}\t{form}\t{lemma}\t{pos}\t{tag}\t_\t{head}\t{dep}\t_\t_")
        lines.append("")
    return "".join("\n".join([f"# newdoc id = {name}-{i}", *lines, ""]) for i in range(n_documents))


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    (data / "english-model-labelled").mkdir()
    (data / "ud-english-ewt").mkdir()
    labelled = lzma.compress(conllu("masc", TEACHER, 70).encode())
    (data / "english-model-labelled/masc.conllu.xz").write_bytes(labelled)
    (data / "ud-english-ewt/train.conllu").write_text(conllu("web", GOLD, 20), encoding="utf-8")
    make_corpus(data, data / "work")
    return data / "work"


def tagged(path):
    sentences = treebank.sentences_of(treebank.read(path))
    return {" ".join(f"{w.form}/{w.tag}/{w.pos}" for w in s.words) for s in sentences}


def test_held_out_documents_are_not_trained_on(work):
    train, held_out = ({d.name for d in treebank.read(work / n)} for n in (LABELLED, HELD_OUT))
    assert len(held_out) == 2 and not held_out & train


def test_the_labels_keep_to_one_convention(work):
    assert tagged(work / HELD_OUT) == {
        "The/DT/DET storm/NN/NOUN hits/VBZ/VERB towns/NNS/NOUN after/IN/ADP dark/NN/NOUN",
        "Owls/NNS/NOUN sleep/VBP/VERB after/IN/SCONJ hunting/VBG/VERB",
    }
    assert ";/:/PUNCT" in tagged(work / EWT).pop()


def test_headlines_and_capitals_keep_their_labels(work):
    assert tagged(work / LABELLED) >= {
        "Storm/NN/NOUN Hits/VBZ/VERB Towns/NNS/NOUN After/IN/ADP Dark/NN/NOUN",
        "OWLS/NNS/NOUN SLEEP/VBP/VERB AFTER/IN/SCONJ HUNTING/VBG/VERB",
    }


def test_rebuilding_writes_only_what_changed(work, tmp_path, monkeypatch):
    monkeypatch.setattr(pretrained, "BUNDLED", tmp_path)
    for changed in (True, False):
        assert list(rebuild(work, ["hmm_tagger"])) == [("hmm_tagger", changed)]
