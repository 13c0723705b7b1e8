"""The built-in noun-phrase grammars. They read `pos_` and the words alone.

Each is one stage, so that its only chunks are noun phrases. Every rule is a pass over the text, so
few large rules are faster than many small ones.
"""

from .languages import ADJECTIVE_AFTER

_ENGLISH = r"""# Noun phrases as spaCy has them, from the first modifier to the head noun.

# Words. A noun has a letter or a digit, so an emoji is none.
noun = <NOUN|PROPN|X lower=".*[\w%].*">
head = <NOUN|PROPN lower=".*[\w%].*" lower!="today|tonight|tomorrow|yesterday">
plural = <NOUN lower=".+[^su]s|children|people|men|women" lower!="sales|arts|sports|news|savings">
participle = <VERB lower=".+(ed|ing|en)|built|made|lost|known|grown|held|worn">
degree = <ADV lower="very|most|more|less|least|too|so|how|much|pretty|fairly|highly|.+(al|e)ly">
focus = <ADV lower="about|almost|around|over|just|nearly|only|even|quite|roughly|approximately">
bound = <lower="more|less|fewer|at|up"> <lower="than|least|to">
determiner = <DET> | <PRON lower="my|your|thy|his|her|its|our|their|whose|what">
possessive = <PART lower="['’]s?|s">
quote = <text='["“”]'>
comma = <text=",|/">
giving = <VERB lower="g[ai]v(e[sn]?|ing)|(offer|show|hand|feed|tell|sen[dt]|len[dt])(s|ed|ing)?">
gave = giving | <VERB lower="told|fed|paid|served|teach|taught|bring|brought|buy|bought">

# What leads up to the head. A participle is likelier a verb, unless an opening holds it.
opening = quote? (<ADV>* (<ADJ> | participle) (<CCONJ> | comma)?)*
adjectives = degree* <ADJ> (comma? <CCONJ>? degree* <ADJ>)*
number = <SYM text="[$£€#]">? <NUM> <text="%|–">?
hyphenated = <(?!PUNCT|PRON|SYM).*> <text="-"> <VERB|ADP|ADV>?
quoted = quote <ADJ|NOUN|PROPN|VERB>+ quote
link = <text="&|/"> | <VERB lower="based|related|owned|winning|making">
modifier = adjectives | number | hyphenated | quoted | noun (link | possessive opening)?

# Phrases
phrase = (focus | bound)? (<DET>* determiner opening)? modifier* (head | <NUM> <text="%">)
counted = <lower="the"> <ADJ lower="first|last|other|next|top|final|remaining"> <NUM>
pointer = <DET lower="all|any|another|both|each|some|that|these|this|those">
pronoun = <lower="no"> <lower="one"> | <PRON lower!="there"> | pointer
preposition = <ADP|SCONJ lower!="if|because|as|while|although|though|that|when|unless|whether">
clause = <ADJ>* <NOUN> <ADV>? <VERB|AUX> <text!=",">* $

NP: ^ preposition {determiner? <ADJ>* <NOUN>+} clause  # In [winter] prices rose
    gave {determiner <ADJ>* plural} <ADJ>* <NOUN>  # gave [the boys] sweets
    {phrase | counted | pronoun}  # a noun with what leads up to it, or a pronoun
    (<DET|PRON> <.*>* <NOUN> | plural) }{ <PROPN|NUM|ADJ>  # [my aunt] [Ada]
"""

_ADJECTIVES_AND_NOUNS = """\
adjective = <ADV>? <ADJ>
adjectives = adjective ((<CCONJ> | <text=",|-">) adjective)*
nouns = <NOUN|PROPN> (<text="-">? <NOUN|PROPN>)*
"""

_ADJECTIVE_BEFORE = f"""{_ADJECTIVES_AND_NOUNS}
NP: {{<DET>* (<NUM> | adjectives)* nouns}}  # a noun, with what leads up to it
    {{<PRON>}}  # a pronoun
"""

_ADJECTIVE_AFTER = f"""{_ADJECTIVES_AND_NOUNS}
NP: {{<DET>* <NUM|ADJ>* nouns adjectives*}}  # a noun, with its adjectives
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
