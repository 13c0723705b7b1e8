"""Gives a pipeline a glossary."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from spacy.tokenizer import Tokenizer

from ..corpora.files import PathLike, Source, error_at
from ..corpora.formats.glossary import read_glossary
from ..corpora.formats.rows import listed
from ..errors import InputError, check_encoding
from ..models.tagging import Label
from ..pipeline.fast_tokenizer import FastTokenizer
from ..pipeline.learnt_tokenizer import LearntTokenizer
from ..pipeline.lemmatizer import Lemmatizer
from ..pipeline.tagger import Tagger
from ..registry.tokenizers import FAST_TOKENIZER
from ..text.glossary import Glossary, Reading, pack
from .ready_made import with_fast_tokenizer

_MOST_FAULTS = 10


def add_glossary(nlp: Language, path: PathLike, *, encoding: str = "utf-8") -> list[str]:
    """Make `nlp` keep each word of a CSV or TSV file whole, and give it one of its readings.

    Returns the names of the components that took it. After an error the pipeline is as it was.
    """
    check_encoding(encoding)
    taggers = {name: own for name, own in nlp.components if isinstance(own, Tagger)}
    lemmatizers = {name: own for name, own in nlp.components if isinstance(own, Lemmatizer)}
    if not (components := taggers | lemmatizers):
        raise InputError("A glossary needs one of our taggers or our lemmatizer. Add one first.")
    for component in components.values():
        component.load()
    readings = _read(Source(Path(path), encoding), nlp, taggers)

    _keep_whole(nlp, Glossary(dict.fromkeys(readings, "")))
    tags = Glossary({word: _tags_entry(own) for word, own in readings.items()})
    lemmas = Glossary({word: _lemmas_entry(own) for word, own in readings.items()})
    for tagger in taggers.values():
        tagger.add_glossary(tags)
        if not lemmatizers and any(lemmas.entries.values()):
            tagger.add_lemmas(lemmas)
    for lemmatizer in lemmatizers.values():
        lemmatizer.add_glossary(lemmas)
    return list(components)


def _read(source: Source, nlp: Language, taggers: dict[str, Tagger]) -> dict[str, list[Reading]]:
    """Each word's readings, once it is certain that the pipeline can give them."""
    readings: dict[str, list[Reading]] = defaultdict(list)
    checked: dict[Label, str] = {("", ""): ""}
    can_mend = type(nlp.tokenizer) is Tokenizer or hasattr(nlp.tokenizer, "keep_whole")
    faults: list[str] = []
    for line, word, (tag, pos, lemma), fault in read_glossary(source):
        try:
            if fault:
                raise InputError(fault)
            if (tag, pos) not in checked:
                checked[tag, pos] = _known_tag(tag, pos, taggers)
            if not can_mend and len(nlp.tokenizer(word)) > 1:
                raise InputError(
                    f"{type(nlp.tokenizer).__name__} splits {word!r}, and takes no glossary. "
                    "Leave the word out, or put it in that tokenizer's own dictionary."
                )
        except InputError as error:
            if len(faults) == _MOST_FAULTS:
                faults.append(f"There are more mistakes, from line {line} on.")
                break
            faults.append(str(error_at(source.name, line, str(error))))
        else:
            readings[word].append(Reading(checked[tag, pos], pos, lemma))
    if faults:
        raise InputError("\n".join(faults))
    if not readings:
        raise InputError(f"{source.name} has no words below its header.")
    return readings


def _known_tag(tag: str, pos: str, taggers: dict[str, Tagger]) -> str:
    """A tag as the taggers spell it. Raises unless each has it, or else the part of speech."""
    if not taggers:
        raise InputError("the pipeline has none of our taggers. Add one, or list lemmas alone.")
    spellings = {own for tagger in taggers.values() for own, _ in tagger.tags_given}
    if len(alike := [own for own in spellings if own.lower() == tag.lower()]) == 1:
        tag = alike[0]
    for name, tagger in taggers.items():
        known = {label[0 if tag else 1] for label in tagger.tags_given} - {""}
        if (tag or pos) not in known:
            is_pos = any(own == tag.upper() != "" for _, own in tagger.tags_given)
            remedy = "Put it in the column `pos`" if is_pos else "Teach it with `adapt` first"
            raise InputError(
                f"'{name}' lacks the {'tag' if tag else 'part of speech'} {tag or pos!r}. "
                f"{remedy}, or use one that it has: {listed(sorted(known)) or 'none'}"
            )
    return tag


def _tags_entry(readings: Iterable[Reading]) -> str:
    own = [Reading(tag, pos, "") for tag, pos, lemma in readings if tag or pos or lemma]
    return pack(own) if any(map(any, own)) else ""


def _lemmas_entry(readings: Iterable[Reading]) -> str:
    return pack(reading for reading in readings if reading.lemma)


def _keep_whole(nlp: Language, words: Glossary) -> None:
    with_fast_tokenizer(nlp)  # spaCy's own has nowhere to save the words
    block = nlp.config["nlp"]
    if type(nlp.tokenizer) is FastTokenizer and FAST_TOKENIZER not in block["tokenizer"].values():
        block["tokenizer"] = {"@tokenizers": FAST_TOKENIZER}
    if isinstance(nlp.tokenizer, FastTokenizer | LearntTokenizer):
        nlp.tokenizer.keep_whole(words)
