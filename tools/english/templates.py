"""The feature templates of the bundled CRFs. `word_classes` says what its columns hold.

Templates on a single word cost next to no time, and each of the others costs some at most words.
"""

from spacy_hmm_tagger.models.linear import defaults


def _around(templates: list[str], *offsets: int) -> list[str]:
    return [
        " ".join(f"{name}[{offset:+}]" for name in template.split())
        for template in templates
        for offset in offsets
    ]


# All emoji are alike. Several features say so, to outweigh any context.
_EMOJI = ["emoji", "emoji bias", "emoji emoji", "emoji case", "emoji[-1]", "emoji[+1]"]

TAGGING = [
    *defaults.TAGGING,
    *_EMOJI,
    *"word_class1 word_class3 word_class4 word_class5".split(),
    "case word_class2",
    "case word_class6",
    "word_class1 word_class2",
    "word_class1 classes",
    *_around(["word_class1", "word_class3"], -1, 1),
    *_around(["word_class4"], -2, 2),
    "lower[-3]",
    "commonest[+3]",
    "case bias[-1] word_class2",
    "case[-1] case case[+1]",
    "commonest[-1] lower",
    "lower commonest[+1]",
    "lower[-1] classes",
    "classes lower[+1]",
    "lower[-2] lower[-1]",
    "commonest[-1] word_class1 commonest[+1]",
    "commonest[-3] commonest[-2] commonest[-1]",
    "lower commonest[+1] commonest[+2]",
]

CHUNKING = [
    *"bias lower shape suffix2 suffix3 classes commonest tag pos".split(),
    *_EMOJI,
    *_around(["lower", "shape", "classes", "commonest", "suffix3"], -1, 1),
    *_around(["lower"], -2, 2),
    "lower[-1] lower",
    "lower lower[+1]",
    "tag[-1] tag",
    "tag tag[+1]",
    "tag[-2] tag[-1] tag",
    "tag[-1] tag tag[+1]",
    "tag tag[+1] tag[+2]",
    "lower[-1] tag",
    "tag lower[+1]",
    "tag[-1] lower",
    "lower tag[+1]",
    "pos[-1] pos pos[+1]",
    "pos[-3] pos[-2] pos[-1] pos",
    "pos pos[+1] pos[+2] pos[+3]",
    "lower[-2] tag[-1] tag",
    "lower[-3] pos[-1] pos",
    "pos[-4] pos[-3] tag[-1] tag pos[+1]",
]

_NAME_WORDS = [
    *defaults.ENTITIES,
    *"emoji pattern commonest suffix3[+1]".split(),
    *(f"word_class{n}" for n in range(1, 8)),
    *(f"case word_class{n}" for n in (1, 2, 3, 5, 6, 7)),
    "case word_class1 word_class2",
    "word_class2 word_class7",
    "case commonest",
    "length shape",
    "unknown suffix3",
    *_around(["word_class3", "word_class4", "word_class5", "commonest"], -1, 1),
    *_around(["case word_class2", "case word_class6", "case word_class7"], -1, 1),
    *_around(["word_class3", "word_class5", "shape"], -2, 2),
    "case bias[-1] word_class2",
]

ENTITIES = [
    *_NAME_WORDS,
    "lower[-2] lower[-1]",
    "lower[-1] lower",
    "lower lower[+1]",
    "lower[+1] lower[+2]",
    "word_class5[-1] word_class5",
    "word_class5 word_class5[+1]",
    "lower[-2] case[-1] case",
    "case case[+1] lower[+2]",
    "lower[-1] pattern",
    "pattern lower[+1]",
]

ENTITIES_FROM_TAGS = [
    *_NAME_WORDS,
    *"tag pos pos[-1] pos[+1]".split(),
    "pos case",
    "pos word_class2",
    "tag[-1] tag",
    "tag tag[+1]",
    "pos[-1] pos pos[+1]",
]
