"""Any text is either a grammar that runs or an InputError; any regex matches as `re` has it."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_hmm_tagger import InputError
from spacy_hmm_tagger.grammar.engine import Grammar
from spacy_hmm_tagger.grammar.regex_set import RegexSet
from spacy_hmm_tagger.grammar.regexes import Regex
from tests.grammar.plain_sentences import find_matches

SCRAPS = r"""X: { } }{ {} <A> <B|X> <.*> < > ( ) (?: (?! | ? * + {2} {,3} {1, ^ $ # \ " ' [ ] =
<text=" "> lower!= lemma="a" (?i) \b \1 A . :""".split()
scraps = st.lists(st.sampled_from([*SCRAPS, "\n", " "]) | st.text(max_size=2), max_size=5)
patterns = st.recursive(
    st.sampled_from(["<A>", "<B|X>", "<.*>", '<A text="a+">', "^", "$", ""]),
    lambda inner: st.builds(
        str.format, st.sampled_from(["{}{}", "({}|{})", "({})+{}", "({}){{,2}}?{}"]), inner, inner
    ),
    max_leaves=5,
)
shapes = st.sampled_from(["{}{{{}}}", "}}{}{}{{", "{}}}{{{}", "{}{{}}{}", "X: {{{}{}}}"])
rules = st.lists(st.builds(str.format, shapes, patterns, patterns), max_size=4).map("\n".join)
SENTENCE = [("a", tag) for tag in "AABABBA"]


@settings(max_examples=400)
@given(rules, scraps, st.integers(0, 60))
def test_a_grammar_runs_or_is_refused(rules, scraps, at):
    text = f"X: {rules}"
    try:
        grammar = Grammar.parse(text[:at] + "".join(scraps) + text[at:], loop=2)
    except InputError as error:
        assert error.line >= 1 and error.column >= 1
        return
    (matches,) = find_matches(grammar, [SENTENCE])
    assert all(0 <= match.start < match.end <= len(SENTENCE) for match in matches)
    assert matches == sorted(matches, key=lambda match: (match.start, -match.end))


JOINS = "{}{} (?:{}|{}) ({})*{} ({})+?{} ({})?{} ({}){{2,3}}{} (?={}){} (?!{}){} (?i:{}){}".split()
regexes = st.recursive(
    st.sampled_from(["a", "b", "A", ".", "[ab]", "[^a]", r"\w", "-", r"\b", "^", r"\Z", ""]),
    lambda inner: st.builds(str.format, st.sampled_from(JOINS), inner, inner),
    max_leaves=6,
)


@settings(max_examples=300)
@given(
    st.lists(regexes, min_size=1, max_size=3, unique=True),
    st.lists(st.text("aAb-é", max_size=4), min_size=8),
)
def test_regexes_match_as_in_re(sources, words):
    regex_set = RegexSet({Regex.of(source): 1 << i for i, source in enumerate(sources)})
    for word in words:
        expected = sum(1 << i for i, source in enumerate(sources) if re.fullmatch(source, word))
        assert regex_set(word) == expected
