import random

import nltk
import pytest
import spacy
from spacy.tokens import Doc

from spacy_hmm_tagger import read_docs
from spacy_hmm_tagger.errors import InputError

PATTERNS = [[".*ing$", "VBG"], [".*'s$", "NN$"], [r"\d+$", "CD"], ["[A-Z]", "NNP"]]
STEPS = [
    ("trigram", nltk.TrigramTagger),
    ("bigram", nltk.BigramTagger),
    ("unigram", nltk.UnigramTagger),
    ({"step": "bigram", "cutoff": 1}, lambda *a, **k: nltk.BigramTagger(*a, cutoff=1, **k)),
    ({"step": "unigram", "cutoff": 2}, lambda *a, **k: nltk.UnigramTagger(*a, cutoff=2, **k)),
    ("affix", nltk.AffixTagger),
    (
        {"step": "affix", "length": 2, "min_stem": 1},
        lambda *a, **k: nltk.AffixTagger(*a, affix_length=2, min_stem_length=1, **k),
    ),
    ({"step": "regex", "patterns": PATTERNS}, lambda _, **k: nltk.RegexpTagger(PATTERNS, **k)),
    ({"step": "lookup", "words": 50}, lambda train, **k: lookup_tagger(train, 50, **k)),
]


def lookup_tagger(train, n, backoff):
    tags = nltk.ConditionalFreqDist(pair for sentence in train for pair in sentence)
    words = nltk.FreqDist(word for sentence in train for word, _ in sentence).most_common(n)
    return nltk.UnigramTagger(model={word: tags[word].max() for word, _ in words}, backoff=backoff)


def make(chain, **config):
    nlp = spacy.blank("en")
    return nlp, nlp.add_pipe("backoff_tagger", config={"model": {"chain": chain}, **config})


def tags(doc):
    return [token.tag_ for token in doc]


@pytest.fixture(scope="module")
def treebank(data):
    """Docs with both attributes, and the same as pairs."""
    docs = list(read_docs(data / "ud-english-ewt" / "dev.conllu", spacy.blank("en")))[::2]
    parts = docs[::2], docs[1::2]
    return parts[0], *(
        [[(t.text, t.tag_) for t in s] for doc in part for s in doc.sents] for part in parts
    )


@pytest.mark.parametrize("seed", range(20))
def test_any_chain_tags_as_nltks_does(treebank, seed):
    docs, train, test = treebank
    pick = random.Random(seed)
    steps = pick.sample(STEPS, pick.randint(1, 6))
    peer = nltk.DefaultTagger("NN") if seed % 2 else None
    chain = [step for step, _ in steps] + ([{"step": "default", "tag": "NN"}] if peer else [])
    for _, make_peer in reversed(steps):
        peer = make_peer(train, backoff=peer)
    nlp, tagger = make(chain)
    tagger.fit(docs)
    for words in ([word for word, _ in sentence] for sentence in test):
        doc = Doc(nlp.vocab, words, sent_starts=[i == 0 for i in range(len(words))])
        assert tags(tagger(doc)) == [tag or "" for _, tag in peer.tag(words)]


def test_a_pin_is_the_next_words_history():
    nlp, tagger = make(["bigram", "unigram"], overwrite=False)
    tagger.fit(
        [[("watch", "VB"), ("repairs", "NNS")]] * 2 + [[("watch", "NN"), ("repairs", "VBZ")]]
    )
    assert tags(nlp("watch repairs")) == ["VB", "NNS"]
    doc = nlp.make_doc("watch repairs")
    doc[0].tag_ = "NN"
    assert tags(tagger(doc)) == ["NN", "VBZ"]


def test_tags_are_learnt_from_rare_words_and_the_previous_tag():
    affix = {"step": "affix", "length": -1, "previous": 1}
    nlp, tagger = make(["unigram", affix, {"step": "default", "max_count": 1}])
    the, it = ("the", "DT"), ("it", "PRP")
    tagger.fit([[the, ("cats", "NNS")], [the, ("dogs", "NNS")], [it, ("runs", "VBZ")], [the], [it]])
    assert tags(nlp("the walks it walks zzz")) == ["DT", "NNS", "PRP", "VBZ", "NNS"]


def test_a_dollar_survives_saving_and_training_again(tmp_path):
    nlp, tagger = make([{"step": "regex", "patterns": PATTERNS}])
    train = [[("dog", "NN")]]
    tagger.fit(train)
    for _ in range(2):
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
        for _ in range(2):
            assert tags(nlp(Doc(nlp.vocab, ["dog's", "sing", "singer"]))) == ["NN$", "VBG", ""]
            nlp.get_pipe("backoff_tagger").fit(train)


@pytest.mark.parametrize(
    ("chain", "message"),
    [
        ([], "must be a list"),
        (["fourgram"], "must be one of"),
        (["default", "unigram"], "never be asked"),
        ([{"step": "unigram", "tag": "NN"}], "no setting `tag`"),
        ([{"step": "regex"}], "needs `patterns`"),
        ([{"step": "regex", "patterns": [["(", "NN"]]}], "not a valid regex"),
        ([{"step": "regex", "patterns": [["a", "NN"]], "previous": 1}], "learns its tags"),
        ([{"step": "affix", "length": 0}], "negative for a suffix"),
        ([{"step": "default", "tag": 3}], "must be a string"),
    ],
)
def test_a_wrong_chain_is_refused(chain, message):
    with pytest.raises(InputError, match=message):
        make(chain)
