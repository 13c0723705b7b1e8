from collections import Counter
from pathlib import Path
from statistics import fmean, stdev

import pytest
import spacy

from spacy_hmm_tagger import InputError, read_docs
from spacy_hmm_tagger.bridge.reading import from_docs
from spacy_hmm_tagger.bridge.writing import to_docs
from spacy_hmm_tagger.workflows.crossval import crossval
from spacy_hmm_tagger.workflows.training.splitting import deal_documents, deal_sentences

CORPUS = Path(__file__).parents[2] / "corpus"


def described(docs):
    """Each sentence with all its annotation."""
    return Counter(
        (
            tuple((t.text, t.tag_, t.pos_, t.lemma_, t.ent_iob_, t.ent_type_) for t in sentence),
            tuple(c.text for c in doc.spans["chunks"] if sentence.start <= c.start < sentence.end),
        )
        for doc in docs
        for sentence in doc.sents
    )


def test_every_sentence_is_in_one_fold_with_its_annotation():
    docs = list(read_docs(CORPUS / "dev.conllu", spacy.blank("en")))

    def deal(seed):
        folds = deal_sentences(from_docs(docs), 3, seed)
        return [described(to_docs(fold, docs[0].vocab)) for fold in folds]

    folds = deal(0)
    assert sum(folds, Counter()) == described(docs)
    sizes = [fold.total() for fold in folds]
    assert max(sizes) - min(sizes) <= 1
    assert deal(0) == folds != deal(1)


def test_folds_are_stratified():
    nlp = spacy.blank("en")
    docs = [nlp.make_doc(str(i)) for i in range(50)]
    for i, doc in enumerate(docs):
        doc.cats = {"rare": float(i % 10 == 0), "common": float(i % 10 != 0)}
    folds = deal_documents(from_docs(docs), 5, seed=0)
    assert [(f.n_docs, sum(cats["rare"] for cats in f.cats)) for f in folds] == [(10, 1)] * 5


@pytest.mark.parametrize("by", ["sentence", "document"])
def test_no_fold_is_scored_on_what_it_learnt(tmp_path, by):
    corpus = tmp_path / "unique.txt"
    corpus.write_text("".join(f"a{i}/NN b{i}/VB\n" for i in range(40)))
    (result,) = crossval(corpus, folds=4, by=by)
    assert "tag_unknown_acc" in result.mean and "tag_known_acc" not in result.mean
    assert result.n_words == 60


def test_rivals_run_apart_with_their_own_settings():
    def run(*components, **options):
        return crossval(CORPUS / "train.conllu", components=components, folds=3, **options)

    settings = {"hmm_tagger.model.smoothing": "add_one"}
    hmm, backoff = run("hmm_tagger", "backoff_tagger", settings=settings)
    assert hmm.folds == run("hmm_tagger", settings=settings)[0].folds != backoff.folds
    accuracies = [fold["tag_acc"] for fold in hmm.folds]
    assert (hmm.mean["tag_acc"], hmm.std["tag_acc"]) == (fmean(accuracies), stdev(accuracies))


def test_the_curve_ends_at_the_full_score():
    (result,) = crossval(CORPUS / "reviews.csv", folds=2, curve=True)
    sizes = [point.n_words for point in result.curve]
    assert len(sizes) > 2 and sizes == sorted(set(sizes))
    assert result.curve[-1].mean == result.mean


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("dev.conllu", {"folds": 1}, "folds"),
        ("dev.conllu", {"folds": 500}, "too few"),
        ("reviews.csv", {"by": "sentence"}, "whole texts"),
        ("dev.conllu", {"by": "sentence", "components": ["learnt_senter"]}, "whole texts"),
        ("sample.txt", {}, "no tags"),
    ],
)
def test_what_cannot_be_cross_validated(file, options, cause):
    with pytest.raises(InputError, match=cause):
        crossval(CORPUS / file, **options)
