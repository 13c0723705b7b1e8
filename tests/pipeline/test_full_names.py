import csv

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_hmm_tagger import InputError
from spacy_hmm_tagger.models.names.census import load_census
from tools.census import write_census


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("full_name_predictor")
    return nlp


@pytest.mark.parametrize(
    ("couple", "expected"),
    [
        ("CHARLES DENIS AND JOHNNIE ANGELA HARRIS", "CHARLES DENIS HARRIS"),
        ("charles denis & johnnie angela harris", "charles denis harris"),
        ("Mary Kowalski and John Smith", "Mary Kowalski"),
        ("Ana And Luis García Ramírez", "Ana García Ramírez"),
        ("  Bob&Ann   O'Brien-Núñez.\n", "Bob O'Brien-Núñez"),
        ("Priya Raghunathan and Tom Hill", "Priya Raghunathan"),
        ("Andy and Sandra Anderson", "Andy Anderson"),
        ("John A. and Mary B. McDonald", "John A. McDonald"),
        ("Piet and Anna van der Berg", "Piet van der Berg"),
        ("Van and Linh Nguyen", "Van Nguyen"),
        ("Иван and Мария Петрова", "Иван Петрова"),
        ("COLONEL JOHN PAUL AND PROFESSOR MARY LEE", "COLONEL JOHN PAUL LEE"),
        ("The Rev. Mary and Dr.John Lee", "The Rev. Mary Lee"),
        ("Dr. Smith and Dr. Jones", "Dr. Smith"),
        ("Dr. James and Mary Smith", "Dr. James Smith"),
        ("Mr. and Mrs. John Smith", "Mr. John Smith"),
        ("Mr and Mrs Bishop", "Mr Bishop"),
        ("Mrs. and Mr. John Smith", "Mrs. Smith"),
        ("John Jr. and Mary Smith", "John Smith Jr."),
        ("John Smith, Jr., and Mary Jones", "John Smith, Jr."),
        ("Mary and John Smith III", "Mary Smith"),
        ("Tom Hill and Ann", "Tom Hill"),
        ("John and Mary", "John"),
    ],
)
def test_full_name(nlp, couple, expected):
    assert nlp(couple)._.full_name == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "John Smith",
        "and Mary Smith",
        "John and",
        "Tom and Dick and Harry",
        "Tom, Dick and Harry",
        "12 and 13",
        "The cat sat and the dog barked",
        "John " * 100 + "and Mary Smith",
    ],
)
def test_other_text_has_no_full_name(nlp, text):
    assert nlp(text)._.full_name is None


WORDS = st.lists(st.sampled_from("Dr. the van Jr. , J. Ann Smith Zyx-Qq 李 (Bo) . Mrs".split()))


@given(first=WORDS, second=WORDS)
def test_a_full_name_holds_only_what_was_written(nlp, first, second):
    text = " ".join([*first, "and", *second])
    name = nlp(text)._.full_name
    assert name is None or (name and all(word.rstrip(",") in text for word in name.split()))


def test_survives_saving_and_other_processes(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    docs = spacy.load(tmp_path).pipe(["Ann and Bob Lee", "nobody"], n_process=2, batch_size=1)
    assert [doc._.full_name for doc in docs] == ["Ann Lee", None]


def test_accuracy(nlp, data):
    with (data / "names/couples-key.csv").open(newline="") as file:
        couples, names = zip(*csv.reader(file))
    right = sum(doc._.full_name == name for doc, name in zip(nlp.pipe(couples), names))
    assert right / len(names) >= 0.975


def test_the_bundled_table_is_what_the_census_files_give(data, tmp_path):
    write_census(data / "names", tmp_path / "table")
    rebuilt, bundled = load_census(tmp_path / "table"), load_census()
    assert [names.shares for names in rebuilt] == [names.shares for names in bundled]
    assert bundled.surname.share("SMITH") == pytest.approx(0.01006, rel=0.07)
    assert {"NULL", "NAN"} <= bundled.surname.shares.keys()


def test_other_files_are_not_taken_for_census_lists(tmp_path):
    (tmp_path / "dist.female.first.txt").write_text("name,count\nMary,3\n")
    with pytest.raises(InputError, match="no census list"):
        write_census(tmp_path, tmp_path / "table")
