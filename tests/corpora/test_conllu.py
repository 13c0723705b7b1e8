import pickle
import re

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_hmm_tagger.corpora import read_docs, render, unannotated, write_docs
from spacy_hmm_tagger.errors import InputError

IM_HOF = ("1-2 im", "1 in ADP 3 case", "2 dem DET 3 det", "3 Hof NOUN 0 root")


def words(doc):
    return [token.text for token in doc]


def test_tags_without_a_tree_invent_no_parse(read, conllu):
    [doc] = read("a.conllu", conllu("1 Owls NOUN", "2 hunt verb"))
    assert [token.pos_ for token in doc] == ["NOUN", "VERB"]
    assert not any(map(doc.has_annotation, ["DEP", "LEMMA", "TAG", "MORPH", "ENT_IOB"]))
    assert len(list(doc.sents)) == 1 and "chunks" not in doc.spans


def test_a_multiword_token_stays_as_the_tokenizer_has_it(read, conllu):
    german = spacy.blank("de")
    [doc] = read("a.conllu", conllu(*IM_HOF), german)
    assert [(t.text, t.pos_, t.head.text) for t in doc] == [
        ("im", "ADP", "Hof"),
        ("Hof", "NOUN", "Hof"),
    ]
    [doc] = read("a.conllu", conllu(*IM_HOF), german, multiword="words")
    assert doc.text == "in dem Hof"


def test_a_multiword_token_is_split_as_written(read, conllu):
    [doc] = read("a.conllu", conllu("1-2 can't", "1 can AUX", "2 not PART", "3 go VERB"))
    assert (doc.text, words(doc), doc[1].pos_) == ("can't go", ["ca", "n't", "go"], "PART")


def test_joining_words_makes_no_cycle(read, conllu):
    rows = "1-2 ab", "1 x NOUN 3 obj", "2 y VERB 0 root", "3 c VERB 2 xcomp"
    [doc] = read("a.conllu", conllu(*rows))
    assert [token.head.i for token in doc] == [0, 0]


def test_an_empty_node_is_no_token(read, conllu):
    [doc] = read("a.conllu", conllu("1 a X", "2 b X", "2.1 gone X", "3 c X"))
    assert words(doc) == ["a", "b", "c"]


def test_two_roots_stay_one_sentence(read, conllu):
    [doc] = read("a.conllu", conllu("1 a X 0 root", "2 b X 0 root"))
    assert len(list(doc.sents)) == 1


def test_a_doc_is_a_marked_document_or_ten_sentences(read, conllu):
    sentence = conllu("# text = a", "1 a X")
    docs = read("a.conllu", sentence * 12 + "# newdoc\n" + sentence * 15 + "# newdoc\n" + sentence)
    assert list(map(len, docs)) == [10, 2, 15, 1]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n\n", "\n\n\ufeff"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n\n", "\n\t\t\n \n"),
        lambda text: text.replace("\t", "  "),
        lambda text: text.replace("\t", " \t"),
        lambda text: text.replace("\n", "\t\n").replace("\t_\t", "\t\t"),
        lambda text: text.lower().rstrip(),
    ],
)
def test_files_as_people_save_them(read, conllu, change):
    text = conllu("1 owls NOUN 2 nsubj", "2 hunt VERB 0 root SpaceAfter=No", "3 . PUNCT 2 punct")
    [clean], [changed] = read("a.conllu", text * 2), read("b.txt", change(text * 2))
    assert changed.to_json() == clean.to_json()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["1 a X", "2 b NOUNS"], "line 2: 'NOUNS' is not a universal"),
        (["1 a X 0 root", "2 b X 3 obj"], "line 2: the head '3'"),
        (["1 a X 0 root", "2 b X two obj"], "line 2: the head 'two'"),
        (["1 a X 0 root", "2 b X 3 obj", "3 c X 2 obj"], "line 2: .* circle"),
        (["1 a X", "1 b X"], "line 2: expected word 2"),
        (["1-3 ab", "1 a X", "2 b X"], "line 1: this range goes past"),
    ],
)
def test_a_fault_is_named_with_its_line(read, conllu, rows, message):
    with pytest.raises(InputError, match=f"a.conllu, {message}"):
        read("a.conllu", conllu(*rows))


def test_lines_are_counted_across_blocks(read, conllu):
    with pytest.raises(InputError, match="line 15001: "):
        read("a.conllu", conllu("# text = a", "1 a X") * 5000 + conllu("7 a X"))


def test_the_formats_own_cases(data, nlp):
    paths = sorted(data.glob("conllu-cases/*/*.conllu"))
    assert len(paths) > 40
    for path in paths:
        try:
            n_words = sum(map(len, read_docs(path, nlp, multiword="words")))
        except InputError as error:
            assert path.parent.name == "invalid" and f"{path}, line " in str(error)
        else:
            assert n_words == len(re.findall(r"(?m)^ *\d+\t", path.read_text("utf-8"))), path


@pytest.mark.parametrize("multiword", ["tokenizer", "words"])
@pytest.mark.parametrize("name", ["english-ewt", "italian-partut", "turkish-imst"])
def test_converting_a_treebank_changes_no_byte(data, nlp, tmp_path, name, multiword):
    path = data / f"ud-{name}" / "dev.conllu"
    write_docs(read_docs(path, nlp, multiword=multiword), tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_bytes() == path.read_bytes()


def test_sentences_have_the_text_that_the_treebank_gives(data):
    path = data / "ud-italian-partut" / "dev.conllu"
    found = [sent.text for doc in read_docs(path, spacy.blank("it")) for sent in doc.sents]
    assert found == re.findall("# text = (.*)", path.read_text("utf-8"))


def test_new_annotation_keeps_comments_and_ranges_but_nothing_gold(read, conllu):
    [gold] = read("a.conllu", conllu("# sent_id = 7", *IM_HOF), spacy.blank("de"))
    doc = unannotated(gold)
    doc[0].pos_, doc[1].pos_ = "X", "PROPN"
    doc.spans["chunks"] = [doc.char_span(3, 6, "NP")]
    rows = "1 in X _ _ Chunk=O", "2 dem X _ _ Chunk=O", "3 Hof PROPN _ _ Chunk=B-NP"
    expected = conllu("# sent_id = 7", "# text = im Hof", "1-2 im", *rows)
    assert render([doc], "conllu").body.decode() == expected


def test_merged_tokens_are_written_as_they_now_are(read, conllu):
    [doc] = read("a.conllu", conllu(*IM_HOF), spacy.blank("de"))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:])
    assert "\n1\tim Hof\t" in render([doc], "conllu").body.decode()


def test_gold_docs_survive_docbin_and_pickle(read, conllu, nlp):
    [doc] = read("a.conllu", conllu(*IM_HOF), spacy.blank("xx"))
    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    for copy in pickle.loads(pickle.dumps(doc)), *DocBin().from_bytes(packed).get_docs(nlp.vocab):
        assert [span.text for span in copy.spans["chunks"]] == ["Hof"]
        assert render([copy], "conllu").body.decode() == conllu(*IM_HOF)
