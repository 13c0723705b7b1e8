import pytest
from spacy.tokens import Doc

from spacy_hmm_tagger import InputError
from spacy_hmm_tagger.analysis.report import write_crossval_report, write_report
from spacy_hmm_tagger.analysis.scores import assess
from spacy_hmm_tagger.workflows.crossval import crossval
from spacy_hmm_tagger.workflows.evaluate import compare, evaluate


def test_the_report_shows_the_scores_and_loads_nothing(page, english, sample, tmp_path):
    evaluation, path = evaluate(english, sample / "dev.conllu"), tmp_path / "new" / "report.html"
    write_report(evaluation, path)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert requests == [path.as_uri()]
    assert f"{evaluation.scores['tag_acc']:.2%}" in page.locator("nav a").first.inner_text()
    cells = page.locator(".heat-map").first.locator("tbody td")
    assert sum(int(text or 0) for text in cells.all_inner_texts()) == len(evaluation.gold)
    colours = cells.evaluate_all("all => all.map(c => getComputedStyle(c).backgroundColor)")
    assert len(set(colours)) > 3
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_text_stays_text(page, english, tmp_path):
    word, tag, name = "<img/src=x>", '"><b>T</b>', "</title><i>m</i>"
    gold = Doc(english.vocab, ["The", word, "שלום"], tags=["DT", tag, "NN"])
    write_report(assess(english, [gold], name=name), tmp_path / "r.html", corpus="<u>c</u>")
    page.goto((tmp_path / "r.html").as_uri())
    assert page.locator("img, i, u, td b, th b").count() == 0
    assert all(text in page.inner_text("body") for text in (word, tag, name, "<u>c</u>"))


def test_several_models_share_a_report(page, english, sample, tmp_path):
    write_report(compare([english, english], sample / "dev.conllu"), tmp_path / "r.html")
    page.goto((tmp_path / "r.html").as_uri())
    assert "+0.00 ± 0.00" in page.locator("table").first.inner_text()
    assert page.locator("h2.model").count() == 2


def test_the_learning_curve_climbs(page, sample, tmp_path):
    results = crossval(sample / "train.conllu", components=["hmm_tagger"], folds=2, curve=True)
    write_crossval_report(results, tmp_path / "r.html")
    page.goto((tmp_path / "r.html").as_uri())
    boxes = [dot.bounding_box() for dot in page.locator("svg").first.locator("circle").all()]
    assert len(boxes) == len(results[0].curve) > 3
    assert boxes[0]["x"] < boxes[-1]["x"] and boxes[0]["y"] > boxes[-1]["y"]


def test_a_report_never_replaces_a_corpus(english, tmp_path):
    corpus = tmp_path / "dev.conllu"
    corpus.write_text("precious")
    with pytest.raises(InputError, match=r"\.html"):
        write_report(assess(english, [english("Rain fell.")]), corpus)
    assert corpus.read_text() == "precious"
