import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_hmm_tagger.corpora import read_docs, render
from spacy_hmm_tagger.errors import InputError


def texts(docs):
    return [doc.text for doc in docs]


def test_a_data_row_is_never_the_header(read):
    table = "id,kind,full_body\n1,comment,Late again.\n2,reply,Sorry.\n"
    with pytest.raises(InputError, match=r"line 1: .*\(id, kind, full_body\).*--text-column"):
        read("a.csv", table)
    assert texts(read("a.csv", table, text_column="full_body")) == ["Late again.", "Sorry."]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Late.,a\nCold.,topic\nFine.,text\n", ["Late.", "Cold.", "Fine."]),
        ("opinion,id\nLate.,1\n", ["opinion", "Late."]),
        ("Late, cold;a\nFine, warm;b\n", ["Late, cold", "Fine, warm"]),
    ],
)
def test_a_number_means_that_there_is_no_header(read, caplog, table, expected):
    assert texts(read("a.csv", table, text_column=1)) == expected
    assert "the first row is read as data" in caplog.text


def test_a_doubtful_separator_is_an_error(read):
    with pytest.raises(InputError, match="could be ',' or ';'"):
        read("a.csv", "1,5;Late\n2,5;Cold\n", text_column=2)


def test_a_title_is_left_out_with_a_note(read, caplog):
    assert texts(read("a.csv", "Spring survey,\n\nid,text\n1,Late\n")) == ["Late"]
    assert "line 1: left out 'Spring survey'" in caplog.text


def test_a_text_in_one_column_is_not_the_header(read):
    lines = ["Late", "no; comment", "cold; damp; dark"]
    assert texts(read("a.csv", "\n".join(["text", *lines]))) == lines


def test_an_unnamed_index_is_part_of_the_header(read):
    assert texts(read("a.csv", ",text\n0,review\n1,Late\n")) == ["review", "Late"]


@pytest.mark.parametrize(
    "cells",
    [
        ['"So small', "no lift", 'a screen of 19"', "fine"],
        ['"Cosy" they said', "fine"],
        ['"never closed', "fine"],
        ['"one', '"two', 'three"'],
    ],
)
@pytest.mark.parametrize("row", ["1\t{}\tx\n", "{}\t1\n", "1\t{}\n"])
def test_a_stray_quote_in_tsv_is_a_character(read, cells, row):
    assert texts(read("a.tsv", "".join(map(row.format, ["text", *cells])))) == cells


def test_empty_rows_count_only_in_a_table_of_one_column(read):
    assert texts(read("a.csv", 'text\nLate\n\n""\nFine; warm\n')) == ["Late", "", "", "Fine; warm"]
    assert texts(read("a.csv", "id,text\n1,Late\n\n,\n2,\n3,Fine\n")) == ["Late", "", "Fine"]


@pytest.mark.parametrize("end", ["\r\n", "\n", "\r"])
def test_line_ends_in_a_cell_come_back_as_they_came(read, end):
    table = f'note,text\r\n"a{end}b","c{end}d"\r\n'
    assert b"".join(render(read("a.csv", table), "csv")).decode() == table


@settings(max_examples=300, derandomize=True)
@given(
    st.lists(st.tuples(*[st.text('ab ",;|\r\n', max_size=6)] * 2), max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read(tmp_path_factory, nlp, rows, separator, quoting):
    rows = [[text, str(i), note] for i, (text, note) in enumerate(rows)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([["text", "id", "x"], *rows])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(text.getvalue().encode())
    assert [list(doc.user_data["fields"].values()) for doc in read_docs(path, nlp)] == rows


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("table", "name"),
    [
        ("id,text,\n1,Late,\n2,comment,check\n3,Fine,\n", None),
        ("text,\nLate,\ncomment,check\nFine,\n", "text"),
        ("text,\nLate,check\ncomment,\nFine,\n", None),
        ("Survey,,\n,Feedback,\n,Late,\n2,comment,check\n,Fine,\n", "feedback"),
        ("Survey,\ntext,\nLate,\ncomment,\nFine,\n", "text"),
        ("Survey\nMay\ntext\nLate\ncomment\nFine\n", "text"),
    ],
)
def test_a_header_may_leave_columns_unnamed(read, table, name, separator):
    docs = read("a.csv", table.replace(",", separator), text_column=name)
    assert texts(docs) == ["Late", "comment", "Fine"]
    assert any("check" in doc.user_data["fields"].values() for doc in docs) == ("check" in table)


@pytest.mark.parametrize(
    ("table", "name"),
    [
        ("text,\nLate,\ncomment,check\nFine,\n", None),
        ("text,\nLate,\ncomment,topic\nFine,x\n", None),
        ("text,\nLate,\nCold,comment\n", None),
        ("text,\nLate,\ntext,check\n", "text"),
        ("text\nLate\ncomment,check\nFine,x\n", None),
        ("Feedback,\nLate,\ncomment,check\nFine,\n", None),
        ("Feedback\nLate\ntext\nFine\n", None),
        ("Review,\nMay,\nnumber,opinion\n1,Late\n", None),
    ],
)
def test_a_doubtful_header_is_an_error(read, table, name):
    with pytest.raises(InputError, match=r"line 1: the header could be .* line 3 .*--text-column"):
        read("a.csv", table, text_column=name)


def test_an_unnamed_column_is_kept_if_any_row_fills_it(read):
    docs = read("a.csv", "id,text,,\n" + "1,Late,,\n" * 150 + "2,Cold,check,\n")
    assert docs[0].user_data["fields"] == {"id": "1", "text": "Late", "column_3": ""}
    assert docs[-1].user_data["fields"]["column_3"] == "check"
    with pytest.raises(InputError, match="line 2: expected 2 fields, found 4"):
        read("a.csv", "id,text,\n1,Late, and cold,\n")
