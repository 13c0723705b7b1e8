"""Brings the teacher's labels and the English Web Treebank's to one convention.

The teacher's Penn tags are good, but its parts of speech are spaCy's. Those of Universal
Dependencies follow from its tag, its parse, and what the treebank gives the same word and tag.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

from .treebank import Document, Sentence, Word, sentences_of, words_of

_FEWEST_USES = 3  # of a word with a tag, for the treebank to settle its part of speech
_FEWEST_OF_A_LABEL = 15  # rarer pairs of tag and part of speech are the halves of split words
_DASH_OR_PAUSE = re.compile(r"[-–—]+|;|\.{2,}|…")
_EMOTICON = re.compile(r"[:;=]['-]?[()DPp/|]+|[()]-?[:;]|<3+|\^_*\^")
_DEMONSTRATIVES = {"this", "that", "these", "those"}
_CLAUSE_TAGS = {"VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"}
_INDEFINITES = re.compile(r"(some|any|every|no)(thing|one|body)|none")
# Where the Penn Treebank, from which the teacher learnt, differs from today's English treebanks.
_RETAGGED = {
    ("due", "IN"): "JJ",
    ("prior", "RB"): "JJ",
    ("later", "RB"): "RBR",
    ("later", "JJ"): "JJR",
    ("whatever", "WDT", "PRON"): "WP",
}


class Conventions:
    """Learns from the treebank, and from the teacher's common words, how to relabel."""

    def __init__(self, treebank: list[Document], labelled: list[Document]) -> None:
        gold = list(words_of(treebank))
        self._pos_of_tag = _commonest((w.tag, w.pos) for w in gold)
        self._pos_of_word = _commonest(
            (((w.form.lower(), w.tag), w.pos) for w in gold), _FEWEST_USES
        )
        self._label_counts = Counter((w.tag, w.pos) for w in gold)
        self._name_tags = _commonest(
            ((w.form, w.tag) for w in gold if w.tag.startswith("NNP")), _FEWEST_USES
        )
        self._common_tags = _commonest(
            ((w.form.lower(), w.tag) for w in words_of(labelled) if not w.tag.startswith("NNP")),
            _FEWEST_USES,
        )

    def mend_treebank(self, documents: list[Document]) -> None:
        """Tag punctuation as the teacher and other treebanks do, and drop stray labels."""
        for word in words_of(documents):
            if word.tag == "," and _DASH_OR_PAUSE.fullmatch(word.form):
                word.tag = ":"
            elif word.form == "/" and word.tag == ",":
                word.tag = word.pos = "SYM"
            elif word.tag == "NNP" and word.form.lower() == "united":
                word.pos = "VERB"
            elif word.tag != "NNP" and self._label_counts[word.tag, word.pos] < _FEWEST_OF_A_LABEL:
                word.pos = self._pos_of_tag[word.tag]
            elif word.tag == "NNP" and word.pos not in ("ADJ", "VERB"):
                word.pos = "PROPN"

    def mend_labelled(self, documents: list[Document]) -> None:
        for sentence in sentences_of(documents):
            for i, word in enumerate(sentence.words):
                word.tag = self._tag(sentence, i)
            for i, word in enumerate(sentence.words):
                word.pos = self._pos(sentence, i)

    def _tag(self, sentence: Sentence, i: int) -> str:
        word = sentence.words[i]
        lower = word.form.lower()
        if word.tag == "NNP" and self._name_tags.get(word.form) == "NNPS":  # the United States
            return "NNPS"
        if lower == "least" and _form(sentence, i - 1) == "at":
            return "JJS"
        if is_emoji(word.form):
            return "SYM"
        return _RETAGGED.get(
            (lower, word.tag), _RETAGGED.get((lower, word.tag, word.pos), word.tag)
        )

    def _pos(self, sentence: Sentence, i: int) -> str:
        word = sentence.words[i]
        lower, tag = word.form.lower(), word.tag
        usual = self._pos_of_word.get((lower, tag), self._pos_of_tag[tag])
        if tag.startswith("VB"):
            return _verb_pos(sentence, i)
        if tag == "IN":
            return _preposition_pos(sentence, i)
        if tag == "WDT" or (tag == "DT" and lower in _DEMONSTRATIVES):
            return "DET" if word.dep == "det" else "PRON"
        if tag == "NN" and _INDEFINITES.fullmatch(lower):
            return "PRON"
        if tag == "NN" and lower == "one":
            return "PRON" if _form(sentence, i - 1) == "no" else "NOUN"
        if tag == "NNP":
            return self._name_pos(sentence, i)
        if tag == "NFP":
            return "SYM" if _EMOTICON.fullmatch(word.form) else "PUNCT"
        if tag == "LS":
            return "NUM" if any(map(str.isdigit, lower)) else "X"
        if tag == "FW" and (lower, tag) not in self._pos_of_word:
            return "X"
        is_stray = self._label_counts[tag, usual] < _FEWEST_OF_A_LABEL
        return self._pos_of_tag[tag] if is_stray or (usual, tag) == ("X", "NN") else usual

    def _name_pos(self, sentence: Sentence, i: int) -> str:
        """An adjective or a participle stays one inside a name: the National Rowing Club."""
        word = sentence.words[i]
        if word.head > i and word.dep in ("compound", "amod", "nmod") and "PERSON" not in word.misc:
            common_tag = self._common_tags.get(word.form.lower(), "")
            if common_tag.startswith("JJ"):
                return "ADJ"
            if common_tag == "VBN":
                return "VERB"
        return "PROPN"


def is_emoji(form: str) -> bool:
    return form[0] >= "\u2300" and unicodedata.category(form[0]) == "So" and form[0] not in "♭♮□▪"


def _verb_pos(sentence: Sentence, i: int) -> str:
    word = sentence.words[i]
    lemma = word.lemma.lower()
    if lemma in ("be", "'s", "’s", "’re", "’m", "s", "r", "m", "re"):
        # "Be" is a full verb only in "there is", and there also under "seems to" or "used to".
        clause = sentence.dependents(i)
        if word.dep == "xcomp":
            clause += sentence.dependents(word.head)
        is_full = word.dep not in ("aux", "auxpass") and any(w.tag == "EX" for w in clause)
        return "VERB" if is_full else "AUX"
    if word.dep in ("aux", "auxpass"):
        can_help = lemma in ("have", "do", "get") or not lemma.isalpha() or len(lemma) < 3
        return "AUX" if can_help else "VERB"
    # "Yes, I do" and "don't you?" leave the verb out.
    return "AUX" if lemma in ("have", "do") and word.pos == "AUX" else "VERB"


def _preposition_pos(sentence: Sentence, i: int) -> str:
    """SCONJ before a clause, and ADP before a noun phrase."""
    word = sentence.words[i]
    lower, following = word.form.lower(), _form(sentence, i + 1)
    if following == "of" and lower in ("because", "instead"):
        return "ADP"
    if word.dep == "mark" or lower in ("that", "if", "whether", "because", "although", "while"):
        return "SCONJ"
    if lower == "in" and following == "order":
        return "ADP"
    dependents = sentence.dependents(i)
    has_clause = any(w.dep == "pcomp" and w.tag in _CLAUSE_TAGS for w in dependents)
    # In "about what he did", "what" heads a noun phrase.
    return "SCONJ" if has_clause and following not in ("what", "whatever", "where") else "ADP"


def _form(sentence: Sentence, i: int) -> str:
    words: list[Word] = sentence.words
    return words[i].form.lower() if 0 <= i < len(words) else ""


def _commonest(pairs: Iterable[tuple[Hashable, str]], fewest: int = 1) -> dict[Any, str]:
    """Each key's commonest value, for the keys that occur at least `fewest` times."""
    values: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
    for (key, value), count in Counter(pairs).items():
        values[key][value] = count
    return {
        key: seen.most_common(1)[0][0] for key, seen in values.items() if seen.total() >= fewest
    }
