"""The default feature templates of each task, chosen on development data."""

TAGGING = [
    *"bias word lower shape pattern closed classes commonest".split(),
    *(f"suffix{n}" for n in range(1, 6)),
    *(f"prefix{n}" for n in range(1, 6)),
    *"lower[-2] lower[-1] lower[+1] lower[+2]".split(),
    *"shape[-1] shape[+1] suffix2[-1] suffix2[+1] suffix3[-1] suffix3[+1]".split(),
    *"classes[-1] classes[+1] classes[+2]".split(),
    "case usual_case",
    "case bias[-1]",  # a capital means more away from the start of a sentence
    "unknown suffix3",
    "lower[-1] lower",
    "lower lower[+1]",
    "commonest[-2] commonest[-1]",
    "commonest[+1] commonest[+2]",
]

# Where most words are new, their two ends together and the endings of neighbours tell much.
CRF_TAGGING = [
    *TAGGING,
    "prefix1 suffix1",
    "prefix2 suffix2",
    "length suffix1",
    "suffix1[-1] suffix1",
    "suffix1 suffix1[+1]",
]

NAIVE_BAYES = [
    *"word lower shape suffix2 suffix3 classes".split(),
    *(
        f"unknown {name}"
        for name in "shape suffix1 suffix2 suffix3 suffix4 prefix2 prefix4".split()
    ),
    *"lower[-1] lower[+1] lower[-2] classes[-1] classes[+1] shape[-1] shape[+1]".split(),
    "lower[-1] lower",
    "lower lower[+1]",
]

CHUNKING = [
    *"bias lower shape suffix2 suffix3 classes".split(),
    *"lower[-2] lower[-1] lower[+1] lower[+2]".split(),
    *"tag[-2] tag[-1] tag tag[+1] tag[+2]".split(),
    "lower[-1] lower",
    "lower lower[+1]",
    "tag[-2] tag[-1]",
    "tag[-1] tag",
    "tag tag[+1]",
    "tag[+1] tag[+2]",
    "tag[-2] tag[-1] tag",
    "tag[-1] tag tag[+1]",
    "tag tag[+1] tag[+2]",
    "lower[-1] tag",
    "tag lower[+1]",
    "tag[-1] lower",
    "lower tag[+1]",
    "pos[-1] pos",
    "pos pos[+1]",
    "pos[-1] pos pos[+1]",
]

ENTITIES = [
    *"bias word lower shape classes".split(),
    *(f"suffix{n}" for n in range(1, 5)),
    *(f"prefix{n}" for n in range(2, 5)),
    *"lower[-2] lower[-1] lower[+1] lower[+2] shape[-1] shape[+1] classes[-1] classes[+1]".split(),
    "case usual_case",
    "case[-1] usual_case[-1]",
    "case[+1] usual_case[+1]",
    "shape bias[-1] usual_case",
    "shape[-1] shape shape[+1]",
    "lower[-1] case",
    "case lower[+1]",
]

# Classes 1 to 4 are clusters, from coarse to fine. Class 5 is how often the word has a capital.
LEARNT_CLASSES = [
    *(f"word_class{n}" for n in range(1, 5)),
    *(f"word_class{n}[{offset:+}]" for n in (1, 2) for offset in (-1, 1)),
    "case word_class5",
    "case word_class1",
]

# The "words" here are characters, or runs of letters or of digits.
SEGMENTING = [
    *"bias lower[-2] lower[-1] lower lower[+1] lower[+2]".split(),
    *"gap gap[+1] classes[-1] classes classes[+1]".split(),
    "lower[-2] lower[-1]",
    "lower[-1] lower",
    "lower lower[+1]",
    "lower[+1] lower[+2]",
    "lower[-2] lower[-1] lower",
    "lower[-1] lower lower[+1]",
    "lower lower[+1] lower[+2]",
    "shape[-1] shape",
    "shape shape[+1]",
    "shape[-1] shape shape[+1]",
    "shape[-1] lower",
    "lower shape[+1]",
    "lower[-1] shape",
    "shape lower[+1]",
    "shape[-1] gap shape",
    "shape gap[+1] shape[+1]",
]
