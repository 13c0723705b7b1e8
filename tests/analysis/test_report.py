from itertools import combinations

import pytest
import spacy
from spacy.tokens import Doc

from spacy_hmm_tagger import InputError, read_docs
from spacy_hmm_tagger.analysis.explain import explain_text
from spacy_hmm_tagger.analysis.report import (
    findings,
    write_crossval_report,
    write_explanation,
    write_report,
)
from spacy_hmm_tagger.analysis.report.crossval import CrossValidation, crossval_tables
from spacy_hmm_tagger.analysis.scores import assess
from spacy_hmm_tagger.workflows.crossval import crossval
from spacy_hmm_tagger.workflows.evaluate import compare, evaluate

PHONE = {"width": 390, "height": 800}
CLIPPED = """all => all.filter(e => {
    const box = e.getBoundingClientRect();
    const overflows = e.scrollWidth > e.clientWidth + 1;
    return box.width && (box.left < 0 || box.right > innerWidth || overflows);
}).map(e => e.textContent)"""


def scored(name, n_words, *accuracies):
    return CrossValidation(name, "document", n_words, [{"tag_acc": a} for a in accuracies])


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


def test_on_a_phone_tables_fit_and_the_matrix_keeps_its_row_labels(page, english, sample, tmp_path):
    write_report(compare([english, english], sample / "dev.conllu"), tmp_path / "r.html")
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "r.html").as_uri())
    assert page.locator(".excerpt").count() > 5
    assert page.locator(".list td, .scroll:has(.list)").evaluate_all(CLIPPED) == []
    matrix = page.locator(".scroll:has(.heat-map)").first
    label = matrix.locator("tbody th").first
    place = label.bounding_box()["x"]
    assert matrix.evaluate("e => { e.scrollLeft = 300; return e.scrollLeft }") == 300
    assert label.bounding_box()["x"] == pytest.approx(place, abs=3)


def test_no_row_hides_in_an_inner_scroll(page, english, sample):
    page.set_viewport_size(PHONE)
    page.set_content(evaluate(english, sample / "dev.conllu")._repr_html_())
    page.locator("details").evaluate_all("all => all.forEach(e => e.open = true)")
    boxes = page.locator(".labels .scroll")
    assert set(boxes.evaluate_all("all => all.map(e => e.scrollHeight > e.clientHeight)")) == {
        False
    }


def test_a_row_s_name_does_not_bear_its_column_s(sample):
    html = crossval(sample / "dev.conllu", components=["hmm_tagger"], folds=2)._repr_html_()
    assert '<td data-name="Fold"><bdi>1<' in html and "<td><bdi>Mean<" in html


def test_the_matrix_says_what_its_cells_are(page, english, tmp_path):
    gold = Doc(english.vocab, ["The", "dog", "barked"], tags=["DT", "NN", "NN"])
    write_report(assess(english, [gold]), tmp_path / "r.html")
    page.goto((tmp_path / "r.html").as_uri())
    tips = page.locator("td[title]").evaluate_all("all => all.map(e => e.title)")
    assert tips == ["NN, right", "NN taken for VBD", "DT, right"]
    assert "darker" not in page.inner_text("body")


def test_a_curve_of_uneven_steps_is_legible_on_a_phone_and_claims_no_doubling(page, tmp_path):
    result = scored("a", 24_000, 0.9, 0.91)
    result.curve = [
        scored("a", n, 0.5 + n / 6e4, 0.51 + n / 6e4) for n in (480, 520, 16_000, 24_000)
    ]
    write_crossval_report([result], tmp_path / "r.html")
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "r.html").as_uri())
    assert "doubl" not in page.inner_text("body") and "1.5 times" in page.inner_text("body")
    boxes = [text.bounding_box() for text in page.locator(".curve text").all()]
    assert all(b["height"] >= 12 and 0 <= b["x"] <= 390 - b["width"] for b in boxes)
    for a, b in combinations(boxes, 2):
        sides = ("x", "width"), ("y", "height")
        assert any(a[p] + a[size] <= b[p] or b[p] + b[size] <= a[p] for p, size in sides)


@pytest.mark.parametrize(("n_folds", "t"), [(2, 12.706), (10, 2.262), (1000, 1.962)])
def test_a_lead_is_paired_by_fold(n_folds, t):
    base, leads = [0.2, 0.8] * (n_folds // 2), [0.01, 0.03] * (n_folds // 2)
    first, second = scored("a", 9, *base), scored("b", 9, *map(sum, zip(base, leads)))
    margin = t * 0.01 / (n_folds - 1) ** 0.5
    assert second.lead_over(first, "tag_acc") == pytest.approx((0.02, margin), rel=1e-3)
    assert crossval_tables([first, second])[0].rows[1][-1] == f"+2.00 ± {100 * margin:.2f}"


def test_a_long_trellis_scrolls_at_full_size(page, english, tmp_path):
    write_explanation(explain_text(english, "The old man can fish. " * 12), tmp_path / "r.html")
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "r.html").as_uri())
    svg = page.locator(".trellis svg").first
    assert svg.bounding_box()["width"] == int(svg.get_attribute("width")) > 1000
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator(".trellis").count() == 10
    assert "not drawn: 2." in page.inner_text("body")


def test_morphology_is_shown_by_feature(english):
    words = ["Dogs", "bark"]
    given = [str(token.morph) for token in english(Doc(english.vocab, words))]
    gold = Doc(english.vocab, words, morphs=[given[0].replace("Plur", "Dual"), f"{given[1]}|X=Y"])
    labels, errors = findings.details(assess(english, [gold]), 10)
    assert ["X", "0.0%", "0.0%", "0.0%", "1"] in labels.rows
    assert ["VerbForm", "100.0%", "100.0%", "100.0%", "1"] in labels.rows
    assert [row[:2] for row in errors.rows] == [["Number=Dual", "Number=Plur"], ["X=Y", "_"]]


def test_examples_spell_multiword_tokens_as_they_are_written(tmp_path):
    def corpus(name, *tokens):
        lines, n = [], 0
        for token, *words in map(str.split, tokens):
            lines += [f"{n + 1}-{n + len(words)}\t{token}" + "\t_" * 8] * bool(words)
            for word in words or [token]:
                n += 1
                lines.append(f"{n}\t{word}\t_\tX" + "\t_" * 6)
        (tmp_path / name).write_text("\n".join(lines) + "\n\n")
        return tmp_path / name

    nlp = spacy.blank("it")
    nlp.add_pipe("multiword_expander").fit(read_docs(corpus("a.conllu", "sul su il", "mare"), nlp))
    evaluation = evaluate(nlp, corpus("b.conllu", "sul su il", "mare", "coi con i", "cani"))
    (errors,) = findings.error_tables(evaluation.tasks["words"], evaluation.gold, 5)
    expected = ["con + i", "(none)", "1", "coi (1)", "sul mare [coi] cani"]
    assert list(map(str, *errors.rows)) == expected
