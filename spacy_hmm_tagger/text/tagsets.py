"""Maps from well-known tag sets to UPOS."""

from collections.abc import Callable, Collection, Iterable, Mapping

from ..errors import InputError

UPOS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)
# spaCy also takes UD 1's CONJ and two values of its own.
SPACY_POS = UPOS | {"CONJ", "EOL", "SPACE"}

# A built-in map must know this share of the corpus's tags; tag sets share a few names by chance.
_MIN_COVERAGE = 0.8


def _invert(**tags_by_pos: str) -> dict[str, str]:
    return {tag: pos for pos, tags in tags_by_pos.items() for tag in tags.split()}


_UNIVERSAL = {**{pos: pos for pos in UPOS}, "CONJ": "CCONJ"}

_COARSE = {**_UNIVERSAL, "PRT": "PART", ".": "PUNCT"}

PENN = _invert(
    ADJ="JJ JJR JJS AFX",
    ADP="IN RP",
    ADV="RB RBR RBS WRB",
    AUX="MD",
    CCONJ="CC",
    DET="DT PDT WDT",
    INTJ="UH",
    NOUN="NN NNS",
    NUM="CD",
    PART="POS TO",
    PRON="EX PRP PRP$ WP WP$",
    PROPN="NNP NNPS",
    PUNCT=". , : ; ! ? `` '' \" ( ) -LRB- -RRB- -LSB- -RSB- -LCB- -RCB- HYPH NFP SENT",
    SYM="$ # SYM",
    VERB="VB VBD VBG VBN VBP VBZ",
    X="ADD FW GW LS XX -NONE-",
)

_BROWN = _invert(
    ADJ="JJ JJ$ JJR JJS JJT OD AP AP$",
    ADP="IN RP",
    ADV="ABL QL QLP RB RB$ RBR RBT RN WQL WRB",
    AUX="MD BE BED BEDZ BEG BEM BEN BER BEZ DO DOD DOZ HV HVD HVZ",
    CCONJ="CC",
    DET="ABN ABX AT DT DT$ DTI DTS DTX WDT",
    INTJ="UH",
    NOUN="NN NN$ NNS NNS$ NR NR$ NRS",
    NUM="CD CD$",
    PART="* TO",
    PRON="EX PN PN$ PP$ PP$$ PPL PPLS PPO PPS PPSS WP$ WPO WPS",
    PROPN="NP NP$ NPS NPS$",
    PUNCT=". , : ( ) -- ' '' ``",
    SCONJ="CS",
    VERB="VB VBD VBG VBN VBZ HVG HVN",
    X="FW NIL",
)


def _brown_pos(tag: str) -> str | None:
    """Brown joins contractions with +, and marks negation, titles, headlines and citations."""
    tag = tag.partition("+")[0]
    while tag.endswith(("-TL", "-HL", "-NC", "-T", "-N")):
        tag = tag.rpartition("-")[0]
    return "X" if tag.startswith("FW-") else _BROWN.get(tag.removesuffix("*") or tag)


def builtin_tag_map(tags: Collection[str]) -> dict[str, str]:
    """The UPOS of each tag, by the built-in map that knows most of them; empty if none fits."""
    best = best_reading(tags, [_UNIVERSAL.get, _COARSE.get, PENN.get, _brown_pos], str.upper)
    return {tag: best.get(tag, "X") for tag in tags} if best else {}


def best_reading(
    tags: Collection[str],
    lookups: Iterable[Callable[[str], str | None]],
    spell: Callable[[str], str] = str,
) -> dict[str, str]:
    """What the lookup that knows most of a tag set says of each; empty if it knows too few."""
    readings = [{tag: found for tag in tags if (found := find(spell(tag)))} for find in lookups]
    best = max(readings, key=len)
    return best if len(best) >= _MIN_COVERAGE * len(tags) else {}


def check_pos(pos_by_tag: Mapping[str, str], source: str) -> None:
    """Refuse values that spaCy would store unchecked and fail on later. Empty means unset."""
    for tag, pos in pos_by_tag.items():
        if pos != "" and (not isinstance(pos, str) or pos not in SPACY_POS):
            raise InputError(
                f"{source} gives the tag {tag!r} the part of speech {pos!r}. "
                f"Use one of {', '.join(sorted(UPOS))}."
            )
