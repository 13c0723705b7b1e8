"""Glossaries: reading them, and what tokenizers, taggers and lemmatizers make of them."""

import pickle
import re
import unicodedata
from itertools import count

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_hmm_tagger import InputError, add_glossary, load, read_docs
from spacy_hmm_tagger.analysis.explain import explain_text
from spacy_hmm_tagger.cli import main
from spacy_hmm_tagger.corpora.files import Source
from spacy_hmm_tagger.corpora.formats.glossary import read_glossary
from spacy_hmm_tagger.pipeline.fast_tokenizer import FastTokenizer
from spacy_hmm_tagger.registry.taggers import TAGGERS
from spacy_hmm_tagger.text.glossary import Glossary
from spacy_hmm_tagger.workflows.running import Runner
from spacy_hmm_tagger.workflows.training.train import train

HEADER = "word,tag,pos,lemma"
TERMS = """beta-blocker,NN,NOUN,
anti-A,JJ,,
3-5,CD,,
US,NN,NOUN,ultrasound
saw,NN,NOUN,saw
saw,VBD,VERB,see
duck,VB,,
table,,VERB,
data,,,datum
acme,NN,INTJ,Acme
axes,NNS,,axis
axes,NNS,,axe"""
TEXT = "They saw the saw. Her duck gave us US data on (BETA-Blocker), acme and table."
SENTENCES = [
    [("the", "DT", "DET"), ("dog", "NN", "NOUN"), ("barks", "VBZ", "VERB")],
    [("the", "DT", "DET"), ("old", "JJ", "ADJ"), ("cat", "NN", "NOUN"), ("sleeps", "VBZ", "VERB")],
    [("dogs", "NNS", "NOUN"), ("bark", "VBP", "VERB")],
]


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("glossaries"), count()

    def write(rows, header=HEADER):
        path = folder / f"{next(numbers)}.csv"
        path.write_bytes(f"{header}\n{rows}\n".encode())
        return path

    return write


@pytest.fixture(scope="module")
def english(write):
    nlp = load("en")
    assert add_glossary(nlp, write(TERMS)) == ["hmm_tagger", "lookup_lemmatizer"]
    return nlp


def gold(nlp, sentences=SENTENCES):
    columns = ([list(column) for column in zip(*sentence)] for sentence in sentences * 4)
    return [Doc(nlp.vocab, words, tags=tags, pos=pos) for words, tags, pos in columns]


def small(factory="hmm_tagger", sentences=SENTENCES, **config):
    nlp = spacy.blank("xx")
    nlp.add_pipe(factory, "tagger", config=config).fit(gold(nlp, sentences))
    return nlp


def readings(doc):
    return [(token.text, token.tag_, token.pos_, token.lemma_) for token in doc]


def test_listed_words_get_their_readings(english):
    found = readings(english(TEXT))
    assert found[1] == ("saw", "VBD", "VERB", "see")
    assert found[3] == ("saw", "NN", "NOUN", "saw")
    by_word = {word: rest for word, *rest in found}
    assert by_word["duck"][0] == "VB"
    assert by_word["us"][:2] == ["PRP", "PRON"]
    assert by_word["US"] == ["NN", "NOUN", "ultrasound"]
    assert by_word["data"][1:] == ["NOUN", "datum"]
    assert by_word["BETA-Blocker"][:2] == ["NN", "NOUN"]
    assert by_word["acme"] == ["NN", "INTJ", "Acme"]
    assert by_word["table"][0].startswith("VB") and by_word["table"][1] == "VERB"
    assert english("two axes")[1].lemma_ in ("axis", "axe")


def test_neighbours_are_decoded_around_a_listed_word(english):
    assert [nlp("I watched her duck")[2].tag_ for nlp in (load("en"), english)] == ["PRP$", "PRP"]


def test_every_way_to_run_agrees(english, tmp_path):
    expected = readings(english(TEXT))
    english.to_disk(tmp_path)
    copies = spacy.load(tmp_path), pickle.loads(pickle.dumps(english))
    for nlp in english, *copies:
        assert readings(next(nlp.pipe([TEXT]))) == readings(nlp(nlp.make_doc(TEXT))) == expected
    runner = Runner(copies[0])
    table = runner.annotate(runner.tokenize([TEXT]))
    columns = table.text, *map(table.column, ("tag", "pos", "lemma"))
    assert not runner.needs_docs and list(zip(*(own.values() for own in columns))) == expected


def test_explain_names_the_glossary(english):
    rows = [row for grid in explain_text(english, "They saw the US") for row in grid.rows]
    reasons = [(row[0], str(row[-1]).split(";")[0]) for row in rows if "glossary" in str(row[-1])]
    assert reasons == [
        ("saw", "the glossary allows only NN NOUN or VBD VERB"),
        ("US", "the glossary gives NN NOUN"),
        ("saw", "the glossary gives it"),
        ("US", "the glossary gives it"),
    ]


@pytest.mark.parametrize("factory", TAGGERS)
def test_every_tagger_keeps_to_it(factory, write):
    nlp = small(factory)
    add_glossary(nlp, write("the,NNS,PROPN,\ndog,,VERB,\nbarks,JJ,,\nbarks,DT,,"))
    tagger, doc = nlp.get_pipe("tagger"), nlp("the dog barks")
    taggings = tagger.n_best(doc, 10)
    assert taggings[0].tags == [token.tag_ for token in doc]
    assert doc[0].pos_ == "PROPN"
    for tags, pos, _ in taggings:
        assert (tags[0], pos[:2]) == ("NNS", ["PROPN", "VERB"]) and tags[2] in ("JJ", "DT")
    allowed = [np.isin(tagger.labels, x) for x in (["NNS"], ["VBZ", "VBP"], ["JJ", "DT"])]
    np.testing.assert_allclose((tagger.probabilities(doc) * allowed).sum(axis=1), 1, rtol=1e-6)


def test_the_guide_keeps_to_it(write):
    nlp = small(sentences=[*SENTENCES, *[[("a", "", "DET"), ("cat", "", "NOUN")]] * 3])
    assert nlp.get_pipe("tagger").learnt.guide
    add_glossary(nlp, write("dog,VBP,,\nbarks,,ADJ,"))
    assert [token.pos_ for token in nlp("the dog barks")] == ["DET", "VERB", "ADJ"]


def test_existing_tags_come_first_without_overwrite(write):
    nlp = small(overwrite=False)
    add_glossary(nlp, write("dog,JJ,,\ndog,VBP,,"))
    doc = Doc(nlp.vocab, ["the", "dog", "dog", "dog"], pos=["", "NOUN", "VERB", ""])
    tags = [token.tag_ for token in nlp(doc)]
    assert tags[:3] == ["DT", "NN", "VBP"] and tags[3] in ("JJ", "VBP")


def test_the_tagger_gives_lemmas_where_there_is_no_lemmatizer(write):
    nlp = small()
    add_glossary(nlp, write("dogs,,,dog"))
    nlp = small().from_bytes(nlp.to_bytes())
    doc = Doc(nlp.vocab, ["dogs", "bark", "cats"], lemmas=["", "", "cat"])
    assert [token.lemma_ for token in nlp(doc)] == ["dog", "", "cat"]


def test_a_second_glossary_adds_and_both_outlast_fit(write):
    nlp = small()
    add_glossary(nlp, write("x-ray,,,xray\ndog,JJ,,\nDog,,,hound"))
    add_glossary(nlp, write("x-ray,VBP,,\ndog,,,canine\nt-cell,DT,,"))
    tagger = nlp.get_pipe("tagger").fit(gold(nlp, SENTENCES[:1]))
    doc = nlp("x-ray dog t-cell the Dog")
    assert [(token.tag_, token.lemma_) for token in doc] == [
        ("VBP", "xray"),
        ("JJ", "canine"),
        ("DT", ""),
        ("DT", ""),
        ("NN", "hound"),
    ]
    assert tagger.probabilities(doc)[0, tagger.labels.index("VBP")] == pytest.approx(1)


@pytest.mark.parametrize(
    ("word", "entry"),
    [
        *[("US", "US"), ("Us", "us"), ("us", "us"), ("nato", None), ("Nato", None)],
        *[("STRASSE", "straße"), ("Maße", None), ("Işık", "ışık"), ("İÇİN", "için")],
        *[("O’Clock", "o'clock"), ("CAFE\u0301", "café")],
    ],
)
def test_letter_case(word, entry):
    words = "US us NATO straße masse ışık için o'clock café".split()
    assert Glossary({own: own for own in words}).find(word) == entry


@pytest.mark.parametrize("kind", ["spacy.Tokenizer.v1", "Fast", "Learnt"])
def test_listed_words_stay_whole(kind, write, tmp_path):
    name = kind if "." in kind else f"spacy_hmm_tagger.{kind}Tokenizer.v1"
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": name}}})
    nlp.add_pipe("hmm_tagger").fit(gold(nlp))
    if kind == "Learnt":
        words = ["a", "-", "b", ",", "(", "c", ")", ".", "d"]
        nlp.tokenizer.fit([Doc(nlp.vocab, words, [False] * len(words))] * 10)
    assert len(nlp("beta-blocker")) == 3
    add_glossary(nlp, write("beta-blocker\nanti-A\ncafé-bar\nnon-beta", "word"))
    nlp.to_disk(tmp_path)
    cafe = unicodedata.normalize("NFD", "Café-bar")
    expected = f"( Beta-blocker ) , BETA-BLOCKER . anti-A . anti - a {cafe} non-beta - blocker"
    text = f"(Beta-blocker), BETA-BLOCKER. anti-A. anti-a {cafe} non-beta-blocker"
    for tokenizer in (own.tokenizer for own in (nlp, spacy.load(tmp_path))):
        assert tokenizer(text).text == text
        assert [token.text for token in tokenizer(text)] == expected.split()
        assert tokenizer.split([text]).text.values() == expected.split()


def test_other_tokens_stay(english):
    text = "Don't see http://a.org/beta-blocker or 1.3-5 beta-blockers :) e.g. here"
    ours, plain = english.tokenizer(text), spacy.blank("en")(text)
    assert [(x.text, x.norm_) for x in ours] == [(x.text, x.norm_) for x in plain]


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*"-. \n(,’:)3", "beta", "Blocker", "anti-A", "3-5", "n't"])))
def test_no_text_is_lost(english, parts):
    assert english.tokenizer("".join(parts)).text == "".join(parts)


def test_spacys_class_reads_the_saved_tokenizer_and_a_plain_file_clears_it(english):
    plain = spacy.blank("en").tokenizer.from_bytes(english.tokenizer.to_bytes(exclude=["vocab"]))
    copy = FastTokenizer.like(english.tokenizer)
    assert len(copy("beta-blocker")) == 1
    assert len(copy.from_bytes(plain.to_bytes(exclude=["vocab"]))("beta-blocker")) == 3


def test_multiword_tokens(write, tmp_path):
    rows = ["1 apre aprire VERB V", "2-3 della _ _ _", "2 di di ADP E", "3 la il DET RD"]
    rows += ["4 casa casa NOUN S", "5-6 alla _ _ _", "5 a a ADP E", "6 la il DET RD"]
    text = "".join(f"{row} _ _ _ _ _\n" for row in rows).replace(" ", "\t") + "\n"
    (tmp_path / "a.conllu").write_text(text * 20)
    train(tmp_path / "a.conllu", tmp_path / "model", "it")
    nlp = spacy.load(tmp_path / "model")
    add_glossary(nlp, write("la,S,,LA\nalla,S,,Alla"))
    doc = nlp("apre della casa alla")
    assert [word[:4] for word in doc[1]._.words][1] == ("la", "LA", "NOUN", "S")
    assert [word[:4] for word in doc[3]._.words] == [("alla", "Alla", "NOUN", "S")]


@pytest.mark.parametrize(
    "text",
    [
        "word,pos\nNULL,NOUN\nNA,X\n007,NUM\n",
        "\ufeffOur terms\r\n\r\nWord ;UPOS;Note\r\nNULL;noun;a, b\r\n;;\r\n NA ;X\r\n007;NUM;\r\n",
        'POS\tWORD\nNOUN\t"NULL"\nX\tNA\nPOS\tWORD\nNUM\t007',
    ],
)
def test_files_as_people_save_them(text, tmp_path):
    (path := tmp_path / "terms.csv").write_bytes(text.encode())
    found = [(word, reading.pos) for _, word, reading, _ in read_glossary(Source(path, "utf-8"))]
    assert found == [("NULL", "NOUN"), ("NA", "X"), ("007", "NUM")]


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        (HEADER, "heart attack,NN,,", "line 3: 'heart attack' has a space"),
        (HEADER, "x,DRUG,,", "line 3: 'hmm_tagger' lacks the tag 'DRUG'"),
        (HEADER, "x,NOUN,,", "line 3: .* Put it in the column `pos`"),
        (HEADER, "x,,NN,", "line 3: 'NN' is no part of speech"),
        (HEADER, "x,,EOL,", "line 3: .* lacks the part of speech 'EOL'"),
        (HEADER, ",NN,,", "line 3: the word is missing"),
        (HEADER, "1,000,CD,NUM,1000", "line 3: expected 4 fields"),
        (HEADER, "x" * 301, "line 3: a word may have 300"),
        (HEADER, 'x,,,"a\tb"', "line 3: the lemma"),
        ("term,tag", "", "line 1: the header is term, tag"),
        ("word,class", "", "line 1: the header is word, class"),
        ("word,pos,upos", "", "line 1: two columns are `pos`"),
    ],
)
def test_a_bad_row_is_refused_and_changes_nothing(english, write, header, row, message):
    with pytest.raises(InputError, match=message):
        add_glossary(english, write(f"t-cell,nn\n{row}", header))
    assert len(english("t-cell")) == 3


def test_mistakes_are_listed_together(english, write):
    rows = "olive oil,NN,,\nroux,NNN,,\nzest,NN,,\nsear,,Verbb,\na,,,,b\n" * 4
    with pytest.raises(InputError) as error:
        add_glossary(english, write(rows))
    lines = re.findall(r"line (\d+):", str(error.value))
    assert list(map(int, lines)) == [2, 3, 5, 6, 7, 8, 10, 11, 12, 13]
    assert str(error.value).endswith("more mistakes, from line 15 on.")


def test_a_tokenizer_that_takes_no_glossary(write):
    nlp = small()
    nlp.tokenizer = lambda text: Doc(nlp.vocab, text.replace("-", " - ").split())
    with pytest.raises(InputError, match=r"line 3: .* splits 'x-ray'"):
        add_glossary(nlp, write("dog,JJ,,\nx-ray,NN,,"))


def test_the_command(write, tmp_path):
    (tmp_path / "a.txt").write_text("Take a Beta-blocker.")
    model, output = tmp_path / "model", tmp_path / "a.conllu"
    for arguments in [
        ("adapt", "en", model, "--lexicon", write("beta-blocker,NNP,,bb")),
        ("tag", tmp_path / "a.txt", "--model", model, "--output", output),
    ]:
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        assert not stop.value.code
    (doc,) = read_docs(output, spacy.blank("en"))
    assert readings(doc)[2] == ("Beta-blocker", "NNP", "PROPN", "bb")
