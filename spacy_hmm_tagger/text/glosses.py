"""What a tag means, in words."""

from collections.abc import Iterable

from spacy.glossary import GLOSSARY

from .tagsets import best_reading

_BROWN_TEXT = """
ABL pre-qualifier|ABN pre-quantifier|ABX pre-quantifier 'both'|AP post-determiner|AT article
BE 'be'|BED 'were'|BEDZ 'was'|BEG 'being'|BEM 'am'|BEN 'been'|BER 'are'|BEZ 'is'
CC coordinating conjunction|CD cardinal number|CS subordinating conjunction|OD ordinal number
DO 'do'|DOD 'did'|DOZ 'does'|DT determiner, singular|DTI determiner, singular or plural
DTS determiner, plural|DTX 'either' or 'neither'|EX existential 'there'|FW foreign word
HV 'have'|HVD 'had', past tense|HVG 'having'|HVN 'had', past participle|HVZ 'has'
IN preposition|JJ adjective|JJR adjective, comparative|JJS adjective, superlative in meaning
JJT adjective, superlative|MD modal auxiliary|NIL untagged|NN noun, singular or mass
NNS noun, plural|NP proper noun|NPS proper noun, plural|NR adverbial noun
NRS adverbial noun, plural|PN indefinite pronoun|PP pronoun|PPL reflexive pronoun, singular
PPLS reflexive pronoun, plural|PPO object pronoun|PPS subject pronoun, third person singular
PPSS subject pronoun, other|QL qualifier|QLP post-qualifier|RB adverb|RBR adverb, comparative
RBT adverb, superlative|RN nominal adverb|RP particle|TO infinitive 'to'|UH interjection
VB verb, base form|VBD verb, past tense|VBG verb, present participle|VBN verb, past participle
VBZ verb, third person singular present|WDT wh-determiner|WP wh-pronoun|WPO wh-pronoun, object
WPS wh-pronoun, subject|WQL wh-qualifier|WRB wh-adverb|* 'not'|. sentence closer|, comma|: colon
( opening bracket|) closing bracket|-- dash|' apostrophe|`` opening quote|'' closing quote
"""
_BROWN = dict(entry.split(" ", 1) for entry in _BROWN_TEXT.strip().replace("\n", "|").split("|"))
_BROWN_MARKS = {
    "-TL": "in a title",
    "-HL": "in a headline",
    "-NC": "cited",
    "*": "negated",
    "$$": "possessive, standing alone",
    "$": "possessive",
}


def glosses(tags: Iterable[str]) -> dict[str, str]:
    """The meaning of each tag of a whole tag set; empty unless the set is a well-known one.

    The whole set decides, since Brown's NP is a proper noun and spaCy's a noun phrase.
    """
    return best_reading(set(tags) - {"", "_SP"}, [_spacy, _brown])


def label_glosses(labels: Iterable[tuple[str, str]]) -> dict[str, str]:
    """As `glosses`, for (tag, UPOS) pairs: a tag of an unknown set gets its UPOS's meaning."""
    pairs = list(labels)
    by_pos: dict[str, list[str]] = {}
    for tag, pos in pairs:
        if pos in GLOSSARY:
            by_pos.setdefault(tag, []).append(GLOSSARY[pos])
    fallback = {tag: " or ".join(dict.fromkeys(meanings)) for tag, meanings in by_pos.items()}
    return fallback | glosses(tag for tag, _ in pairs)


def _spacy(tag: str) -> str:
    return GLOSSARY.get(tag, "").partition(" (English)")[0]


def _brown(tag: str) -> str | None:
    if tag in _BROWN:
        return _BROWN[tag]
    if tag.startswith("FW-"):
        return _BROWN["FW"]
    for mark, meaning in _BROWN_MARKS.items():
        if tag.endswith(mark) and (stem := _brown(tag.removesuffix(mark))):
            return f"{stem}, {meaning}"
    first, plus, second = tag.partition("+")
    parts = [_brown(first), _brown(second)] if plus else [None]
    return " + ".join(map(str, parts)) if all(parts) else None
