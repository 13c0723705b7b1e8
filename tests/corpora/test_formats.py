import pytest

from spacy_hmm_tagger.corpora import corpus_format, read_pieces, write_docs
from spacy_hmm_tagger.errors import InputError

RAW = [
    "TCP/IP\nHTTP/HTTPS\nCI/CD\n",
    "AC/DC",
    "CI/CD",
    "Yes/No and/or N/A",
    "from/to out/in",
    "./configure\n./build\n",
    "".join(f"{port}/tcp\n" for port in range(80, 130)),
    "".join(f"Town{i}/TX\n" for i in range(50)),
    "".join(f"Town{i} TX\n" for i in range(50)),
    "Vitamin X",
    "Baltimore MD\nGary IN\n",
    "Come in\nGo to\nLook at\nLet be\n",
    "Things to look at we do",
    "Blood type O",
    "Make a U-Turn",
    "Send E-Mail\nTake S-Bahn\nRead E-Book\n",
    "Green grow the rashes O\nThe sweetest hours spent O\nAmong the bonny lasses O\n",
    "nails IN\nglue OUT\ntape OUT\nrope OUT\n",
    "plan A\nplan B\nplan C\n",
]
CODED = [(f"w{i}", f"T{i % 4}") for i in range(40)]


@pytest.mark.parametrize("text", RAW)
def test_lists_and_verse_are_never_read_as_annotation(save, text):
    path = save("a.txt", text)
    assert corpus_format(path, prefer_text=True) == "text"
    try:
        assert corpus_format(path) == "text"
    except InputError as error:
        assert "or `text`" in str(error)


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("Owls/NNS hunt/VBP", "tagged"),
        ("the/at jury/nn said/vbd", "tagged"),
        ("Owls NOUN hunt VERB", "pairs"),
        ("Owls NNS\nhunt VBP\n. .\n", "iob"),
        ("Ada B-PER\nleft O\n", "iob"),
    ],
)
def test_a_known_tag_set_is_enough_even_where_text_is_expected(save, text, format):
    assert corpus_format(save("a.txt", text), prefer_text=True) == format


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("il/RD gatto/S dorme/V ./FS", "tagged"),
        (" ".join(map("/".join, CODED)), "tagged"),
        (" ".join(map(" ".join, CODED)), "pairs"),
        ("\n".join(map(" ".join, CODED)), "iob"),
        ("Rain NOUN", "pairs"),
        ("Ada S-PER\nleft O\n", "iob"),
    ],
)
def test_less_is_enough_where_annotation_is_expected(save, text, format):
    path = save("a.txt", text)
    assert (corpus_format(path), corpus_format(path, prefer_text=True)) == (format, "text")


@pytest.mark.parametrize("name", ["a.tsv", "a.txt", "a.iob"])
@pytest.mark.parametrize("header", ["", "word\ttag\n", "\ufeff\r\nToken\tPOS\r\n"])
def test_a_word_and_a_tag_a_line(read, name, header):
    [doc] = read(name, header + "Owls\tNNS\nhunt\tVBP\n\nRain\tNN\n")
    sentences = [[(token.text, token.tag_) for token in sent] for sent in doc.sents]
    assert sentences == [[("Owls", "NNS"), ("hunt", "VBP")], [("Rain", "NN")]]


def test_a_header_names_the_lemmas_and_keeps_its_line(read):
    [doc] = read("a.tsv", "word\tlemma\ttag\nOwls\towl\tNNS\n")
    assert (doc[0].lemma_, doc[0].tag_) == ("owl", "NNS")
    with pytest.raises(InputError, match="line 4: expected 2"):
        read("a.tsv", "word\ttag\nOwls\tNNS\nhunt\tVBP\nmice\n")


@pytest.mark.parametrize(
    ("name", "start", "kind"),
    [
        ("a.xlsx", b"PK\x03\x04", "an Excel workbook"),
        ("a.DOCX", b"", "a Word document"),
        ("a.ods", b"PK\x03\x04", "an OpenDocument spreadsheet"),
        ("a.csv", b"PK\x03\x04\xff", "a ZIP archive"),
        ("a.txt", b"%PDF-1.7", "a PDF document"),
        ("a.txt", b"{\\rtf1 Hello}", "an RTF document"),
        ("a", b"PAR1\x15\x04", "a Parquet file"),
        ("a.conllu", b"\x1f\x8b\x08", "a gzip file"),
    ],
)
@pytest.mark.parametrize("format", [None, "text"])
def test_other_kinds_of_file_are_named(tmp_path, name, start, kind, format):
    (tmp_path / name).write_bytes(start)
    with pytest.raises(InputError, match=f"{name} is {kind}"):
        list(read_pieces(tmp_path / name, format=format))


@pytest.mark.parametrize("format", [None, "csv"])
def test_nothing_is_written_under_the_name_of_a_workbook(nlp, tmp_path, format):
    with pytest.raises(InputError, match="an Excel workbook"):
        write_docs([nlp("Hello")], tmp_path / "out.xlsx", format=format)
    assert not list(tmp_path.iterdir())


def test_a_doubtful_tsv_is_told_of_iob(read):
    with pytest.raises(InputError, match="--format iob"):
        read("a.tsv", "il\tart\ngatto\tsost\n")
    assert len(read("a.tsv", "text\tlabel\nrun\tVERB\ncat\tNOUN\nred\tADJ\nbig\tADJ\n")) == 4
