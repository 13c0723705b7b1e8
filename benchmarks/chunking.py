"""The regex chunker: agreement with en_core_web_sm, speed against its peers, and hard inputs."""

import spacy
from common import data_folder, header, race, rate, ratio, row, seconds
from nltk import RegexpParser
from spacy.matcher import Matcher
from spacy.tokens import Doc

from spacy_hmm_tagger import read_docs

GRAMMAR = "NP: {<DET>?<ADJ>*<NOUN|PROPN>+}"
PATTERN = [
    {"POS": "DET", "OP": "?"},
    {"POS": "ADJ", "OP": "*"},
    {"POS": {"IN": ["NOUN", "PROPN"]}, "OP": "+"},
]


def chunker(grammar=None):
    return spacy.blank("en").add_pipe("regex_chunker", config={"grammar": grammar})


def agreement(docs):
    texts = [sentence.text for doc in docs for sentence in doc.sents]
    ours = spacy.blank("en")
    ours.add_pipe("hmm_tagger", config={"pretrained": "en"})
    ours.add_pipe("regex_chunker")
    theirs = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    found, expected = (
        {
            (i, chunk.start_char, chunk.end_char)
            for i, doc in enumerate(nlp.pipe(texts))
            for chunk in doc.noun_chunks
        }
        for nlp in (ours, theirs)
    )
    n_same = len(found & expected)
    shares = n_same / len(found), n_same / len(expected), 2 * n_same / (len(found) + len(expected))
    header("Against en_core_web_sm's noun chunks, EWT test", "Precision", "Recall", "F")
    row("Bundled HMM and built-in grammar, raw sentences", *(f"{100 * s:.1f}" for s in shares))


def speed(docs):
    sentences = [[(t.text, t.pos_) for t in sentence] for doc in docs for sentence in doc.sents]
    n_words = sum(map(len, sentences))
    vocab = docs[0].vocab

    def as_doc(group):
        words, pos = zip(*(pair for sentence in group for pair in sentence))
        starts = [i == 0 for sentence in group for i in range(len(sentence))]
        return Doc(vocab, words=list(words), pos=list(pos), sent_starts=starts)

    tens = [as_doc(sentences[i : i + 10]) for i in range(0, len(sentences), 10)]
    parser = RegexpParser(GRAMMAR)
    matcher = Matcher(vocab)
    matcher.add("NP", [PATTERN], greedy="LONGEST")
    same, built_in = chunker(GRAMMAR), chunker()
    contestants = {
        "NLTK RegexpParser, on lists": lambda: [parser.parse(s) for s in sentences],
        "spaCy Matcher, offsets only": lambda: [matcher(doc) for doc in tens],
        "regex_chunker, the same rule": lambda: list(same.pipe(tens)),
        "regex_chunker, built-in English": lambda: list(built_in.pipe(tens)),
        "regex_chunker, the same rule, then reading each noun chunk": lambda: [
            list(doc.noun_chunks) for doc in same.pipe(tens)
        ],
    }
    times = race(*contestants.values(), rounds=7)
    header(f"Chunking `{GRAMMAR}`".replace("|", r"\|"), "Words a second", "Against the faster peer")
    for name, time in zip(contestants, times):
        row(name, rate(n_words, time), ratio(min(times[:2]), time))


def hard_inputs():
    header("One sentence", "Seconds")
    for name, grammar, tags, n_repeats in [
        ("100,000 adjectives, built-in English", None, ["ADJ"], 100_000),
        ("100,000 nouns, `{(<NOUN>+)+<VERB>}`", "X: {(<NOUN>+)+<VERB>}", ["NOUN"], 100_000),
        ("1,000,000 words, built-in English", None, ["DET", "ADJ", "NOUN", "VERB"], 250_000),
    ]:
        component = chunker(grammar)
        doc = Doc(component.vocab, words=["w"] * len(tags) * n_repeats, pos=tags * n_repeats)
        row(name, f"{seconds(lambda component=component, doc=doc: component(doc)):.2f}")


if __name__ == "__main__":
    test = list(read_docs(data_folder() / "ud-english-ewt" / "test.conllu", spacy.blank("en")))
    agreement(test)
    speed(test)
    hard_inputs()
