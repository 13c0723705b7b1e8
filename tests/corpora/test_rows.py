import csv
import io
import json
import pickle

import pytest
from spacy.tokens import Doc

from spacy_hmm_tagger.corpora import (
    open_output,
    piece_docs,
    read_docs,
    read_pieces,
    render,
    unannotated,
    write_docs,
)
from spacy_hmm_tagger.errors import InputError

REVIEWS = [
    ('late, cold and "soggy"', {"bad": 1.0, "good": 0.0}),
    ("Très bon", {"bad": 0.0, "good": 1.0}),
]
SOGGY = '"late, cold and ""soggy"""'


def labelled(docs):
    return [(doc.text, doc.cats) for doc in docs]


def table(docs):
    return list(csv.reader(io.StringIO(b"".join(render(docs, "csv")).decode())))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"text,label\n{SOGGY},bad\nTrès bon,good\n"),
        ("a.csv", f"\ufeffText;Label\r\n{SOGGY};bad\r\n;\r\nTrès bon; good \r\n"),
        ("a.csv", f"Review,,\nMay,,\n\nid,review,sentiment\n1,{SOGGY},bad\n2,Très bon,good,,"),
        ("a.csv", f"Review\nreview;label\n{SOGGY};bad\nTrès bon;good\n"),
        ("a.tsv", 'label\ttext\nbad\tlate, cold and "soggy"\ngood\tTrès bon\n'),
        ("a.txt", f"text,label\n{SOGGY},bad\ntext,label\nTrès bon,good\n"),
        ("a.txt", "".join(json.dumps({"text": t, "cats": c}) + "\n\n" for t, c in REVIEWS)),
    ],
)
def test_files_as_people_save_them(read, name, text):
    assert labelled(read(name, text)) == REVIEWS


def test_an_extra_field_is_named_with_its_line(read):
    with pytest.raises(InputError, match=r"a.csv, line 4: expected 2 fields, found 3"):
        read("a.csv", 'text,label\n"two\nlines",bad\nlate, cold,bad\n')


def test_an_open_quote_swallows_no_rows(read):
    with pytest.raises(InputError, match="line 2: "):
        read("a.csv", 'text,label\n"late,bad\nfine,good\n')


def test_columns_by_name_or_number(read):
    with pytest.raises(InputError, match=r"\(Meinung, Note\).*--text-column"):
        read("a.csv", "Meinung;Note\ngut;1\n")
    expected = [("gut", {"1": 1.0})]
    by_name = read("a.csv", "Meinung;Note\ngut;1\n", text_column="meinung", label_column="Note")
    assert labelled(by_name) == expected
    assert labelled(read("a.csv", "gut;1\n", text_column=1, label_column=2)) == expected


def test_labels_that_differ_in_case_are_one(read):
    docs = read("a.csv", "text,label\na,GOOD\nb,good.\nb,ｇｏｏｄ\nb,good\nc,\n")
    assert [doc.cats for doc in docs] == [{"good": 1.0}] * 4 + [{}]


def test_rows_keep_their_fields(read):
    [gold] = read("a.csv", "id,review,label\n007,fine,good\n")
    assert table([gold]) == [["id", "review", "label"], ["007", "fine", "good"]]
    doc = unannotated(gold)
    doc.cats = {"bad": 0.75, "good": 0.25}
    assert table([doc]) == [
        ["id", "review", "label", "predicted_label", "bad", "good"],
        ["007", "fine", "good", "bad", "0.75", "0.25"],
    ]


def test_a_json_field_with_one_of_our_names_is_kept(read):
    [doc] = read("a.jsonl", '{"text": "hi", "tokens": 1, "meta": {"a": [null]}}')
    row = json.loads(render([doc], "jsonl").body)
    assert (row["input_tokens"], row["meta"], len(row["tokens"])) == (1, {"a": [None]}, 1)


def test_formulas_stay_text_and_are_read_back(nlp, tmp_path):
    texts = ["=1+1", "@home", "-2+3", "+cmd", "'=quoted", "-2.5", "'tis"]
    docs = list(nlp.pipe(texts))
    safe = ["'=1+1", "'@home", "'-2+3", "'+cmd", "''=quoted", "-2.5", "'tis"]
    assert [text for (text,) in table(docs)[1:]] == safe
    write_docs(docs, tmp_path / "out.csv")
    assert [doc.text for doc in read_docs(tmp_path / "out.csv", nlp)] == texts


@pytest.mark.parametrize(
    "line", ["{", "[1]", '{"id": 1}', '{"text": 1}', '{"text": "\\ud800"}', '{"a":' * 100_000]
)
def test_a_bad_json_line_is_named(read, line):
    with pytest.raises(InputError, match=r"a\.jsonl, line 2: "):
        read("a.jsonl", '{"text": "fine"}\n' + line)


def test_labels_are_spelt_one_way_after_an_unlabelled_line(read):
    rows = [{"text": "a"}, *({"text": "b", "label": x} for x in ("Hot", "cold", "hot"))]
    docs = read("a.jsonl", "\n".join(map(json.dumps, rows)))
    hot, cold = {"hot": 1.0, "cold": 0.0}, {"hot": 0.0, "cold": 1.0}
    assert [doc.cats for doc in docs] == [{}, hot, cold, hot]


@pytest.mark.parametrize("ents", [["B-PER", "O", "O"], ["O", "O", "O"], None])
def test_the_json_of_spacy_is_read_whole(read, nlp, ents):
    doc = Doc(
        nlp.vocab,
        ["Ada", "ran", "."],
        [True, False, False],
        tags=["NNP", "VBD", "."],
        lemmas=["Ada", "run", "."],
        heads=[1, 1, 1],
        deps=["nsubj", "ROOT", "punct"],
        ents=ents,
    )
    [found] = read("a.jsonl", json.dumps(doc.to_json()))
    assert found.to_json() == doc.to_json()


def test_the_tokens_of_other_tools_stay_a_field(read):
    row = {"text": "Hi there", "tokens": [{"id": 0, "start": 0, "end": 2, "ws": True}]}
    assert read("a.jsonl", json.dumps(row))[0].user_data["fields"] == row


@pytest.mark.parametrize(
    "value", ["1e400", "-1E-400", "1.10", "-0", '[{"a": 0.1' + "1" * 30 + "}]"]
)
def test_json_numbers_come_back_as_they_came(save, nlp, value):
    [piece] = read_pieces(save("a.jsonl", f'{{"n": {value}, "text": "a"}}'))
    docs = list(piece_docs(pickle.loads(pickle.dumps(piece)), nlp))
    assert render(docs, "jsonl").body.decode().startswith(f'{{"n": {value}, ')
    assert table(docs)[1][0] == value
    assert render(docs, "spacy").body


@pytest.mark.parametrize("cell", ["-5%", "-1e-5", "+2,5 %", "-$3.50", "+1.5E+10"])
def test_numbers_gain_no_apostrophe(nlp, cell):
    formulas = [f"{cell}+A1", f"{cell}\n=A1"]
    cells = [text for (text,) in table(list(nlp.pipe([cell, *formulas])))[1:]]
    assert cells == [cell, *(f"'{formula}" for formula in formulas)]


def test_a_folder_per_label(save, nlp, tmp_path):
    for name in "spam_2024/old/a.txt", "spam_free/new/b.txt":
        save(name, "One.\n\nTwo.")
    save("README.md", "About")
    assert labelled(read_docs(tmp_path, nlp)) == [
        ("One.\n\nTwo.", {"spam_2024": 1.0, "spam_free": 0.0}),
        ("One.\n\nTwo.", {"spam_2024": 0.0, "spam_free": 1.0}),
    ]
    docs = read_docs(tmp_path, nlp, labels=["spam,spam_free", ["old", "new"]])
    found = [{label for label, value in doc.cats.items() if value} for doc in docs]
    assert found == [{"spam", "old"}, {"spam_free", "new"}]
    with pytest.raises(InputError, match="matches the label 'ham'"):
        read_docs(tmp_path, nlp, labels="spam,ham")


def test_a_fold_of_the_hotel_reviews(data, nlp):
    docs = list(read_docs(data / "hotel-reviews/*/*/fold1", nlp, labels="truthful,deceptive"))
    assert (len(docs), sum(doc.cats["truthful"] for doc in docs)) == (320, 160)


def test_columns_of_yes_and_no_are_labels(read):
    expected = [{"fake": 0.0, "happy": 1.0}, {"fake": 1.0, "happy": 1.0}, {"fake": 0, "happy": 0}]
    lines = [json.dumps({"text": "a", **{k: bool(x) for k, x in c.items()}}) for c in expected]
    for name, text in [
        ("a.csv", "text,happy,fake\na,1,0\nb,1.0,1\nc,0,0.0\n"),
        ("a.csv", "text,happy,fake\na,Yes,\nb,yes,x\nc,no,\n"),
        ("a.jsonl", "\n".join(lines)),
    ]:
        assert [doc.cats for doc in read(name, text, label_column="happy,fake")] == expected


def test_values_that_columns_share_are_not_pooled(read):
    text = "text,food,staff,kind,fake\na,good,bad,inn,1\nb,bad,bad,bar,0\n"
    first, _ = read("a.csv", text, label_column="food,staff,kind,fake")
    assert first.cats == {
        **dict.fromkeys(["food=good", "staff=bad", "inn", "fake"], 1.0),
        **dict.fromkeys(["food=bad", "bar"], 0.0),
    }


def test_numbers_are_spelt_one_way_and_error_cells_are_no_labels(read):
    cells = ["0", "0.0", "1.0", "1", "#N/A", "#DIV/0!", "#NAME?", "#sale", "1.5"]
    docs = read("a.csv", "text,label\n" + "".join(f"a,{cell}\n" for cell in cells))
    found = ["".join(label for label, x in doc.cats.items() if x) for doc in docs]
    assert found == ["0", "0", "1", "1", "", "", "", "#sale", "1.5"]


def test_fields_keep_their_leading_spaces(read):
    [doc] = read("a.csv", 'id, text,code,n\n 1, "a, b",  X1, -5\n')
    assert doc.text == "a, b"
    assert table([doc])[1] == [" 1", "a, b", "  X1", " -5"]


def test_a_table_keeps_its_separator_and_byte_order_mark(read, save, nlp, tmp_path):
    text = "\ufeffid;text\r\n1,5;Très bon\r\n"
    first = [unannotated(doc) for doc in read("a.csv", text)]
    with open_output(tmp_path / "out.csv") as output:
        output.write(render(first, "csv"))
        output.write(render(read("b.csv", "text,id\na;b,2\n"), "csv"))
    assert (tmp_path / "out.csv").read_bytes().decode() == text + '2;"a;b"\r\n'
    docs = read_docs(save("c.csv", text[1:], "cp1252"), nlp, encoding="cp1252")
    assert b"".join(render(docs, "csv")).decode() == text


def test_a_header_error_shows_names_that_can_be_pasted(read):
    name = "All in all, what did you think of your stay with us?"
    text = f'id,"{name}","Good, or bad?"\n1,Fine,good\n'
    with pytest.raises(InputError) as error:
        read("a.csv", text)
    assert name in str(error.value)
    docs = read("a.csv", text, text_column=name, label_column="Good, or bad?")
    assert labelled(docs) == [("Fine", {"good": 1.0})]


def test_a_row_with_a_comma_is_not_called_the_header(read):
    with pytest.raises(InputError, match=r"line 1: the header \(Feedback\)"):
        read("a.csv", "Feedback\nNice room\nBad food, rude staff\nok\n")


def test_only_an_exclusive_classifier_must_give_a_label(nlp):
    docs = [nlp("a"), nlp("b")]
    docs[0].cats, docs[1].cats = {"x": 0.4, "y": 0.3, "z": 0.3}, {"x": 0.2, "y": 0.1, "z": 0.1}
    assert [row[1] for row in table(docs)[1:]] == ["x", ""]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": 3}', "has no field 'text'; it has id"),
        ('{"text": 42}', "'text' holds 42"),
        ('{"text": ["a"]}', "'text' holds a list"),
    ],
)
def test_a_json_line_without_a_text_is_not_blamed_on_the_option(read, line, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}") as error:
        read("a.jsonl", '{"text": "fine"}\n' + line, text_column="text")
    assert "--text-column" not in str(error.value)
