from collections import Counter

import pytest

from spacy_hmm_tagger import InputError
from spacy_hmm_tagger.analysis.search import search
from spacy_hmm_tagger.analysis.stats import Stats
from spacy_hmm_tagger.corpora import read_sentences
from spacy_hmm_tagger.workflows.tagged_corpus import read_tagged


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "cats.txt").write_text("a news\nb tales\n")
    (tmp_path / "a").write_text("The/at cat/nn tried/vbd to/to fish/vb\nthe/at dog/nn tried/vbd\n")
    (tmp_path / "b").write_text("to/to run/vb\nThe/at fish/nn Tried/vbd to/to fish/vb ./.\n")
    return read_tagged(tmp_path)


def test_stats_by_hand(corpus):
    stats = Stats(corpus)
    assert stats.size() == {"words": 16, "sentences": 4, "distinct_words": 8, "distinct_tags": 6}
    assert stats.tags("FISH") == {"VB": 2, "NN": 1}
    assert stats.words("vb") == {"fish": 2, "run": 1}
    assert stats.tags_by_category("fish") == {"news": {"VB": 1}, "tales": {"VB": 1, "NN": 1}}
    assert stats.suffixes(30)["ish"] == {"NN": 1, "VB": 1}
    assert stats.similar("cat", 5) == {"dog": 1, "fish": 1 / 3}
    assert Stats(corpus, "pos").tags()["VERB"] == 6


def test_a_word_or_tag_that_the_corpus_lacks(corpus):
    with pytest.raises(InputError, match="'owl'"):
        Stats(corpus).similar("owl", 3)
    with pytest.raises(InputError, match="commonest are AT"):
        Stats(corpus).words("DT")


def test_search_stays_inside_sentences(corpus):
    matches = search("<V.*><TO><V.*>", corpus)
    assert matches.counts() == {"tried to fish": 2}
    _, last = matches.concordance(context=1)
    assert last.file.endswith("b")
    assert last[1:] == (2, ["fish"], ["Tried", "to", "fish"], ["VBD", "TO", "VB"], ["."])


def test_search_by_upos_and_by_word(corpus):
    assert search('<DET><NOUN lower!="cat">', corpus).counts() == {"the dog": 1, "the fish": 1}
    with pytest.raises(InputError, match="lemmas"):
        search('<VB lemma="be">', corpus)


def test_raw_text_is_tagged_first(tmp_path):
    (tmp_path / "a.txt").write_text("The old  ferry left.\n\nWe saw two small boats.\n")
    corpus = read_tagged(tmp_path / "a.txt")
    assert search("<ADJ><NOUN>", corpus).counts() == {"old ferry": 1, "small boats": 1}
    assert search('<VERB lemma="see">', corpus).counts() == {"saw": 1}


def test_brown_news_against_plain_loops(data):
    sentences = list(read_sentences(data / "brown", categories="news"))
    corpus = read_tagged(data / "brown", categories="news")
    assert Stats(corpus).tags() == Counter(tag for s in sentences for tag in s.tags)
    pairs = Counter(
        " ".join(s.words[i : i + 2]).lower()
        for s in sentences
        for i in range(len(s.words))
        if s.tags[i : i + 2] == ["TO", "VB"]
    )
    assert search("<TO><VB>", corpus).counts() == pairs


def test_a_token_without_a_tag_is_reported_at_its_line(tmp_path):
    (tmp_path / "a").write_text("the/at cat/nn\n\n" * 25 + "the/at owl\n")
    with pytest.raises(InputError, match=r"51.*'owl'"):
        read_tagged(tmp_path / "a", format="tagged")


def test_texts_that_are_tagged_afresh_keep_their_categories(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\nThe ferry left.,sea\nThe owl  flew away.,air\n")
    counts = Stats(read_tagged(tmp_path / "a.csv")).tags_by_category()
    assert {name: sum(tags.values()) for name, tags in counts.items()} == {"air": 5, "sea": 4}
