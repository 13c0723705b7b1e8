import random
from pathlib import Path

import numpy as np
import pytest
import spacy
from seqeval import metrics as seqeval
from sklearn import metrics
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_hmm_tagger import InputError, read_docs
from spacy_hmm_tagger.analysis.report import findings
from spacy_hmm_tagger.analysis.scores import assess, score
from spacy_hmm_tagger.corpora import unannotated
from spacy_hmm_tagger.workflows.evaluate import compare, evaluate


class Scripted:
    """A component that does to the nth Doc what a test says, after the one that starts it up."""

    def __init__(self):
        self.act, self.n_calls = None, 0

    def __call__(self, doc):
        if self.n_calls:
            self.act(doc, self.n_calls - 1)
        self.n_calls += 1
        return doc


Language.factory("scripted", func=lambda nlp, name: Scripted())


def scripted(act):
    nlp = spacy.blank("en")
    nlp.add_pipe("scripted").act = act
    return nlp


def tagger_saying(*tag_lists):
    def act(doc, i):
        for token, tag in zip(doc, tag_lists[i]):
            token.tag_ = tag

    return scripted(act)


@pytest.fixture(scope="module")
def dev(english, sample):
    return list(read_docs(sample / "dev.conllu", english))


def test_tags_agree_with_scikit_learn(english, dev):
    gold = [token.tag_ for doc in dev for token in doc]
    given = [token.tag_ for doc in english.pipe(map(unannotated, dev)) for token in doc]
    evaluation = assess(english, dev)
    scores, labels = evaluation.scores, sorted({*gold, *given})
    assert 0.8 < scores["tag_acc"] == pytest.approx(metrics.accuracy_score(gold, given))
    assert scores["tag_acc"] < 1
    expected = metrics.precision_recall_fscore_support(gold, given, zero_division=0)[:3]
    found = [[scores["tag_per_type"][label][key] for label in labels] for key in "prf"]
    np.testing.assert_allclose(found, expected, rtol=1e-12)
    matrix = evaluation.tasks["tag"].confusion(labels)
    assert matrix[:-1, :-1].tolist() == metrics.confusion_matrix(gold, given).tolist()


def test_scores_agree_with_spacy(english, dev):
    theirs = english.evaluate([Example(unannotated(doc), doc) for doc in dev])
    ours = score(english, iter(dev))
    for key in ("tag_acc", "pos_acc", "lemma_acc", "spans_chunks_p", "spans_chunks_f"):
        assert ours[key] == pytest.approx(theirs[key])
    assert "ents_f" not in ours  # the corpus has entities, but the pipeline gives none


def test_spans_agree_with_seqeval():
    draw = random.Random(0)

    def iob(keep=()):
        tags = [t if draw.random() < 0.8 else None for t in keep] or [None] * 12
        tags = [t or draw.choice(["O", "O", "B-X", "I-X", "B-Y", "I-Y"]) for t in tags]
        return [
            f"B{t[1:]}" if t[0] == "I" and before[1:] != t[1:] else t
            for before, t in zip(["O", *tags], tags)
        ]

    gold = [iob() for _ in range(50)]
    given = list(map(iob, gold))

    def annotate(doc, tags):
        ents = Doc(doc.vocab, [token.text for token in doc], ents=tags).ents
        doc.ents = doc.spans["chunks"] = [Span(doc, e.start, e.end, e.label) for e in ents]
        return doc

    nlp = scripted(lambda doc, i: annotate(doc, given[i]))
    scores = score(nlp, [annotate(Doc(nlp.vocab, ["w"] * 12), tags) for tags in gold])
    report = seqeval.classification_report(gold, given, output_dict=True)
    for task in ("ents", "spans_chunks"):
        for key, name in zip("prf", ("precision", "recall", "f1-score")):
            assert scores[f"{task}_{key}"] == pytest.approx(report["micro avg"][name])
            assert scores[f"{task}_per_type"]["X"][key] == pytest.approx(report["X"][name])


@pytest.mark.parametrize("exclusive", [True, False])
def test_categories_agree_with_scikit_learn(exclusive):
    random = np.random.default_rng(0)
    gold, given = random.random((2, 60, 3))
    given = (gold + given) / 2

    def decided(table):
        return table == table.max(axis=1, keepdims=True) if exclusive else table > 0.5

    nlp = scripted(lambda doc, i: doc.cats.update(zip("abc", given[i])))
    docs = [nlp.make_doc("some text") for _ in gold]
    for doc, row in zip(docs, decided(gold)):
        doc.cats = dict(zip("abc", row.astype(float)))
    scores = score(nlp, docs)
    for average in ("macro", "micro"):
        expected = metrics.f1_score(decided(gold), decided(given), average=average)
        assert scores[f"cats_{average}_f"] == pytest.approx(expected)


def test_two_classifiers_are_both_scored_on_nested_folders(tmp_path):
    for mood, size in [("good", "big"), ("good", "small"), ("bad", "big"), ("bad", "small")]:
        (tmp_path / mood / size).mkdir(parents=True)
        (tmp_path / mood / size / "1.txt").write_text(f"a {mood} {size} room")
    nlp = spacy.blank("en")
    docs = list(read_docs(tmp_path, nlp, labels="good,bad,big,small"))
    for name, labels in (("mood", ["good", "bad"]), ("size", ["big", "small"])):
        nlp.add_pipe("naive_bayes_textcat", name, config={"labels": labels}).fit(docs)
    (tmp_path / "good" / "big" / "1.txt").write_text("a good small room")
    scores = evaluate(nlp, tmp_path).scores
    assert (scores["mood_micro_f"], scores["size_micro_f"]) == (1, 0.75)
    assert scores["cats_micro_f"] == 0.875
    assert set(scores["cats_f_per_type"]) == {"good", "bad", "big", "small"}


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("file", ["dev.conllu", "reviews.csv"])
def test_gold_never_reaches_the_model(sample, raw, file):
    seen = []
    nlp = scripted(lambda doc, _: seen.append(doc))
    docs = list(read_docs(sample / file, nlp))
    before = [doc.to_bytes() for doc in docs]
    assert not set(score(nlp, docs, raw=raw)) - {"token_p", "token_r", "token_f"}
    assert len(seen) == len(docs)
    for doc in seen:
        assert not (doc.cats or doc.spans or doc.user_data)
        assert not doc.to_array(["TAG", "POS", "LEMMA", "MORPH", "DEP", "ENT_IOB"]).any()
        assert doc.has_annotation("SENT_START") == (not raw and file == "dev.conllu")
    assert before == [doc.to_bytes() for doc in docs]


def test_sentences_unknown_words_and_unannotated_words_by_hand():
    nlp = tagger_saying(["N", "V", "_SP", "N", "N", "N"])
    words = ["Owls", "hunt", "\n", "Mice", "hide", "well"]
    starts = [True, False, False, True, False, False]
    gold = Doc(nlp.vocab, words, tags=["N", "V", "", "N", "V", ""], sent_starts=starts)
    scores = assess(nlp, [gold], training_words=["owls", "HUNT"]).scores
    assert (scores["tag_acc"], scores["sent_acc"]) == (0.75, 0.5)
    assert (scores["tag_known_acc"], scores["tag_unknown_acc"]) == (1, 0.5)


def test_from_raw_text_a_word_needs_the_right_bounds():
    nlp = tagger_saying(["N", "N", "V"])
    gold = Doc(nlp.vocab, ["New York", "sleeps"], tags=["N", "V"])
    scores = score(nlp, [gold], raw=True)
    assert scores["tag_acc"] == scores["token_f"] == pytest.approx(2 * 1 / (2 + 3))
    assert scores["sent_acc"] == 0


def test_a_doc_without_gold_spans_is_not_held_against_the_model():
    def act(doc, _):
        doc.ents = doc.spans["chunks"] = [Span(doc, 0, 1, "X")] if len(doc) else []

    nlp = scripted(act)
    marked, unmarked = nlp.make_doc("Oslo sleeps"), nlp.make_doc("Rome wakes")
    act(marked, 0)
    scores = score(nlp, [marked, unmarked, nlp.make_doc("")])
    assert scores["ents_p"] == scores["spans_chunks_p"] == 1


def test_a_pipeline_that_merges_tokens_keeps_its_chunk_score(english, dev):
    merging = spacy.blank("en")
    merging.add_pipe("hmm_tagger", config={"pretrained": "en"})
    merging.add_pipe("regex_chunker")
    merging.add_pipe("merge_chunks")
    assert score(merging, dev)["spans_chunks_f"] == score(english, dev)["spans_chunks_f"]


def test_a_neural_pipeline_is_scored_and_compared(english, sample):
    pytest.importorskip("en_core_web_sm")
    models = [english, "en_core_web_sm"]
    ours, theirs = compare(models, sample / "dev.conllu", train=sample / "train.conllu")
    assert theirs.scores["spans_chunks_f"] > 0.7  # from doc.noun_chunks
    assert {"tag_unknown_acc", "ents_f"} <= set(theirs.scores)
    lead = 100 * (theirs.scores["tag_acc"] - ours.scores["tag_acc"])
    assert findings.comparison([ours, theirs]).rows[1][4].startswith(f"{lead:+.2f} ±")


def test_the_interval_matches_a_bootstrap_over_sentences():
    random = np.random.default_rng(0)
    wrong = random.random((400, 10)) < random.beta(0.5, 4, (400, 1))
    nlp = tagger_saying(*np.where(wrong, "B", "A").tolist())
    docs = [Doc(nlp.vocab, ["w"] * 10, tags=["A"] * 10) for _ in wrong]
    means = 1 - wrong.mean(axis=1)[random.integers(400, size=(4000, 400))].mean(axis=1)
    interval = assess(nlp, docs).tasks["tag"].interval()
    np.testing.assert_allclose(interval, np.quantile(means, [0.025, 0.975]), atol=0.002)


def test_a_perfect_score_on_little_text_has_a_wide_interval():
    nlp = tagger_saying(["A"])
    low, high = assess(nlp, [Doc(nlp.vocab, ["w"], tags=["A"])]).tasks["tag"].interval()
    assert low < 0.5 and high == pytest.approx(1)


def test_errors_are_shown_in_their_sentences(english):
    gold = english.make_doc("The old ferry left a wake.")
    for token, tag in zip(gold, ["DT", "JJ", "NN", "VBD", "DT", "VB", "."]):
        token.tag_ = tag
    gold.spans["chunks"] = [Span(gold, 1, 3, "NP"), Span(gold, 4, 6, "NP")]
    tables = {t.title: t.rows for t in findings.details(assess(english, [gold]), 5)}
    assert list(map(str, tables["Tags: commonest errors"][0])) == [
        *("VB", "NN", "1", "wake (1)"),
        "The old ferry left a [wake].",
    ]
    assert str(tables["Chunks: missed"][0][-1]) == "The [old ferry] left a wake."
    assert tables["Chunks: wrong"][0][:3] == ["NP", "DT JJ NN", "1"]


def test_another_tag_set_is_named_and_not_scored(english, tmp_path, data):
    with pytest.raises(InputError, match=r"another tag set.*AT"):
        evaluate(english, data / "brown" / "ca01")
    corpus = tmp_path / "upos.txt"
    corpus.write_text("The/DET ferry/NOUN left/VERB ./PUNCT\n")
    evaluation = evaluate(english, corpus)
    assert evaluation.scores["pos_acc"] == 1 and "tag_acc" not in evaluation.scores
    assert "another tag set" in evaluation.notes[0]


def test_entity_types_that_the_model_lacks_are_named(tmp_path):
    nlp, corpus = spacy.blank("en"), tmp_path / "names.iob"
    patterns = [{"label": "PERSON", "pattern": "Ann"}, {"label": "ORG", "pattern": "Acme"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    corpus.write_text("Ann B-PER\nleft O\nAcme B-ORG\n")
    evaluation = evaluate(nlp, corpus)
    assert evaluation.scores["ents_f"] == 0.5
    assert (
        "50% of the corpus's entities have types that the model lacks (PER)" in evaluation.notes[0]
    )
    corpus.write_text("Ann B-PERSON\nleft O\nAcme B-ORG\n")
    assert not evaluate(nlp, corpus).notes
    (note,) = evaluate("en_full", Path(__file__).parents[2] / "corpus" / "dev.conllu").notes
    assert "(PER)" in note and "GPE" in note


def test_no_docs_have_no_scores(english):
    assert score(english, []) == {}


def test_a_bundle_of_features_is_right_as_a_whole_and_in_any_order():
    def act(doc, _):
        for token, features in zip(doc, ["Number=Sing|Case=Nom", "Case=Nom", "_", "A=B"]):
            token.set_morph(features)

    nlp = scripted(act)
    both = "Case=Nom|Number=Sing"
    gold = Doc(nlp.vocab, list("abcde"), morphs=[both, both, "_", "_", "_"])
    assert score(nlp, [gold])["morph_acc"] == 3 / 5


def treebank(tmp_path, *sentences):
    """Each sentence is its comments, and the MISC of its full stop."""
    rows = "1\tGo\t_\tVERB\t_\t_\t_\t_\t_\tSpaceAfter=No\n2\t.\t_\tPUNCT\t_\t_\t_\t_\t_\t"
    (tmp_path / "a.conllu").write_text("".join(f"{c}{rows}{misc}\n\n" for c, misc in sentences))
    return tmp_path / "a.conllu"


@pytest.mark.parametrize(
    ("sentences", "texts"),
    [
        ([("", "_")] * 25, [" ".join(["Go."] * 25)]),
        ([("", "SpaceAfter=No")] * 25, ["Go." * 25]),
        ([("", r"SpacesAfter=\n\n")] * 2, ["Go. Go."]),
        ([*[("", "_")] * 10, ("# newpar\n", "_")], [" ".join(["Go."] * 10) + "\n\nGo."]),
        (
            [("# newdoc\n# newpar\n", "_"), ("# newpar id = 2\n", "_"), ("# newdoc\n", "_")],
            ["Go.\n\nGo.", "Go."],
        ),
    ],
)
def test_the_raw_text_of_a_treebank_breaks_only_where_it_says(tmp_path, sentences, texts):
    seen = []
    nlp = scripted(lambda doc, _: seen.append(doc.text))
    score(nlp, read_docs(treebank(tmp_path, *sentences), nlp), raw=True)
    assert seen == texts


def test_sentences_are_scored_only_from_raw_text():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    words, starts = ["Go", ".", "Stop", "Wait", "!"], [True, False, True, True, False]
    gold = Doc(nlp.vocab, words, sent_starts=starts)
    assert score(nlp, [gold]) == {}
    evaluation = assess(nlp, [gold], raw=True)
    assert [evaluation.scores[f"sents_{key}"] for key in "prf"] == [1 / 2, 1 / 3, 2 / 5]
    (missed,) = findings.details(evaluation, 5)
    assert list(map(str, *missed.rows)) == ["Stop", "1", "[Stop] Wait !"]
