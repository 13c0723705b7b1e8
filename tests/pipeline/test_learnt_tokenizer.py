import pickle

import pytest
import spacy
from hypothesis import example, given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example

CONFIG = {"nlp": {"tokenizer": {"@tokenizers": "spacy_hmm_tagger.LearntTokenizer.v1"}}}
JAPANESE = ["猫 が 東京 に 行く 。", "犬 は 学校 で 走る 。", "東京 の 学校 に 犬 が 行く 。"]
VIETNAMESE = ["học sinh|đi|học|.", "tôi|là|học sinh|.", "giáo viên|đi|Hà Nội|."]


def learnt(sentences, spaced):
    nlp = spacy.blank("xx", config=CONFIG)
    docs = [Doc(nlp.vocab, words, [spaced] * len(words)) for words in sentences] * 10
    nlp.initialize(lambda: [Example(nlp.make_doc(doc.text), doc) for doc in docs])
    return nlp


@pytest.fixture(scope="module")
def japanese():
    return learnt([sentence.split() for sentence in JAPANESE], spaced=False)


@pytest.fixture(scope="module")
def vietnamese():
    return learnt([sentence.split("|") for sentence in VIETNAMESE], spaced=True)


def words(doc):
    return [token.text for token in doc]


def test_words_without_spaces(japanese):
    assert words(japanese("犬が東京で走る。")) == "犬 が 東京 で 走る 。".split()
    assert words(japanese("東 京")) == ["東", "京"]


def test_words_with_spaces(vietnamese):
    assert words(vietnamese("giáo viên là học sinh.")) == ["giáo viên", "là", "học sinh", "."]
    assert words(vietnamese("học\nsinh")) == ["học", "\n", "sinh"]


@given(text=st.text() | st.text(" \n\t\xa0学校học1."))
@example(text="")
def test_the_text_is_unchanged(japanese, vietnamese, text):
    for nlp in japanese, vietnamese, spacy.blank("xx", config=CONFIG):
        assert nlp(text).text == text


def test_it_is_saved_with_the_pipeline(japanese, tmp_path):
    japanese.to_disk(tmp_path)
    copies = spacy.load(tmp_path), pickle.loads(pickle.dumps(japanese))
    for nlp in *copies, spacy.blank("xx", config=CONFIG).from_bytes(japanese.to_bytes()):
        assert words(nlp("学校に行く")) == ["学校", "に", "行く"]
