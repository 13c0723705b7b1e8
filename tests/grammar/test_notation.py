import pickle

import pytest

from spacy_hmm_tagger import InputError
from spacy_hmm_tagger.grammar.engine import Grammar
from spacy_hmm_tagger.grammar.syntax import GrammarError, Kind
from tests.grammar.plain_sentences import find_matches

NOUNS = "city/NN bus/NN depot/NN roof/NN repair/NN"


def chunks(grammar, tagged, **settings):
    sentence = [tuple(word.rsplit("/", 1)) for word in tagged.split()]
    (matches,) = find_matches(Grammar.parse(grammar, **settings), [sentence])
    return [" ".join(word for word, _ in sentence[m.start : m.end]) for m in matches]


@pytest.mark.parametrize(
    ("grammar", "tagged", "expected"),
    [
        ("NP: {<NN>{2,3}}", NOUNS, ["city bus depot", "roof repair"]),
        ("NP: {<NN>{4,}}", NOUNS, ["city bus depot roof repair"]),
        ("NP: {<NN>{2}}", NOUNS, ["city bus", "depot roof"]),
        ("NP: {<NN>{,2}}", NOUNS, ["city bus", "depot roof", "repair"]),
        ("NP: <NN>{2}{<NN>{2}}", NOUNS, ["depot roof"]),
        ("NP: { ^ < N N > | (?: <NN> ) { 2 } $ }", NOUNS, ["city", "roof repair"]),
        ("NP: {<N>}", NOUNS, []),
        ("NP: {<N[^V]*V>}", "a/NN b/V", []),
        ("X: {<NN><:><CD>}", "gate/NN :/: 9/CD", ["gate : 9"]),
        (r"X: {<NN><\:><CD>}", "gate/NN :/: 9/CD", ["gate : 9"]),
        ("X: {<.*>+}\n<NN>}{<:>", "gate/NN :/: 9/CD", ["gate", ": 9"]),
        (r"NP: {<PRP\$><NN>}", "our/PRP$ kettle/NN", ["our kettle"]),
        ("NP: {<PRP$><NN>}", "our/PRP$ kettle/NN", ["our kettle"]),
        (r"X: {<\#><CD>} # number", "#/# 4/CD", ["# 4"]),
        ("X: {<#><CD>} # number", "#/# 4/CD", ["# 4"]),
        (r"X: {<\(><NN><\)>}", "(/( draft/NN )/)", ["( draft )"]),
        ("X: {<-LRB-><NN><-RRB->}", "(/-LRB- draft/NN )/-RRB-", ["( draft )"]),
        ("X: {<``><NN><''>}", "\"/`` hi/NN \"/''", ['" hi "']),
        ("X: {<N__Case=Nom>}", "a/N__Case=Nom b/N", ["a"]),
        ("VP: {<AUX>*<ADV>*<VERB>+}", "has/AUX not/ADV quit/VERB it/VERB", ["has not quit it"]),
        (
            "\ufeff# note: x\r\nNP:\r\n\r\n  # why: y\r\n  {<NN>{5}}\r\n",
            NOUNS,
            [NOUNS.replace("/NN", "")],
        ),
        ("", NOUNS, []),
        ('X: {<NN text="[A-Z].*">}', "Bus/NN bus/NN Go/VB", ["Bus"]),
        ("X: {<lower='bus|go'>}", "Bus/NN car/NN Go/VB", ["Bus", "Go"]),
        ('X: {<NN lower!="bus" text != "Van">}', "Bus/NN Van/NN car/NN", ["car"]),
        (r'X: {<text="$|#|>|\"|{">}', '$/A #/A >/A "/A {/A x/A', ["$", "#", ">", '"', "{"]),
        ('A: {<NN>}\nB: {<A text=".*">}', "bus/NN", ["bus"]),
    ],
)
def test_chunks(grammar, tagged, expected):
    assert chunks(grammar, tagged) == expected


def test_loop_nests_chunks_outermost_first():
    grammar = "NP: {<NN>}\nPP: {<IN><NP>}\nNP: {<NP><PP>$}"
    found = chunks(grammar, "a/NN of/IN b/NN of/IN c/NN", loop=2)
    assert found == ["a", "of b", "b", "of c", "c"]
    found = chunks("X: {<NN><X>|<NN>$}", "a/NN b/NN c/NN", loop=100)
    assert found == ["a b c", "b c", "c"]


@pytest.mark.parametrize(
    ("grammar", "attr"),
    [
        ("NP: {<DET>?<NOUN|PROPN>+}", "POS"),
        ("NP: {<NOUN>}\nPP: {<ADP><NP><.*>}", "POS"),
        ("NP: {<(NOUN|N.*)>}", "POS"),
        ("NP: {<NOUN><NNS?>}", "TAG"),
        ("NP: {<N.*>}", "TAG"),
        ("X: {<X>}", "TAG"),
    ],
)
def test_the_tags_spelt_out_choose_the_attribute(grammar, attr):
    assert Grammar.parse(grammar).attr == attr


def test_a_chunk_names_the_rule_that_last_shaped_it():
    grammar = Grammar.parse("X: {<A|B>+}  # runs\n{<C>}\n<A>}{<B>")
    (matches,) = find_matches(grammar, [[("w", tag) for tag in "ABCA"]])
    assert [match.rule.line for match in matches] == [3, 3, 2, 1]
    assert matches[0].rule.kind is Kind.SPLIT
    assert (matches[3].rule.text, matches[3].rule.comment) == ("{<A|B>+}", "runs")


def test_a_bare_pattern_matches_plain_sentences():
    pattern = Grammar.of_pattern('<V.* lemma="try"><TO><V.*>')
    words = [("I", "PRP", "", "I"), ("tried", "VBD", "", "try"), ("to", "TO"), ("go", "VB")]
    found = find_matches(pattern, [[], words, words[:3], words[3:], words[1:]])
    assert [[match[:2] for match in row] for row in found] == [[], [(1, 4)], [], [], [(0, 3)]]


@pytest.mark.parametrize(
    ("grammar", "line", "column", "reason"),
    [
        ("NP: {<NN>" + "z" * 40 + "{}", 1, 10, "angle brackets"),
        ("{<NN>}", 1, 1, "label must come before"),
        ("NP:\n  <NN>", 2, 7, "needs braces"),
        ("NP: {<NN>", 1, 10, "needs a }"),
        ("NP: {<NN}", 1, 9, "not closed"),
        ("NP: {<>}", 1, 6, "empty"),
        ("NP: {(<NN>}", 1, 11, "needs a )"),
        ("NP: {<NN>)}", 1, 10, "closes nothing"),
        ("NP: {<A>} {<B>}", 1, 11, "own line"),
        ("NP: <A>}<B>{", 1, 5, "chink"),
        ("NP: {*<A>}", 1, 6, "must follow"),
        ("NP: {<A>*+}", 1, 10, "possessive"),
        ("NP: {<A>(?=<B>)}", 1, 9, "look-around"),
        ("NP: {(<A>?)*}", 1, 12, "match nothing"),
        ("NP: {<A>{3,2}}", 1, 9, "smaller"),
        ("NP: {<(>}", 1, 7, "backslash"),
        (r"NP: {<(A)\1>}", 1, 7, "back-references"),
        ('NP: {<A colour="red">}', 1, 9, "lemma"),
        ("NP: {<A lemma=boat>}", 1, 15, "quotes"),
        ("NP: {<A>{1001}}", 1, 9, "at most 1,000"),
        ("NP: {(<A>{1000}){1000}}", 1, 5, "2,000 tests"),
        ("NP:" + "{<A>{1000}}\n" * 6, 6, 1, "5,000 tests"),
        ("NP:" + "{<A>}\n" * 1001, 1001, 1, "1,000 rules"),
        ('NP: {<text="(a{999}){999}">}', 1, 5, "regexes"),
        ("NP: {" + "(" * 5000, 1, 56, "50 deep"),
        ("NP: {<" + "(" * 5000 + ">}", 1, 7, "nesting"),
        ("#" * 200_001, 1, 1, "200,000 characters"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_errors_say_where_and_why(grammar, line, column, reason):
    with pytest.raises(GrammarError) as raised:
        Grammar.parse(grammar)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.line, error.column) == (line, column)
    assert reason in error.reason
    assert f"line {line}, column {column}" in str(error)


@pytest.mark.parametrize("settings", [{"loop": 0}, {"loop": 101}, {"loop": "2"}, {"attr": "DEP"}])
def test_bad_settings(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        Grammar.parse("X: {<A>}", **settings)


def test_patterns_that_make_backtracking_hang():
    assert chunks("X: {(<NN>+)+<VB>}", "a/NN " * 100_000) == []
    assert len(chunks("X: {<NN>+<VB>|<NN>}", "a/NN " * 100_000)) == 100_000
    assert chunks('X: {<text="(a+)+b|(a|aa)*c|.*.*.*.*d">}', "a" * 100_000 + "/NN") == []


def test_the_deepest_and_widest_grammars_run():
    assert chunks("X: {" + "(<NN>" * 50 + ")+" * 50 + "}", "a/NN " * 51) == [" ".join("a" * 51)]
    assert len(chunks("X: {<NN>{1,1000}?<NN>{1000}}", "a/NN " * 2100)) == 2
