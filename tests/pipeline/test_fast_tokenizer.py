"""The fast tokenizer, against spaCy's own."""

import copy
import lzma
import pickle
import random
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from itertools import pairwise

import pytest
import spacy
from spacy.tokenizer import Tokenizer
from spacy.util import get_lang_class
from spacy.vocab import Vocab

import spacy_hmm_tagger
from spacy_hmm_tagger.pipeline.fast_tokenizer import FastTokenizer
from spacy_hmm_tagger.registry.tokenizers import OUR_TOKENIZER
from spacy_hmm_tagger.text import token_cache, token_rules

FAST = {"nlp": {"tokenizer": {"@tokenizers": "spacy_hmm_tagger.FastTokenizer.v1"}}}
STOCK = {"nlp": {"tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}}
TEXT = "Mr. Lee can't pay US$5 (really!) :) for well-known,  odd\n\nthings at x.org/a-b. "
GAPS = ["", "", "", "", " ", " ", " ", "  ", "\n", " \n ", "\t", "\xa0", "\u3000", "\x1c", "\x85"]
BITS = [
    *".,:;()[]'’\"“”-—_*<>=/!?$%+^°8Dodsx3😀\0\u200b",
    *"word Cat USA km 10 's n't ... -- a.m e.g x.org http:// слово été l' 中文".split(),
]


def described(doc):
    return [(token.text, token.whitespace_, token.norm_, token.idx) for token in doc]


def assert_same(fast, stock, texts):
    docs = [stock(text) for text in texts]
    table = fast.split(texts)
    (strings, ids), offsets = table.text, table.doc_offsets
    spaces = table.column("space").ids != 0
    assert len(offsets) == len(texts) + 1 and len(set(strings)) == len(strings)
    assert list(map(described, fast.pipe(texts[:50], 7))) == list(map(described, docs[:50]))
    for text, doc, (start, stop) in zip(texts, docs, pairwise(offsets)):
        assert described(fast(text)) == described(doc), text
        assert [strings[i] for i in ids[start:stop]] == [token.text for token in doc], text
        assert spaces[start:stop].tolist() == [bool(token.whitespace_) for token in doc], text


def random_texts(rng, bits, n, gaps=GAPS):
    def text():
        return "".join(rng.choice(gaps) + rng.choice(bits) for _ in range(rng.randrange(12)))

    return [text() + rng.choice(gaps) for _ in range(n)]


def rule_based(lang):
    return get_lang_class(lang).from_config(STOCK).tokenizer


@pytest.fixture
def stock():
    return spacy.blank("en").tokenizer


@pytest.fixture
def fast():
    return spacy.blank("en", config=FAST).tokenizer


@pytest.mark.parametrize("lang", ["en", "de", "el", "ru"])
def test_random_text_gets_the_stock_tokens(lang):
    rng, stock = random.Random(0), rule_based(lang)
    bits = BITS * 3 + rng.sample(sorted(stock.rules), 100)
    assert_same(FastTokenizer.like(stock), stock, random_texts(rng, bits, 1500))


def test_emoticons_across_spaces(fast, stock):
    # In the first, `( :` matches across the space and keeps `:)` from being one token.
    texts = [
        "( :)x",
        "a( :))",
        *random_texts(random.Random(1), "():;-_.8*'D=", 3000, ["", "", " "]),
    ]
    assert_same(fast, stock, texts)


@pytest.mark.parametrize("seed", range(40))
def test_random_rules(seed):
    rng = random.Random(seed)
    rules = {}
    for _ in range(8):
        text = "".join(rng.choices("aabb.-(!  \n", k=rng.randint(1, 4)))
        bounds = sorted({0, rng.randrange(len(text)), len(text)})
        rules[text] = [
            {"ORTH": text[start:stop], **rng.choice([{}, {"NORM": "n"}])}
            for start, stop in pairwise(bounds)
        ]
    patterns = [
        (r"^\(|^-", r"^a\.", r"\(", r"^(?:b|!)"),
        (r"\.$|!$", r"(?<=a)b$|\.+$", r"(?i)A$", r"!", r"(?<![b])\.?$"),
        (r"-", r"(?<=a)(?=b)", r"(?<=[.])a|-+", r"(?:-|)b", r"[^ab\s]"),
        (r"^a-", r"^b+\.$"),
        (r"^a.*b$",),
    ]
    methods = ["search", "search", "finditer", "match", "match"]
    functions = [
        getattr(re.compile(rng.choice(choices)), method) if rng.random() < 0.8 else None
        for choices, method in zip(patterns, methods)
    ]
    # With its cache, spaCy's tokens under such rules can depend on the texts that came before.
    stock = Tokenizer(Vocab(), rules, *functions, rng.random() < 0.5, max_cache_size=0)
    texts = random_texts(rng, [*"aabb.-(!", *rules], 200, ["", "", "", " "])
    assert_same(FastTokenizer.like(stock), stock, texts)


def test_many_languages(data):
    texts = defaultdict(list)
    for path in sorted((data / "treebanks" / "samples").glob("*.conllu.xz")):
        lang = path.name.split(".")[0]
        lang = lang if find_spec(f"spacy.lang.{lang}") else "xx"
        texts[lang] += re.findall(r"# text = (.*)", lzma.decompress(path.read_bytes()).decode())[
            :20
        ]
    assert len(texts) > 40
    for lang, sample in list(texts.items())[::3]:  # loading each one's rules is slow
        stock = rule_based(lang)
        assert_same(FastTokenizer.like(stock), stock, sample)


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.add_special_case("pay", [{"ORTH": "p", "NORM": "q"}, {"ORTH": "ay"}]),
        lambda t: t.add_special_case("Lee can", [{"ORTH": "Lee can"}]) or setattr(t, "rules", {}),
        lambda t: t.add_special_case("things at", [{"ORTH": "things at"}]),
        lambda t: setattr(t, "prefix_search", re.compile("^p").search),
        lambda t: setattr(t, "suffix_search", lambda text: re.search("s$", text)),
        lambda t: setattr(t, "infix_finditer", None),
        lambda t: setattr(t, "token_match", re.compile("well").match),
        lambda t: setattr(t, "url_match", None),
    ],
)
def test_a_changed_rule_takes_effect(fast, stock, change):
    before = described(fast(TEXT))
    change(fast), change(stock)
    assert described(fast(TEXT)) != before
    assert_same(fast, stock, [TEXT])
    assert fast.explain(TEXT) == stock.explain(TEXT)


def test_saved_files_are_the_stock_ones(fast, stock, tmp_path):
    assert fast.to_bytes(exclude=["vocab"]) == stock.to_bytes(exclude=["vocab"])
    fast(TEXT)
    stock.add_special_case("odd", [{"ORTH": "o"}, {"ORTH": "dd", "NORM": "d"}])
    stock.to_disk(tmp_path / "tokenizer")
    assert_same(fast.from_disk(tmp_path / "tokenizer"), stock, [TEXT])
    assert_same(fast, Tokenizer(stock.vocab).from_bytes(fast.to_bytes()), ["odd."])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))])
def test_copies(fast, stock, clone):
    fast.faster_heuristics = stock.faster_heuristics = False
    fast(TEXT)
    twin = clone(fast)
    assert type(twin) is FastTokenizer and isinstance(twin, Tokenizer)
    assert_same(twin, stock, [TEXT, "a-can't"])


def test_memory_zones(stock):
    nlp = spacy.blank("en", config=FAST)
    for _ in range(2):
        with nlp.memory_zone():
            assert described(nlp(TEXT)) == described(stock(TEXT))
        assert "things" not in nlp.vocab.strings
    assert described(nlp(TEXT)) == described(stock(TEXT))


def test_threads_and_processes(stock):
    nlp, texts = spacy.blank("en", config=FAST), random_texts(random.Random(2), BITS, 300)
    wanted = [described(stock(text)) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert list(map(described, pool.map(nlp, texts))) == wanted
    assert list(map(described, nlp.pipe(texts, n_process=2))) == wanted


def test_split_leaves_the_vocab_alone_and_lists_what_occurred(fast):
    fast("elsewhere")
    sizes = len(fast.vocab), len(fast.vocab.strings)
    first = fast.split([TEXT, "", "a( :))"]).text
    assert set(first.ids.tolist()) == set(range(len(first.strings)))
    assert first.ids.dtype.name == "int32"
    assert fast.split(["more words"]).text.strings is first.strings
    assert fast.split([]).doc_offsets.tolist() == [0]
    assert (len(fast.vocab), len(fast.vocab.strings)) == sizes


def test_a_full_cache_starts_a_new_list(fast, stock, monkeypatch):
    monkeypatch.setattr(token_cache, "_MAX_TOKENS", 10)
    monkeypatch.setattr(token_rules, "_SCRATCH_CHARS", 10)
    strings = fast.split([TEXT]).text.strings
    before = list(strings)
    assert fast.split(["(new)"]).text.strings == ["(", "new", ")"]
    assert strings == before
    assert_same(fast, stock, [TEXT])


@pytest.mark.parametrize("text", ["!" * 2000, "😀" * 1000, "a:" * 1000, "x" * 30_000])
def test_regexes_never_see_a_whole_long_run(fast, text):
    lengths, search = [], fast.suffix_search
    fast.suffix_search = lambda piece: lengths.append(len(piece)) or search(piece)
    assert fast(f"a {text} b").text == f"a {text} b"
    assert max(lengths) <= len(text) / 2


def test_long_urls_and_whitespace_stay_whole(fast, stock):
    url = "https://x.org/" + "abcdefghijklmnopqrs/" * 50
    assert_same(fast, stock, [url, "!" * 300, "a" + " " * 5000 + "\n" * 5000 + "b", ": ) " * 500])


def test_bad_input_fails_as_with_the_stock_one(fast, stock):
    for tokenizer in (fast, stock):
        with pytest.raises(UnicodeEncodeError):
            tokenizer("a \ud800")
        with pytest.raises(TypeError):
            tokenizer(b"a")
    assert_same(fast, stock, ["a"])


def test_the_bundled_pipeline_uses_it(tmp_path):
    nlp = spacy_hmm_tagger.load("en")
    nlp.to_disk(tmp_path)
    assert type(spacy.load(tmp_path).tokenizer) is FastTokenizer
    nlp.max_length = 5
    with pytest.raises(ValueError, match="E088"):
        nlp(TEXT)


@pytest.mark.parametrize("emoji", ["😡", "🥲", "❤️", "👍🏽", "🇮🇹", "👨‍👩‍👧‍👦", "1️⃣", "🏳️‍🌈", "☝🏿"])
def test_an_emoji_stays_whole_wherever_it_stands(emoji):
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": OUR_TOKENIZER}})
    nlp.tokenizer.from_bytes(nlp.tokenizer.to_bytes())
    found = [
        token.text
        for token in nlp(f"{emoji} dog{emoji} {emoji}cat a{emoji}b ({emoji}{emoji}{emoji})!")
    ]
    assert (
        " ".join(found)
        == f"{emoji} dog {emoji} {emoji} cat a {emoji} b ( {emoji} {emoji} {emoji} ) !"
    )


@pytest.mark.parametrize("suffix", [r"(?<=abab)\.$|!$", r"(?<=(?<!b)a)!$|\.$", r"\b\.$"])
def test_words_that_end_alike_share_their_marks_only_where_the_rules_agree(suffix):
    rng = random.Random(0)
    rules = {"abba.": [{"ORTH": "abba."}]}
    functions = None, re.compile(suffix).search, re.compile(r"(?<=aa)-").finditer
    stock = Tokenizer(Vocab(), rules, *functions, url_match=re.compile("bb").match)
    texts = [
        "".join(rng.choices("ab", k=rng.randint(1, 8)) + rng.choices(".!-", k=rng.randint(0, 2)))
        for _ in range(1500)
    ]
    assert_same(FastTokenizer.like(stock), stock, texts)
