import spacy

from spacy_hmm_tagger import load
from tests.web.on_page import FERRY, LEFT, RIGHT, ferry_page, press, settle, texts, write  # noqa: F401


def test_every_layer_is_drawn_and_can_be_hidden(page):
    assert texts(page, f"{LEFT} .tag") == ["DT", "JJ", "NN", "VBD", "DT", "NN", "."]
    assert texts(page, f"{LEFT} .lemma") == ["leave"]
    assert texts(page, f"{LEFT} .chunk") == ["NP", "NP"]
    assert texts(page, f"{LEFT}:has(.chunk) .form") == ["The", "old", "ferry", "a", "wake"]
    assert texts(page, f"{RIGHT}:has(.entity) .form") == ["old", "ferry"]
    assert texts(page, ".categories th") == ["<b>sea</b>", "land"]
    page.check("text=Universal tags")
    assert texts(page, f"{LEFT} .tag")[:2] == ["DET", "ADJ"]
    for layer in ("Lemmas", "Chunks", "Entities"):
        page.get_by_label(layer).uncheck()
    assert texts(page, ".lemma, .lane") == []


def test_differences_are_marked(page):
    assert texts(page, ".face.differs .tag") == ["VBD", "JJ"]
    assert texts(page, f"{RIGHT}:has(.lane.differs) .form") == ["The", "old", "ferry", "left"]
    assert page.inner_text("#summary") == "Differences: 1 of 7 words, 2 phrases"
    page.select_option("#second", "")
    settle(page)
    assert texts(page, f".differs, {RIGHT}") == []


def test_models_that_split_differently_share_rows(page):
    page.select_option("#second", "blank")
    write(page, "I don't. Rain fell.")
    assert texts(page, ".face.differs .form")[-1] == "don't"
    assert texts(page, f"{RIGHT} .form")[-3:] == texts(page, f"{LEFT} .form")[-3:]


def test_a_word_shows_its_alternatives_after_astral_characters(page):
    write(page, "😀😀😀😀😀😀 Time flies")
    page.click(f"{LEFT} >> text=flies")
    settle(page)
    assert texts(page, ".alternatives h2 > bdi") == ["flies", "flies"]
    assert {"VBZ", "NNS"} <= set(texts(page, ".alternatives > div:first-child th"))
    assert "noun, plural" in page.inner_text(".alternatives")
    write(page, "😀😀😀😀😀😀 Time flies today")
    assert texts(page, ".alternatives h2 > bdi") == ["flies", "flies"]
    write(page, "😀😀😀😀😀😀 Time flier today")
    assert texts(page, ".alternatives") == []


def test_the_given_tag_is_among_the_alternatives_however_unlikely(page):
    write(page, "Blanch the greens and shock them in ice water.")
    page.click(f"{LEFT} >> text=shock")
    settle(page)
    assert len(texts(page, ".alternatives > div:first-child .best th")) == 1


def test_a_grammar_gives_chunks_and_errors_live(page):
    page.click("summary")
    write(page, "V: {<VERB>}\nS: {<V><DET><NOUN>}", "#grammar")
    assert texts(page, f"{LEFT} .chunk") == ["V", "S"]
    write(page, 'V: {<VERB>}\nS: {<text="😀😀"><NOUN}', "#grammar")
    assert page.inner_text("#grammar-error").startswith("Line 2, column ")
    assert texts(page, "#grammar-error mark") == ["}"]
    assert texts(page, f"{LEFT} .chunk") == ["V", "S"]
    page.uncheck("#use-grammar")
    settle(page)
    assert texts(page, f"#grammar-error, {LEFT} .chunk") == ["NP", "NP"]


def test_every_example_grammar_finds_the_noun_phrases(page):
    page.select_option("#second", "")
    page.click("summary")
    for index in range(1, page.locator("#examples option").count()):
        page.select_option("#examples", index=index)
        settle(page)
        assert texts(page, "#grammar-error") == []
        assert texts(page, f"{LEFT} .chunk").count("NP") == 2


def test_markup_stays_text(page):
    markup = "<img src=x onerror=alert(1)><script>alert(2)</script>&amp; constructor __proto__"
    page.click("summary")
    write(page, markup)
    write(page, markup, "#grammar")
    page.click(f"{LEFT} >> nth=1")
    settle(page)
    assert "".join(texts(page, f"{LEFT} .form")) == markup.replace(" ", "")
    write(page, FERRY)
    assert texts(page, ".lane.entity") == ["<i>SHIP</i>"]
    assert page.locator("main :is(img, script, i, b:not(.side-name))").count() == 0


def test_a_slow_answer_does_not_replace_a_later_one(page):
    held = []
    page.route("**/api/view", lambda route: held.append(route), times=1)
    with page.expect_response("**/api/view"):  # the other model's
        page.fill("#text", "Slow words")
    page.fill("#text", "Later words")
    page.wait_for_timeout(200)
    with page.expect_response(lambda response: "Slow" in (response.request.post_data or "")):
        held[0].continue_()
    settle(page)
    assert texts(page, ".form") == ["Later", "words"] * 2


def test_it_works_by_keyboard(page):
    def focused():
        return texts(page, ".word:focus .form")

    write(page, f"{FERRY} Owls hunt.")
    page.focus("#second")
    press(page, "Tab", "ArrowRight", "ArrowRight", "Enter")
    assert focused() == ["ferry"] == texts(page, f"{LEFT}[aria-expanded=true] .form")
    press(page, "Escape", "ArrowDown", "ArrowLeft")
    assert focused() == ["."] and texts(page, ".alternatives") == []
    press(page, "Tab")
    assert texts(page, f"{RIGHT}:focus .form") == ["The"]


def test_right_to_left_sentences_run_right_to_left(page):
    write(page, "המעבורת הישנה הפליגה. Owls hunt.")
    lefts = [word.bounding_box()["x"] for word in page.locator(LEFT).all()]
    assert lefts[:4] == sorted(lefts[:4], reverse=True) and lefts[4:] == sorted(lefts[4:])
    page.focus(LEFT)
    press(page, "ArrowLeft")
    assert texts(page, ".word:focus .form") == ["הישנה"]


def test_nothing_overflows_a_narrow_screen(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.click("summary")
    write(page, f"{FERRY} {'long' * 40}")
    page.click(f"{LEFT} >> nth=-1")
    settle(page)
    unscrolled = page.locator("body :not(.scroll *)")
    edges = unscrolled.evaluate_all("all => all.map(e => e.getBoundingClientRect())")
    assert max(edge["right"] for edge in edges) <= 320


def test_editing_one_sentence_keeps_the_others_in_order(page):
    for text in ("Owls hunt. Rain fell. Go.", "Owls hunt. Snow fell. Go.", "Bats hunt. Snow fell."):
        write(page, text)
        assert "".join(texts(page, f"{RIGHT} .form")) == text.replace(" ", "")


def test_an_error_is_shown_until_the_text_is_mended(page):
    write(page, "word " * 10_001)
    assert "at most 50,000 characters" in page.inner_text("#error") and not texts(page, ".word")
    page.evaluate("text.value = 'half \\ud83d'; text.dispatchEvent(new Event('input'))")
    settle(page)
    assert texts(page, f"#error, {LEFT} .form") == ["half", "\ufffd"]
    page.route("**/api/view", lambda route: route.abort())
    write(page, FERRY)
    assert "does not answer" in page.inner_text("#waiting")


def test_one_model_fills_the_page(visit, start):
    other = visit(start(en=load("en")))
    assert other.is_hidden("#second") and other.locator(LEFT).count() > 0


def test_a_chosen_word_lists_the_columns_of_other_tasks(visit, start):
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"ORTH": "left"}]], {"MORPH": "Tense=Past"})
    page = visit(start(morph=nlp))
    write(page, FERRY)
    page.click(".word:has-text('left')")
    settle(page)
    assert texts(page, ".alternatives h2 small") == ["morph Tense=Past"]
