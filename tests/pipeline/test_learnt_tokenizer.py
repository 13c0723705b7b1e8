import pickle
import tarfile
from pathlib import Path

import pytest
import spacy
from hypothesis import example, given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example

from spacy_hmm_tagger.text.unbroken import unbroken_spans

SAVED = Path(__file__).parents[1] / "saved_v1" / "pipelines"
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


@given(text=st.text() | st.text(" \n\t\xa0学校học1.:/@🙂\u200d\u20e3"))
@example(text="")
def test_the_text_is_unchanged(japanese, vietnamese, text):
    for nlp in japanese, vietnamese, spacy.blank("xx", config=CONFIG):
        assert nlp(text).text == text


@given(texts=st.lists(st.text(" \n学校họcsinh1.@"), max_size=4))
def test_a_batch_gives_what_its_texts_give(japanese, vietnamese, texts):
    for nlp in japanese, vietnamese, spacy.blank("xx", config=CONFIG):
        docs = list(nlp.tokenizer.pipe(texts))
        assert [words(doc) for doc in docs] == [words(nlp(text)) for text in texts]
        assert [doc.text for doc in docs] == nlp.tokenizer.split(texts).texts() == texts


def test_it_is_saved_with_the_pipeline(japanese, tmp_path):
    japanese.to_disk(tmp_path)
    copies = spacy.load(tmp_path), pickle.loads(pickle.dumps(japanese))
    for nlp in *copies, spacy.blank("xx", config=CONFIG).from_bytes(japanese.to_bytes()):
        assert words(nlp("学校に行く")) == ["学校", "に", "行く"]


WHOLE = [
    "https://www.bbc.co.uk/cymru",
    "http://localhost:8000/a?b=1&c=%20#d",
    "https://uk.wikipedia.org/wiki/Київ",
    "www.my-site.org/",
    "bbc.co.uk",
    "81.2.69.142",
    "siân.o'neill+1@example.com",
    "👩🏽\u200d🚀",
    "❤\ufe0f",
    "1\ufe0f\u20e3",
    "🇮🇹",
]


@pytest.mark.parametrize("whole", WHOLE)
def test_addresses_and_emoji_stay_whole(japanese, vietnamese, whole):
    for text in f"tôi là {whole}.", f"đi ({whole}), học", f"{whole}\n{whole}", f"là:{whole}?":
        assert words(vietnamese(text)).count(whole) == text.count(whole)
    assert words(japanese(f"犬が{whole}に行く。")) == ["犬", "が", whole, "に", "行く", "。"]


def test_a_path_may_be_in_a_script_without_spaces(japanese):
    url = "https://ja.wikipedia.org/wiki/東京"
    assert url in words(japanese(f"犬 {url} 猫"))


def test_other_full_stops_are_left_to_the_model():
    assert not list(unbroken_spans("Fine.Poi 3.5 e.g. U.S.A. ул.ленина 12:30 a@b 猫.犬"))


def test_a_saved_tokenizer_keeps_its_way_with_addresses(japanese, tmp_path):
    text = "sian@example.com"
    assert words(spacy.blank("xx", config=CONFIG).from_bytes(japanese.to_bytes())(text)) == [text]
    with tarfile.open(SAVED / "learnt_tokenizer.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    old = spacy.load(tmp_path / "learnt_tokenizer").tokenizer
    cut = words(old(text))
    assert len(cut) > 1 and words(old.from_bytes(old.to_bytes())(text)) == cut
    assert words(old.fit([japanese("犬が走る。")])(text)) == [text]


def test_a_word_in_a_script_that_the_model_never_saw_stays_whole(vietnamese):
    assert words(vietnamese("tôi là مرحبا दुनिया")) == ["tôi", "là", "مرحبا", "दुनिया"]
