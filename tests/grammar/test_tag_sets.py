import pickle

import pytest
import spacy
from spacy.tokens import Doc

from spacy_hmm_tagger.analysis.search import search
from spacy_hmm_tagger.cli import main
from spacy_hmm_tagger.grammar.builtin import BUILTIN
from spacy_hmm_tagger.grammar.engine import Grammar
from spacy_hmm_tagger.grammar.syntax import GrammarError
from spacy_hmm_tagger.grammar.tag_sets import fit
from spacy_hmm_tagger.text.tagsets import PENN
from spacy_hmm_tagger.workflows.tagged_corpus import read_tagged

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WORDS = "The old ferry stopped at two islands".split()
TAGS, POS = "DT JJ NN VBD IN CD NNS".split(), "DET ADJ NOUN VERB ADP NUM NOUN".split()
MIXED = "NP: {<DET|NUM>?<ADJ>*<NOUN>}\nPP: {<IN><NP>}"
FOUND = ["The old ferry", "at two islands", "two islands"]


def trained(grammar, tags=TAGS, **config):
    """The tagger learns only after the chunker is added."""
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("hmm_tagger")
    nlp.add_pipe("regex_chunker", config={"grammar": grammar, **config})
    tagger.fit([Doc(nlp.vocab, WORDS, tags=tags, pos=POS)] * 3)
    return nlp


def chunks(nlp, doc=None):
    doc = nlp(" ".join(WORDS) if doc is None else doc)
    return [chunk.text for chunk in doc.spans["chunks"]]


@pytest.mark.parametrize(
    "grammar",
    [
        MIXED,
        "NP: {<DT|NUM>?<JJ>*<NN|NNS>}\nPP: {<ADP><NP>}",
        "NP: {<DET|NUM>?<ADJ>*<NN.*>}\nPP: {<ADP><NP>}",
        'n = <PROPN|NN.? lower!="x">\nNP: {<DET|NUM><ADJ>*n}\nPP: {<(?i)in><NP>}',
        "NP: {<(?!VERB|ADP|NP).*>+<NOUN>}\nPP: {<IN><NP>}\nX: {<DET><NOUN>}",
    ],
)
def test_a_grammar_may_mix_two_tag_sets(grammar):
    assert chunks(trained(grammar)) == FOUND


def test_a_mixed_grammar_survives_saving_and_pickling(tmp_path):
    trained(MIXED).to_disk(tmp_path)
    assert chunks(spacy.load(tmp_path)) == FOUND
    assert chunks(pickle.loads(pickle.dumps(trained(MIXED)))) == FOUND


@pytest.mark.parametrize("pos", [POS, None])
def test_docs_that_come_tagged(pos):
    nlp = spacy.blank("en")
    nlp.add_pipe("regex_chunker", config={"grammar": MIXED})
    assert chunks(nlp, Doc(nlp.vocab, WORDS, tags=TAGS, pos=pos)) == FOUND
    nlp.replace_pipe("regex_chunker", "regex_chunker", config={"grammar": "X: {<DET><NOUM>}"})
    with pytest.warns(UserWarning, match="NOUM. Did you mean NOUN"):
        nlp(Doc(nlp.vocab, WORDS, tags=TAGS, pos=pos))


def test_a_detailed_tag_that_is_spelt_like_a_universal_one_stays_detailed():
    tags = "ART ADJA NOUN VVFIN APPR CARD NOUNS".split()
    assert chunks(trained("X: {<NOUN|ART>}", tags)) == ["The", "ferry"]
    assert chunks(trained("X: {<ADP><CARD>}", tags)) == ["at two"]
    nlp = spacy.blank("de")
    nlp.add_pipe("regex_chunker", config={"grammar": "X: {<ADV><NN>}"})
    assert chunks(nlp, Doc(nlp.vocab, ["nur", "Regen"], tags=["ADV", "NN"])) == ["nur Regen"]


def test_a_tag_that_a_small_corpus_lacked_is_named_only_if_a_rule_needs_it():
    assert chunks(trained("NP: {<PDT>?<DT><JJ|JJR>(<NN>|<NNP>)}")) == ["The old ferry"]
    with pytest.warns(UserWarning, match="never gives NNP"):
        assert chunks(trained("NP: {<NN>}\n{<DT><NNP>}")) == ["ferry"]


def test_a_given_attr_is_obeyed():
    with pytest.warns(UserWarning, match="never gives IN.*attr='POS'"):
        assert chunks(trained(MIXED, attr="POS")) == ["The old ferry", "two islands"]


@pytest.mark.parametrize(
    ("grammar", "slips"),
    [
        ("NP: {<DET>?<ADJ>*<PROPN|NOUM>}", [("NOUM", 1, 25, "NOUN")]),
        (
            'n = <pos="noun">\nNP: {n}\nS: {<NP><VP>}',
            [("noun", 1, 11, "NOUN"), ("VP", 3, 10, "VBP")],
        ),
        ("X: {<PREP><VERBS>}", [("PREP", 1, 6, ""), ("VERBS", 1, 12, "VERB")]),
        ("X: {<NN|QQ.*>}", [("QQ.*", 1, 9, "")]),
        (r'X: {<(NN|VB)S?><[.|]><PRP$><tag!="Q"><.*>}', []),
        *((text, []) for text in BUILTIN.values()),
    ],
    ids=range(8),
)
def test_slips_are_pointed_at(grammar, slips):
    found = fit(Grammar.parse(grammar), PENN).slips
    assert [(x.tag, x.error().line, x.error().column, x.suggestion) for x in found] == slips


def test_search(sample, capsys):
    path = sample / "dev.conllu"
    corpus = read_tagged(path)
    expected = search('<tag="IN"><DET><NOUN>', corpus).counts()
    assert expected and search("<IN><DET><NOUN>", corpus).counts() == expected
    with pytest.warns(UserWarning, match="NOUM. Did you mean NOUN"):
        assert search("<DET><NOUM>?", corpus)
    with pytest.raises(SystemExit, match="0"):
        main(["search", "<DET><NOUM>?", str(path)])
    assert "NOUM. Did you mean NOUN" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("grammar", "line", "column"),
    [
        ("NP {<DT><NN>}", 1, 3),
        ("NP\n  {<DT><NN>}", 1, 3),
        ("NP-SBJ; {<DT><NN>}", 1, 7),
        ("NP -> {<DT><NN>}", 1, 3),
        ("NP = {<DT><NN>}", 1, 6),
        ("n = <NN>\nNP: {n}\n  n {<VB>}\n PP <IN>{<NP>}", 4, 4),
    ],
)
def test_a_missing_colon_is_named(grammar, line, column):
    with pytest.raises(GrammarError, match="colon") as raised:
        Grammar.parse(grammar)
    assert (raised.value.line, raised.value.column) == (line, column)
