"""What is written is the pipeline's own work, and says where it is from."""

import csv
import io
import json
import re

import numpy as np
import pytest
import spacy
from spacy.language import Language
from spacy.symbols import NOUN

from spacy_hmm_tagger import load
from spacy_hmm_tagger.corpora import read_docs, write_docs

TREEBANK = """\
# global.Entity = GOLD
# newdoc id = walk
# sent_id = 1
# text = Wir gehen zum Hafen.
# mood = GOLD
1 Wir GOLD PRON GOLD Case=GOLD 2 nsubj:gold 2:nsubj:gold Entity=(GOLD)|NE=B-GOLD
2 gehen GOLD VERB GOLD _ 0 root 0:root Gloss=GOLD
2.1 GOLD GOLD VERB _ _ _ _ 2:conj:gold _
3-4 zum _ _ _ Typo=GOLD _ _ _ NE=B-GOLD
3 zu GOLD ADP GOLD _ 5 case:gold 5:case:gold Chunk=B-GOLD
4 dem GOLD DET GOLD Case=GOLD 5 det:gold 5:det:gold _
5 Hafen GOLD NOUN GOLD _ 2 obl:gold 2:obl:gold SpaceAfter=No|Sense=GOLD
6 . GOLD PUNCT GOLD _ 2 punct:gold 2:punct:gold _

# sent_id = 2
# text = Es regnet
1 Es GOLD PRON GOLD _ 2 nsubj:gold 2:nsubj:gold _
2 regnet GOLD VERB GOLD _ 0 root 0:root _

"""
TREEBANK = re.sub(r"(?m)^\d.*", lambda line: line[0].replace(" ", "\t"), TREEBANK)


@Language.component("chain_parser")
def chain_parser(doc):
    """Each word is a noun, and the subject of the next."""
    add = doc.vocab.strings.add
    rows = [(NOUN, 0, add("ROOT")) if t.is_sent_end else (NOUN, 1, add("nsubj")) for t in doc]
    return doc.from_array(["POS", "HEAD", "DEP"], np.array(rows, np.uint64))


@pytest.fixture
def parser(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("chain_parser")
    nlp.to_disk(tmp_path / "parser")
    return tmp_path / "parser"


@pytest.fixture
def treebank(tmp_path):
    (tmp_path / "a.conllu").write_text(TREEBANK)
    return tmp_path / "a.conllu"


def cells(text, *columns):
    rows = [line.split("\t") for line in text.splitlines() if line[:1].isdigit()]
    return [" ".join(row[i] for i in columns) for row in rows]


def comments(text, key):
    return re.findall(rf"(?m)^# {key} = (.*)", text)


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_no_annotation_of_the_input_passes_for_the_models(run, parser, treebank):
    tagged, parsed = run("tag", treebank).out, run("tag", treebank, "--model", parser).out
    for text in tagged, parsed:
        assert "gold" not in text.lower() and set(cells(text, 8)) == {"_"}
        assert comments(text, "sent_id") == ["1", "2"] and comments(text, "newdoc id") == ["walk"]
        assert "SpaceAfter=No" in text
    assert set(cells(tagged, 6, 7)) == {"_ _"}
    assert cells(parsed, 0, 1, 6, 7)[:7] == [
        *("1 Wir 2 nsubj", "2 gehen 3 nsubj", "3-4 zum _ _", "3 zu 5 nsubj", "4 dem 3 dep"),
        *("5 Hafen 6 nsubj", "6 . 0 root"),
    ]


def test_nor_does_it_by_way_of_a_docbin(run, parser, treebank, tmp_path):
    run("tag", treebank, "--model", parser, "-o", tmp_path / "a.spacy")
    direct = run("tag", treebank, "--model", parser).out
    assert run("convert", tmp_path / "a.spacy", "-").out == direct


def test_a_changed_tree_is_written_without_the_old_graph(treebank, tmp_path):
    [doc] = read_docs(treebank, spacy.blank("de"))
    write_docs([doc], tmp_path / "same.conllu")
    assert cells((tmp_path / "same.conllu").read_text(), 0, 6, 7, 8) == cells(TREEBANK, 0, 6, 7, 8)
    doc[0].head = doc[3]
    write_docs([doc], tmp_path / "out.conllu")
    found = cells((tmp_path / "out.conllu").read_text(), 0, 6, 8)
    assert found[:3] == ["1 5 _", "2 0 _", "3-4 _ _"] and found[-1] == "2 0 0:root"


def test_a_merge_and_a_split_in_one_sentence(treebank, tmp_path):
    [doc] = read_docs(treebank, spacy.blank("de"))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
        retokenizer.split(doc[3], ["Ha", "fen"], [(doc[3], 1), doc[2]])
    write_docs([doc], tmp_path / "out.conllu")
    text = (tmp_path / "out.conllu").read_text()
    forms = [token.text for token in doc]
    assert cells(text, 1) == [*forms[:2], "zu", "dem", *forms[2:]]
    assert comments(text, "sent_id") == ["1", "2"]
    assert cells(text, 8)[-2:] == ["2:nsubj:gold", "0:root"]  # the other sentence is as it was


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n7,"A dry\ntowel"\n8,\n9,The lamp\n'),
        ("a.jsonl", '{"text": "A dry towel"}\n{"text": ""}\n{"text": "The lamp"}\n'),
    ],
)
def test_documents_and_chunks_name_their_row(run, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert comments(run("tag", tmp_path / name).out, "newdoc id") == ["row1", "row3"]
    chunks = table(run("tag", tmp_path / name, "--to", "chunks").out)
    assert [(row["row"], row["head"]) for row in chunks] == [("1", "towel"), ("3", "lamp")]


def test_a_table_comes_back_with_its_rows_that_have_no_text(run, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n7,A dry towel\n8,\n9,The lamp\n")
    lines = run("tag", tmp_path / "a.csv", "--to", "jsonl").out.splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["7", "8", "9"]


@pytest.mark.parametrize("format", ["chunks", "iob", "conllu"])
def test_chunks_under_another_key_are_written(run, tmp_path, format):
    source, nlp = tmp_path / "a.txt", load("en")
    source.write_text("A dry towel hung by the lamp.")
    nlp.replace_pipe("regex_chunker", "regex_chunker", config={"spans_key": "np"})
    nlp.to_disk(tmp_path / "model")
    expected = run("tag", source, "--to", format).out
    assert expected.count("NP") >= 2
    assert run("tag", source, "--to", format, "--model", tmp_path / "model").out == expected
    write_docs(nlp.pipe(read_docs(source, nlp)), tmp_path / "out", format=format)
    assert (tmp_path / "out").read_bytes().decode() == expected


def test_a_parser_gives_its_noun_chunks(run, parser):
    found = run("tag", "--model", parser, "--to", "chunks", stdin="Owls hunt").out
    assert [row["text"] for row in table(found)] == ["Owls"]


@pytest.mark.parametrize("command", ["tag", "convert"])
def test_every_sentence_has_an_id_of_its_own(run, tmp_path, command):
    for folder in tmp_path / "old news", tmp_path / "new":
        folder.mkdir()
        (folder / "a.txt").write_text("Rain fell.\n\nIt stopped.")
        (folder / "a.csv").write_text("text\nRain fell.\nIt stopped.\n")
        if command == "tag":
            (folder / "a.conllu").write_text(TREEBANK)
            (folder / "b.conllu").write_text(re.sub("#.*\n", "", TREEBANK))
    text = run(command, tmp_path / "*" / "*", *["-"] * (command == "convert")).out
    ids = comments(text, "sent_id")
    assert len(set(ids)) == len(comments(text, "text")) == text.count("\n\n") >= 8
    assert not re.search(r"[ /]", "".join(ids)) and tmp_path.name not in text


def test_no_cell_ends_in_whitespace(run):
    text = run("tag", stdin="Yes\xa0! It is 10\u202f000 \xa0km.").out
    assert not re.search(r"[^\S\n]\n|\xa0|\u202f", text) and r"SpacesAfter=\u00a0" in text
