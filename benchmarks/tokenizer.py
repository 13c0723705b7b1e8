"""The fast tokenizer beside spaCy's own, on one pass over the novels."""

from time import process_time

import spacy
from common import header, novel_paragraphs, rate, ratio, row, use_one_core

FAST = {"nlp": {"tokenizer": {"@tokenizers": "spacy_hmm_tagger.FastTokenizer.v1"}}}
PARAGRAPHS_A_TURN = 2_000
PARAGRAPHS_A_SPLIT = 200  # about 64 KB


def to_docs(tokenizer, texts):
    return sum(len(tokenizer(text)) for text in texts)


def piped(tokenizer, texts):
    return sum(map(len, tokenizer.pipe(texts)))


def to_arrays(tokenizer, texts):
    starts = range(0, len(texts), PARAGRAPHS_A_SPLIT)
    return sum(len(tokenizer.split(texts[i : i + PARAGRAPHS_A_SPLIT])) for i in starts)


def main():
    use_one_core()
    spacy.blank("en", config=FAST)("This loads the kernels.")
    contestants = {
        "spaCy's, to Docs": (to_docs, spacy.blank("en").tokenizer),
        "Ours, to Docs": (to_docs, spacy.blank("en", config=FAST).tokenizer),
        "Ours, to Docs by `pipe`": (piped, spacy.blank("en", config=FAST).tokenizer),
        "Ours, `split`": (to_arrays, spacy.blank("en", config=FAST).tokenizer),
    }
    times, counts = dict.fromkeys(contestants, 0.0), dict.fromkeys(contestants, 0)
    paragraphs = novel_paragraphs()
    # New words are most of the cost, so there is one pass, through which all take turns.
    for start in range(0, len(paragraphs), PARAGRAPHS_A_TURN):
        for name, (work, tokenizer) in contestants.items():
            before = process_time()
            counts[name] += work(tokenizer, paragraphs[start : start + PARAGRAPHS_A_TURN])
            times[name] += process_time() - before
    header("Tokenizer", "Tokens", "Tokens a second", "Against spaCy's")
    for name, time in times.items():
        row(name, counts[name], rate(counts[name], time), ratio(times["spaCy's, to Docs"], time))


if __name__ == "__main__":
    main()
