"""Random grammars give the chunks of NLTK's RegexpParser."""

import random

import pytest
from nltk import RegexpParser, Tree

from spacy_hmm_tagger.grammar.engine import Grammar
from spacy_hmm_tagger.grammar.syntax import GrammarError
from tests.grammar.plain_sentences import find_matches

TAGS = ["A", "B", "AB", "C"]
TESTS = ["<A>", "<B>", "<C>", "<A.*>", "<A|B>", "<.*>", "<.?B>", "<X>", "<X|Y|C>", "<(?!A).*>"]
REPEATS = ["?", "*", "+", "??", "*?", "+?"]
COUNTS = ["{2}", "{1,2}", "{,2}", "{2,}", "{0,2}?", "{1,70}"]


def random_pattern(rng, counts, depth=0):
    parts = []
    for _ in range(rng.choice([1, 1, 2, 2, 3])):
        if rng.random() < 0.06:
            parts.append(rng.choice("^$"))
            continue
        nests = depth < 2 and rng.random() < 0.25
        part = f"({random_pattern(rng, False, depth + 1)})" if nests else rng.choice(TESTS)
        repeats = REPEATS + COUNTS if counts else REPEATS
        parts.append(part + (rng.choice(repeats) if rng.random() < 0.45 else ""))
    choice = "|" + random_pattern(rng, False, depth + 1) if rng.random() < 0.15 else ""
    return "".join(parts) + choice


def random_rule(rng, kind):
    # NLTK cannot read a count beside a rule's inner braces.
    left, right = (random_pattern(rng, False) if rng.random() < 0.8 else "" for _ in range(2))
    return {
        "chunk": f"{{{random_pattern(rng, True)}}}",
        "chink": f"}}{random_pattern(rng, True)}{{",
        "context": f"{left}{{{random_pattern(rng, False)}}}{right}",
        "split": f"{left}}}{{{right}",
        "merge": f"{left}{{}}{right}",
    }[kind]


def random_grammar(rng, kind):
    stages = []
    for label in rng.choices("XY", k=rng.choice([1, 1, 2, 3])):
        firsts = {"split": ["{<.*>+}", "{<.*>{1,4}}"], "merge": ["{<.*>}", "{<A.*>+|<B>}"]}
        first = rng.choice([*firsts.get(kind, []), random_rule(rng, "chunk")])
        kinds = [kind, *rng.choices([kind, "chunk", "chink", "merge"], k=rng.randrange(2))]
        stages.append("\n".join([f"{label}: {first}", *(random_rule(rng, k) for k in kinds)]))
    return "\n".join(stages)


def flatten(tree, start=0):
    chunks = []
    for child in tree:
        length = len(child.leaves()) if isinstance(child, Tree) else 1
        if isinstance(child, Tree):
            chunks += [(start, start + length, child.label()), *flatten(child, start)]
        start += length
    return chunks


@pytest.mark.parametrize("kind", ["chunk", "chink", "context", "split", "merge"])
def test_random_grammars(kind, n_grammars=150):
    rng = random.Random(kind)
    n_compared = 0
    for _ in range(n_grammars):
        text, loop = random_grammar(rng, kind), rng.choice([1, 1, 2, 3])
        try:
            grammar = Grammar.parse(text, loop=loop)
        except GrammarError as error:
            assert "can match nothing" in error.reason
            continue
        theirs = RegexpParser(text, loop=loop)
        sentences = [[("w", t) for t in rng.choices(TAGS, k=rng.randint(1, 9))] for _ in range(12)]
        for sentence, ours in zip(sentences, find_matches(grammar, sentences)):
            try:
                expected = flatten(theirs.parse(sentence))
            except ValueError:  # NLTK trips over a split outside a chunk, and an empty chink
                continue
            assert [match[:3] for match in ours] == expected, (text, loop, sentence)
            n_compared += bool(expected)
    assert n_compared > n_grammars
