"""The built-in noun-phrase grammars. They read `pos_` and the words alone.

Each is one stage, so that its only chunks are noun phrases.
"""

from .languages import ADJECTIVE_AFTER

_NOUN = "<NOUN|PROPN>"

_OWNER = '<PRON lower="my|your|his|her|its|our|their|whose">'
_FOCUS = '<ADV lower="about|almost|around|just|nearly|only|approximately|quite">'
_DEGREE = '<ADV lower="very|most|more|less|least|pretty|fairly|highly|extremely|relatively">'
_PARTICIPLE = '<VERB lower=".+(ed|ing|en)">'
_POSSESSIVE = """<PART lower="['’]s?|s">"""
_QUOTE = """<text='["“”]'>"""
# Only after a determiner or an owner is a participle likelier a modifier than a verb.
_OPENING = f"(<ADV>*(<ADJ>|{_PARTICIPLE}))*"
_MODIFIERS = (
    f'{_DEGREE}*<ADJ>((<CCONJ>|<text=",|/">){_DEGREE}*<ADJ>)*',
    '<SYM text="[$£€#]">?<NUM>',
    '<(?!PUNCT|PRON).*><text="-"><VERB|ADP|ADV>?',
    f"{_QUOTE}<ADJ|NOUN|PROPN|VERB>{{1,3}}{_QUOTE}",
    f'{_NOUN}(<text="&|/">|{_POSSESSIVE}{_OPENING})?',
)
_HEAD = '<NOUN|PROPN lower!="today|tonight|tomorrow|yesterday">'
_PHRASE = f"{_FOCUS}?(<DET>*(<DET>|{_OWNER}){_OPENING})?({'|'.join(_MODIFIERS)})*{_HEAD}"

# As spaCy's English `noun_chunks`: from a phrase's first modifier to its head noun.
_ENGLISH = f"""\
NP: {{{_PHRASE}}}  # a noun, with what leads up to it
    <NOUN>}}{{<ADV>*<ADJ|NUM>  # a modifier after a common noun starts a new phrase
    <DET><.*>*<NOUN>}}{{<PROPN>  # a name stands apart from its description
    {{<PRON lower!="there">}}  # a pronoun
    {{<DET lower="all|any|another|both|each|some|that|these|this|those">}}  # used as a pronoun
"""

_ADJECTIVES = '<ADV>?<ADJ>((<CCONJ>|<text=",|-">)<ADV>?<ADJ>)*'
_NOUNS = f'{_NOUN}(<text="-">?{_NOUN})*'

_ADJECTIVE_BEFORE = f"""\
NP: {{<DET>*(<NUM>|{_ADJECTIVES})*{_NOUNS}}}  # a noun, with what leads up to it
    {{<PRON>}}  # a pronoun
"""

_ADJECTIVE_AFTER = f"""\
NP: {{<DET>*<NUM|ADJ>*{_NOUNS}({_ADJECTIVES})*}}  # a noun, with its adjectives
    {{<PRON>}}  # a pronoun
"""

BUILTIN = {
    "english": _ENGLISH,
    "adjective_before": _ADJECTIVE_BEFORE,
    "adjective_after": _ADJECTIVE_AFTER,
}


def builtin_name(language: str) -> str:
    """The built-in grammar for a language code."""
    if language == "en":
        return "english"
    return "adjective_after" if language in ADJECTIVE_AFTER else "adjective_before"
