"""Trains the bundled lemmatizer: `python -m tools.english.lemmas WORK` rebuilds its file.

The treebank sets the conventions. The model-labelled text has spaCy's, so its words get their
lemmas afresh: from the treebank where it has them, and else from WordNet.
"""

import gc
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.lookups import load_language_data  # type: ignore[attr-defined]
from spacy.util import registry

from spacy_hmm_tagger.models.lemmas.casing import Casing
from spacy_hmm_tagger.models.lemmas.entries import Entries
from spacy_hmm_tagger.models.lemmas.lookup import LemmaTable
from spacy_hmm_tagger.models.pretrained import write_bundled
from spacy_hmm_tagger.registry.short_names import full_name
from spacy_hmm_tagger.text.case import compose
from spacy_hmm_tagger.text.strings import Column, annotation_strings
from spacy_hmm_tagger.text.table import Table

from . import treebank
from .corpus import EWT, LABELLED
from .treebank import Document, Sentence, Word, sentences_of, words_of
from .variants import PREFIX

# For each of WordNet's classes: its UPOS, the tag of its base form, and its other tags' endings.
_CLASSES = {
    "noun": ("NOUN", "NN", {"NNS": "s"}),
    "verb": ("VERB", "VB", {"VBZ": "s", "VBG": "ing", "VBD": "ed", "VBN": "ed"}),
    "adj": ("ADJ", "JJ", {"JJR": "er", "JJS": "est"}),
    "adv": ("ADV", "RB", {"RBR": "er", "RBS": "est"}),
}
_CLASS_OF_TAG = {tag: name for name, (*_, tags) in _CLASSES.items() for tag in tags}
_CLASS_OF_TAG["NNPS"] = "noun"
_BASE_TAGS = {"NN", "NNP", "VB", "VBP", "JJ", "RB"}
_PLAIN_WORD = re.compile(r"[^\W\d_]+([-'][^\W\d_]+)*")
_GROUPED_NUMBER = re.compile(r"\d{1,3}(,\d{3})+")
_CONTRACTIONS = {"is": "'s", "has": "'s", "had": "'d", "would": "'d"}
_MAY_BE_DIALLED = re.compile(r"(\d\D{0,2}){7}")
_MIN_COUNT = 2  # of a model-labelled word with its tag
_FEW = 5  # so many tokens may all have a wrong tag
_COMMON = 50  # such a word stays in the table even if rules give its lemma, which is slower


def train_lemmatizer(work: Path) -> Any:
    """The fitted `lookup_lemmatizer`, from the files that `make_corpus` wrote."""
    ewt = treebank.read(work / EWT)
    labelled = [d for d in treebank.read(work / LABELLED) if not d.name.startswith(PREFIX)]
    dictionary = _Dictionary(ewt + labelled)
    _mend_treebank(ewt, dictionary)
    _relabel(labelled, ewt, dictionary)
    words = [*words_of(ewt + labelled), *_contracted(ewt + labelled)]
    taught = {(word.form, word.tag) for word in words if word.lemma}
    for word in words:
        if len(word.form) > 6 and _MAY_BE_DIALLED.search(word.form.removesuffix(",000")):
            word.form = word.lemma = "0"
    met = {word.lemma for word in words if word.pos != "PROPN"}
    words += (word for word in dictionary.words() if (word.form, word.tag) not in taught)

    columns = {
        name: Column.of((getattr(word, name) for word in words), annotation_strings())
        for name in ("tag", "pos", "lemma")
    }
    table = Table(Column.of(word.form for word in words), np.array([0, len(words)]), columns)
    component: Any = spacy.blank("en").add_pipe(full_name("lookup_lemmatizer"))
    model = component.fit(table).learnt
    # The model-labelled text is no guide here: its words in capitals are nearly all acronyms.
    cased = {(w.form, w.tag, w.pos, w.lemma) for w in words_of(ewt) if w.lemma}
    model = replace(model, casing=Casing.learn(sorted(cased)))
    component._use(_pruned(model, {lemma.lower() for lemma in met}, dictionary.odd_forms()))
    return component


class _Dictionary:
    """WordNet's lemmas and irregular forms, and a corpus's counts of base forms and plurals."""

    def __init__(self, corpus: list[Document]) -> None:
        files = registry.lookups.get("en")
        index, self._irregular = (load_language_data(files[f"lemma_{x}"]) for x in ("index", "exc"))
        self._index = {name: set(index[name]) for name in _CLASSES}
        past = {
            f: x for f, x in self._irregular["verb"].items() if not f.endswith(("ed", "ing", "s"))
        }
        self._strong_verbs = {lemma for lemmas in past.values() for lemma in lemmas}
        names = {tag: name for name, (_, tag, _) in _CLASSES.items()} | {
            "VBP": "verb",
            "NNS": "plural",
        }
        self.counts = Counter((w.form, names[w.tag]) for w in words_of(corpus) if w.tag in names)

    def lemma(self, form: str, tag: str) -> str:
        """The lemma of an inflected form in lower case, or "" if no known word fits."""
        name = _CLASS_OF_TAG[tag]
        lemmas = [x for x in self._irregular[name].get(form, ()) if _PLAIN_WORD.fullmatch(x)]
        stems = [*_stems(form, _CLASSES[name][2].get(tag, "s"))]
        if not lemmas or name == "noun":
            lemmas += [x for x in stems if x in self._index[name] or self.counts[x, name] > 2]
        is_listed = name == "noun" and form in self._index[name] and form[:-1] in lemmas
        if is_listed and 20 * self.counts[form[:-1], name] < self.counts[form, "plural"]:
            return form  # "earnings" and "politics" are words of their own
        if len(lemmas) > 1 and form.endswith("ed"):  # "sing" has "sang", so "singed" is of "singe"
            lemmas = [x for x in lemmas if x not in self._strong_verbs] or lemmas
        if not lemmas and form in self._index[name] and not (stems and name == "verb"):
            return form  # as "put" and "scissors"
        return max(lemmas, key=lambda lemma: self.counts[lemma, name], default="")

    def words(self) -> Iterator[Word]:
        """Each form of each word, as if a corpus had it once."""
        for name, (pos, base_tag, endings) in _CLASSES.items():
            for form in sorted(filter(_PLAIN_WORD.fullmatch, self._index[name])):
                # The index has some plurals, such as "teeth" and "wages".
                is_plural = name == "noun" and self.lemma(form, "NNS") not in ("", form)
                if not is_plural or self.counts[form, name] > _FEW or form.endswith("ss"):
                    yield Word(form, form, pos, base_tag, "", -1, "", "")
                for tag, ending in endings.items() if name in ("noun", "verb") else ():
                    inflected = _inflected(form, ending)
                    if not is_plural and (lemma := self.lemma(inflected, tag)):
                        yield Word(inflected, lemma, pos, tag, "", -1, "", "")
            for form in sorted(filter(_PLAIN_WORD.fullmatch, self._irregular[name])):
                tags = [tag for tag, ending in endings.items() if form.endswith(ending)]
                for tag in tags or (["VBD", "VBN"] if name == "verb" else [*endings][:1]):
                    yield Word(form, self.lemma(form, tag), pos, tag, "", -1, "", "")

    def is_only_inflected(self, form: str, base_tag: str) -> bool:
        """Whether this is an irregular form, and too rare as a base form to be believed."""
        name = "noun" if base_tag == "NN" else "verb"
        is_base = name == "verb" and form in self._index[name]
        return form in self._irregular[name] and not is_base and self.counts[form, name] <= _FEW

    def odd_forms(self) -> set[str]:
        """The irregular forms that no rule of spelling explains, such as "oxen" and "trod"."""
        return {
            form
            for name, (*_, endings) in _CLASSES.items()
            for form, lemmas in self._irregular[name].items()
            if not any(x in lemmas for end in endings.values() for x in _stems(form, end))
        }


def _inflected(lemma: str, ending: str) -> str:
    """The regular form. Where a letter doubles, WordNet lists the form as irregular."""
    if ending != "ing" and re.search("[^aeiou]y$", lemma):
        return lemma[:-1] + ("ies" if ending == "s" else "ied")
    if ending == "s":
        return lemma + ("es" if re.search("([sxz]|[cs]h)$", lemma) else "s")
    keeps_e = ending == "ing" and lemma.endswith(("ee", "oe", "ye"))
    return (lemma if keeps_e else lemma.removesuffix("e")) + ending


def _stems(form: str, ending: str) -> Iterator[str]:
    """What a regular form may come from, by the rules of English spelling."""
    if ending == "s" and form.endswith("men"):
        yield f"{form[:-3]}man"
    stem = form.removesuffix(ending)
    if stem == form or len(stem) < 2 or form.endswith("ss"):
        return
    if ending == "s":
        yield stem
        if re.search("([sxzo]|[cs]h)e$", stem):
            yield stem[:-1]
        if stem.endswith("ie"):
            yield f"{stem[:-2]}y"
        return
    yield f"{stem}e"
    if not re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", stem):  # "mop" would give "mopping"
        yield stem
    if stem[-1] == stem[-2]:
        yield stem[:-1]
    if stem.endswith("i"):
        yield f"{stem[:-1]}y"


def _mend_treebank(ewt: list[Document], dictionary: _Dictionary) -> None:
    """Take away the lemmas of typos, and let the dictionary overrule a slip."""
    for sentence in sentences_of(ewt):
        for word in sentence.words:
            if word.dep == "goeswith":
                sentence.words[word.head].lemma = ""
            if word.lemma == "_" or "Typo=Yes" in word.feats or "CorrectForm" in word.misc:
                word.lemma = ""
            if re.fullmatch("[-–—.…]+", word.form):  # it makes "-" of some dashes and not of others
                word.lemma = word.form
    counts = Counter((word.form.lower(), word.tag) for word in words_of(ewt))
    for word in words_of(ewt):
        form, name = word.form.lower(), _CLASS_OF_TAG.get(word.tag)
        if name in ("noun", "verb") and word.lemma.islower() and "Abbr" not in word.feats:
            lemma = dictionary.lemma(form, word.tag)
            # A plural stays its own lemma, as "clothes" does, unless its singular is common.
            is_rare = counts[form, word.tag] < 3 or (word.lemma == form and form.endswith("s"))
            least = dictionary.counts[word.lemma, name] + 1
            if word.lemma == form:
                least = dictionary.counts[form, "plural"] // 2 + 1
            if is_rare and dictionary.counts[lemma, name] >= least:
                word.lemma = lemma


def _relabel(labelled: list[Document], ewt: list[Document], dictionary: _Dictionary) -> None:
    """Give the model-labelled words lemmas by the treebank's conventions, or "" where in doubt."""
    seen: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for word in words_of(ewt):
        if word.lemma:
            seen[word.form, word.tag, word.pos][word.lemma] += 1
    counts = Counter((word.form, word.tag) for word in words_of(labelled))
    spellings = _usual_spellings(labelled)

    @cache
    def lemma_of(form: str, tag: str, pos: str) -> str:
        if own := seen.get((compose(form), tag, pos)):
            return own.most_common(1)[0][0]
        if _GROUPED_NUMBER.fullmatch(form):
            return form.replace(",", "")
        if counts[form, tag] < _MIN_COUNT or not _PLAIN_WORD.fullmatch(form):
            return ""
        if tag in ("NN", "VB", "VBP") and dictionary.is_only_inflected(form.lower(), tag):
            return ""  # a wrong tag
        usual = form if "NNP" in tag else spellings.get((form.lower(), pos), form.lower())
        if own := seen.get((usual, tag, pos)):
            return own.most_common(1)[0][0]
        if tag in _CLASS_OF_TAG:
            lemma = dictionary.lemma(form.lower(), tag)
            return "".join(a if a.lower() == b else b for a, b in zip(usual.ljust(99), lemma))
        return usual if tag in _BASE_TAGS and pos not in ("PRON", "AUX") else ""

    for sentence in sentences_of(labelled):
        for word in sentence.words:
            word.lemma = _auxiliary(word, sentence) or lemma_of(word.form, word.tag, word.pos)


def _usual_spellings(corpus: list[Document]) -> dict[tuple[str, str], str]:
    """The words that have capitals even inside a sentence, such as "Italian" and "DNA"."""
    inside = Counter(
        (word.form, word.pos)
        for sentence in sentences_of(corpus)
        for before, word in zip(sentence.words, sentence.words[1:])
        if before.form.islower()
    )
    return {
        (form.lower(), pos): form
        for (form, pos), count in reversed(inside.most_common())
        if count >= _MIN_COUNT and count > 3 * inside[form.lower(), pos]
    }


def _auxiliary(word: Word, sentence: Sentence) -> str:
    """The lemma of *'s* as an auxiliary, which the parse tells; else ""."""
    if word.tag != "VBZ" or compose(word.form).lower() != "'s":
        return ""
    verb = sentence.words[word.head]
    is_perfect = word.dep == "aux" and verb.tag in ("VBN", "VBD")
    # The parser often calls the first auxiliary of "it's been done" or "it's got" passive.
    after = sentence.words[sentence.words.index(word) : word.head + 1]
    return "have" if is_perfect or {"been", "got"} & {w.form for w in after} else "be"


def _contracted(corpus: list[Document]) -> Iterator[Word]:
    """Phrases again with *'s* or *'d* for a whole auxiliary, whose lemma is beyond doubt."""
    for sentence in sentences_of(corpus):
        words = sentence.words
        for i, word in enumerate(words[1:], 1):
            if word.form in _CONTRACTIONS and word.pos == "AUX" and words[i - 1].pos == "PRON":
                short = replace(word, form=_CONTRACTIONS[word.form])
                if word.form == "had" and len(words) % 3 == 0:  # as taggers often mistake it
                    short.tag = "MD"
                for near in (words[i - 1], short, *words[i + 1 : i + 4]):
                    yield near if near is short else replace(near, lemma="")


def _pruned(model: LemmaTable, lemmas: set[str], words: set[str]) -> LemmaTable:
    """The model knowing only these lemmas, and without the rarer words that it then guesses right.

    words: stay in any case, so that they have their lemma under a wrong tag too.
    """
    assert model.guesser
    known = {lemma: kinds for lemma, kinds in model.guesser.known.items() if lemma in lemmas}
    model = replace(model, guesser=replace(model.guesser, known=known))
    guessing = replace(model, entries=Entries.of({}, str))
    kept = {}
    for key in model.entries.keys:
        rows = model.entries.find(key)
        is_wanted = key in words or sum(row[4] for row in rows) >= _COMMON
        if is_wanted or any(guessing.lemma(*row[:3]) != row[3] for row in rows):
            kept |= {(*row[:4],): row[4] for row in rows}
    return replace(model, entries=LemmaTable.of(kept, model.casing, model.guesser).entries)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    gc.disable()  # it would walk millions of words again and again
    fitted = train_lemmatizer(Path(sys.argv[1]))
    write_bundled("en", fitted.trainer.name, fitted.to_bytes(), fitted.labels)
