"""The built-in noun-phrase grammars. They read `pos_` and the words alone.

Each is one stage, so that its only chunks are noun phrases.
"""

from .languages import ADJECTIVE_AFTER

_NOUN = "<NOUN|PROPN>"
_HYPHEN = '<text="-">'


def _english() -> str:
    """As spaCy's English `noun_chunks`: from a phrase's first modifier to its head noun."""
    owner = '<PRON lower="my|your|his|her|its|our|their|whose">'
    determiner = f"(<DET>{{1,2}}{owner}?|{owner})"
    possessive = """<PART lower="'s|’s|'|’|s">"""
    participle = '<VERB lower=".+(ed|ing|en)">'
    word = "<ADJ|ADV|ADP|NOUN|NUM|PROPN|VERB|X|PART|DET>"
    compound = f"{word}({_HYPHEN}{word})+"
    degree = '<ADV lower="very|most|more|less|least|pretty|fairly|highly|extremely|relatively">'
    adjective = f'{degree}*<ADJ>((<CCONJ>|<text=",|/">){degree}*<ADJ>)*'
    quoted = """<text="[\\"“]"><ADJ|NOUN|PROPN|VERB>{1,3}<text="[\\"”]">"""
    modifier = f"({compound}|{adjective}|<NUM>|{quoted})"
    nouns = f'{_NOUN}({_HYPHEN}|<text="&|/">)?'
    opening = f"(<ADV>*<ADJ>|<ADV>?{participle})"
    core = f"{modifier}*({nouns}|{compound})*{_NOUN}"
    return f"""
NP: {{({determiner}{opening}*)?{core}({possessive}{opening}*{core})*}}  # a noun and what leads to it
    {{<PRON lower!="there">}}  # a pronoun
"""


_ADJECTIVES = '<ADV>?<ADJ>((<CCONJ>|<text=",|-">)<ADV>?<ADJ>)*'
_NOUNS = f"{_NOUN}({_HYPHEN}?{_NOUN})*"

_ADJECTIVE_BEFORE = f"""
NP: {{<DET>*(<NUM>|{_ADJECTIVES})*{_NOUNS}}}  # a noun and what leads to it
    {{<PRON>}}  # a pronoun
"""

_ADJECTIVE_AFTER = f"""
NP: {{<DET>*<NUM|ADJ>*{_NOUNS}({_ADJECTIVES})*}}  # a noun and its adjectives
    {{<PRON>}}  # a pronoun
"""

BUILTIN = {
    "english": _english(),
    "adjective_before": _ADJECTIVE_BEFORE,
    "adjective_after": _ADJECTIVE_AFTER,
}


def builtin_name(language: str) -> str:
    """The built-in grammar for a language code."""
    if language == "en":
        return "english"
    return "adjective_after" if language in ADJECTIVE_AFTER else "adjective_before"
