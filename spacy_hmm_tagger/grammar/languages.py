"""The order of words in a noun phrase, by language code."""

# Most adjectives follow their noun. Any other language counts as having them before it.
ADJECTIVE_AFTER = frozenset(
    "an ar arz ast br ca co cy es eu fa fr ga gd gl gv ha he ht id ig it jv km la lg lij lo mg mi "
    "ms mt oc pt ro rw sc scn sm so su sw th tn vi wa wo xh yo zu bo kmr".split()
)
# In these the head still ends a compound, as in Basque "tren geltoki", a train station.
_COMPOUNDS_END_IN_HEAD = frozenset({"bo", "eu"})
# In these a noun's dependent nouns follow it, although its adjectives come first.
_GENITIVE_AFTER = frozenset("be bs cs dsb el hr hsb pl ru sk sl sr uk".split())


def head_side(language: str) -> str:
    """Which of several nouns in a row heads the phrase: the "first" or the "last"."""
    first = (ADJECTIVE_AFTER - _COMPOUNDS_END_IN_HEAD) | _GENITIVE_AFTER
    return "first" if language in first else "last"
