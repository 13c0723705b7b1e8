"""A score has one value in `nlp.evaluate`, `score`, `evaluate` or `crossval`."""

import gc

import pytest
import spacy
from spacy.scorer import Scorer, get_ner_prf
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.analysis.report import findings
from spacy_hmm_tagger.analysis.scores import assess, score
from spacy_hmm_tagger.corpora import unannotated
from spacy_hmm_tagger.workflows.crossval import crossval
from spacy_hmm_tagger.workflows.evaluate import evaluate

CATS = {f"cats_{average}_{name}" for average in ("macro", "micro") for name in "prf"}


def flat(scores, prefix=""):
    for key, value in scores.items():
        if isinstance(value, dict):
            yield from flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def agreed_scores(nlp, docs, tmp_path):
    """The scores that every road gives, once they have been found equal."""
    DocBin(docs=docs).to_disk(tmp_path / "gold.spacy")
    theirs = dict(flat(nlp.evaluate([Example(unannotated(doc), doc) for doc in docs])))
    for scores in (score(nlp, docs), evaluate(nlp, tmp_path / "gold.spacy").scores):
        ours = {key: value for key, value in flat(scores) if key in theirs}
        assert ours == pytest.approx({key: theirs[key] for key in ours})
    return ours


def texts(nlp, *rows):
    docs = [nlp.make_doc(text) for text, _ in rows]
    for doc, (_, cats) in zip(docs, rows):
        doc.cats = cats if isinstance(cats, dict) else dict.fromkeys(cats, 1.0)
    return docs


def classifier(*more):
    nlp = spacy.blank("en")
    rows = [("ant", "a"), ("bee", "b"), ("cow", "c"), *more]
    nlp.add_pipe("naive_bayes_textcat").fit(texts(nlp, *rows * 5))
    return nlp


def test_tags_lemmas_chunks_and_entities(sample, tmp_path):
    nlp = spacy.blank("en")
    train = list(read_docs(sample / "train.conllu", nlp))
    for name in ("hmm_tagger", "lookup_lemmatizer", "regex_chunker"):
        nlp.add_pipe(name, config={} if name == "regex_chunker" else {"pretrained": "en"})
    nlp.add_pipe("crf_ner").fit(train)
    docs = list(read_docs(sample / "dev.conllu", nlp))
    docs[0][1].tag_ = docs[0][2].lemma_ = ""
    docs.append(nlp.make_doc("Nobody in Oslo annotated this."))
    scores = agreed_scores(nlp, docs, tmp_path)
    spans = [f"{task}_{name}" for task in ("spans_chunks", "ents") for name in "prf"]
    examples = [Example(nlp(unannotated(doc)), doc) for doc in docs]
    spacys = Scorer.score_token_attr(examples, "tag") | get_ner_prf(examples)
    assert [scores["tag_acc"], scores["ents_f"]] == pytest.approx(
        [spacys["tag_acc"], spacys["ents_f"]]
    )
    assert all(0 < scores[key] < 1 for key in ["tag_acc", "pos_acc", "lemma_acc", *spans])


@pytest.mark.parametrize("more", [[], [("ant bee", "ab")]], ids=["exclusive", "multi-label"])
@pytest.mark.parametrize(
    "rows",
    [
        [("ant", "a"), ("bee", "b")],
        [("ant", "a"), ("cow", "b"), ("bee", "")],
        [("ant", "a"), ("bee", "d")],
        [("ant", "a"), ("bee", "ab"), ("cow", "ab")],
        [("ant", {"a": 0.8, "b": 0.2}), ("bee", {"a": 0.0, "b": 0.0})],
    ],
    ids=["lacks one", "unlabelled", "new label", "two labels", "soft"],
)
def test_categories(rows, more, tmp_path):
    nlp = classifier(*more)
    assert set(agreed_scores(nlp, texts(nlp, *rows), tmp_path)) >= CATS


def test_several_classifiers_are_pooled(tmp_path):
    nlp = spacy.blank("en")
    rows = [("ant big", "ax"), ("ant wee", "ay"), ("bee big", "bx"), ("bee wee", "by")]
    for name, labels in (("animal", "ab"), ("size", "xy")):
        added = nlp.add_pipe("naive_bayes_textcat", name, config={"labels": list(labels)})
        added.fit(texts(nlp, *rows * 3))
    scores = agreed_scores(nlp, texts(nlp, *rows[:3], ("ant wee", "by")), tmp_path)
    assert [scores[f"{key}_micro_f"] for key in ("animal", "size", "cats")] == [0.75, 1, 0.875]


def test_a_label_that_the_test_set_lacks_counts_as_with_spacys_own_classifier(tmp_path):
    nlp = spacy.blank("en")
    textcat = nlp.add_pipe("textcat")
    for label in "abc":
        textcat.add_label(label)
    nlp.initialize()
    best = max("abc", key=nlp("ant").cats.get)
    scores = agreed_scores(nlp, texts(nlp, ("ant", best)), tmp_path)
    assert scores["cats_macro_f"] == pytest.approx(1 / 3)


def test_crossval_counts_a_label_that_a_fold_lacks(tmp_path):
    rows = ["text,label", *["ant ant,a", "bee bee,b"] * 6, *["cow cow cow,c"] * 2]
    (tmp_path / "texts.csv").write_text("\n".join(rows))
    (result,) = crossval(tmp_path / "texts.csv", components=["naive_bayes_textcat"], folds=3)
    assert sorted(fold["cats_macro_f"] for fold in result.folds) == pytest.approx([2 / 3, 1, 1])


def test_texts_are_scored_as_they_come_and_each_error_keeps_an_example():
    nlp, n_alive = classifier(), []

    def stream():
        for i in range(4001):
            if i in (1500, 3500):
                n_alive.append(sum(isinstance(item, Doc) for item in gc.get_objects()))
            yield from texts(nlp, ("ant", "a") if i < 4000 else (" bee\n" + "bee " * 30, "c"))

    evaluation = assess(nlp, stream())
    assert n_alive[1] - n_alive[0] < 100
    assert findings.description(evaluation).startswith("4,031 words in 4,001 texts")
    (errors,) = findings.error_tables(evaluation.tasks["cats"], evaluation.gold, 5)
    ((*labels, example),) = errors.rows
    assert (labels, example.after) == (["c", "b", "1"], "bee " * 25 + "…")
