"""For each input format, `tag` gives back every row and every word, or fails."""

import csv
import io
import json
import random

import pytest
import spacy
from spacy.tokens import Doc, DocBin

# Words that a reader could take for a header, a tag, a comment, a quote or a separator.
WORDS = [
    *"owl hunts Café text label review word tag YES NO O in 1 2 -5% and/or # _ . , ; |".split(),
    *['"', '"so', '19"', "=A1", "B-x"],
]
N_FILES = 12


def lines(rows, spell, end="\n"):
    return "".join(spell(row) + end for row in rows)


def spreadsheet(rows, separator):
    text = io.StringIO()
    cells = [[i, " ".join(row), row[0]] for i, row in enumerate(rows)]
    csv.writer(text, delimiter=separator).writerows([["id", "text", "kind"], *cells])
    return text.getvalue()


def conllu(row):
    return "".join(f"{i}\t{word}\t_\tX" + "\t_" * 6 + "\n" for i, word in enumerate(row, 1))


def word_a_row(rows):
    text = io.StringIO()
    cells = [[i, word, "O"] for i, row in enumerate(rows) for word in row]
    csv.writer(text).writerows([["Sentence #", "Word", "Tag"], *cells])
    return text.getvalue()


def prodigy(row):
    spans = [{"start": 0, "end": 1, "label": "X"}]
    return json.dumps({"text": " ".join(row), "spans": spans, "answer": "reject"})


def label_studio(rows):
    answers = [{"result": [], "was_cancelled": True}]
    return json.dumps([{"data": {"text": " ".join(row)}, "annotations": answers} for row in rows])


def numbered(row):
    return json.dumps({"tokens": row, "ner_tags": [0] * len(row)})


def wrapped(before, word, after):
    return lambda rows: lines(rows, lambda row: before + lines(row, word.format, "") + after)


def doc_bin(rows):
    vocab = spacy.blank("xx").vocab
    return DocBin(docs=[Doc(vocab, row) for row in rows]).to_bytes()


# Each case's file name, options, and content for rows of words.
A_DOC_A_ROW = {
    "csv": ("a.csv", [], lambda rows: spreadsheet(rows, ",")),
    "semicolons": ("a.csv", [], lambda rows: spreadsheet(rows, ";")),
    "tsv": ("a.tsv", [], lambda rows: spreadsheet(rows, "\t")),
    "typed tsv": (
        "a.tsv",
        [],
        lambda rows: "id\ttext\n" + lines(rows, lambda r: "1\t" + " ".join(r)),
    ),
    "no header": (
        "a.csv",
        ["--text-column", "2"],
        lambda rows: spreadsheet(rows, ",").partition("\n")[2],
    ),
    "one column": ("a.csv", [], lambda rows: "text\n" + lines(rows, " ".join)),
    "jsonl": ("a.jsonl", [], lambda rows: lines(rows, lambda r: json.dumps({"text": " ".join(r)}))),
    "prodigy": ("a.jsonl", [], lambda rows: lines(rows, prodigy)),
    "label studio": ("a.json", [], label_studio),
    "numbered tags": ("a.jsonl", [], lambda rows: lines(rows, numbered)),
    "lines": ("a.txt", ["--lines"], lambda rows: lines(rows, " ".join)),
    "spacy": ("a.spacy", [], doc_bin),
    "folders": ("label/a.txt", ["--format", "folders"], None),
}
RUNNING_TEXT = {
    "text": ("a.txt", [], lambda rows: lines(rows, " ".join)),
    "conllu": ("a.conllu", [], lambda rows: lines(rows, conllu)),
    "tagged": ("a.tagged", [], lambda rows: lines(rows, lambda r: lines(r, "{}/NN".format, " "))),
    "pairs": ("a.pairs", [], lambda rows: lines(rows, lambda r: lines(r, "{} NN".format, " "))),
    "iob": ("a.iob", [], lambda rows: lines(rows, lambda r: lines(r, "{} NN O".format))),
    "a word a row": ("a.csv", [], word_a_row),
    "conllup": ("a.conllup", [], wrapped("# global.columns = FORM UPOS\n", "{}\tX\n", "")),
    "vertical": ("a.vrt", [], wrapped("<s>\n", "{}\tNN\n", "</s>")),
    "underscores": ("a.txt", ["--format", "underscores"], wrapped("", "{}_NN ", "")),
    "trees": ("a.mrg", [], wrapped("(S ", "(NN {})", ")")),
}
CASES = A_DOC_A_ROW | RUNNING_TEXT


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    nlp = spacy.blank("xx")
    nlp.add_pipe("sentencizer")
    nlp.to_disk(folder := tmp_path_factory.mktemp("model"))
    return folder


def save(case, rows, folder):
    name, _, spell = CASES[case]
    (path := folder / name).parent.mkdir(parents=True)
    if case == "folders":
        for i, row in enumerate(rows):
            path.with_stem(str(i)).write_bytes(" ".join(row).encode())
        return folder
    content = spell(rows)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def letters(text):
    """Quotes around a whole cell are the table's, and a lone one is tested with the tables."""
    return "".join(text.replace('"', "").split())


@pytest.mark.parametrize("case", CASES)
def test_tag_gives_back_every_row_and_word_or_fails(run, model, tmp_path, case):
    rng, n_read = random.Random(case), 0
    for i in range(N_FILES):
        width = rng.choice([1, 2, 4])
        rows = [rng.choices(WORDS, k=width) for _ in range(rng.randint(1, 6))]
        path = save(case, rows, tmp_path / str(i))
        status, out, err = run("tag", path, "--model", model, "--to", "jsonl", *CASES[case][1])
        if status:
            assert path.name in err
            continue
        n_read += 1
        found = [letters(json.loads(line)["text"]) for line in out.splitlines()]
        expected = [letters("".join(row)) for row in rows]
        if case in A_DOC_A_ROW:
            assert found == expected
        else:
            assert "".join(found) == "".join(expected)
    assert n_read > N_FILES // 3
