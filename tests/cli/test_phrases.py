import csv
import io
import json
from functools import cache
from math import log

import numpy as np
import pytest
import spacy
from spacy.language import Language

from spacy_hmm_tagger.analysis.phrases.ranking import log_likelihood
from spacy_hmm_tagger.workflows.phrases import find_phrases
from spacy_hmm_tagger.workflows.ready_made import open_pipeline

STAYS = """id,text,stars
1,The dirty towels smelled.,Bad
2,We had a dirty towel.,bad
3,We hated the pool.,bad
4,We loved the pool.,good
5,The pool was warm.,good
6,The pool had a dirty towel.,
"""


open_once = cache(open_pipeline)


@pytest.fixture(autouse=True)
def shared_pipelines(monkeypatch):
    for module in "phrases", "tag.run":
        monkeypatch.setattr(f"spacy_hmm_tagger.workflows.{module}.open_pipeline", open_once)


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def counts(path, **options):
    (ranking,) = find_phrases(path, top=None, **options).rankings
    return {phrase.lemma: phrase.count for phrase in ranking.phrases}


def by_label(path, by, **options):
    rankings = find_phrases(path, by=by, top=None, **options).rankings
    return {x.label: {phrase.lemma: phrase.count for phrase in x.phrases} for x in rankings}


def conllu(*rows):
    """One sentence, from "ID FORM LEMMA UPOS HEAD DEPREL" or the start of that."""
    cells = [[*row.split(), *"_____"] for row in rows]
    lines = ["\t".join([*x[:4], "_", "_", *x[4:6], "_", "_"]) for x in cells]
    return "\n".join(lines) + "\n\n"


def test_log_likelihood_by_hand():
    # 30 in 100 against 10 in 300: equal rates would give 10 and 30, and leave 90 and 270.
    worked = 2 * (30 * log(3) + 10 * log(1 / 3) + 70 * log(70 / 90) + 290 * log(290 / 270))
    assert worked == pytest.approx(50.207, abs=1e-3)
    cases = np.array([[30, 100, 10, 300], [5, 50, 10, 100], [2, 2, 0, 2]])
    assert log_likelihood(*cases.T) == pytest.approx([worked, 0, 8 * log(2)], abs=1e-9)


def test_labels_are_compared_with_the_other_labelled_texts(run, file):
    result = run("phrases", file("a.csv", STAYS), "--by", "STARS", "--json")
    found = json.loads(result.out)
    assert (found["texts"], found["words"], found["unlabelled"]) == (5, 26, 1)
    assert "Left out 1 text" in result.err
    assert list(found["labels"]) == ["bad", "good"]
    (towel,), (pool,) = (label["phrases"] for label in found["labels"].values())
    # 2 in 16 words against 0 in 10
    worked = 2 * (2 * log(26 / 16) + 14 * log(14 * 26 / (16 * 24)) + 10 * log(26 / 24))
    assert (towel["phrase"], towel["count"], towel["elsewhere"]) == ("dirty towel", 2, 0)
    assert towel["keyness"] == pytest.approx(worked, abs=1e-3)
    assert (pool["count"], pool["elsewhere"], pool["example"]) == (2, 1, "We loved the pool.")


def test_determiners_pronouns_quotes_and_case_do_not_split_a_count(file):
    text = """I saw the dirty towels. It was just a dirty towel. She took my dirty\ntowel.

They left Dirty Towels. They left DIRTY TOWELS. They left DIRTY TOWELS. Something happened.

We had the "deluxe" room in Chicago. We had no deluxe room. It is an all-inclusive resort."""
    expected = {"dirty towel": 6, "deluxe room": 2, "Chicago": 1, "all-inclusive resort": 1}
    assert counts(file("a.txt", text)) == expected


def test_the_order_of_words_tells_phrases_apart(file):
    path = file("a.txt", "a/DT dog/NN house/NN is/VBZ no/DT house/NN dog/NN ./.\n")
    assert counts(path, format="tagged") == {"dog house": 1, "house dog": 1}


def test_a_pattern_is_counted_whole(run, file):
    path = file("a.csv", STAYS)
    assert counts(path, pattern="<PRON><VERB>") == {"we have": 1, "we hate": 1, "we love": 1}
    result = run("phrases", path, "--pattern", "<SYM>", "--by", "stars")
    assert not result.status and "No match" in result.err and "None." in result.out


def test_pieces_and_processes_change_nothing(run, sample, monkeypatch):
    args = "phrases", sample / "reviews.csv", "--by", "label", "--json"
    whole = run(*args).out
    assert len(json.loads(whole)["labels"]["negative"]["phrases"]) > 20
    monkeypatch.setattr("spacy_hmm_tagger.corpora.reading.PIECE_SIZE", 1000)
    assert run(*args).out == run(*args, "--jobs", 2).out == whole


def test_json_lines_with_several_labels_or_none(file):
    rows = [
        {"text": "It rained."},
        {"text": "We saw a pool.", "Topics": ["spa", "Spa", 10]},
        {"text": "We saw a bar.", "topics": 9},
        {"text": "We saw a bar.", "topics": None},
    ]
    path = file("a.jsonl", "\n".join(map(json.dumps, rows)))
    found = by_label(path, "topics")
    assert list(found.items()) == [("9", {"bar": 1}), ("10", {"pool": 1}), ("spa", {"pool": 1})]
    assert find_phrases(path, by="topics").n_phrases == 2


def test_folders_and_files_are_labels(file):
    file("all/cold/a.txt", "It rained. We saw snow.")
    file("all/cold/b.txt", "It did.")
    root = file("all/warm/a.txt", "We saw the sun.").parent.parent
    assert by_label(root, "label") == {"cold": {"snow": 1}, "warm": {"sun": 1}}
    assert list(by_label(root, "file")) == ["cold/a.txt", "cold/b.txt", "warm/a.txt"]


def test_a_table_shows_the_largest_of_many_labels_and_csv_all(run, file):
    rows = [f"We saw the pool{' again' * (i == 2499)}.,{i}\n" for i in range(2500)]
    path = file("a.csv", "text,shop\n" + "".join(rows))
    shown = run("phrases", path, "--by", "shop").out
    assert shown.count("(1 text, ") == 30 and "\n2499 (" in shown and "of 2,500 labels" in shown
    assert len(table(run("phrases", path, "--by", "shop", "-o", "-").out)) == 2499


@pytest.mark.parametrize(
    ("name", "content", "args", "message"),
    [
        ("a.csv", STAYS, "--by rating", "Its columns are: id, text, stars."),
        ("a.jsonl", '{"text": "A pool.", "stars": 1}', "--by rating", "are: text, stars."),
        ("a.csv", "text,stars\nA pool.,\n", "--by stars", "No text in"),
        ("a.csv", "text,stars\nA pool.,Good\nA bar.,good\n", "--by stars", "The only label"),
        ("a.txt", "A pool.", "--by stars", "--by label for a folder"),
        ("a.txt", " \n", "", "is empty"),
        ("a.csv", "text,id\n,1\n", "", "is empty"),
        ("a.txt", "la/RD casa/S cade/V\n", "--format tagged", "Give --pattern"),
        ("a.conllu", conllu("1 Rain"), "", "has no tags"),
        ("a.csv", STAYS, "-o {path}", "is an input too"),
        ("a.csv", STAYS, "-o {path}.xlsx", ".csv, .tsv or .html"),
    ],
)
def test_bad_input_is_named(run, file, name, content, args, message):
    path = file(name, content)
    result = run("phrases", path, *args.format(path=path).split())
    assert result.status == 1 and message in result.err
    assert [x.read_text() for x in path.parent.iterdir()] == [content]


def test_a_treebank_gives_its_own_phrases_and_lemmas(file):
    parsed = conllu(
        "1 Parla parlare VERB 0 root",
        "2-3 delle",
        "2 di di ADP 4 case",
        "3 le il DET 4 det",
        "4 case casa NOUN 1 obl",
        "5 mie mio DET 4 det:poss",
    )
    (ranking,) = find_phrases(file("a.conllu", parsed)).rankings
    assert [(x.lemma, str(x.example)) for x in ranking.phrases] == [
        ("casa", "Parla delle [case] mie")
    ]


def test_tags_alone_are_chunked_in_their_own_word_order(run, file):
    path = file("a.txt", "la/DET casa/NOUN bianca/ADJ cade/VERB ./PUNCT\n" * 5)
    assert counts(path) == {"casa bianca": 5}
    assert "counted as written" in run("phrases", path).out


@Language.component("parse_three_words")
def parse_three_words(doc):
    for token, pos, dep in zip(doc, ["DET", "ADJ", "NOUN"], ["det", "dep", "ROOT"]):
        token.pos_, token.dep_, token.head = pos, dep, doc[2]
    return doc


def test_a_parser_gives_its_noun_chunks(file, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("parse_three_words")
    nlp.to_disk(tmp_path / "model")
    path = file("a.csv", "text,kind\nthe red owls,a\nthe old bats,b\n")
    found = by_label(path, "kind", model=tmp_path / "model")
    assert found == {"a": {"red owls": 1}, "b": {"old bats": 1}}


def test_users_text_stays_text(run, file, tmp_path, page):
    label = "=<img src=x>" + "W" * 80
    path = file("a.csv", f"text,kind\n@home we saw <b>owls</b>.,{label}\nWe saw a pool.,b\n")
    row = table(run("phrases", path, "--by", "kind", "-o", "-").out)[0]
    assert row["label"] == f"'{label}" and row["example"].startswith("'@home")
    assert not run("phrases", path, "--by", "kind", "-o", tmp_path / "a.html").status
    page.set_viewport_size({"width": 390, "height": 700})
    page.set_content((tmp_path / "a.html").read_text(encoding="utf-8"))
    assert page.locator("h2").all_inner_texts() == [label, "b"]
    assert not page.locator("img, .example b").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert max(bar.bounding_box()["width"] for bar in page.locator(".bar").all()) > 300


def test_chunks_carry_their_lemma_and_the_other_columns(run, file):
    content = 'title,body,Label,input_label,note\nOwls,Owls,a,b,=1+1\nHi,"The dirty  towels",c,d,\n'
    out = run("tag", file("a.csv", content), "--to", "chunks").out
    ours = "file,line,start,end,label,text,head,row,lemma"
    assert out.splitlines()[0] == f"{ours},title,input_Label,input_input_label,note"
    assert [list(row.values())[8:] for row in table(out)] == [
        ["owl", "Owls", "a", "b", "'=1+1"],
        ["the dirty towel", "Hi", "c", "d", ""],
    ]


def test_chunks_of_rows_with_different_fields(run, file):
    rows = [{"text": None}, {"text": "A pool", "id": 1}, {"text": "A bar", "tags": ["x"]}]
    out = run("tag", file("a.jsonl", "\n".join(map(json.dumps, rows))), "--to", "chunks").out
    assert [list(row.items())[9:] for row in table(out)] == [
        [("id", "1"), ("tags", "")],
        [("id", ""), ("tags", '["x"]')],
    ]


def test_chunks_without_lemmas_have_none(run, file):
    path = file("a.iob", "The DT B-NP\nowls NNS I-NP\nhunt VBP O\n")
    (row,) = table(run("convert", path, "-", "--to", "chunks").out)
    assert (row["text"], row["lemma"]) == ("The owls", "")


def test_chunks_of_inputs_with_different_columns(run, file):
    file("all/a.txt", "A pool")
    file("all/b.csv", "text,id\nA bar,1\n")
    root = file("all/c.csv", 'text,"a;b",id\nA bed,x,2\n').parent
    rows = table(run("tag", root, "--to", "chunks").out)
    found = [(row["head"], row["id"], row["a;b"]) for row in rows]
    assert found == [("pool", "", ""), ("bar", "1", ""), ("bed", "2", "x")]


def test_raw_rows_among_tagged_ones_are_tagged(run, tmp_path):
    tagged = run("tag", "--to", "jsonl", stdin="The red lamp broke.").out
    (tmp_path / "a.jsonl").write_text(tagged + '{"text": "The green towel was wet."}\n')
    found = run("phrases", tmp_path / "a.jsonl").out
    assert "red lamp" in found and "green towel" in found
