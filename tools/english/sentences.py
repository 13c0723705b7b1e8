"""Trains the bundled sentence splitter."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import spacy

from spacy_hmm_tagger.registry.short_names import full_name
from spacy_hmm_tagger.text.strings import Column, annotation_strings
from spacy_hmm_tagger.text.table import SPACES, Table, sentence_starts

from . import treebank
from .corpus import EWT, LABELLED
from .treebank import Document, Sentence, Word
from .variants import PREFIX

Paragraph = list[Sentence]

_SETTINGS = {"leaning": 0.1, "prune": 0.015}
# More of the model-labelled text makes a larger model that is no better.
_LABELLED_EVERY = 3
# spaCy's tokenizer parts these from their full stop, and the corpus has few of them. Each stands
# in for words of a part of speech that are followed by a number, a name or anything at all.
_BEFORE_NUMBERS = (
    "Fig Figs fig figs No no Nos Vol vol vols Ch ch chap Sec sec Art art Eq eq Tab p pp para "
    "approx ca c est ext tel ref max min Rm Apt apt Ste"
)
_BEFORE_NAMES = "Sgt Lt Col Capt Maj Cmdr Fr Hon Pres Supt Insp Det Ft Mme Mlle cf viz"
_ANYWHERE = (
    "approx incl excl esp dept govt misc avg etc al ed eds hr hrs min mins oz lb lbs tsp tbsp"
)
# These keep their stop, which may also end a sentence.
_LAST = "U.S. U.K. U.N. U.S.A. E.U. D.C. N.Y. L.A. Inc. Ltd. Co. Corp. Jr. St. a.m. p.m. B.C. Ph.D."
_ABBREVIATED_SHARE = 0.02


def train_senter(work: Path) -> Any:
    """The fitted component."""
    labelled = [d for d in treebank.read(work / LABELLED) if not d.name.startswith(PREFIX)]
    ewt = list(paragraphs(treebank.read(work / EWT)))
    varied = list(paragraphs(labelled[::_LABELLED_EVERY], run_on=True))
    corpus = [*ewt, *varied, *_abbreviated(varied, Random(0)), *_ending_short(varied, Random(0))]
    senter: Any = spacy.blank("en").add_pipe(
        full_name("learnt_senter"), config={"model": _SETTINGS}
    )
    return senter.fit(as_table(corpus))


def paragraphs(documents: Iterable[Document], run_on: bool = False) -> Iterator[Paragraph]:
    """With `run_on`, a paragraph that ends as sentences do goes on into the next."""
    for document in documents:
        paragraph: Paragraph = []
        for sentence in document.sentences:
            goes_on = run_on and paragraph and paragraph[-1].words[-1].tag in (".", "''")
            if paragraph and sentence.starts_paragraph and not goes_on:
                yield paragraph
                paragraph = []
            paragraph.append(sentence)
        yield paragraph


def as_table(corpus: list[Paragraph]) -> Table:
    """A document for each paragraph."""
    sentences = [sentence.words for paragraph in corpus for sentence in paragraph]
    words = [word for sentence in sentences for word in sentence]
    offsets = np.array([0, *accumulate(map(len, sentences))])
    spaces = np.array(["SpaceAfter=No" not in word.misc for word in words], np.int32)
    for sentence, first in zip((s for paragraph in corpus for s in paragraph), offsets.tolist()):
        for i, line in sentence.multiword_lines.items():  # do and n't touch
            low, high = map(int, line.partition("\t")[0].split("-"))
            spaces[first + i : first + i + high - low] = 0
            spaces[first + i + high - low] = "SpaceAfter=No" not in line
    columns = {
        "space": Column(SPACES, spaces),
        "sent_start": sentence_starts(len(words), offsets[:-1]),
        "pos": Column.of((word.pos for word in words), annotation_strings()),
    }
    doc_offsets = offsets[[0, *accumulate(map(len, corpus))]]
    return Table(Column.of(word.form for word in words), doc_offsets, columns)


def _abbreviated(corpus: list[Paragraph], random: Random) -> Iterator[Paragraph]:
    """Made-up sentences with an abbreviation inside them."""
    for sentence in (sentence for paragraph in corpus for sentence in paragraph):
        words = sentence.words
        for i, word in enumerate(words[2:], 2):
            follows_word = words[i - 1].form.isalpha() and words[i - 1].form.islower()
            choices, share = _ANYWHERE, _ABBREVIATED_SHARE / 10
            if word.pos == "NUM":
                choices, share = _BEFORE_NUMBERS, _ABBREVIATED_SHARE * 10
            elif word.pos == "PROPN":
                choices, share = _BEFORE_NAMES, _ABBREVIATED_SHARE * 10
            if follows_word and word.form[0].isalnum() and random.random() < share:
                short = Word(
                    random.choice(choices.split()), "", "X", "", "", -1, "", "SpaceAfter=No"
                )
                stop = Word(".", "", "PUNCT", "", "", -1, "", "")
                yield [Sentence([*words[max(i - 5, 0) : i], short, stop, *words[i : i + 5]])]


def _ending_short(corpus: list[Paragraph], random: Random) -> Iterator[Paragraph]:
    """Made-up pairs of sentences, of which the first ends in an abbreviation."""
    for first, second in (pair for paragraph in corpus for pair in pairwise(paragraph)):
        ends_in_noun = [word.pos for word in first.words[-2:]] == ["PROPN", "PUNCT"]
        # After "U.S.", a name or a noun is likelier to go on with the sentence.
        if ends_in_noun and second.words[0].pos not in ("PROPN", "NOUN", "ADJ", "NUM", "PUNCT"):
            short = Word(random.choice(_LAST.split()), "", "PROPN", "", "", -1, "", "")
            if random.random() < _ABBREVIATED_SHARE * 10:
                yield [Sentence([*first.words[-6:-2], short]), Sentence(second.words[:5])]
