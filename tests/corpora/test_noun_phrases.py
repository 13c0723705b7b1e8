import pytest

from spacy_hmm_tagger.corpora.conllu.noun_phrases import noun_phrases

CASES = {
    "a/DET/4/det very/ADV/3/advmod old/ADJ/4/amod ferry/NOUN/5/nsubj left/VERB/0/root": [
        "a very old ferry"
    ],
    "the/DET/2/det cook/NOUN/4/nmod:poss 's/PART/2/case hat/NOUN/0/root": ["the cook 's hat"],
    "it/PRON/4/nsubj is/AUX/4/cop not/PART/4/advmod tea/NOUN/0/root": ["it", "tea"],
    "cup/NOUN/0/root of/ADP/3/case tea/NOUN/1/nmod": ["cup", "tea"],
    "salt/NOUN/0/root and/CCONJ/3/cc oil/NOUN/1/conj": ["salt", "oil"],
    "red/ADJ/4/amod and/CCONJ/3/cc blue/ADJ/1/conj flags/NOUN/0/root": ["red and blue flags"],
    "bus/NOUN/3/compound -/PUNCT/1/punct stop/NOUN/0/root ./PUNCT/3/punct": ["bus - stop"],
    "Ada/PROPN/0/root King/PROPN/1/flat": ["Ada King"],
    "there/PRON/2/expl is/VERB/0/root time/NOUN/2/nsubj": ["time"],
    "la/DET/2/det casa/NOUN/0/root molto/ADV/4/advmod alta/ADJ/2/amod": ["la casa molto alta"],
    "vaso/NOUN/0/root pieno/ADJ/1/amod di/ADP/4/case fiori/NOUN/2/obl": ["vaso", "fiori"],
    "本/NOUN/3/obj を/ADP/1/case 読む/VERB/0/root": ["本"],
}


@pytest.mark.parametrize(("tree", "expected"), CASES.items())
def test_the_rule(tree, expected):
    words, pos, heads, deps = zip(*(word.split("/") for word in tree.split()))
    heads = [int(head) - 1 if head != "0" else i for i, head in enumerate(heads)]
    found = noun_phrases(pos, deps, heads)
    assert [" ".join(words[start:end]) for start, end, _ in found] == expected


def test_a_deep_tree_needs_no_recursion():
    n = 50_000
    heads = [*range(1, n), n - 1]
    assert noun_phrases(["NOUN"] * n, ["compound"] * (n - 1) + ["ROOT"], heads) == [(0, n, "NP")]
