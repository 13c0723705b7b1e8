import csv
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_hmm_tagger.corpora import (
    WRITE_FORMATS,
    doc_to_dict,
    open_output,
    read_docs,
    render,
    write_docs,
)
from spacy_hmm_tagger.errors import InputError
from spacy_hmm_tagger.pipeline.relations import RELATIONS_KEY


@pytest.fixture
def doc(nlp):
    doc = nlp(" Ada King's  old\nferry left.\xa0Go! ")
    for token in doc:
        token.tag_, token.pos_ = ("_SP", "SPACE") if token.is_space else ("NN", "NOUN")
        token.lemma_ = token.lower_
    doc.spans["chunks"] = [Span(doc, 1, 8, "NP"), Span(doc, 1, 3, "NP"), Span(doc, 8, 9, "VP")]
    doc.set_ents([Span(doc, 1, 3, "A|B C")], missing=[doc[8:9]])
    return doc


def annotation(doc):
    tokens = [
        (t.text, t.whitespace_, t.tag_, t.pos_, t.lemma_, t.ent_iob_, t.ent_type_) for t in doc
    ]
    return tokens, [(span.start, span.end, span.label_) for span in doc.spans["chunks"]]


def again(docs, path, nlp):
    write_docs(docs, path)
    return list(read_docs(path, nlp))


@pytest.mark.parametrize("format", ["conllu", "jsonl", "spacy"])
def test_everything_is_read_back(doc, nlp, tmp_path, format):
    copies = again([doc, doc], tmp_path / f"out.{format}", nlp)
    assert list(map(annotation, copies)) == [annotation(doc)] * 2


@pytest.mark.parametrize("format", ["tagged", "pairs", "iob"])
def test_words_tags_and_sentences_are_read_back(doc, nlp, tmp_path, format):
    write_docs([doc], tmp_path / "out.txt", format=format)
    [copy] = read_docs(tmp_path / "out.txt", nlp)
    assert [sent.text for sent in copy.sents] == ["Ada King 's old ferry left .", "Go !"]
    assert {token.tag_ for token in copy} == {"NN"}


def test_iob_keeps_outer_chunks_entities_and_documents(read, nlp, tmp_path):
    text = "-DOCSTART- -X- O O\n\nAda NNP B-NP B-PER\nleft VBD O _\n\n" * 2
    assert render(read("a.iob", text), "iob").body.decode() == text


@pytest.mark.parametrize("format", ["conllu", "jsonl"])
def test_a_tree_is_read_back(nlp, tmp_path, format):
    parsed = Doc(
        nlp.vocab,
        ["Owls", "\n", "hunt"],
        heads=[2, 0, 2],
        deps=["nsubj", "dep", "ROOT"],
        morphs=["Number=Plur", "", ""],
    )
    [copy] = again([parsed], tmp_path / f"out.{format}", nlp)
    assert copy.text == parsed.text and str(copy[0].morph) == "Number=Plur"
    assert [(t.head.i, t.dep_) for t in copy] == [(2, "nsubj"), (0, "dep"), (2, "ROOT")]


@given(st.lists(st.text("ab_#.|\\é \n\t\r\xa0\u2028\x1c", max_size=12), max_size=4))
def test_any_text_is_read_back_from_conllu(nlp, tmp_path_factory, texts):
    copies = again(nlp.pipe(texts), tmp_path_factory.getbasetemp() / "any.conllu", nlp)
    assert [doc.text for doc in copies] == [text for text in texts if text.strip()]


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(1, 3), st.sampled_from("XY"))))
def test_overlapping_chunks_are_read_back(nlp, tmp_path_factory, chunks):
    doc = nlp("a b c d e f g h")
    doc.spans["chunks"] = [Span(doc, start, start + n, label) for start, n, label in chunks]
    [copy] = again([doc], tmp_path_factory.getbasetemp() / "chunks.conllu", nlp)
    assert {(span.start, len(span), span.label_) for span in copy.spans["chunks"]} == chunks


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_the_bytes_do_not_depend_on_the_pieces(doc, nlp, tmp_path, format):
    other = nlp("Rain fell.")
    other.ents, other.spans["chunks"] = [], []
    docs = [doc, nlp(""), other]
    write_docs(docs, tmp_path / "whole", format=format)
    with open_output(tmp_path / "pieces", format) as output:
        for piece in [], docs[:1], docs[1:2], docs[2:]:
            output.write(render(piece, format))
    assert (tmp_path / "pieces").read_bytes() == (tmp_path / "whole").read_bytes()


@pytest.mark.parametrize("format", ["tagged", "pairs"])
def test_a_failure_leaves_the_old_file(nlp, save, tmp_path, format):
    path = save(f"out.{format}", "old")
    with pytest.raises(InputError, match=r"'Hà Nội' has a space.*conllu"):
        write_docs([Doc(nlp.vocab, ["Hà Nội"])], path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_compression_and_standard_output(doc, tmp_path, capsysbinary):
    write_docs([doc], tmp_path / "out.iob.gz")
    write_docs([doc], "-", format="iob")
    assert gzip.decompress((tmp_path / "out.iob.gz").read_bytes()) == capsysbinary.readouterr().out


def test_rows_with_other_columns_are_fitted_or_refused(read, tmp_path):
    wide, narrow = read("a.csv", "id,text\n1,a\n"), read("b.csv", "text\nb\n")
    with open_output(tmp_path / "out.csv") as output:
        output.write(render(wide, "csv"))
        output.write(render(narrow, "csv"))
        with pytest.raises(InputError, match="later ones have text,x"):
            output.write(render(read("c.csv", "text,x\nc,1\n"), "csv"))
    assert (tmp_path / "out.csv").read_text() == "id,text\n1,a\n,b\n"


def test_chunks_point_into_their_file(read, tmp_path):
    text = "First.\n\n\nSee a comic book."
    _, doc = read("a.txt", text)
    doc[1].pos_, doc[2].pos_, doc[3].pos_ = "DET", "ADJ", "NOUN"
    doc.spans["chunks"] = [Span(doc, 1, 4, "NP")]
    [row] = csv.DictReader(b"".join(render([doc], "chunks")).decode().splitlines())
    assert text[int(row["start"]) : int(row["end"])] == row["text"] == "a comic book"
    assert (row["file"], row["line"], row["head"]) == (str(tmp_path / "a.txt"), "4", "book")


def test_relations_are_in_the_object_and_read_back(nlp, tmp_path):
    doc = nlp("Acme in Bath")
    assert "relations" not in doc_to_dict(doc)
    ends = [Span(doc, 0, 1, "ORG", span_id="based_in"), Span(doc, 2, 3, "LOC", span_id="based_in")]
    doc.spans[RELATIONS_KEY] = ends
    found = doc_to_dict(doc)
    assert found["relations"] == [
        {
            "label": "based_in",
            "subject": {"start": 0, "end": 4, "label": "ORG", "text": "Acme"},
            "object": {"start": 8, "end": 12, "label": "LOC", "text": "Bath"},
        }
    ]
    assert doc_to_dict(again([doc], tmp_path / "out.jsonl", nlp)[0]) == found


@pytest.mark.parametrize("labels", [["THING"], ["THING", None], ["NP", "NP", "THING"]])
def test_chunks_of_any_label_come_back_from_iob_as_chunks(nlp, tmp_path, labels):
    with open_output(tmp_path / "out.iob") as output:
        for label in labels:
            doc = Doc(nlp.vocab, ["Red", "kites", "fly"], tags=["JJ", "NNS", "VBP"])
            doc.spans["chunks"] = [Span(doc, 0, 2, label)] if label else []
            output.write(render([doc], "iob"))
    (doc,) = read_docs(tmp_path / "out.iob", nlp)
    assert [span.label_ for span in doc.spans["chunks"]] == list(filter(None, labels))
    assert not doc.ents


def test_a_no_break_space_stays_one(nlp, tmp_path):
    rows = ["1\t10" + "\t_" * 7 + "\tSpacesAfter=\\u00A0", "2\tkm" + "\t_" * 8]
    (tmp_path / "in.conllu").write_text("\n".join(rows))
    assert [doc.text for doc in read_docs(tmp_path / "in.conllu", nlp)] == ["10\xa0km"]


@pytest.mark.parametrize("rest", ['"text": "b"', '"more": {"text": 1, "text": 2}'])
def test_a_json_key_that_stands_twice_is_refused(nlp, tmp_path, rest):
    (tmp_path / "in.jsonl").write_text(f'{{"text": "a"}}\n{{"text": "a", {rest}}}\n')
    with pytest.raises(InputError, match="line 2: the key 'text' stands twice"):
        list(read_docs(tmp_path / "in.jsonl", nlp))
