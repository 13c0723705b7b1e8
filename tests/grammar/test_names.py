"""Named patterns."""

import pytest

from spacy_hmm_tagger.grammar.engine import Grammar
from spacy_hmm_tagger.grammar.syntax import GrammarError
from tests.grammar.test_notation import chunks

TEXT = "the/DT old/JJ red/JJ bus/NN left/VBD Leeds/NNP"


@pytest.mark.parametrize(
    ("grammar", "expected"),
    [
        ("noun = <NN>|<NNP>\nNP: {<JJ> noun}", ["red bus"]),
        ("a = <JJ>  # note: one\nb=<DT>a{2}\nNP: {b<NN>}", ["the old red bus"]),
        ("NP:\n  größe = <JJ>\n  {größe+?}", ["old", "red"]),
        ("verb = <VBD>\nNP: {<.*>+}\n}verb{", ["the old red bus", "Leeds"]),
        ("NN = <JJ>\nNP: {NN <NN>}", ["red bus"]),
        ("Case=Nom: {<NN>}", ["bus"]),
    ],
)
def test_a_name_stands_for_a_group(grammar, expected):
    assert chunks(grammar, TEXT) == expected


def test_a_pattern_can_follow_names():
    assert Grammar.of_pattern("noun = <NOUN>\n<ADJ> noun").spelt_tags == {"ADJ", "NOUN"}


def chain(body, n):
    return "n0 = <A>\n" + "".join(f"n{i + 1} = {body.format(f'n{i}')}\n" for i in range(n))


@pytest.mark.parametrize(
    ("grammar", "line", "column", "reason"),
    [
        ("NP: {<DT> noun}\nnoun = <NN>", 1, 11, "no pattern is named 'noun'"),
        ("a = <A>\n  a = <B>", 2, 3, "already defined on line 1"),
        ("a = <A> a?", 1, 9, "cannot use itself"),
        ("a = b\nb = a", 1, 5, "no pattern is named 'b'"),
        ("a =  # nothing", 1, 4, "must follow"),
        ("a = {<A>}", 1, 5, "no braces"),
        ("a = <A>?\nX: {a*}", 2, 6, "can match nothing"),
        (chain("{0} {0}", 60), 12, 11, "2,000 tests"),
        (chain("{0}{{1000}}", 9), 3, 1, "2,000 tests"),
        (chain("{0}", 60), 52, 7, "50 deep"),
        ("a = <A>{1000}\nX: {" + "a " * 50_000 + "}", 2, 9, "2,000 tests"),
        ("a = <A>{1000}\nX:" + " {a}\n" * 6, 7, 2, "5,000 tests"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_say_where_and_why(grammar, line, column, reason):
    with pytest.raises(GrammarError, match=reason) as raised:
        Grammar.parse(grammar)
    assert (raised.value.line, raised.value.column) == (line, column)
