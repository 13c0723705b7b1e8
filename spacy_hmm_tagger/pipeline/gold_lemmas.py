"""A lemmatizer's training data: the lemmas of gold Docs, less those that belong to other words."""

from collections import Counter
from collections.abc import Iterable

from spacy.attrs import DEP, LEMMA, MORPH, ORTH, POS, TAG
from spacy.tokens import Doc

from ..errors import InputError
from ..models.lemmas.lookup import Entry

CORRECTED = "spacy_hmm_tagger.corrected"
"""The key in `doc.user_data` of each (word, lemma) that the corpus gives a `CorrectForm`."""


def read_gold_lemmas(docs: Iterable[Doc], component: str) -> Counter[Entry]:
    """How often each word has each tag and lemma."""
    counts: Counter[Entry] = Counter()
    for doc in docs:
        columns = doc.to_array([ORTH, TAG, POS, LEMMA])
        columns[_misspelt(doc), -1] = 0
        corrected = set(map(tuple, doc.user_data.get(CORRECTED, ())))
        for ids, count in Counter(zip(*columns.T.tolist())).items():
            word, tag, pos, lemma = map(doc.vocab.strings.as_string, ids)
            if lemma and word.strip() and (word, lemma) not in corrected:
                counts[word, tag, pos, lemma] += count
    if not counts:
        raise InputError(
            f"'{component}' found no lemmas to learn from. "
            "Give it Docs with `lemma_`, such as those of a CoNLL-U file."
        )
    return counts


def _misspelt(doc: Doc) -> list[int]:
    """The typos, and the parts of words that were split. Their lemma is the intended word's."""
    strings = doc.vocab.strings
    morphs, deps = doc.to_array([MORPH, DEP]).T.tolist()
    is_typo = {key: "Typo=Yes" in strings[key].split("|") for key in set(morphs)}
    is_part = {key: strings[key].partition(":")[0] == "goeswith" for key in set(deps)}
    typos = [i for i, key in enumerate(morphs) if is_typo[key]]
    parts = [i for i, key in enumerate(deps) if is_part[key]]
    return [*typos, *parts, *(doc[i].head.i for i in parts)]
