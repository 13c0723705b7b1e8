import subprocess
import sys

import pytest

from spacy_hmm_tagger.corpora import read_docs, read_sentences, render
from spacy_hmm_tagger.errors import InputError


def tagged(doc):
    return [(token.text, token.tag_) for token in doc]


def spans(group):
    return [(span.text, span.label_) for span in group]


def test_words_hold_slashes(read):
    [doc] = read("a.txt", "3/4/CD and/or/CC //SYM")
    assert tagged(doc) == [("3/4", "CD"), ("and/or", "CC"), ("/", "SYM")]


def test_only_known_tag_sets_are_put_in_capitals(read):
    assert [t.tag_ for t in read("a.txt", "the/at jury/nn-tl")[0]] == ["AT", "NN-TL"]
    assert [t.tag_ for t in read("a.txt", "el/da0ms0 gato/ncms000")[0]] == ["da0ms0", "ncms000"]


def test_japanese_has_no_spaces(read):
    [doc] = read("a.txt", "私/NP は/PK 50/CD 歳/XSC 。/SYM\n雨/NN 。/SYM\n")
    assert [sent.text for sent in doc.sents] == ["私は50歳。", "雨。"]
    assert doc.text == "私は50歳。雨。"


def test_ten_sentences_make_a_doc(read):
    docs = read("a.txt", "\r\n\tOwls NOUN hunt VERB . .  \r\n" * 25)
    assert [len(list(doc.sents)) for doc in docs] == [10, 10, 5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a/DT cat/NN sat/VBD\n\nthe/DT dog ran/VBD", "line 3: 'dog' is not word/TAG"),
        ("a DET cat NOUN\na DET dog NOUN\nthe DET dog", "line 3: words and tags do not pair"),
        ("a DET cat NOUN sat VERB\nso a DET cat NOUN sat VERB on", "line 2: .* change places"),
        ("a DET cat NOUN sat VERB\n" * 3 + "We left early .", "line 4: 'left' is no tag"),
        ("a DT B-NP\ncat NN I-NP\nsat VBD\n. . O\n", "line 3: expected 3 columns"),
        ("a DT B-NP\ncat NN NP\nsat VBD O\n. . O\n", "line 2: 'NP' cannot stand"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read("a.txt", text)


def test_conll_2003(read):
    mark = "-DOCSTART- -X- -X- O\n\n"
    sentence = "Ada NNP I-NP I-PER\nKing NNP I-NP I-PER\nleft VBD I-VP O\n\n"
    first, second = read("a.txt", mark + sentence * 2 + mark + sentence)
    assert [len(list(doc.sents)) for doc in (first, second)] == [2, 1]
    assert tagged(second) == [("Ada", "NNP"), ("King", "NNP"), ("left", "VBD")]
    assert spans(second.spans["chunks"]) == [("Ada King", "NP"), ("left", "VP")]
    assert spans(second.ents) == [("Ada King", "PER")]


@pytest.mark.parametrize(
    "labels",
    ["I-X I-X B-X O", "B-X I-X B-X O", "B-X L-X U-X O", "B-X E-X S-X O", "b-X i-X b-X o"],
)
def test_every_scheme_gives_the_same_entities(read, labels):
    [doc] = read("a.iob", "".join(f"{w}\t{x}\n" for w, x in zip("abcd", labels.split())))
    assert spans(doc.ents) == [("a b", "X"), ("c", "X")]


def test_unknown_entity_status_stays_unknown(read):
    [doc] = read("a.iob", "Ada B-PER\nsaw O\nBath _\nagain -\n")
    assert [token.ent_iob_ for token in doc] == ["B", "O", "", ""]


def test_a_hash_is_a_word_or_a_comment(read):
    [doc] = read("a.iob", "# a note\n# text = #4!\n# # B-NP\n4 CD I-NP\n! . O\n")
    assert (doc.text, spans(doc.spans["chunks"])) == ("#4!", [("#4", "NP")])


@pytest.mark.parametrize(
    "text",
    [
        "1 LS O\n\n2 LS O\n\n",
        "1 CD B-NP\n2 CD I-NP\n\n",
        "0 cifra O\n1 cifra O\n\n",
        "1 _ _\n\n",
        "it PRP B-NP\nrains VBZ B-VERBAL\n\n",
        "Ada NNP B-SUBJECT B-PER\nleft VBD O O\n\n",
    ],
)
def test_the_columns_that_we_write_are_read_back(read, text):
    assert render(read("a.iob", text), "iob").body.decode() == text


@pytest.mark.parametrize(
    "text", ["1 Ada B-PER\n2 left O\n", "id word ner\n7 Ada B-PER\n8 left O\n"]
)
def test_the_numbers_of_words_are_skipped(read, text):
    [doc] = read("a.iob", text)
    assert (doc.text, spans(doc.ents)) == ("Ada left", [("Ada", "PER")])


def test_a_second_column_of_entities_is_not_dropped(read):
    with pytest.raises(InputError, match=r"two columns of ents.*--columns"):
        read("a.iob", "Bath B-ORG B-LOC\nRugby I-ORG O\n")


def test_columns_override_the_guess(read):
    [doc] = read("a.txt", "B-CLAUSE rain noun\n", columns="chunks,word,pos")
    assert (spans(doc.spans["chunks"]), doc[0].pos_) == ([("rain", "CLAUSE")], "NOUN")


@pytest.mark.parametrize(
    ("name", "n_words"),
    [
        ("brown-12/test.txt", 29_442),
        ("conll2000/test.txt", 47_377),
        ("italian-japanese/it_isdt_dev_tagged.txt", 11_908),
        ("italian-japanese/ja_gsd_dev_tagged.txt", 11_491),
        ("ner-danish/dev.iob2", 10_332),
        ("ud-english-ewt/test.conllu", 25_094),
    ],
)
def test_docs_and_sentences_agree_on_real_corpora(data, nlp, name, n_words):
    options = {"multiword": "words"} if name.endswith("conllu") else {}
    docs = list(read_docs(data / name, nlp, **options))
    plain = [list(zip(s.words, s.tags)) for s in read_sentences(data / name)]
    assert [tagged(t for t in sent if not t.is_space) for d in docs for sent in d.sents] == plain
    assert sum(map(len, plain)) == n_words


def test_brown_as_a_folder(data, nlp):
    sentences = list(read_sentences(data / "brown"))
    assert (len(sentences), sum(len(s.words) for s in sentences)) == (57_340, 1_161_192)
    assert all(tag == tag.upper() for tag in {tag for s in sentences for tag in s.tags})
    assert sum(len(s.words) for s in sentences if s.category == "news") == 100_554
    doc = next(read_docs(data / "brown", nlp, categories=["humor", "News"]))
    assert doc.cats == {"humor": 0.0, "news": 1.0}
    with pytest.raises(InputError, match="no category 'sport'"):
        read_docs(data / "brown", nlp, categories="sport")


def test_plain_sentences_import_no_spacy(save):
    code = (
        "import sys; from spacy_hmm_tagger.corpora import read_sentences;"
        "assert next(read_sentences(sys.argv[1])).tags == ['DT', 'NN'];"
        "assert not {'spacy', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, save("a.txt", "a/DT cat/NN")], check=True)


@pytest.mark.parametrize("cells", ["NNP I-NP", "NN O", "_ _"])
@pytest.mark.parametrize("words", ["a -DOCSTART- b", "-DOCSTART- a", "a -docstart-", "-DOCSTART-s"])
def test_docstart_with_a_tag_is_a_word(read, words, cells):
    [doc] = read("a.iob", "".join(f"{word} {cells}\n" for word in words.split()))
    assert [sentence.text for sentence in doc.sents] == [words]


@pytest.mark.parametrize("mark", ["", " -X- O", " -DOCSTART- O", " O O", " _ O\n", " (12 news)\n"])
def test_the_marks_of_other_corpora_start_documents(read, mark):
    docs = read("a.iob", f"-DOCSTART-{mark}\nOwls NNS B-NP\nhunt VBP O\n\n" * 2)
    assert [doc.text for doc in docs] == ["Owls hunt"] * 2
