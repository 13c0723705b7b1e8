"""What the page shows is true, in order and in sight."""

import pytest
import spacy

from spacy_hmm_tagger.corpora import read_docs
from tests.web.on_page import LEFT, RIGHT, ferry_page, press, settle, texts, write  # noqa: F401

ENDLESS = "the old ferry left a wake and they can fish in the lake "


def choose(page, word):
    page.click(f"{LEFT}:has(.form:text-is('{word}'))")
    settle(page)


def test_a_grammar_may_mix_tag_sets_and_a_misspelt_tag_is_marked(page):
    write(page, "The ferry stopped at the island.")
    page.select_option("#second", "")
    page.click("summary")
    write(page, "NP: {<DET><NOUN>}\nPP: {<IN><NP>}", "#grammar")
    assert texts(page, "#grammar-error, .chunk") == ["NP", "PP", "NP"]
    write(page, "NP: {<DET><NOUN|PROPN>}\nV: {<VERB><NOUM>}", "#grammar")
    assert texts(page, "#grammar-error mark, .chunk") == ["NOUM", "NP", "NP"]
    assert "Did you mean NOUN?" in page.inner_text("#grammar-error")
    write(page, "NP {<DT><NN>}", "#grammar")
    assert "a colon is missing" in page.inner_text("#grammar-error")
    write(page, "word " * 10_001)
    assert texts(page, "#error code") == ["spacy-hmm-tagger tag"]


def test_the_key_has_the_colours_of_the_tags(page):
    page.select_option("#second", "")
    write(page, "ferries stopped suddenly.")
    colours = "all => all.map(e => getComputedStyle(e).color)"
    key = page.locator("#colours li").evaluate_all(colours)[1:]
    assert page.locator(f"{LEFT} .tag span").evaluate_all(colours) == key
    assert len(set(key)) == 4


def test_two_directions_keep_the_order_of_the_text_box(page):
    page.select_option("#second", "")
    for text, from_the_left in [
        ("قال New York Times نشرت", "نشرت New York Times قال"),
        ("He said مرحبا بالعالم 2024 to us", "He said 2024 بالعالم مرحبا to us"),
        ("He said عن ( كتاب ) ok", "He said ) كتاب ( عن ok"),
        ("نعم. Big cats هي قطط", ". نعم قطط هي Big cats"),
        ("one نعم two\nلا three four", "one نعم two three four لا"),
    ]:
        write(page, text)
        boxes = page.locator(LEFT).evaluate_all("all => all.map(e => e.getBoundingClientRect())")
        placed = sorted(zip([(box["y"], box["x"]) for box in boxes], texts(page, ".form")))
        assert [form for _, form in placed] == from_the_left.split()


def finding(*patterns):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": x} for x in patterns])
    return nlp


def test_the_count_of_differences_is_what_is_marked(visit, start):
    site = start(some=finding("Oslo", "Rome"), none=finding("Bern"), bare=spacy.blank("xx"))
    page = visit(site)
    write(page, "I don't know Oslo or Rome")
    for pair, summary, n_marked in [
        (["some", "none"], "Differences: 0 of 7 words, 2 entities", 2),
        (["some", "bare"], "Differences: 3 of 8 words", 3),
    ]:
        for first, second in pair, pair[::-1]:
            page.select_option("#first", first)
            page.select_option("#second", second)
            settle(page)
            assert page.inner_text("#summary") == summary
            assert page.locator("#results .differs").count() == n_marked
    page.select_option("#first", "none")
    settle(page)
    page.uncheck("#entities")
    assert page.inner_text("#summary") == "No differences in 7 words"


def test_a_lemma_that_is_not_shown_is_no_difference(visit, start):
    pipelines = {lemma: spacy.blank("en") for lemma in ("Owl", "owl")}
    for lemma, nlp in pipelines.items():
        nlp.add_pipe("attribute_ruler").add([[{}]], {"LEMMA": lemma})
    page = visit(start(**pipelines))
    write(page, "Owl")
    assert page.inner_text("#summary") == "No differences in 1 word"


@pytest.mark.parametrize("width", [390, 1280])
def test_alternatives_open_in_view_and_in_the_chosen_tag_set(page, width):
    page.set_viewport_size({"width": width, "height": 640})
    write(page, ENDLESS * 10)
    choose(page, "in")
    word = page.locator(f"{LEFT}[aria-expanded=true]").bounding_box()
    panel = page.locator(".alternatives").bounding_box()
    assert word["y"] >= 0 and word["y"] + word["height"] <= panel["y"] <= 641 - panel["height"]
    assert texts(page, ".alternatives .best th")[0] == "IN"
    page.check("#universal")
    assert texts(page, ".alternatives .best th")[0] == "ADP"
    assert not {"IN", "RP", "RB"} & set(texts(page, ".alternatives th"))


def test_the_trellis_is_that_of_the_chosen_words_sentence(page):
    write(page, "Owls hunt. They <b> fish.")
    choose(page, "fish")
    assert texts(page, "#trellises .chosen") == ["fish", "fish"]
    assert "They" in texts(page, "svg text") and "Owls" not in texts(page, "svg text")
    assert page.locator("#trellises b").count() == 0
    page.focus("#trellises summary")
    press(page, "Escape")
    assert texts(page, "svg, .word:focus .form") == ["fish"]


def test_a_long_sentence_is_drawn_only_near_the_window_and_sent_when_typing_pauses(page):
    write(page, ENDLESS * 870 + "end")
    asked = []
    page.on("request", lambda request: asked.append(request.post_data))
    page.evaluate(
        "for (const x of 'less') { text.value += x; text.dispatchEvent(new Event('input')) }"
    )
    settle(page)
    assert len(list(filter(None, asked))) == 2 and page.locator(".word").count() < 1000
    page.focus(LEFT)
    press(page, "End")
    assert texts(page, ".word:focus .form") == ["endless"]
    page.evaluate("scrollTo(0, document.body.scrollHeight / 2)")
    page.wait_for_function(
        "() => document.elementFromPoint(300, 300).closest('.sentence')?.querySelector('.word')"
    )


def test_multiword_tokens_and_morphology(visit, start, tmp_path):
    rows = [
        "1 Esco uscire VERB V Person=1",
        "2-3 dalla _ _ _ _",
        "2 da da ADP E _",
        "3 la il DET RD Gender=Fem|Number=Sing",
        "4 casa casa NOUN S Gender=Fem",
    ]
    sentence = "".join("\t".join([*row.split(), *"____"]) + "\n" for row in rows)
    (tmp_path / "it.conllu").write_text(f"{sentence}\n" * 5)
    nlp = spacy.blank("it")
    docs = list(read_docs(tmp_path / "it.conllu", nlp))
    nlp.add_pipe("multiword_expander").fit(docs)
    for factory in "hmm_tagger", "crf_morphologizer", "lookup_lemmatizer":
        nlp.add_pipe(factory, config={"expanded": True}).fit(docs)
    page = visit(start(it=nlp))
    write(page, "Esco dalla casa")
    page.check("#morphology")
    lines = ["dalla", "da + la", "E + RD", "da + il", "– + Fem Sing"]
    assert texts(page, ".word:nth-child(2) .face > span") == lines
    choose(page, "dalla")
    assert texts(page, ".alternatives :is(h2 > bdi, .best th)") == ["da", "E", "la", "RD"]
    assert "morph Gender=Fem|Number=Sing" in texts(page, ".alternatives small")


def test_a_pipeline_with_a_parser(visit, start):
    pytest.importorskip("en_core_web_sm")
    site = start(parser=spacy.load("en_core_web_sm"))
    page = visit(site)
    write(page, "The old ferry stopped in London.")
    assert texts(page, f"{LEFT} .lane") == ["NP", "NP", "GPE"]
    choose(page, "ferry")
    assert "nsubj of stopped" in texts(page, ".alternatives small")
    assert b"The old ferry" in site.annotate("The old ferry stopped.", to="chunks").body
    page.click("summary")
    write(page, "NP: {<PROPN>}\nPP: {<IN><NP>}", "#grammar")
    assert texts(page, f"#grammar-error, {LEFT} .chunk") == ["PP", "NP"]
    conllu = site.annotate("It stopped in London.", grammar="V: {<VBD>}", to="conllu").body
    assert b"nsubj" in conllu and b"B-V" in conllu
