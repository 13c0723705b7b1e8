"""Corpora as other tools write them."""

import json

import pytest

from spacy_hmm_tagger.corpora import read_docs, write_docs
from spacy_hmm_tagger.corpora.formats.penn import MAX_DEPTH
from spacy_hmm_tagger.errors import InputError
from spacy_hmm_tagger.registry.readers import make_corpus


def sentences(docs):
    return [[token.text for token in sentence] for doc in docs for sentence in doc.sents]


def ents(docs):
    return [(span.text, span.label_) for doc in docs for span in doc.ents]


def values(docs, name):
    return [getattr(token, name) for doc in docs for token in doc]


def chunks(docs):
    return [span.text for doc in docs for span in doc.spans["chunks"]]


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


# A word a row


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize("repeated", [False, True])
def test_a_word_a_row(save, nlp, name, repeated):
    first = ["Zoë,NNP,B-per", '"""",``,O', '",",",",O', "NA,NNP,B-org"]
    second = ["null,JJ,O", "\x85,NN,O", "None,NN,O"]
    lines = ["Sentence #,Word,POS,Tag"]
    for n, rows in enumerate([first, second], 1):
        lines += [f"Sentence: {n}" * (repeated or not i) + f",{x}" for i, x in enumerate(rows)]
    path = save(name, "\r\n".join(lines), "latin-1")
    docs = list(read_docs(path, nlp, encoding="latin-1"))
    assert sentences(docs) == [["Zoë", '"', ",", "NA"], ["null", "\x85", "None"]]
    assert values(docs, "tag_")[:4] == ["NNP", "``", ",", "NNP"]
    assert ents(docs) == [("Zoë", "per"), ("NA", "org")]
    with pytest.raises(InputError, match=r"line 2: .*--encoding"):
        list(read_docs(path, nlp))


def test_a_word_a_row_under_other_names(read):
    text = "doc_id\tsentence_id\twords\tpos\ttag\tner\n"
    text += "a\t0\tOwls\tNOUN\tNNS\t0\nb\t0\tBo\tPROPN\tNNP\t1\n"
    docs = read("a.tsv", text, tag_names={"ner": ["O", "B-PER"]})
    assert (values(docs, "pos_"), values(docs, "tag_")) == (["NOUN", "PROPN"], ["NNS", "NNP"])
    assert len(docs) == 2 and ents(docs) == [("Bo", "PER")]


@pytest.mark.parametrize("header", ["sentence,word,label", "text,word,label,sentence_id"])
def test_a_table_of_texts_may_have_a_column_of_words(read, header):
    [doc] = read("a.csv", f"{header}\nBy the bank,bank,river\n")
    assert (doc.text, doc.cats) == ("By the bank", {"river": 1.0})


# Lists of tokens and tags


def test_lists_of_tags(read):
    row = {
        "tokens": ["Bo", "sang", "."],
        "upos": ["PROPN", "VERB", "PUNCT"],
        "xpos": ["NNP", "VBD", None],
        "lemmas": ["Bo", "sing", "."],
        "chunk_tags": ["B-NP", "B-VP", "O"],
        "ner_tags": ["person", "O", "O"],
    }
    docs = read("a.jsonl", jsonl(row, {key: [] for key in row}))
    assert [len(doc) for doc in docs] == [3, 0] and values(docs, "tag_") == ["NNP", "VBD", ""]
    assert (values(docs, "pos_"), values(docs, "lemma_")) == (row["upos"], row["lemmas"])
    assert (chunks(docs[:1]), ents(docs)) == (["Bo", "sang"], [("Bo", "person")])


def test_numbered_tags_need_their_names(read):
    text = jsonl({"tokens": ["Bo", ",", "Al"], "pos_tags": [2, 1, 2], "labels": [1.0, 0, -100]})
    [doc] = read("a.jsonl", text, tag_names=["pos_tags=),,,NNP", "labels=O, B-PER"])
    assert values([doc], "tag_") == ["NNP", ",", "NNP"]
    assert values([doc], "ent_iob_") == ["B", "O", ""] and not doc.cats
    with pytest.raises(InputError, match=r"line 1: .*--tag-names pos_tags="):
        read("a.jsonl", text)
    with pytest.raises(InputError, match="holds 2, and has only 2 names"):
        read("a.jsonl", text, tag_names="pos_tags=A,B")
    with pytest.raises(InputError, match="'n/a' among its numbers"):
        read("a.jsonl", text.replace("[2, 1,", '[2, "n/a",'), tag_names="pos_tags=A,B,C")
    with pytest.raises(InputError, match="cannot read the names"):
        read("a.jsonl", text, tag_names="O,B-PER")
    assert sentences(read("a.jsonl", text, prefer_text=True)) == [["Bo", ",", "Al"]]


def test_once_a_field_has_names_those_without_are_left_out(read, caplog):
    row = {"tokens": ["Bo", "ran"], "pos_tags": [0, 1], "chunk_tags": [1, 0], "ner_tags": [1, 0]}
    docs = read("a.jsonl", jsonl(row, row), tag_names="ner_tags=O,B-PER")
    assert ents(docs) == [("Bo", "PER")] * 2
    assert not docs[0].has_annotation("TAG") and not docs[0].spans
    assert [caplog.text.count(f"left out '{name}'") for name in row] == [0, 1, 1, 0]


def test_lists_must_be_of_one_length(read):
    with pytest.raises(InputError, match="line 1: there are 2 words, and 1 in 'ner_tags'"):
        read("a.jsonl", jsonl({"tokens": ["a", "b"], "ner_tags": ["O"]}))


def test_a_multiword_token_is_not_read_beside_its_words(read):
    row = {"tokens": ["al", "a", "el"], "upos": ["_", "ADP", "DET"], "head": ["None", "0", "1"]}
    assert sentences(read("a.jsonl", jsonl(row))) == [["a", "el"]]


@pytest.mark.parametrize(
    "fields",
    [
        {"tokens": ["owl", "hunt"], "labels": ["birds"]},
        {"entities": {"urls": []}, "labels": ["birds"]},
        {"entities": ["Owls"], "spans": [], "answer": "yes", "label": "birds"},
        {"data": {"text": "other"}, "answer": "reject", "label": "birds"},
    ],
)
def test_other_rows_stay_raw_text(read, fields):
    [doc] = read("a.jsonl", jsonl({"text": "Owls hunt.", **fields}))
    assert (doc.text, doc.cats) == ("Owls hunt.", {"birds": 1.0})
    assert not doc.has_annotation("ENT_IOB")


def test_the_reader_of_configs_takes_tag_names(save, nlp):
    path = save("a.jsonl", jsonl({"tokens": ["Bo"], "ner_tags": [1]}))
    [example] = make_corpus(path, tag_names={"ner_tags": ["O", "B-PER"]})(nlp)
    assert ents([example.reference]) == [("Bo", "PER")]


# Offsets


def studio(start, end, text, label="LOC"):
    return {"start": start, "end": end, "text": text, "labels": [label]}


def task(text, *answers):
    return {"id": 1, "data": {"story": text}, "annotations": list(answers), "predictions": []}


def answer(*spans, **more):
    results = [{"from_name": "ner", "type": "labels", "value": span} for span in spans]
    return {"id": 5, "result": results, **more}


EXPORTS = {
    "doccano": lambda text, a, b: {"text": text, "label": [[a, b, "LOC"]]},
    "doccano 1.0": lambda text, a, b: {"text": text, "labels": [[a, b, "LOC"]]},
    "doccano 1.4": lambda text, a, b: {"data": text, "label": [[a, b, "LOC"]]},
    "doccano relations": lambda text, a, b: {
        "text": text,
        "entities": [{"id": 1, "label": "LOC", "start_offset": a, "end_offset": b}],
    },
    "prodigy": lambda text, a, b: {
        "text": text,
        "spans": [{"start": a, "end": b, "label": "LOC"}],
        "answer": "accept",
    },
    "studio": lambda text, a, b: task(text, answer(studio(a, b, "Bath"))),
    "studio min": lambda text, a, b: {"text": text, "places": [studio(a, b, "Bath")]},
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_offsets_in_characters_or_utf16(read, tmp_path, nlp, tool):
    cases = [("To Bath now", 3, 7), ("To Bath now", 2, 8), ("😀 Bath now", 2, 6), ("😀 Bath", 3, 7)]
    rows = [EXPORTS[tool](*case) for case in cases]
    for text in jsonl(*rows), json.dumps(rows, indent=1):
        docs = read("a.json", text)
        assert ents(docs) == [("Bath", "LOC")] * 4 and not any(doc.cats for doc in docs)
        assert [doc.text for doc in docs] == [case[0] for case in cases]
    write_docs(docs, tmp_path / "b.jsonl")
    assert ents(read_docs(tmp_path / "b.jsonl", nlp)) == ents(docs)


def test_offsets_say_nothing_of_sentences(read):
    [doc] = read("a.jsonl", jsonl({"text": "Go. To Bath.", "label": [[7, 11, "LOC"]]}))
    assert not doc.has_annotation("SENT_START")


def test_only_accepted_answers_are_annotation(read):
    spans = [{"start": 0, "end": 4, "label": "LOC"}]
    rows = [{"text": "Bath", "answer": "accept"}, {"text": "Bath", "spans": []}, {"text": "Bath"}]
    rows += [{"text": "Bath", "spans": spans, "answer": x} for x in ("reject", "ignore", "accept")]
    assert values(read("a.jsonl", jsonl(*rows)), "ent_iob_") == ["O", "O", "", "", "", "B"]
    bath = studio(0, 4, "Bath")
    tasks = [
        task("Bath"),
        task("Bath", answer(bath, was_cancelled=True)),
        task("Bath", answer()),
        task("Bath", answer(bath), answer(was_cancelled=True)),
        task("Bath", answer(bath, ground_truth=True), answer()),
    ]
    assert values(read("a.json", json.dumps(tasks)), "ent_iob_") == ["", "", "O", "B", "B"]


def test_prodigys_own_tokens(read):
    tokens = [{"text": "anti", "start": 0, "end": 4}, {"text": "Bath", "start": 4, "end": 8}]
    row = {"text": "antiBath \n", "tokens": tokens, "spans": [{"start": 4, "end": 8, "label": "L"}]}
    [doc] = read("a.jsonl", jsonl(row))
    assert doc.text == row["text"] and ents([doc]) == [("Bath", "L")]


def test_spans_that_cannot_be_entities_are_reported(read, caplog):
    spans = [[0, 3, "X"], [0, 8, "LOC"], [0, 8, "LOC"], [13, 16, "LOC"]]
    docs = read("a.jsonl", "\n" + jsonl({"text": "New York and Bath", "label": spans}))
    assert ents(docs) == [("New York", "LOC")] and values(docs, "ent_iob_")[2:] == ["O", ""]
    assert "line 2: 'New' (X, 0-3) overlaps" in caplog.text
    assert "line 2: 'Bat' (LOC, 13-16) cuts a token" in caplog.text
    assert caplog.text.count("left out") == 2
    with pytest.raises(InputError, match=r"line 1: .*not within its text"):
        read("a.jsonl", jsonl({"text": "Bath", "label": [[0, 9, "LOC"]]}))
    rows = [{"text": "Bath", "entities": [[0, end, "LOC"]]} for end in (4, "4")]
    with pytest.raises(InputError, match="line 2: each span in 'entities'"):
        read("a.jsonl", jsonl(*rows))


@pytest.mark.parametrize("end", ["", ",]", '{"text": "b"}]', "][]", ", 1]"])
def test_a_broken_array_is_refused(read, end):
    with pytest.raises(InputError, match="line 2"):
        read("a.json", '[\n{"text": "a"}' + end)


# CoNLL-U Plus


@pytest.mark.parametrize("name", ["a.conllup", "a.conllu", "a.txt"])
def test_columns_in_any_order(read, tmp_path, nlp, name):
    text = (
        "# global.columns = FORM MY:NE LEMMA UPOS MY:SENSE\n# sent_id = 1\n"
        "New\t1:LOC\tNew\tPROPN\t_\nYork\t1\tYork\tPROPN\tcity\n#\t*\t#\tSYM\t_\n\n"
        "# global.columns = ID NER FORM\n1\tB-PER\tBo\n"
    )
    docs = read(name, text)
    write_docs(docs, copy := tmp_path / "b.conllu")
    assert "MY:SENSE=city" in copy.read_text()
    for found in docs, list(read_docs(copy, nlp)):
        assert sentences(found) == [["New", "York", "#"], ["Bo"]]
        assert values(found, "lemma_") == ["New", "York", "#", ""]
        assert ents(found) == [("New York", "LOC"), ("Bo", "PER")]


@pytest.mark.parametrize(
    ("text", "message"),
    [("ID LEMMA\n1\ta\n", "line 1: .*FORM"), ("ID FORM UPOS\n1\ta\n", "line 2: expected the 3")],
)
def test_columns_must_fit_their_header(read, text, message):
    with pytest.raises(InputError, match=message):
        read("a.conllup", f"# global.columns = {text}")


# Vertical files

TREETAGGER = "Go\tVV\tgo\n!\tSENT\t!\n''\t''\t''\nBo\tNP\t<unknown>\n<b>\n2\tCD\t@card@\n"


def test_treetagger(read):
    docs = read("a.txt", TREETAGGER, format="vertical")
    assert sentences(docs) == [["Go", "!", "''"], ["Bo", "2"]]
    assert values(docs, "lemma_") == ["go", "!", "''", "", ""]


def test_sketch_engine(read):
    text = (
        '<?xml version="1.0"?>\n<doc title="a > b">\n<p>\n<s id="1">\n<\tSYM\t<-x\n'
        "R&amp;D\tNN\tR&amp;D-n\n<g/>\n!\tSENT\t!-x\n&lt;s&gt;\tSYM\t&lt;s&gt;-x\n</s>\n</p>\n"
        "</doc>\n<doc>\n<s>\n<b>\tSYM\t<b>-x\nNew York\tNP\tNew York-n\n</s>\n</doc>\n"
    )
    docs = read("a.vert", text)
    assert [doc.text for doc in docs] == ["< R&D! <s>", "<b> New York"]
    assert sentences(docs) == [["<", "R&D", "!", "<s>"], ["<b>", "New York"]]
    assert values(docs, "lemma_") == values(docs, "text")


def test_a_header_is_no_word(read):
    assert sentences(read("a.vrt", "token\ttag\tlemma\nGo\tVV\tgo\n")) == [["Go"]]


def test_lemmas_are_not_taken_for_tags(read):
    text = "<s>\nThe\tthe\tDT\nowl\towl\tNN\nhunts\thunt\tVBZ\n</s>\n"
    with pytest.raises(InputError, match="--columns"):
        read("a.vrt", text)
    assert values(read("a.vrt", text, columns="word,lemma,tag"), "tag_") == ["DT", "NN", "VBZ"]


# Underscores and trees


def test_underscores(read):
    docs = read("a.underscores", "a_b_NN __SYM -LRB-_-LRB- 3\xa01\\/2_CD\n\nGo_VB\n")
    assert sentences(docs) == [["a_b", "_", "(", "3\xa01/2"], ["Go"]]
    assert values(docs, "tag_") == ["NN", "SYM", "-LRB-", "CD", "VB"]
    with pytest.raises(InputError, match="line 2: 'now' is not word_TAG"):
        read("a.underscores", "Go_VB\nGo_VB now\n")


TREES = """*x* A notice *x*
( (S (NP-SBJ-1 (NP (NP (NNP Bo) (POS 's)) (NN hat))
               (PP (IN of) (NP=2 (NN felt))))
     (VP (VBD fell) (NP (-NONE- *-1))
         (PRN (-LRB- -LRB-) (NP (NN fact) (SBAR (S (NP (PRP we)) (VP (VBP know)))))
         (-RRB- -RRB-)))))(ROOT (NP (NP (NNS owls)) (CC and) (NP (NNS bats))))
(())
"""


def test_trees(read):
    docs = read("a.mrg", TREES)
    first, second = map(" ".join, sentences(docs))
    assert (first, second) == ("Bo 's hat of felt fell ( fact we know )", "owls and bats")
    assert chunks(docs) == ["Bo 's hat", "felt", "fact", "we", "owls", "bats"]
    assert values(docs, "tag_")[5:8] == ["VBD", "-LRB-", "NN"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(S (NN a)\n(S (NN b))", "line 1: this tree never ends"),
        ("( (S (NN a))\n( (S (NN b)))", "line 2: a tree starts inside"),
        ("(S (NN a)))", r"'\)' is in no tree"),
        ("(S (NP the owl))", r"expected \(TAG word\)"),
        ("(S (NN a) b)", r"expected \(TAG word\)"),
        ("(S (NN))", r"expected \(TAG word\)"),
        ("(S " * MAX_DEPTH + "(NN a" + ")" * (MAX_DEPTH + 1), f"may be {MAX_DEPTH} brackets deep"),
    ],
    ids=range(7),
)
def test_faulty_trees(read, text, message):
    with pytest.raises(InputError, match=message):
        read("a.mrg", text)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("vertical", TREETAGGER),
        ("vertical", "Owls\tNNS\nhunt\tVBP\n.\tSENT\nBats\tNNS\nfly\tVBP\n.\tSENT\n"),
        ("vertical", "Eulen\tN\tEule\njagen\tV\tjagen\nnachts\tADV\tnachts\n"),
        ("underscores", "Owls_NNS hunt_VBP ._.\n"),
        ("trees", TREES),
    ],
    ids=range(5),
)
def test_a_layout_without_its_extension_must_be_named(read, caplog, format, text):
    with pytest.raises(InputError, match=f"--format {format}"):
        read("a.txt", text)
    assert read("a.txt", text, prefer_text=True) and f"--format {format}" in caplog.text


def test_a_format_that_is_only_read_is_not_written(tmp_path):
    with pytest.raises(InputError, match="only read"):
        write_docs([], tmp_path / "a.vrt")


@pytest.mark.parametrize("row", ["{},{},{}\n", "{};{};{}\n", '"{}"\t"{}"\t"{}"\n'])
def test_a_vertical_file_that_a_spreadsheet_saved_is_refused(read, row):
    text = row.format("Owls", "NNS", "owl") + row.format("hunt", "VBP", "hunt")
    with pytest.raises(InputError, match="as a spreadsheet"):
        read("a.vrt", text)
