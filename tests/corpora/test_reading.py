import bz2
import gzip
import io
import lzma
import pickle
from pathlib import Path

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_hmm_tagger.corpora import (
    READ_FORMATS,
    corpus_files,
    corpus_format,
    piece_docs,
    read_docs,
    read_pieces,
)
from spacy_hmm_tagger.errors import InputError


def texts(docs):
    return [doc.text for doc in docs]


def test_paragraphs_and_lines(read):
    text = "\n\nOne\r\ntwo.\r\n \r\n\r\nThree.\n"
    assert texts(read("a.txt", text)) == ["One\ntwo.", "Three."]
    assert texts(read("a.txt", text, lines=True)) == ["One", "two.", "Three."]


def test_tokenized_text_has_a_sentence_a_line(read):
    [doc] = read("a.txt", "Don't go.\nok then", tokenized=True)
    assert [[token.text for token in sent] for sent in doc.sents] == [
        ["Don't", "go."],
        ["ok", "then"],
    ]


@pytest.mark.parametrize("unit", ["Rain fell all day. ", "word ", "x", "line\n"])
def test_a_long_text_is_split_not_lost(save, unit):
    text = unit * (200_000 // len(unit))
    pieces = read_pieces(save("a.txt", text), max_length=1000)
    records = [record for piece in pieces for record in piece.records]
    assert "".join("".join(r.text for r in records).split()) == "".join(text.split())
    for record in records:
        assert len(record.text) <= 1000 and record.text.endswith(unit.strip())
        assert text.startswith(record.text, record.offset)


@pytest.mark.parametrize(
    "text",
    [
        "I need an e-mail",
        "Come in",
        "THE DOGS BARKED LOUDLY",
        "and/or",
        "# A heading\n\nSome text.",
        "See https://example.org/a and 12/31/2020",
        "".join(f"Item{i} arrived.\n" for i in range(100)),
        "Ele viu o mar\nEla leu o livro\nEu fiz o bolo\n",
    ],
)
def test_raw_text_is_not_taken_for_annotation(save, text):
    assert corpus_format(save("a.txt", text)) == "text"


def test_an_ambiguous_file_gets_the_candidates(read):
    with pytest.raises(InputError, match="`pairs` or `text`"):
        read("a.txt", "Gas S da E la RD")


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(tmp_path, nlp, suffix, module):
    path = tmp_path / f"a.tagged.{suffix}"
    path.write_bytes(module.compress(b"Owls/NNS hunt/VBP\n"))
    assert texts(read_docs(path, nlp)) == ["Owls hunt"]
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="cannot be read"):
        list(read_docs(path, nlp))


def test_standard_input(monkeypatch, nlp):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"text,label\nhi,a\n")))
    assert [doc.cats for doc in read_docs("-", nlp)] == [{"a": 1.0}]


def test_another_encoding_is_named_with_its_line(save, nlp):
    path = save("a.txt", "Tea.\n" * 20_000 + "Café.", "cp1252")
    with pytest.raises(InputError, match=r"line 20001: .*--encoding"):
        list(read_pieces(path))
    assert next(read_docs(save("b.txt", "Café.", "utf-16"), nlp, encoding="utf-16")).text == "Café."


def test_folders_and_globs(save, tmp_path):
    kept = [save(name, "Cats purr.") for name in ("a [1].txt", "cats.txt", "sub/b.txt")]
    for name in ".DS_Store", ".git/c.txt", "README.txt", "LICENSE":
        save(name, "no")
    assert corpus_files(tmp_path) == corpus_files(tmp_path / "**/*.txt") == kept
    assert corpus_files(kept[0]) == kept[:1]
    with pytest.raises(InputError, match="no such file"):
        corpus_files(tmp_path / "*.csv")


def test_a_file_of_a_folder_is_read_or_named(save, tmp_path, caplog):
    for name in "a.txt", "readme-first-draft.txt", "licence.txt", "README.md", ".git/config":
        save(name, "Cats purr.")

    def read(**options):
        caplog.clear()
        return {Path(piece.file).name for piece in read_pieces(tmp_path, **options)}

    assert read(prefer_text=True) == {"a.txt", "readme-first-draft.txt", "licence.txt"}
    assert "left out .git, README.md, as" in caplog.text
    assert read() == {"a.txt", "readme-first-draft.txt"}
    assert "left out .git, README.md, licence.txt, as" in caplog.text


def test_a_glob_leaves_out_what_programs_leave_behind(save, tmp_path):
    kept = save("a.txt", "Cats purr.")
    for name in "Thumbs.db", "~$a.txt", "__MACOSX/._a.txt":
        save(name, "no")
    assert corpus_files(tmp_path / "**") == [kept]


def test_a_treebank_among_folders_of_text_is_not_read_as_prose(save, conllu, tmp_path):
    save("new/a.txt", "Cats purr."), save("old/b.conllu", conllu("1 Owls NOUN"))
    assert [piece.format for piece in read_pieces(tmp_path)] == ["text", "conllu"]


def test_joined_doc_bins_are_refused(nlp, tmp_path):
    (tmp_path / "a.spacy").write_bytes(DocBin(docs=[nlp("Cats purr.")]).to_bytes() * 2)
    with pytest.raises(InputError, match="goes on after its DocBin"):
        list(read_docs(tmp_path / "a.spacy", nlp))


def test_categories_that_differ_in_case_are_one(save, tmp_path):
    save("a.txt", "Cats purr."), save("b.txt", "Owls hunt.")
    save("cats.txt", "a.txt Pets\nb.txt pets\n")
    assert [piece.cats for piece in read_pieces(tmp_path, categories="pets")] == [{"pets": 1.0}] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"line": True}, "no option `line`"),
        ({"multiword": "words"}, "read as tagged, but `multiword` is only for conllu"),
        ({"format": "xml"}, "`format` must be one of"),
        ({"encoding": "rot13"}, "no encoding"),
        ({"categories": "news"}, "needs .*cats.txt"),
        ({"format": "spacy"}, "not a whole DocBin"),
    ],
)
def test_wrong_options_are_refused(read, options, message):
    with pytest.raises(InputError, match=message):
        read("a.txt", "a/DT cat/NN", **options)


def test_pieces_are_small_and_read_alike_elsewhere(save, nlp):
    path = save("a.txt", "".join(f"Line/NN {i}/CD\n" for i in range(100_000)))
    pieces = pickle.loads(pickle.dumps(list(read_pieces(path))))
    other = spacy.blank("en")
    assert len(pieces) > 2
    assert texts(doc for p in pieces for doc in piece_docs(p, other)) == texts(read_docs(path, nlp))


PARTS = [
    *"\n\n\n\t\t /_#,;|\"'0123\0\xa0é",
    *"1-2 1.1 NOUN a/DT B-NP I-X O -DOCSTART- text label SpaceAfter=No A=b".split(),
    "# newdoc\n",
    "1\ta\t_\tNOUN\t_\t_\t0\troot\t_\t",
    "\n2\tb\t_\tX\t_\t_\t1\tdet\t_\t",
    "1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n",
    "SpacesAfter=\\n",
    "SpacesBefore=\\s",
    "Chunk=B-NP,I-X",
    '{"text": "a"',
    ', "spans": {}, "tokens": [{"start": 0, "end": 1}]}',
    ', "cats": {"a": 1}}',
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PARTS), max_size=12), st.sampled_from([None, *READ_FORMATS]))
def test_any_input_gives_docs_or_our_error(tmp_path_factory, nlp, parts, format):
    path = tmp_path_factory.getbasetemp() / "fuzz.txt"
    path.write_bytes("".join(parts).encode())
    try:
        docs = list(read_docs(path, nlp, format=format))
    except InputError as error:
        assert str(path.parent) in str(error)
    else:
        assert all(doc.to_json()["text"] == doc.text for doc in docs)


def test_a_file_with_a_formats_extension_is_data(save, tmp_path):
    kept = [save(name, "") for name in ("LICENSE.csv", "readme.conllu", "readme.iob.gz")]
    save("readme.md", "About")
    assert set(corpus_files(tmp_path)) == set(kept)


def test_a_docbin_without_its_extension_is_named(nlp, tmp_path):
    DocBin(docs=[nlp("Owls hunt.")]).to_disk(tmp_path / "docs")
    with pytest.raises(InputError, match=r"is a DocBin.*--format spacy"):
        list(read_docs(tmp_path / "docs", nlp))
    assert texts(read_docs(tmp_path / "docs", nlp, format="spacy")) == ["Owls hunt."]
