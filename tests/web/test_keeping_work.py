"""The page keeps what a user typed, hands it over, and outlasts its server."""

import json
from threading import Event

import spacy
from spacy.language import Language

from tests.web.on_page import FERRY, LEFT, RIGHT, ferry_page, settle, texts, write  # noqa: F401

MINE = "V: {<VERB>}"


def reload(page):
    page.reload()
    settle(page)


def test_a_reload_keeps_everything(page):
    page.click("summary")
    write(page, MINE, "#grammar")
    write(page, f"{MINE}\nX: {{", "#grammar")
    page.select_option("#first", "toy")
    page.select_option("#second", "en")
    page.check("#universal")
    page.uncheck("#entities")
    settle(page)
    before = page.inner_text("main")
    reload(page)
    assert page.inner_text("main") == before and texts(page, f"{RIGHT} .lane") == ["V"]
    values = [page.input_value(field) for field in ("#text", "#grammar", "#first", "#second")]
    assert values == [FERRY, f"{MINE}\nX: {{", "toy", "en"]
    assert page.context.cookies() == []
    write(page, "")
    reload(page)
    assert page.input_value("#text") == ""


def test_a_browser_that_keeps_nothing_says_so(page):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    write(page, "Owls hunt")
    assert page.is_visible("#not-kept") and texts(page, f"{LEFT} .form") == ["Owls", "hunt"]


def test_a_grammar_can_be_brought_back(page):
    page.click("summary")
    write(page, MINE, "#grammar")
    page.select_option("#examples", index=1)
    page.select_option("#examples", index=2)
    reload(page)
    page.click("#bring-back")
    settle(page)
    assert page.input_value("#grammar") == MINE and texts(page, f"{LEFT} .chunk") == ["V"]
    page.select_option("#examples", index=1)
    write(page, "N: {<NOUN>}", "#grammar")  # editing the example loses nothing either
    page.select_option("#examples", label=MINE)
    assert page.input_value("#grammar") == MINE
    assert texts(page, "[label='Your grammars'] option") == ["N: {<NOUN>}", MINE]


def test_the_result_is_copied_and_downloaded(page, site):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("summary")
    write(page, "A: {<ADJ>}", "#grammar")
    page.select_option("#format-of", "toy")
    for to, name in (
        ("conllu", "tagged.conllu"),
        ("chunks", "phrases.csv"),
        ("jsonl", "tagged.json"),
    ):
        page.select_option("#format", to)
        with page.expect_download() as download:
            page.click("#download")
        data = download.value.path().read_bytes()
        expected = site.annotate(FERRY, model="toy", grammar="A: {<ADJ>}", to=to).body
        assert (json.loads(data) if to == "jsonl" else data) == expected
        assert download.value.suggested_filename == name
    page.click("#copy")
    page.wait_for_selector("#taken:text('Copied')")
    copied = json.loads(page.evaluate("navigator.clipboard.readText()"))
    assert [chunk["text"] for chunk in copied["spans"]["chunks"]] == ["old", "left"]


def test_a_result_that_cannot_be_written_is_explained_without_backticks(page):
    page.select_option("#first", "blank")
    settle(page)
    page.select_option("#format-of", "blank")
    page.select_option("#format", "chunks")
    page.click("#copy")
    said = page.wait_for_selector("#taken.problem").inner_text()
    assert "no chunker" in said and "`" not in said


def tagging_all(tag):
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{}]], {"TAG": tag})
    return nlp


def test_it_waits_for_a_server_that_stops_and_follows_one_that_starts(visit, start):
    def expect(tag):
        page.wait_for_selector(
            f"#sheet:not(.stale) .tag:text-is('{tag}'), .tag > :text-is('{tag}')"
        )
        assert texts(page, "#waiting, #error") == []

    first = start(one=tagging_all("OLD"))
    page = visit(first)
    expect("OLD")
    first.stop()
    page.wait_for_selector("#sheet.stale")
    assert "Waiting" in page.inner_text("#waiting") and "`" not in page.inner_text("#waiting")
    second = start(first.port, one=tagging_all("NEW"))
    expect("NEW")
    second.stop()
    start(first.port, two=tagging_all("OTHER"))
    expect("OTHER")
    assert page.input_value("#first") == "two"


may_go_on = Event()


@Language.component("web_test_pause")
def pause(doc):
    if doc.text == "Wait":
        may_go_on.wait(30)
    return doc


def test_it_waits_for_a_server_that_pauses(visit, start):
    nlp = spacy.blank("en")
    nlp.add_pipe("web_test_pause")
    page = visit(start(slow=nlp))
    page.fill("#text", "Wait")
    page.wait_for_selector("#sheet.stale")
    assert "Waiting" in page.inner_text("#waiting")
    may_go_on.set()
    settle(page)
    assert texts(page, "#waiting, .form") == ["Wait"]


def test_an_installed_language_is_opened_when_it_is_chosen(visit, start, tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_HMM_TAGGER_HOME", str(tmp_path))
    for name in "it", "de", ".fr.work":
        tagging_all(name.upper()).to_disk(tmp_path / name)
    (tmp_path / "de" / "config.cfg").write_text("damaged")
    site = start(installed=True, en=tagging_all("EN"))
    page = visit(site)
    assert texts(page, "#first option") == ["en", "German (de)", "Italian (it)"]
    assert texts(page, f"#error, {RIGHT}") == []
    page.select_option("#first", "de")
    settle(page)
    assert "cannot open" in page.inner_text("#error")
    page.select_option("#first", "it")
    settle(page)
    assert set(texts(page, "#error, .tag")) == {"IT"}
    assert site.annotate("x", model=str(tmp_path / "it")).status == 400
